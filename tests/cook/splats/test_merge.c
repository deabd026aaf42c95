#include "cook/geometry/harmonics.h"
#include "cook/splats/bands.h"
#include "cook/splats/exposure.h"
#include "cook/splats/merge.h"
#include "cook/splats/moments.h"
#include "cook/splats/order.h"
#include "tests/support/support.h"

static float between(double least, double greatest) {
    return (float)g_test_rand_double_range(least, greatest);
}

static cellar_splat_values random_splat(void) {
    cellar_splat_values splat = {.opacity = between(0.05, 1)};
    float squares = 0;
    for (int i = 0; i < 4; i++) {
        splat.rotation[i] = between(-1, 1);
        squares += splat.rotation[i] * splat.rotation[i];
    }
    for (int i = 0; i < 4; i++) {
        splat.rotation[i] /= sqrtf(squares);
    }
    for (int axis = 0; axis < 3; axis++) {
        splat.position[axis] = between(-1, 1) * (float)(axis + 1);
        splat.scale[axis] = expf(between(-6, -2));
        splat.color[axis] = between(0, 1);
    }
    return splat;
}

static void assert_same_covariance(const cellar_covariance *a, const cellar_covariance *b) {
    const double tolerance = 1e-3 * (a->diagonal[0] + a->diagonal[1] + a->diagonal[2]);
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat(fabsf(a->diagonal[axis] - b->diagonal[axis]), <=, tolerance);
        g_assert_cmpfloat(fabsf(a->across[axis] - b->across[axis]), <=, tolerance);
    }
}

static void test_a_covariance_gives_back_its_splat(void) {
    for (int i = 0; i < 5000; i++) {
        cellar_splat_values splat = random_splat();
        splat.scale[0] = i % 3 == 0 ? 0 : splat.scale[0];
        splat.scale[1] = i % 5 == 0 ? splat.scale[2] : splat.scale[1];
        const cellar_covariance before = cellar_splat_covariance(&splat);
        cellar_splat_values found = {0};
        cellar_splat_set_covariance(&found, &before);
        const cellar_covariance after = cellar_splat_covariance(&found);
        assert_same_covariance(&before, &after);
    }
}

static void test_a_transform_stretches_and_mirrors_a_splat(void) {
    /* A needle along the diagonal of X and Y. */
    const cellar_splat_values needle = {
        .position = {1, 2, 3}, .scale = {1, 0, 0}, .rotation = {0, 0, 0.38268343f, 0.92387953f}};
    const cellar_affine matrix = {{{-2, 0, 0, 10}, {0, 0, 1, 0}, {0, 1, 0, 0}}};
    const cellar_splat_values moved = cellar_splat_transform(&needle, &matrix);
    const cellar_covariance found = cellar_splat_covariance(&moved);
    assert_same_covariance(&(cellar_covariance){{2, 0, 0.5f}, {0, -1, 0}}, &found);
    g_assert_cmpfloat(moved.position[0], ==, 8);
    g_assert_cmpfloat(moved.position[1], ==, 3);
}

static void test_the_curve_never_jumps(void) {
    enum { SIDE = 16, COUNT = SIDE * SIDE * SIDE };
    g_autofree cellar_spot *spots = g_new0(cellar_spot, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t at[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        spots[i] = (cellar_spot){{(float)at[0], (float)at[1], (float)at[2]}, 0, i};
    }
    cellar_spots_sort((cellar_spots){spots, COUNT});
    for (uint32_t i = 1; i < COUNT; i++) {
        float steps = 0;
        for (int axis = 0; axis < 3; axis++) {
            steps += fabsf(spots[i].position[axis] - spots[i - 1].position[axis]);
        }
        g_assert_cmpfloat(steps, ==, 1);
    }
}

/* Sums over the splats, each weighed by how much it hides. */
enum {
    COVER,
    MEAN_X,
    MOMENT_XX,
    MOMENT_XY,
    RED,
    HARMONICS,
    TOTAL_COUNT = HARMONICS + CELLAR_HARMONICS_MAX_VALUES
};

static void add_up(const cellar_cloud *cloud, double totals[TOTAL_COUNT]) {
    const size_t row_bytes = cellar_bands_row_bytes(cloud->degree);
    for (uint32_t i = 0; i < cloud->count; i++) {
        const cellar_splat_values *splat = &cloud->splats[i];
        const cellar_covariance own = cellar_splat_covariance(splat);
        const double weight = splat->opacity * cellar_splat_area(splat);
        const double x = splat->position[0];
        totals[COVER] += weight;
        totals[MEAN_X] += weight * x;
        totals[MOMENT_XX] += weight * (own.diagonal[0] + x * x);
        totals[MOMENT_XY] += weight * (own.across[2] + x * splat->position[1]);
        totals[RED] += weight * splat->color[0];

        float harmonics[CELLAR_HARMONICS_MAX_VALUES];
        cellar_bands_unpack(cloud->degree, &cloud->bands[i * row_bytes], harmonics);
        for (int k = 0; k < CELLAR_HARMONICS_MAX_VALUES; k++) {
            const float *unrounded = cloud->unrounded;
            const float value =
                unrounded != NULL ? unrounded[i * CELLAR_HARMONICS_MAX_VALUES + k] : harmonics[k];
            g_assert_cmpfloat_with_epsilon(harmonics[k], value,
                                           MAX(fabsf(value), 1) / CELLAR_SPLAT_BAND_DIVISOR * 2);
            totals[HARMONICS + k] += weight * value;
        }
    }
}

static void test_every_level_keeps_cover_moments_and_colour(void) {
    g_autoptr(cellar_cloud) cloud = cellar_cloud_new(6000, 3, 0);
    for (uint32_t i = 0; i < cloud->count; i++) {
        cloud->splats[i] = random_splat();
        cloud->smears[i] = 0;
        float harmonics[CELLAR_HARMONICS_MAX_VALUES];
        for (int k = 0; k < CELLAR_HARMONICS_MAX_VALUES; k++) {
            harmonics[k] = between(-0.5, 0.5) + 0.3f * (float)(k % 3 - 1);
        }
        cellar_bands_pack(3, harmonics, 1, &cloud->bands[i * cellar_bands_row_bytes(3)]);
    }
    double authored[TOTAL_COUNT] = {0};
    add_up(cloud, authored);

    while (cloud->count > 1) {
        g_autoptr(cellar_cloud) finer = cloud;
        cloud = cellar_clouds_merge(&finer, 1, MAX(finer->count / 4, 1), false);
        g_assert_cmpfloat(cellar_cloud_error(cloud), >, cellar_cloud_error(finer));
        double merged[TOTAL_COUNT] = {0};
        add_up(cloud, merged);
        for (int i = 0; i < TOTAL_COUNT; i++) {
            g_assert_cmpfloat_with_epsilon(merged[i], authored[i], 2e-3 * authored[COVER]);
        }
    }
}

/* Opaque discs 1 m apart, which are white from some column on. */
static cellar_cloud *make_wall(uint32_t side, uint32_t first_white) {
    cellar_cloud *wall = cellar_cloud_new(side * side, 0, 0);
    for (uint32_t i = 0; i < wall->count; i++) {
        const uint32_t row = i / side;
        const float shade = i % side >= first_white;
        wall->splats[i] = (cellar_splat_values){{(float)(i % side), (float)row, 0},
                                                {0.7f, 0.7f, 0},
                                                {0, 0, 0, 1},
                                                {shade, shade, shade},
                                                1};
        wall->smears[i] = 0;
    }
    return wall;
}

static void test_a_wall_stays_flat_opaque_and_keeps_its_edge(void) {
    g_autoptr(cellar_cloud) wall = make_wall(64, 21);
    g_autoptr(cellar_cloud) merged = cellar_clouds_merge(&wall, 1, wall->count / 4, false);
    for (uint32_t i = 0; i < merged->count; i++) {
        const cellar_splat_values *splat = &merged->splats[i];
        g_assert_cmpfloat(cellar_splat_covariance(splat).diagonal[2], ==, 0);
        g_assert_cmpfloat(splat->opacity, >=, 1);
        g_assert_cmpfloat(fabsf(splat->color[0] - 0.5f), >, 0.49);
    }
    /* Four neighbours move by 0.71 m each. */
    g_assert_cmpfloat(cellar_cloud_error(merged), >=, 0.71 * CELLAR_SPLAT_SIGMAS - 0.01);
    g_assert_cmpfloat(cellar_cloud_error(merged), <, 4);
}

static void test_a_dark_inside_does_not_darken_the_whole(void) {
    /* Opaque balls of 1 m, of which only those on the cube's faces are white. */
    enum { SIDE = 12 };
    g_autoptr(cellar_cloud) cube = cellar_cloud_new(SIDE * SIDE * SIDE, 0, 0);
    for (uint32_t i = 0; i < cube->count; i++) {
        const uint32_t at[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        cube->splats[i] = (cellar_splat_values){
            .scale = {0.5f, 0.5f, 0.5f}, .rotation = {0, 0, 0, 1}, .opacity = 1};
        cube->smears[i] = 0;
        for (int axis = 0; axis < 3; axis++) {
            cube->splats[i].position[axis] = (float)at[axis];
            cube->splats[i].color[0] = MAX(cube->splats[i].color[0], at[axis] % (SIDE - 1) == 0);
        }
    }
    g_autoptr(cellar_cloud) blind = cellar_clouds_merge(&cube, 1, 1, false);
    g_assert_cmpfloat(blind->splats[0].color[0], <, 0.5);
    cellar_cloud_expose(cube);
    g_autoptr(cellar_cloud) seen = cellar_clouds_merge(&cube, 1, 1, false);
    g_assert_cmpfloat(seen->splats[0].color[0], >, 0.75);
}

static void test_points_that_hide_nothing_still_merge(void) {
    g_autoptr(cellar_cloud) points = cellar_cloud_new(500, 0, 0);
    for (uint32_t i = 0; i < points->count; i++) {
        points->splats[i] = (cellar_splat_values){.position = {7, 8, 9}, .rotation = {0, 0, 0, 1}};
        points->smears[i] = 0;
    }
    cellar_cloud_expose(points);
    g_autoptr(cellar_cloud) merged = cellar_clouds_merge(&points, 1, 1, false);
    g_assert_cmpfloat(merged->splats[0].position[1], ==, 8);
    g_assert_cmpfloat(merged->splats[0].scale[0], ==, 0);
    g_assert_true(isfinite(merged->splats[0].opacity));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/moments/round-trip", test_a_covariance_gives_back_its_splat);
    g_test_add_func("/moments/transform", test_a_transform_stretches_and_mirrors_a_splat);
    g_test_add_func("/order/no-jumps", test_the_curve_never_jumps);
    g_test_add_func("/merge/keeps-totals", test_every_level_keeps_cover_moments_and_colour);
    g_test_add_func("/merge/wall", test_a_wall_stays_flat_opaque_and_keeps_its_edge);
    g_test_add_func("/merge/dark-inside", test_a_dark_inside_does_not_darken_the_whole);
    g_test_add_func("/merge/points", test_points_that_hide_nothing_still_merge);
    return g_test_run();
}
