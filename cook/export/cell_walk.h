/* What a cell draws, and where in the world. */
#ifndef CELLAR_COOK_EXPORT_CELL_WALK_H
#define CELLAR_COOK_EXPORT_CELL_WALK_H

#include "cook/geometry/space.h"
#include "cook/inspect/cooked.h"

typedef struct cellar_placed_geometry {
    const char *name;  /* Its asset's or its cell's; may be NULL. */
    uint32_t geometry; /* In the manifest's `geometries`. */
    const cellar_affine *places;
    uint32_t place_count;
} cellar_placed_geometry;

typedef bool (*cellar_placed_func)(void *user, const cellar_placed_geometry *placed,
                                   GError **error);

/* Visits the cell's own geometries and then its draw list's, until a visit fails. */
bool cellar_cell_walk(const cellar_cooked *cooked, const cellar_cell_record *cell,
                      cellar_placed_func visit, void *user, GError **error);

/* NULL for terrain and proxies. */
const char *cellar_geometry_asset_name(const cellar_manifest *manifest, uint32_t geometry);

#endif
