#include "cook/lod/bake.h"

#include <string.h>

enum {
    /* Shared out by area, on top of MIN_FACE_RAYS for each face. */
    SHARED_RAYS = 768,
    MIN_FACE_RAYS = 2,
    /* Every card of a tree has the same picture, so two rays would meet the same twig on all. */
    MIN_CARD_RAYS = 24,
    MAX_SEE_THROUGH_LAYERS = 8,
    /* So few faces have no edge where the colour changes, only diagonals that must not show. */
    MAX_BLENDED_TRIANGLES = 12,
};

/* Faces that meet at a vertex share it when they are this alike, which halves the vertices. */
static const float SHARED_COSINE = 0.82f;
static const float SHARED_CONTRAST = 0.08f;

/* Of a ray, for the corner that is farthest from it. */
static const float LEAST_WEIGHT = 0.01f;

/* Sums, weighted by rays or by area. */
typedef struct tone {
    cellar_vec color;
    cellar_vec normal;
    float weight;
} tone;

static void add_tone(tone *sum, cellar_vec color, cellar_vec normal, float weight) {
    sum->color = cellar_vec_add_scaled(sum->color, color, weight);
    sum->normal = cellar_vec_add_scaled(sum->normal, normal, weight);
    sum->weight += weight;
}

static tone mean_tone(const tone *sum) {
    return (tone){cellar_vec_scale(sum->color, 1 / sum->weight), cellar_vec_unit(sum->normal), 1};
}

static cellar_vec normal_at(const cellar_trimesh *mesh, const cellar_bvh_hit *point) {
    const cellar_vertex *first = cellar_trimesh_corner(mesh, point->triangle, 0);
    const cellar_vec of_first = cellar_vertex_normal(first);
    cellar_vec sum = cellar_vec_scale(of_first, point->weights.at[0]);
    for (int corner = 1; corner < 3; corner++) {
        const cellar_vertex *vertex = cellar_trimesh_corner(mesh, point->triangle, corner);
        const bool is_same =
            memcmp(vertex->packed.normal, first->packed.normal, sizeof(first->packed.normal)) == 0;
        sum = cellar_vec_add_scaled(sum, is_same ? of_first : cellar_vertex_normal(vertex),
                                    point->weights.at[corner]);
    }
    return sum;
}

static bool look_along(const cellar_original *original, cellar_vec point, cellar_vec direction,
                       float reach, tone *seen) {
    float from = -reach;
    for (int layer = 0; layer < MAX_SEE_THROUGH_LAYERS; layer++) {
        const cellar_bvh_hit hit = cellar_bvh_cast(original->bvh, point, direction, from, reach);
        if (hit.triangle == CELLAR_NO_INDEX) {
            return false;
        }
        const cellar_surface_look look =
            cellar_palette_look(original->palette, original->mesh, &hit);
        if (!look.is_see_through) {
            *seen = (tone){look.color, normal_at(original->mesh, &hit), 1};
            return true;
        }
        from = hit.distance + reach / 1024;
    }
    return false;
}

/* Each corner leans toward what is seen near it, so that a wall keeps its lighter top. */
static void view_face(const cellar_triangle *face, const cellar_original *original, float reach,
                      uint32_t ray_count, tone corners[3]) {
    const cellar_vec normal = cellar_vec_unit(cellar_triangle_cross(face));
    const cellar_vec inward = cellar_vec_scale(normal, -1);
    tone sums[3] = {0};
    for (uint32_t i = 0; i < ray_count; i++) {
        const cellar_vec weights = cellar_triangle_spread(i);
        const cellar_vec point = cellar_triangle_point(face, weights);
        tone look;
        if (look_along(original, point, inward, reach, &look)) {
            /* The back of a leaf is lit as if it faced the eye. */
            const float side = cellar_vec_dot(look.normal, normal) < 0 ? -1 : 1;
            for (int k = 0; k < 3; k++) {
                add_tone(&sums[k], look.color, cellar_vec_scale(look.normal, side),
                         weights.at[k] * weights.at[k] + LEAST_WEIGHT);
            }
        }
    }

    if (sums[0].weight == 0) {
        const cellar_vec centre = cellar_triangle_point(face, cellar_triangle_spread(0));
        const cellar_bvh_hit hit = cellar_bvh_nearest(original->bvh, centre);
        const cellar_vec color =
            hit.triangle != CELLAR_NO_INDEX
                ? cellar_palette_look(original->palette, original->mesh, &hit).color
                : (cellar_vec){{0}};
        sums[0] = (tone){color, normal, 1};
        sums[1] = sums[0];
        sums[2] = sums[0];
    }
    for (int k = 0; k < 3; k++) {
        corners[k] = mean_tone(&sums[k]);
    }
}

/* The faces around one position that share a vertex. */
typedef struct fan {
    tone first;
    tone sum;
    uint32_t next; /* At the same position. */
} fan;

typedef struct fan_set {
    cellar_numbering places;
    uint32_t *first_at_place;
    fan *fans;
    uint32_t count;
    float shared_contrast;
} fan_set;

static uint32_t join_fan(fan_set *set, const cellar_vertex *vertex, const tone *face, float area) {
    const uint32_t places_before = set->places.count;
    const uint32_t place = cellar_numbering_add(&set->places, vertex->packed.position);
    if (place == places_before) {
        set->first_at_place[place] = CELLAR_NO_INDEX;
    }

    uint32_t index = set->first_at_place[place];
    while (
        index != CELLAR_NO_INDEX &&
        (cellar_vec_dot(set->fans[index].first.normal, face->normal) < SHARED_COSINE ||
         cellar_color_contrast(set->fans[index].first.color, face->color) > set->shared_contrast)) {
        index = set->fans[index].next;
    }
    if (index == CELLAR_NO_INDEX) {
        index = set->count++;
        set->fans[index] = (fan){.first = *face, .next = set->first_at_place[place]};
        set->first_at_place[place] = index;
    }
    add_tone(&set->fans[index].sum, face->color, face->normal, area);
    return index;
}

static float total_area(const cellar_trimesh *mesh) {
    const float step = cellar_trimesh_step(mesh);
    double area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const cellar_triangle face = cellar_trimesh_triangle(mesh, i, step);
        area += cellar_triangle_area(&face);
    }
    return (float)area;
}

static bool is_card(const cellar_palette *palette, const cellar_vertex *corner) {
    if (corner->paint == CELLAR_PAINT_BAKED) {
        return false;
    }
    return palette->paints[corner->paint].material->alpha_mode != CELLAR_MATERIAL_RECORD_OPAQUE;
}

cellar_trimesh *cellar_bake(const cellar_trimesh *shape, const cellar_original *original,
                            float reach) {
    const size_t corner_count = 3 * (size_t)shape->triangle_count;
    const float step = cellar_trimesh_step(shape);
    const float whole_area = total_area(shape);
    g_autofree uint32_t *fan_of = g_new(uint32_t, corner_count);
    g_autofree uint32_t *first_at_place = g_new(uint32_t, shape->vertex_count);
    g_autofree fan *fans = g_new(fan, corner_count);
    fan_set set = {cellar_numbering_make(3 * sizeof(int32_t), shape->vertex_count), first_at_place,
                   fans, 0, shape->triangle_count <= MAX_BLENDED_TRIANGLES ? 1 : SHARED_CONTRAST};

    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        const cellar_triangle face = cellar_trimesh_triangle(shape, i, step);
        const float share = whole_area > 0 ? cellar_triangle_area(&face) / whole_area : 0;
        const bool has_cut_outs = is_card(original->palette, cellar_trimesh_corner(shape, i, 0));
        const uint32_t least_rays = has_cut_outs ? MIN_CARD_RAYS : MIN_FACE_RAYS;
        tone seen[3];
        view_face(&face, original, reach, least_rays + (uint32_t)(share * SHARED_RAYS), seen);
        for (int corner = 0; corner < 3; corner++) {
            fan_of[3 * (size_t)i + (size_t)corner] = join_fan(
                &set, cellar_trimesh_corner(shape, i, corner), &seen[corner], share + 1e-12f);
        }
    }
    cellar_numbering_clear(&set.places);

    cellar_trimesh_builder builder =
        cellar_trimesh_begin(shape->lattice_log2, shape->triangle_count);
    for (size_t i = 0; i < corner_count; i++) {
        const tone mean = mean_tone(&fans[fan_of[i]].sum);
        cellar_vertex vertex = CELLAR_VERTEX_BLANK;
        vertex.paint = CELLAR_PAINT_BAKED;
        memcpy(vertex.packed.position, shape->vertices[shape->indices[i]].packed.position,
               sizeof(vertex.packed.position));
        cellar_mesh_pack_direction(mean.normal.at, vertex.packed.normal);
        cellar_color_pack(mean.color, vertex.packed.color);
        cellar_trimesh_add_corner(&builder, &vertex);
    }
    return cellar_trimesh_finish(&builder);
}
