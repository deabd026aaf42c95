/* Reads glTF accessors of any layout as plain arrays. */
#ifndef CELLAR_COOK_IMPORT_GLTF_ACCESSOR_H
#define CELLAR_COOK_IMPORT_GLTF_ACCESSOR_H

#include "cook/import/gltf/document.h"

/* 0 if the accessor is absent or the job has failed. */
uint32_t cellar_gltf_accessor_count(cellar_gltf_item accessor);

/* Numbers in each element. */
uint32_t cellar_gltf_accessor_width(cellar_gltf_item accessor);

/* Both lend the file's own bytes where they can, and otherwise add a new array to `scratch`, which
 * frees with g_free(). NULL if the accessor is absent or empty, or the job has failed. */
const float *cellar_gltf_read_floats(cellar_gltf_item accessor, uint32_t width, uint32_t count,
                                     GPtrArray *scratch);
const uint32_t *cellar_gltf_read_indices(cellar_gltf_item accessor, GPtrArray *scratch);

#endif
