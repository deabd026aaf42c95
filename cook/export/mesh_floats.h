/* A decoded mesh as glTF wants it: float attributes and linear colours. */
#ifndef CELLAR_COOK_EXPORT_MESH_FLOATS_H
#define CELLAR_COOK_EXPORT_MESH_FLOATS_H

#include "cook/export/gltf_writer.h"
#include "formats/mesh.h"

/* Packs the mesh with at least `uv_sets` sets of UVs, zero where it has none, because glTF refuses
 * a material whose textures lack theirs. */
GBytes *cellar_mesh_floats(const cellar_mesh_view *mesh, uint32_t uv_sets, bool with_skirts,
                           cellar_gltf_layout *layout);

#endif
