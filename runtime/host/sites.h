/* Where a cell's collision stands, as it was cooked. Site 0 is the cell's own: its ground, or its
 * pieces of a big model. The others are the instances in its colliders blob. */
#ifndef CELLAR_RUNTIME_HOST_SITES_H
#define CELLAR_RUNTIME_HOST_SITES_H

#include "runtime/generation/generation.h"

/* It points only to the cell's play closure, so it can pass to a generation that has the same. */
typedef struct cellar_sites {
    const cellar_draw_list_view *instances; /* Or NULL. */
    const cellar_resource **shapes;         /* By rising solid id. */
    cellar_handle *handles;                 /* Of those. */
    uint32_t shape_count;
    uint32_t count;
} cellar_sites;

typedef struct cellar_site_list {
    const cellar_sites *sites;
    const cellar_generation *generation;
    uint32_t cell;
} cellar_site_list;

/* Known from the manifest. Both are 0 if the cell has no collision, or the host takes none. */
typedef struct cellar_site_limits {
    uint32_t site_count;
    uint32_t table_bytes;
} cellar_site_limits;

cellar_site_limits cellar_sites_measure(const cellar_catalog *catalog, uint32_t cell);

/* Of a cell whose play has arrived. It borrows `tables`, which are `table_bytes` long. */
cellar_sites cellar_sites_make(const cellar_generation *generation, uint32_t cell, void *tables);

/* In the cooked world's space. False if no shape stands there. */
bool cellar_sites_describe(const cellar_site_list *list, uint32_t index, cellar_collider *out);

/* Whether equal blobs put the two cells' collision at the same place. */
bool cellar_sites_stand_alike(const cellar_generation *generation, uint32_t cell,
                              const cellar_generation *before, uint32_t old_cell);

/* Visits the sites that are the same in both lists. */
typedef void cellar_site_visitor(void *user, uint32_t index, uint32_t old_index);
void cellar_sites_match(const cellar_site_list *now, const cellar_site_list *then,
                        cellar_site_visitor *visit, void *user);

#endif
