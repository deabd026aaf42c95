#include "cook/geometry/bvh.h"
#include "cook/geometry/fans.h"
#include "cook/geometry/islands.h"
#include "cook/geometry/percentile.h"
#include "cook/lod/probes.h"
#include "tests/support/support.h"

#include <meshoptimizer.h>
#include <stdlib.h>

static cellar_vec random_vec(float reach) {
    cellar_vec vec;
    for (int axis = 0; axis < 3; axis++) {
        vec.at[axis] = g_test_rand_double_range(-reach, reach);
    }
    return vec;
}

static cellar_trimesh *random_soup(int count) {
    cellar_trimesh_builder builder = cellar_trimesh_begin(-10, count);
    for (int i = 0; i < count; i++) {
        const cellar_vec centre = random_vec(10);
        for (int corner = 0; corner < 3; corner++) {
            cellar_vertex vertex = {0};
            cellar_vertex_place(&vertex, cellar_vec_add(centre, random_vec(2)), 1.0f / 1024);
            cellar_trimesh_add_corner(&builder, &vertex);
        }
    }
    return cellar_trimesh_finish(&builder);
}

static cellar_vec point_of(const cellar_trimesh *mesh, uint32_t index, cellar_vec weights) {
    const cellar_triangle triangle =
        cellar_trimesh_triangle(mesh, index, cellar_trimesh_step(mesh));
    return cellar_triangle_point(&triangle, weights);
}

static void test_no_point_of_the_mesh_is_nearer_than_the_nearest(void) {
    g_autoptr(cellar_trimesh) mesh = random_soup(200);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    for (int round = 0; round < 50; round++) {
        const cellar_vec from = random_vec(14);
        const cellar_bvh_hit hit = cellar_bvh_nearest(bvh, from);
        const cellar_vec found = point_of(mesh, hit.triangle, hit.weights);
        g_assert_cmpfloat_with_epsilon(cellar_vec_length(cellar_vec_sub(found, from)), hit.distance,
                                       1e-3);
        for (uint32_t i = 0; i < 50 * mesh->triangle_count; i++) {
            const cellar_vec other = point_of(mesh, i / 50, cellar_triangle_spread(i));
            g_assert_cmpfloat(cellar_vec_length(cellar_vec_sub(other, from)), >,
                              hit.distance - 1e-3);
        }
    }
}

static void test_a_ray_aimed_at_a_triangle_stops_there_or_sooner(void) {
    g_autoptr(cellar_trimesh) mesh = random_soup(200);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const cellar_vec from = random_vec(14);
        const cellar_vec to = cellar_vec_sub(point_of(mesh, i, cellar_triangle_spread(0)), from);
        const cellar_bvh_hit hit = cellar_bvh_cast(bvh, from, cellar_vec_unit(to), 0, 100);
        /* Rounding moves the hit by more, the more the ray grazes the triangle. */
        const cellar_triangle aim = cellar_trimesh_triangle(mesh, i, cellar_trimesh_step(mesh));
        const cellar_vec normal = cellar_vec_unit(cellar_triangle_cross(&aim));
        const float cosine = fabsf(cellar_vec_dot(normal, cellar_vec_unit(to)));
        g_assert_cmpfloat(hit.distance, <, cellar_vec_length(to) + 1e-4 / cosine);
        const cellar_bvh_hit none =
            cellar_bvh_cast(bvh, from, cellar_vec_unit(to), 0, hit.distance * 0.99f);
        g_assert_cmpuint(none.triangle, ==, CELLAR_NO_INDEX);
    }
}

static void test_slivers_and_flattened_triangles_have_a_nearest_point(void) {
    static const float WIDTHS[] = {0, 1e-3f, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(WIDTHS); i++) {
        const cellar_triangle sliver = {{{{0, 0, 0}}, {{1000, 0, 0}}, {{900, WIDTHS[i], 0}}}};
        const cellar_vec above = {{700, WIDTHS[i] / 2, 3}};
        g_assert_cmpfloat_with_epsilon(cellar_triangle_nearest(&sliver, above).distance, 3, 1e-4);
        const cellar_vec beyond = {{1003, -4, 0}};
        g_assert_cmpfloat_with_epsilon(cellar_triangle_nearest(&sliver, beyond).distance, 5, 1e-4);
    }
    const cellar_triangle dot = {0};
    g_assert_cmpfloat(cellar_triangle_nearest(&dot, (cellar_vec){{0, 2, 0}}).distance, ==, 2);
}

static void test_a_percentile_has_its_share_of_values_below_it(void) {
    for (int round = 0; round < 200; round++) {
        float values[64];
        const int count = g_test_rand_int_range(1, G_N_ELEMENTS(values));
        for (int i = 0; i < count; i++) {
            values[i] = (float)g_test_rand_int_range(0, 1 + round);
        }
        const int rank = g_test_rand_int_range(0, count);
        const float found = cellar_percentile(values, count, (rank + 0.5) / count);
        int below = 0;
        int not_above = 0;
        for (int i = 0; i < count; i++) {
            below += values[i] < found;
            not_above += values[i] <= found;
        }
        g_assert_true(below <= rank && rank < not_above);
    }
}

static void test_stretch_bounds_every_length_and_inverse_undoes(void) {
    for (int round = 0; round < 200; round++) {
        cellar_affine affine;
        for (int i = 0; i < 12; i++) {
            affine.m[i / 4][i % 4] = g_test_rand_double_range(-3, 3);
        }
        const cellar_vec point = random_vec(1);
        const cellar_vec moved = cellar_affine_apply_vec(&affine, point);
        const cellar_vec origin = cellar_affine_apply_vec(&affine, (cellar_vec){{0}});
        g_assert_cmpfloat(cellar_vec_length(cellar_vec_sub(moved, origin)), <=,
                          cellar_vec_length(point) * cellar_affine_stretch(&affine) + 1e-5);

        cellar_affine inverse;
        g_assert_true(cellar_affine_invert(&affine, &inverse));
        const cellar_affine both = cellar_affine_multiply(&inverse, &affine);
        const cellar_vec back = cellar_affine_apply_vec(&both, point);
        g_assert_cmpfloat(cellar_vec_length(cellar_vec_sub(back, point)), <, 1e-5);
    }
}

static void test_numbers_survive_growth(void) {
    g_auto(cellar_numbering) numbering = cellar_numbering_make(sizeof(uint64_t), 0);
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t key = i % 10000 << 29;
        g_assert_cmpuint(cellar_numbering_add(&numbering, &key), ==, i % 10000);
    }
    g_assert_cmpuint(cellar_numbering_find(&numbering, &(uint64_t){1}), ==, CELLAR_NO_INDEX);
}

static int compare_codes(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Sorted, and the same whichever corner a triangle starts at. */
static uint64_t *list_codes(const uint32_t *indices, uint32_t triangle_count) {
    uint64_t *codes = g_new0(uint64_t, triangle_count);
    for (size_t i = 0; i < triangle_count; i++) {
        const uint32_t *at = &indices[3 * i];
        for (int turn = 0; turn < 3; turn++) {
            const uint64_t code =
                (uint64_t)at[turn] << 40 | (uint64_t)at[(turn + 1) % 3] << 20 | at[(turn + 2) % 3];
            codes[i] = MAX(codes[i], code);
        }
    }
    qsort(codes, triangle_count, sizeof(*codes), compare_codes);
    return codes;
}

/* Few vertices make poles, twins and triangles without area; many leave some unused. */
static void test_fans_keep_every_triangle(void) {
    for (int round = 0; round < 200; round++) {
        const uint32_t vertex_count = g_test_rand_int_range(1, 2 << g_test_rand_int_range(0, 10));
        const uint32_t count = g_test_rand_int_range(1, 300);
        g_autofree uint32_t *indices = g_new(uint32_t, 3 * count);
        g_autofree uint32_t *ordered = g_new(uint32_t, 3 * count);
        for (uint32_t i = 0; i < 3 * count; i++) {
            indices[i] = g_test_rand_int_range(0, (int)vertex_count);
        }
        cellar_fans_order(indices, 3 * count, vertex_count, ordered);

        g_autofree uint64_t *before = list_codes(indices, count);
        g_autofree uint64_t *after = list_codes(ordered, count);
        g_assert_cmpmem(before, count * sizeof(*before), after, count * sizeof(*after));
    }
}

/* Row by row, a grid has each vertex shaded twice; once is the least. */
static void test_fans_suit_a_vertex_cache(void) {
    enum { SIDE = 100, INDEX_COUNT = 6 * (SIDE - 1) * (SIDE - 1) };
    g_autofree uint32_t *indices = g_new(uint32_t, INDEX_COUNT);
    g_autofree uint32_t *ordered = g_new(uint32_t, INDEX_COUNT);
    for (uint32_t i = 0; i < INDEX_COUNT; i++) {
        const uint32_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
        indices[i] = i / 6 / (SIDE - 1) * SIDE + i / 6 % (SIDE - 1) + corners[i % 6];
    }
    cellar_fans_order(indices, INDEX_COUNT, SIDE * SIDE, ordered);
    g_assert_cmpfloat(meshopt_analyzeVertexCache(ordered, INDEX_COUNT, SIDE * SIDE, 16, 0, 0).atvr,
                      <, 1.3);
}

static void test_islands_join_by_position_and_their_bound_by_vertex(void) {
    g_autoptr(cellar_trimesh) mesh = random_soup(10);
    mesh->indices[3] = mesh->indices[0];
    mesh->vertices[3] = mesh->vertices[0];
    mesh->vertices[6] = mesh->vertices[1];
    g_auto(cellar_islands) islands = cellar_islands_find(mesh);
    g_assert_cmpuint(islands.count, ==, 8);
    /* The vertex that no triangle uses counts too. */
    g_assert_cmpuint(cellar_islands_at_most(mesh), ==, 10);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/geometry/nearest", test_no_point_of_the_mesh_is_nearer_than_the_nearest);
    g_test_add_func("/geometry/ray", test_a_ray_aimed_at_a_triangle_stops_there_or_sooner);
    g_test_add_func("/geometry/affine", test_stretch_bounds_every_length_and_inverse_undoes);
    g_test_add_func("/geometry/numbering", test_numbers_survive_growth);
    g_test_add_func("/geometry/slivers", test_slivers_and_flattened_triangles_have_a_nearest_point);
    g_test_add_func("/geometry/percentile", test_a_percentile_has_its_share_of_values_below_it);
    g_test_add_func("/geometry/fans-keep-every-triangle", test_fans_keep_every_triangle);
    g_test_add_func("/geometry/fans-suit-a-vertex-cache", test_fans_suit_a_vertex_cache);
    g_test_add_func("/geometry/islands", test_islands_join_by_position_and_their_bound_by_vertex);
    return g_test_run();
}
