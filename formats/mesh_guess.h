/* A connected surface stores each vertex as how far it misses a guess from those before it. After
 * Touma and Gotsman, "Triangle Mesh Compression", 1998: positions and UVs complete the
 * parallelogram with the triangle across an edge. Normals, colours and tangents take the mean of
 * that edge's ends. The stream is the first vertex as it is, then for every 16 a Rice block of each
 * component.
 *
 * Vertices have the decoded layout, in integers. Every index is below the count of vertices. */
#ifndef CELLAR_FORMATS_MESH_GUESS_H
#define CELLAR_FORMATS_MESH_GUESS_H

#include "formats/mesh.h"

size_t cellar_mesh_misses_bound(uint32_t channels, uint32_t vertex_count);

/* Returns the stream's size. */
size_t cellar_mesh_write_misses(const cellar_mesh_view *mesh, uint8_t *out);

/* Fills `vertices`, which is mesh->vertices. False if the stream ends too soon. */
bool cellar_mesh_read_misses(const cellar_mesh_view *mesh, const uint8_t *stream, size_t size,
                             uint8_t *vertices);

#endif
