#include "cook/geometry/surface.h"

#include "cook/geometry/tangents.h"
#include "cook/image/resample.h"

/* Where a file has no normals, a face that leans more than 25 degrees from its corner's average
 * keeps its own: boxes stay sharp and hills smooth. */
static const float SMOOTH_COSINE = 0.906f;

/* Keeps a UV inside 32 bits. */
static const float MAX_UV = 32767;

/* A power of two, and few enough to stay in the processor's cache. */
enum { RECENT_VERTICES = 1 << 13 };

typedef struct prepared_part {
    cellar_surface_part source;
    cellar_affine to_lattice;
    cellar_affine for_normals;
    cellar_affine for_tangents;
    bool is_mirrored;
    uint32_t first_triangle;
    cellar_vec *smooth_normals;     /* For each vertex, if the file has none. */
    cellar_tangents *made_tangents; /* Or NULL. */
} prepared_part;

struct cellar_surface {
    prepared_part *parts;
    size_t part_count;
    uint32_t triangle_count;
    int32_t lattice_log2;
};

static cellar_vec vec_at(const float *values, size_t index, size_t width) {
    const float *value = &values[index * width];
    return (cellar_vec){{value[0], value[1], value[2]}};
}

static cellar_vec face_cross(const cellar_scene_primitive *primitive, uint32_t triangle) {
    cellar_triangle face;
    for (size_t i = 0; i < 3; i++) {
        face.corners[i] = vec_at(primitive->positions, primitive->indices[3ul * triangle + i], 3);
    }
    return cellar_triangle_cross(&face);
}

/* By position and not by index, because many formats repeat a vertex for each of its faces. */
static cellar_vec *average_normals(const cellar_scene_primitive *primitive) {
    g_auto(cellar_numbering) places =
        cellar_numbering_make(sizeof(cellar_vec), primitive->vertex_count);
    g_autofree uint32_t *place_of = g_new(uint32_t, primitive->vertex_count);
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        place_of[i] = cellar_numbering_add(&places, &primitive->positions[3 * i]);
    }

    g_autofree cellar_vec *sums = g_new0(cellar_vec, places.count);
    for (uint32_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        const cellar_vec cross = face_cross(primitive, triangle);
        for (size_t i = 0; i < 3; i++) {
            cellar_vec *sum = &sums[place_of[primitive->indices[3ul * triangle + i]]];
            *sum = cellar_vec_add(*sum, cross);
        }
    }

    cellar_vec *normals = g_new(cellar_vec, primitive->vertex_count);
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        normals[i] = cellar_vec_unit(sums[place_of[i]]);
    }
    return normals;
}

cellar_surface *cellar_surface_new(const cellar_surface_part *parts, size_t count,
                                   int32_t lattice_log2) {
    cellar_surface *surface = g_new0(cellar_surface, 1);
    surface->parts = g_new0(prepared_part, count);
    surface->part_count = count;
    surface->lattice_log2 = lattice_log2;

    const double steps = ldexp(1, -lattice_log2);
    const cellar_affine to_steps = {{{steps, 0, 0, 0}, {0, steps, 0, 0}, {0, 0, steps, 0}}};
    for (size_t i = 0; i < count; i++) {
        const cellar_scene_primitive *primitive = parts[i].primitive;
        surface->parts[i] = (prepared_part){
            .source = parts[i],
            .to_lattice = cellar_affine_multiply(&to_steps, &parts[i].matrix),
            .for_normals = cellar_affine_for_normals(&parts[i].matrix),
            .for_tangents = cellar_affine_for_tangents(&parts[i].matrix),
            .is_mirrored = cellar_affine_determinant(&parts[i].matrix) < 0,
            .first_triangle = surface->triangle_count,
            .smooth_normals = primitive->normals == NULL ? average_normals(primitive) : NULL,
        };
        if (primitive->tangents == NULL && parts[i].tangent_uvs != NULL) {
            surface->parts[i].made_tangents = cellar_tangents_new(primitive, parts[i].tangent_uvs);
        }
        surface->triangle_count += primitive->triangle_count;
    }
    return surface;
}

void cellar_surface_free(cellar_surface *surface) {
    for (size_t i = 0; i < surface->part_count; i++) {
        g_free(surface->parts[i].smooth_normals);
        g_clear_pointer(&surface->parts[i].made_tangents, cellar_tangents_free);
    }
    g_free(surface->parts);
    g_free(surface);
}

uint32_t cellar_surface_triangle_count(const cellar_surface *surface) {
    return surface->triangle_count;
}

int32_t cellar_surface_lattice_log2(const cellar_surface *surface) {
    return surface->lattice_log2;
}

static const prepared_part *part_of(const cellar_surface *surface, uint32_t triangle) {
    size_t low = 0;
    size_t high = surface->part_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (surface->parts[middle].first_triangle <= triangle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &surface->parts[low];
}

/* A mirrored part's corners are taken backward, so that its faces still point outward. */
static uint32_t vertex_at(const prepared_part *part, uint32_t triangle, size_t corner) {
    const size_t first = 3 * (size_t)(triangle - part->first_triangle);
    return part->source.primitive->indices[first + (part->is_mirrored ? 2 - corner : corner)];
}

static inline void snap(const prepared_part *part, uint32_t index, int32_t out[3]) {
    const float *position = &part->source.primitive->positions[3 * (size_t)index];
    double steps[3];
    cellar_affine_apply(&part->to_lattice, (const double[3]){position[0], position[1], position[2]},
                        steps);
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (int32_t)lrint(steps[axis]);
    }
}

void cellar_surface_corners(const cellar_surface *surface, uint32_t triangle,
                            int32_t corners[3][3]) {
    const prepared_part *part = part_of(surface, triangle);
    for (size_t i = 0; i < 3; i++) {
        snap(part, vertex_at(part, triangle, i), corners[i]);
    }
}

static void pack_uv(const float *uvs, size_t index, int32_t out[2]) {
    for (size_t i = 0; i < 2 && uvs != NULL; i++) {
        out[i] = (int32_t)lrintf(CLAMP(uvs[2 * index + i], -MAX_UV, MAX_UV) * CELLAR_MESH_UV_STEPS);
    }
}

static void pack_tangent(const prepared_part *part, cellar_tangent tangent, int8_t out[4]) {
    const cellar_vec direction = cellar_affine_apply_vec(&part->for_tangents, tangent.direction);
    cellar_mesh_pack_direction(direction.at, out);
    out[3] = tangent.is_left_handed != part->is_mirrored ? -INT8_MAX : INT8_MAX;
}

/* A corner that takes its face's normal takes its tangent too. */
static void add_made_tangent(const prepared_part *part, cellar_tangent face, uint32_t index,
                             bool is_shared, cellar_vertex *vertex) {
    if (is_shared) {
        face.direction = cellar_tangents_of_vertex(part->made_tangents, index, face.is_left_handed);
    }
    pack_tangent(part, face, vertex->packed.tangent);
    cellar_tangent_straighten(vertex);
}

static cellar_vertex make_vertex(const prepared_part *part, uint32_t index, cellar_vec normal) {
    const cellar_scene_primitive *primitive = part->source.primitive;
    cellar_vertex vertex = CELLAR_VERTEX_BLANK;
    cellar_packed_vertex *packed = &vertex.packed;
    vertex.paint = part->source.paint;
    snap(part, index, packed->position);
    normal = cellar_affine_apply_vec(&part->for_normals, normal);
    cellar_mesh_pack_direction(normal.at, packed->normal);
    pack_uv(primitive->uvs[0], index, packed->uv0);
    pack_uv(primitive->uvs[1], index, packed->uv1);

    if (primitive->colors != NULL) {
        const float *color = &primitive->colors[4 * (size_t)index];
        for (int i = 0; i < 3; i++) {
            packed->color[i] = cellar_linear_to_srgb(color[i]);
        }
        packed->color[3] = (uint8_t)lrintf(CLAMP(color[3], 0, 1) * UINT8_MAX);
    }
    if (primitive->tangents != NULL) {
        const bool is_left_handed = primitive->tangents[4 * (size_t)index + 3] < 0;
        pack_tangent(part, (cellar_tangent){vec_at(primitive->tangents, index, 4), is_left_handed},
                     packed->tangent);
    }
    return vertex;
}

/* False if the corner must take its face's normal, and so cannot be shared. */
static bool find_normal(const prepared_part *part, uint32_t triangle, uint32_t index,
                        cellar_vec *normal) {
    const cellar_scene_primitive *primitive = part->source.primitive;
    if (primitive->normals != NULL) {
        *normal = vec_at(primitive->normals, index, 3);
        if (cellar_vec_dot(*normal, *normal) > 0) {
            return true;
        }
    }

    *normal = cellar_vec_unit(face_cross(primitive, triangle - part->first_triangle));
    if (part->smooth_normals != NULL &&
        cellar_vec_dot(*normal, part->smooth_normals[index]) >= SMOOTH_COSINE) {
        *normal = part->smooth_normals[index];
        return true;
    }
    return false;
}

/* Spares most corners the work of being quantised and welded again. */
typedef struct recent_vertex {
    const prepared_part *part;
    uint32_t source_index;
    uint32_t index;
    bool is_left_handed;
} recent_vertex;

cellar_trimesh *cellar_surface_mesh(const cellar_surface *surface, const uint32_t *triangles,
                                    uint32_t count) {
    cellar_trimesh_builder builder = cellar_trimesh_begin(surface->lattice_log2, count);
    const size_t recent_count = MIN(builder.vertices.slot_count, RECENT_VERTICES);
    g_autofree recent_vertex *recents = g_new0(recent_vertex, recent_count);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t triangle = triangles != NULL ? triangles[i] : i;
        const prepared_part *part = part_of(surface, triangle);
        cellar_tangent face = {0};
        if (part->made_tangents != NULL) {
            face = cellar_tangents_of_face(part->made_tangents, triangle - part->first_triangle);
        }
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t index = vertex_at(part, triangle, corner);
            recent_vertex *recent = &recents[index & (recent_count - 1)];
            const bool is_recent = recent->part == part && recent->source_index == index &&
                                   recent->is_left_handed == face.is_left_handed;
            /* A normal that the file gave suits every face, if it suited one. */
            cellar_vec normal = {0};
            const bool is_shared = (is_recent && part->smooth_normals == NULL) ||
                                   find_normal(part, triangle, index, &normal);
            if (is_shared && is_recent) {
                cellar_trimesh_repeat_corner(&builder, recent->index);
                continue;
            }

            cellar_vertex vertex = make_vertex(part, index, normal);
            if (part->made_tangents != NULL) {
                add_made_tangent(part, face, index, is_shared, &vertex);
            }
            const uint32_t welded = cellar_trimesh_add_corner(&builder, &vertex);
            if (is_shared) {
                *recent = (recent_vertex){part, index, welded, face.is_left_handed};
            }
        }
    }
    return cellar_trimesh_finish(&builder);
}
