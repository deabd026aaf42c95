/* The cooker's working mesh. It is quantised as it will be stored, so what is equal here is equal
 * in the paks: that is what keeps cuts closed. */
#ifndef CELLAR_COOK_GEOMETRY_TRIMESH_H
#define CELLAR_COOK_GEOMETRY_TRIMESH_H

#include "cook/geometry/numbering.h"
#include "cook/geometry/space.h"
#include "formats/mesh.h"

/* Channels that the mesh lacks are zero, and the colour white. */
typedef struct cellar_vertex {
    cellar_packed_vertex packed;
    uint32_t paint; /* Which of the model's materials. A triangle's corners agree on it. */
} cellar_vertex;

#define CELLAR_VERTEX_BLANK ((cellar_vertex){.packed.color = {255, 255, 255, 255}})

typedef struct cellar_trimesh {
    int32_t lattice_log2;
    uint32_t vertex_count;
    uint32_t triangle_count;
    cellar_vertex *vertices;
    uint32_t *indices;
} cellar_trimesh;

void cellar_trimesh_free(cellar_trimesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_trimesh, cellar_trimesh_free)

/* One mesh of several on the same lattice. Vertices that they share are not welded. */
cellar_trimesh *cellar_trimesh_join(cellar_trimesh *const *meshes, size_t count);

static inline float cellar_trimesh_step(const cellar_trimesh *mesh) {
    return ldexpf(1, mesh->lattice_log2);
}

static inline cellar_vec cellar_vertex_position(const cellar_vertex *vertex, float step) {
    const int32_t *steps = vertex->packed.position;
    return (cellar_vec){{(float)steps[0] * step, (float)steps[1] * step, (float)steps[2] * step}};
}

static inline void cellar_vertex_place(cellar_vertex *vertex, cellar_vec position, float step) {
    for (int axis = 0; axis < 3; axis++) {
        vertex->packed.position[axis] = (int32_t)lrintf(position.at[axis] / step);
    }
}

static inline cellar_vec cellar_vertex_normal(const cellar_vertex *vertex) {
    cellar_vec normal;
    cellar_mesh_unpack_direction(vertex->packed.normal, normal.at);
    return normal;
}

static inline const cellar_vertex *cellar_trimesh_corner(const cellar_trimesh *mesh,
                                                         uint32_t triangle, int corner) {
    return &mesh->vertices[mesh->indices[3 * (size_t)triangle + (size_t)corner]];
}

/* `step` is cellar_trimesh_step(), which loops work out once. */
static inline cellar_triangle cellar_trimesh_triangle(const cellar_trimesh *mesh, uint32_t index,
                                                      float step) {
    cellar_triangle triangle;
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = cellar_vertex_position(cellar_trimesh_corner(mesh, index, i), step);
    }
    return triangle;
}

cellar_bounds cellar_trimesh_bounds(const cellar_trimesh *mesh);

/* Builds a mesh a corner at a time, welding equal vertices. */
typedef struct cellar_trimesh_builder {
    int32_t lattice_log2;
    cellar_numbering vertices;
    uint32_t *indices;
    size_t index_count;
} cellar_trimesh_builder;

cellar_trimesh_builder cellar_trimesh_begin(int32_t lattice_log2, size_t max_triangles);

/* Returns the vertex's index, for cellar_trimesh_repeat_corner(). */
uint32_t cellar_trimesh_add_corner(cellar_trimesh_builder *builder, const cellar_vertex *vertex);

static inline void cellar_trimesh_repeat_corner(cellar_trimesh_builder *builder, uint32_t index) {
    builder->indices[builder->index_count++] = index;
}

/* Releases the builder. */
cellar_trimesh *cellar_trimesh_finish(cellar_trimesh_builder *builder);

#endif
