#include "cook/image/image.h"
#include "tests/cook/export/glb_reader.h"
#include "tests/formats/tiny_world.h"

#include <math.h>

static test_glb export_with(const char *option, const char *value) {
    const char *path = test_path(test_folder(), "out.glb");
    const test_run run =
        test_cellar("export", tiny_world_save(tiny_world_new()), "-o", path, option, value, NULL);
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpint(run.status, ==, 0);
    return test_glb_read(path);
}

/* Of the closed surface that starts at `first`; positive if it faces outward. */
static double wedge_volume(const GArray *triangles, guint first) {
    const double *base = g_array_index(triangles, test_triangle, first).corners[0];
    double volume = 0;
    for (guint i = first; i < first + 4; i++) {
        const test_triangle *face = &g_array_index(triangles, test_triangle, i);
        for (int x = 0; x < 3; x++) {
            const int y = (x + 1) % 3;
            const int z = (x + 2) % 3;
            volume += (face->corners[0][x] - base[x]) *
                      ((face->corners[1][y] - base[y]) * (face->corners[2][z] - base[z]) -
                       (face->corners[1][z] - base[z]) * (face->corners[2][y] - base[y]));
        }
    }
    return volume / 6;
}

static void test_level_0_has_every_triangle_in_its_place(void) {
    const test_glb glb = export_with(NULL, NULL);
    const GArray *triangles = test_glb_triangles(&glb);
    g_assert_cmpuint(triangles->len, ==, 4 * 4 + 8);

    /* Plain, sheared, mirrored, and in a mirroring frame. */
    for (guint wedge = 0; wedge < 4; wedge++) {
        g_assert_cmpfloat_with_epsilon(wedge_volume(triangles, 4 * wedge), (wedge + 1) / 6.0, 1e-5);
    }

    cellar_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (guint i = 0; i < 3 * triangles->len; i++) {
        const double *point = g_array_index(triangles, test_triangle, i / 3).corners[i % 3];
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = fmin(box.min[axis], point[axis]);
            box.max[axis] = fmax(box.max[axis], point[axis]);
        }
    }
    const cellar_bounds wanted = tiny_world_new()->world.bounds;
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat_with_epsilon(box.min[axis], wanted.min[axis], 1e-5);
        g_assert_cmpfloat_with_epsilon(box.max[axis], wanted.max[axis], 1e-5);
    }
}

static void test_shared_meshes_are_stored_once_with_linear_colours(void) {
    const test_glb glb = export_with(NULL, NULL);
    const json_t *planted = test_json_at(glb.json, "meshes/0/primitives/0");
    g_assert_cmpuint(json_array_size(test_json_at(glb.json, "meshes")), ==, 3);
    g_assert_true(json_equal(planted, test_json_at(glb.json, "meshes/1/primitives/0")));

    const float *color = test_glb_values(&glb, test_json_at(planted, "attributes/COLOR_0"));
    g_assert_cmpfloat_with_epsilon(color[0], 0.2159, 1e-4);
    g_assert_cmpfloat_with_epsilon(color[3], 128 / 255.0, 1e-6);
    /* The mesh has no UVs, but its material has a texture. */
    g_assert_nonnull(test_json_at(planted, "attributes/TEXCOORD_0"));
}

static cellar_image *first_image(const test_glb *glb) {
    size_t size = 0;
    const void *png = test_glb_view(glb, test_json_at(glb->json, "images/0"), &size);
    return cellar_image_decode(png, size, "the image", NULL);
}

static void test_textures_are_as_fine_as_the_cut_needs(void) {
    const test_glb fine = export_with("--level", "0");
    g_autoptr(cellar_image) whole = first_image(&fine);
    g_assert_cmpuint(whole->width, ==, TINY_TEXTURE_SIDE);
    g_assert_cmpuint(whole->pixels[0], ==, 100);
    g_assert_cmpuint(whole->pixels[TINY_TEXTURE_SIDE * TINY_TEXTURE_SIDE * 4 - 1], ==, 200);

    const test_glb coarse = export_with("--level", "99");
    g_autoptr(cellar_image) half = first_image(&coarse);
    g_assert_cmpuint(half->width, ==, TINY_TEXTURE_SIDE / 2);
    g_assert_cmpuint(half->pixels[0], ==, 50);
    g_assert_cmpuint(test_glb_triangles(&coarse)->len, ==, 3 + 8);
}

static void test_an_eye_gets_the_cut_that_is_drawn_from_there(void) {
    const test_glb near = export_with("--eye", "447600,2,0");
    g_assert_cmpuint(test_glb_triangles(&near)->len, ==, 4 * 4 + 8);
    const test_glb far = export_with("--eye", "0,100000,0");
    g_assert_cmpuint(test_glb_triangles(&far)->len, ==, 3 + 8);
}

static void test_listed_cells_are_exported_and_unknown_ones_named(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    g_autoptr(json_t) report = test_cellar_json("inspect", cooked, "--cells", NULL);
    const json_t *cells = json_object_get(report, "cell_list");
    const json_t *cell = json_array_get(cells, json_array_size(cells) - 1);
    g_autofree char *list =
        g_strdup_printf("\n%s\r\n", json_string_value(json_object_get(cell, "name")));
    const test_glb one = export_with("--cells", test_write(test_folder(), "cells.txt", list, -1));
    g_assert_cmpuint(test_glb_triangles(&one)->len, ==, (guint)test_number(cell, "triangles"));

    static const char *const BAD_LISTS[][2] = {{"\n0x12\n", "cells.txt:2"}, {"", "names no cell"}};
    for (size_t i = 0; i < G_N_ELEMENTS(BAD_LISTS); i++) {
        const test_run run =
            test_cellar("export", cooked, "-o", test_path(cooked, "out.glb"), "--cells",
                        test_write(test_folder(), "cells.txt", BAD_LISTS[i][0], -1), NULL);
        g_assert_cmpint(run.status, ==, 1);
        test_assert_contains(run.err, BAD_LISTS[i][1]);
    }
}

static void test_options_that_would_be_ignored_are_refused(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    const char *path = test_path(cooked, "out.glb");
    const test_run runs[] = {
        test_cellar("export", cooked, NULL),
        test_cellar("export", cooked, "-o", test_path(cooked, "out.obj"), NULL),
        test_cellar("export", cooked, "-o", path, "--level", "-1", NULL),
        test_cellar("export", cooked, "-o", path, "--eye", "1,2", NULL),
        test_cellar("export", cooked, "-o", path, "--eye", "1,2,3", "--level", "1", NULL),
        test_cellar("export", cooked, "-o", path, "--pixel-error", "2", NULL),
        test_cellar("export", cooked, "-o", path, "--cells", "-", "--level", "1", NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_assert_cmpint(runs[i].status, ==, 2);
    }
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_a_damaged_pak_is_named_and_costs_no_earlier_export(void) {
    tiny_world *tiny = tiny_world_new();
    tiny->pak_files[0]->data[tiny->blobs[TINY_FINE_MESH].offset] ^= 1;
    const char *cooked = tiny_world_save(tiny);
    const char *path = test_write(cooked, "out.glb", "earlier", -1);
    g_autofree char *pak = g_path_get_basename(tiny_world_pak_path(tiny, cooked, 0));

    const test_run runs[] = {test_cellar("export", cooked, "-o", path, NULL),
                             test_cellar("export", cooked, "-o", path, "--eye", "0,0,0", NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_assert_cmpint(runs[i].status, ==, 1);
        test_assert_contains(runs[i].err, pak);
    }
    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents(path, &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "earlier");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/export/level-0-has-every-triangle-in-its-place",
                    test_level_0_has_every_triangle_in_its_place);
    g_test_add_func("/export/shared-meshes-are-stored-once-with-linear-colours",
                    test_shared_meshes_are_stored_once_with_linear_colours);
    g_test_add_func("/export/textures-are-as-fine-as-the-cut-needs",
                    test_textures_are_as_fine_as_the_cut_needs);
    g_test_add_func("/export/an-eye-gets-the-cut-that-is-drawn-from-there",
                    test_an_eye_gets_the_cut_that_is_drawn_from_there);
    g_test_add_func("/export/listed-cells-are-exported-and-unknown-ones-named",
                    test_listed_cells_are_exported_and_unknown_ones_named);
    g_test_add_func("/export/options-that-would-be-ignored-are-refused",
                    test_options_that_would_be_ignored_are_refused);
    g_test_add_func("/export/a-damaged-pak-is-named-and-costs-no-earlier-export",
                    test_a_damaged_pak_is_named_and_costs_no_earlier_export);
    return g_test_run();
}
