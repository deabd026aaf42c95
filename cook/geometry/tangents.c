/* Corners are grouped and weighted as in Mikkelsen, "Simulation of Wrinkled Surfaces Revisited",
 * 2008, which is what most normal maps are baked against. */
#include "cook/geometry/tangents.h"

#include <string.h>

/* What is left of a tangent that runs nearly along its normal is only rounding. */
static const float LEAST_ACROSS = 0.05f;

struct cellar_tangents {
    const cellar_scene_primitive *primitive;
    const float *uvs;
    uint32_t *group_of;    /* For each vertex. */
    cellar_vec (*sums)[2]; /* For each group: right-handed, then left-handed. */
};

/* By value and not by index, because many formats repeat a vertex for each of its faces. */
typedef struct group_key {
    float position[3];
    float normal[3];
    float uv[2];
} group_key;

static uint32_t group_vertices(cellar_tangents *tangents) {
    const cellar_scene_primitive *primitive = tangents->primitive;
    g_auto(cellar_numbering) groups =
        cellar_numbering_make(sizeof(group_key), primitive->vertex_count);
    tangents->group_of = g_new(uint32_t, primitive->vertex_count);
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        group_key key = {0};
        memcpy(key.position, &primitive->positions[3 * i], sizeof(key.position));
        memcpy(key.uv, &tangents->uvs[2 * i], sizeof(key.uv));
        if (primitive->normals != NULL) {
            memcpy(key.normal, &primitive->normals[3 * i], sizeof(key.normal));
        }
        tangents->group_of[i] = cellar_numbering_add(&groups, &key);
    }
    return groups.count;
}

static cellar_vec edge_between(const cellar_scene_primitive *primitive, size_t from, size_t to) {
    cellar_vec edge;
    for (size_t axis = 0; axis < 3; axis++) {
        edge.at[axis] = primitive->positions[3 * to + axis] - primitive->positions[3 * from + axis];
    }
    return edge;
}

cellar_tangent cellar_tangents_of_face(const cellar_tangents *tangents, uint32_t triangle) {
    const uint32_t *corners = &tangents->primitive->indices[3 * (size_t)triangle];
    cellar_vec edges[2];
    double du[2];
    double dv[2];
    for (size_t i = 0; i < 2; i++) {
        const float *from = &tangents->uvs[2 * (size_t)corners[0]];
        const float *to = &tangents->uvs[2 * (size_t)corners[i + 1]];
        edges[i] = edge_between(tangents->primitive, corners[0], corners[i + 1]);
        du[i] = (double)to[0] - from[0];
        dv[i] = (double)to[1] - from[1];
    }

    const double uv_area = du[0] * dv[1] - du[1] * dv[0];
    if (uv_area == 0) {
        return (cellar_tangent){0};
    }
    const double divisor = copysign(hypot(dv[0], dv[1]), uv_area);
    const cellar_vec along_u = cellar_vec_sub(cellar_vec_scale(edges[0], (float)(dv[1] / divisor)),
                                              cellar_vec_scale(edges[1], (float)(dv[0] / divisor)));
    return (cellar_tangent){along_u, uv_area > 0};
}

static void add_face(cellar_tangents *tangents, uint32_t triangle) {
    const cellar_scene_primitive *primitive = tangents->primitive;
    const cellar_tangent face = cellar_tangents_of_face(tangents, triangle);
    if (cellar_vec_length(face.direction) == 0) {
        return;
    }

    const uint32_t *corners = &primitive->indices[3 * (size_t)triangle];
    for (size_t i = 0; i < 3; i++) {
        const cellar_vec next = edge_between(primitive, corners[i], corners[(i + 1) % 3]);
        const cellar_vec previous = edge_between(primitive, corners[i], corners[(i + 2) % 3]);
        const float cosine = cellar_vec_dot(cellar_vec_unit(next), cellar_vec_unit(previous));
        cellar_vec *sum = &tangents->sums[tangents->group_of[corners[i]]][face.is_left_handed];
        *sum = cellar_vec_add_scaled(*sum, cellar_vec_unit(face.direction),
                                     acosf(CLAMP(cosine, -1, 1)));
    }
}

cellar_tangents *cellar_tangents_new(const cellar_scene_primitive *primitive, const float *uvs) {
    cellar_tangents *tangents = g_new(cellar_tangents, 1);
    *tangents = (cellar_tangents){.primitive = primitive, .uvs = uvs};
    const uint32_t group_count = group_vertices(tangents);
    tangents->sums = g_malloc0_n(group_count, sizeof(*tangents->sums));
    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        add_face(tangents, i);
    }
    return tangents;
}

void cellar_tangents_free(cellar_tangents *tangents) {
    g_free(tangents->group_of);
    g_free(tangents->sums);
    g_free(tangents);
}

cellar_vec cellar_tangents_of_vertex(const cellar_tangents *tangents, uint32_t vertex,
                                     bool is_left_handed) {
    return tangents->sums[tangents->group_of[vertex]][is_left_handed];
}

static cellar_vec part_across(cellar_vec direction, cellar_vec normal) {
    return cellar_vec_add_scaled(direction, normal, -cellar_vec_dot(direction, normal));
}

void cellar_tangent_straighten(cellar_vertex *vertex) {
    if (vertex->packed.tangent[3] == 0) {
        return;
    }
    const cellar_vec normal = cellar_vertex_normal(vertex);
    cellar_vec tangent;
    cellar_mesh_unpack_direction(vertex->packed.tangent, tangent.at);

    cellar_vec across = part_across(tangent, normal);
    for (int axis = 0; axis < 2 && cellar_vec_length(across) < LEAST_ACROSS; axis++) {
        cellar_vec any = {{0}};
        any.at[axis] = 1;
        across = part_across(any, normal);
    }
    cellar_mesh_pack_direction(across.at, vertex->packed.tangent);
}
