#include "cook/geometry/trimesh.h"

void cellar_trimesh_free(cellar_trimesh *mesh) {
    g_free(mesh->vertices);
    g_free(mesh->indices);
    g_free(mesh);
}

cellar_trimesh *cellar_trimesh_join(cellar_trimesh *const *meshes, size_t count) {
    cellar_trimesh *joined = g_new0(cellar_trimesh, 1);
    for (size_t i = 0; i < count; i++) {
        joined->lattice_log2 = meshes[i]->lattice_log2;
        joined->vertex_count += meshes[i]->vertex_count;
        joined->triangle_count += meshes[i]->triangle_count;
    }
    joined->vertices = g_new(cellar_vertex, (size_t)joined->vertex_count + 1);
    joined->indices = g_new(uint32_t, 3 * (size_t)joined->triangle_count);

    uint32_t first_vertex = 0;
    uint32_t *index = joined->indices;
    for (size_t i = 0; i < count; i++) {
        const cellar_trimesh *mesh = meshes[i];
        for (uint32_t k = 0; k < mesh->vertex_count; k++) {
            joined->vertices[first_vertex + k] = mesh->vertices[k];
        }
        for (size_t k = 0; k < 3 * (size_t)mesh->triangle_count; k++) {
            *index++ = first_vertex + mesh->indices[k];
        }
        first_vertex += mesh->vertex_count;
    }
    return joined;
}

cellar_bounds cellar_trimesh_bounds(const cellar_trimesh *mesh) {
    const float step = cellar_trimesh_step(mesh);
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        cellar_bounds_add_vec(&bounds, cellar_vertex_position(&mesh->vertices[i], step));
    }
    return bounds;
}

cellar_trimesh_builder cellar_trimesh_begin(int32_t lattice_log2, size_t max_triangles) {
    return (cellar_trimesh_builder){
        .lattice_log2 = lattice_log2,
        .vertices = cellar_numbering_make(sizeof(cellar_vertex), max_triangles),
        .indices = g_new(uint32_t, 3 * max_triangles),
    };
}

uint32_t cellar_trimesh_add_corner(cellar_trimesh_builder *builder, const cellar_vertex *vertex) {
    const uint32_t index = cellar_numbering_add(&builder->vertices, vertex);
    cellar_trimesh_repeat_corner(builder, index);
    return index;
}

cellar_trimesh *cellar_trimesh_finish(cellar_trimesh_builder *builder) {
    cellar_trimesh *mesh = g_new(cellar_trimesh, 1);
    *mesh = (cellar_trimesh){
        .lattice_log2 = builder->lattice_log2,
        .vertex_count = builder->vertices.count,
        .triangle_count = (uint32_t)(builder->index_count / 3),
        .vertices = (cellar_vertex *)g_steal_pointer(&builder->vertices.keys),
        .indices = g_steal_pointer(&builder->indices),
    };
    cellar_numbering_clear(&builder->vertices);
    return mesh;
}
