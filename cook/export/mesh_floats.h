/* A decoded mesh as glTF wants it: float attributes, linear colours and no skirts. */
#ifndef CELLAR_COOK_EXPORT_MESH_FLOATS_H
#define CELLAR_COOK_EXPORT_MESH_FLOATS_H

#include "cook/export/gltf_writer.h"
#include "formats/mesh.h"

/* Adds the mesh's triangles with at least `uv_sets` sets of UVs, zero where it has none, because
 * glTF refuses a material whose textures lack theirs. */
uint32_t cellar_gltf_add_decoded_mesh(cellar_gltf *gltf, const cellar_mesh_view *mesh,
                                      uint32_t uv_sets);

#endif
