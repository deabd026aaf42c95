#include "tests/cook/captures/writers.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum { SPLAT_COUNT = 200 };

static const char *cook_placed(const test_splats *capture, const char *rows) {
    const char *folder = test_folder();
    g_autoptr(GBytes) ply = test_splats_as_ply(capture, (test_ply_style){.untidy = true});
    test_write_bytes(folder, "capture.ply", ply);
    test_write(folder, "face.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    g_autofree char *table = g_strconcat("asset,x,y,z,yaw,sx,sy,sz\n", rows, NULL);
    test_write(folder, "all.csv", table, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"capture\": {\"source\": \"capture.ply\", \"up\": \"y\"},"
               "\"face\": {\"source\": \"face.obj\"}},"
               "\"layers\": [{\"name\": \"all\", \"placements\": [\"all.csv\"]}]}",
               -1);
    const char *cooked = test_path(test_folder(), "cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

static test_splats *export_with(const char *cooked, const char *option, const char *value) {
    const char *path = test_path(test_folder(), "out.ply");
    const test_run run = test_cellar("export", cooked, "-o", path, option, value, NULL);
    g_assert_cmpstr(run.err, ==, "");
    g_autoptr(GError) error = NULL;
    test_splats *read = test_splats_read(path, CELLAR_SOURCE_UP_MINUS_Y, 1, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(read->warnings->len, ==, 0);
    return read;
}

static uint32_t find_splat_at(const test_splats *capture, const double point[3]) {
    for (uint32_t i = 0; i < capture->count; i++) {
        const float *at = capture->splats[i].position;
        if (fabs(at[0] - point[0]) + fabs(at[1] - point[1]) + fabs(at[2] - point[2]) < 1e-3) {
            return i;
        }
    }
    g_error("no splat is at %g, %g, %g", point[0], point[1], point[2]);
}

/* Scales each axis, and then turns by 30 degrees about Y. */
static void place_vector(const double vector[3], const double scale[3], double out[3]) {
    out[0] = vector[0] * scale[0] * cos(M_PI / 6) + vector[2] * scale[2] * sin(M_PI / 6);
    out[1] = vector[1] * scale[1];
    out[2] = vector[2] * scale[2] * cos(M_PI / 6) - vector[0] * scale[0] * sin(M_PI / 6);
}

static void assert_placed(const test_splats *read, const test_splats *made, double x,
                          const double scale[3]) {
    const double along[3] = {0.48, 0.6, 0.64};
    double seen[3];
    double normal[3];
    place_vector(along,
                 (double[3]){copysign(1, scale[0]), copysign(1, scale[1]), copysign(1, scale[2])},
                 seen);
    place_vector(along, (double[3]){1 / scale[0], 1 / scale[1], 1 / scale[2]}, normal);

    for (uint32_t i = 0; i < made->count; i++) {
        const cellar_splat_values *source = &made->splats[i];
        const float *from = source->position;
        double point[3];
        place_vector((double[3]){from[0], from[1], from[2]}, scale, point);
        point[0] += x;
        const uint32_t found = find_splat_at(read, point);
        const cellar_splat_values *splat = &read->splats[found];
        g_assert_cmpfloat_with_epsilon(splat->opacity, source->opacity, 2e-3);
        g_assert_cmpfloat_with_epsilon(sqrt(test_splats_variance(splat, normal)),
                                       sqrt(test_splats_variance(source, along)), 3e-4);
        for (int channel = 0; channel < 3; channel++) {
            g_assert_cmpfloat_with_epsilon(splat->color[channel], source->color[channel], 1e-3);
            g_assert_cmpfloat_with_epsilon(test_splats_tint(read, found, channel, seen),
                                           test_splats_tint(made, i, channel, along), 0.01);
        }
    }
}

static void test_placements_are_baked_in(void) {
    g_autoptr(test_splats) made = test_splats_new(SPLAT_COUNT, 3);
    made->splats[0].opacity = 1;
    made->splats[1].scale[0] = 0;
    const char *cooked = cook_placed(made, "capture,0,0,0,30,2,2,2\n"
                                           "capture,20,0,0,30,-1,1,1\n"
                                           "capture,40,0,0,30,3,-0.5,1\n");
    g_autoptr(test_splats) read = export_with(cooked, "--level", "0");
    g_assert_cmpuint(read->count, ==, (uint64_t)3 * SPLAT_COUNT);
    g_assert_cmpuint(read->degree, ==, 3);
    g_assert_cmpuint(read->flags, ==, CELLAR_SPLATS_ANTIALIASED);
    assert_placed(read, made, 0, (double[3]){2, 2, 2});
    assert_placed(read, made, 20, (double[3]){-1, 1, 1});
    assert_placed(read, made, 40, (double[3]){3, -0.5, 1});
    for (uint32_t i = 0; i < read->count; i++) {
        g_assert_cmpfloat(read->splats[i].opacity, <, 1);
    }

    g_autoptr(test_splats) near = export_with(cooked, "--eye", "20,0,0");
    g_assert_cmpuint(near->count, ==, read->count);
    g_autoptr(test_splats) plainer = export_with(cooked, "--harmonics", "1");
    g_assert_cmpuint(plainer->degree, ==, 1);
}

static void test_a_coarse_level_has_fewer_splats(void) {
    g_autoptr(test_splats) made = test_splats_new(2000, 0);
    const char *cooked = cook_placed(made, "capture,0,0,0,0,1,1,1\ncapture,900,0,0,0,1,1,1\n");
    g_autoptr(json_t) facts = test_cellar_json("inspect", cooked, NULL);
    g_autoptr(test_splats) read = export_with(cooked, "--level", "1");
    const json_t *level = json_array_get(json_object_get(facts, "levels"), 1);
    g_assert_cmpfloat(read->count, ==, test_number(level, "splats"));
    g_assert_cmpuint(read->count, <, (uint64_t)2 * made->count);
}

static void test_what_is_left_out_is_told(void) {
    g_autoptr(test_splats) made = test_splats_new(10, 0);
    const char *mixed = cook_placed(made, "capture,0,0,0,0,1,1,1\nface,0,0,0,0,1,1,1\n");
    const char *folder = test_folder();
    test_run run = test_cellar("export", mixed, "-o", test_path(folder, "a.ply"), NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.err, "leaves out 1 triangle;");
    run = test_cellar("export", mixed, "-o", test_path(folder, "a.glb"), NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.err, "leaves out 10 splats");

    const char *meshes = cook_placed(made, "face,0,0,0,0,1,1,1\n");
    run = test_cellar("export", meshes, "-o", test_path(folder, "b.ply"), NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "have no splats");
    g_assert_false(g_file_test(test_path(folder, "b.ply"), G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/export-ply/placements", test_placements_are_baked_in);
    g_test_add_func("/export-ply/levels", test_a_coarse_level_has_fewer_splats);
    g_test_add_func("/export-ply/left-out", test_what_is_left_out_is_told);
    return g_test_run();
}
