/* Puts cells of a cooked world into a .glb, in world space. What they share is there once. */
#ifndef CELLAR_COOK_EXPORT_GLTF_CELLS_H
#define CELLAR_COOK_EXPORT_GLTF_CELLS_H

#include "cook/export/ingredient.h"

/* Sets *out to the ingredient in a file of its own, or to NULL if the .glb is to hold it. */
typedef bool (*cellar_find_shared_func)(void *user, const cellar_ingredient *ingredient,
                                        const cellar_made **out, GError **error);

typedef struct cellar_gltf_cells_desc {
    const cellar_cooked *cooked;
    const uint32_t *cells; /* Each in the manifest's `cells`. */
    uint32_t cell_count;
    bool with_skirts;
    bool with_splats;
    bool gpu_instancing;
    cellar_find_shared_func find_shared; /* May be NULL. */
    void *user;
} cellar_gltf_cells_desc;

/* *bounds holds all that was added, and is empty if nothing was. It stops early, and succeeds, once
 * the file is too big. */
bool cellar_gltf_add_cells(cellar_gltf *gltf, const cellar_gltf_cells_desc *desc,
                           cellar_bounds *bounds, GError **error);

#endif
