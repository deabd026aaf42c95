/* `cellar render`, judged by its pictures and its messages. */
#include "tests/preview/fixtures.h"

#include <glib/gstdio.h>

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, BACKGROUND = 0xff00ff };

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"
#define COLOR(rgba) "'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorFactor': [" rgba "]}"
#define TEXTURED "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"
#define ONE_SQUARE "[{'mesh': 0}]"
#define FLAT " --background ff00ff"
/* The square at the origin then fills the middle half of the picture. */
#define FACING "--eye 0,0,2 --target 0,0,0 --fov 90"

/* `options` are separated by spaces. */
static test_run run_render(const char *cooked, const char *output, const char *options) {
    enum { MAX_WORDS = 12 };
    g_auto(GStrv) split = g_strsplit(options, " ", 0);
    g_assert_cmpuint(g_strv_length(split), <=, MAX_WORDS);
    const char *words[MAX_WORDS] = {0};
    for (guint i = 0; split[i] != NULL; i++) {
        words[i] = split[i];
    }
    return test_cellar("render", cooked, "-o", output, "--size", "256x256", words[0], words[1],
                       words[2], words[3], words[4], words[5], words[6], words[7], words[8],
                       words[9], words[10], words[11], NULL);
}

static fixture_picture *render(const char *cooked, const char *options) {
    const char *path = test_path(test_folder(), "picture.png");
    const test_run run = run_render(cooked, path, options);
    if (run.status != 0) {
        g_error("render %s: status %d: %s", options, run.status, run.err);
    }

    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return fixture_read_png(bytes, size);
}

static fixture_picture *render_squares(const char *materials, const char *nodes,
                                       const char *options) {
    return render(fixture_cook(fixture_squares(materials, nodes)), options);
}

static int channel(uint32_t color, int index) {
    return (int)(color >> (16 - 8 * index) & 0xff);
}

static void assert_near(uint32_t color, uint32_t expected) {
    for (int i = 0; i < 3; i++) {
        if (ABS(channel(color, i) - channel(expected, i)) > 4) {
            g_error("the pixel is %06x, not %06x", color, expected);
        }
    }
}

static void test_textures_are_upright_and_masked(void) {
    g_autofree fixture_picture *picture =
        render_squares("[{" UNLIT ", " TEXTURED ", 'alphaMode': 'MASK'}]", ONE_SQUARE, FACING FLAT);
    assert_near(fixture_pixel(picture, 0.37, 0.37), RED);
    assert_near(fixture_pixel(picture, 0.63, 0.37), GREEN);
    assert_near(fixture_pixel(picture, 0.37, 0.63), BLUE);
    g_assert_cmphex(fixture_pixel(picture, 0.63, 0.63), ==, BACKGROUND);
    g_assert_cmpfloat_with_epsilon(fixture_share(picture, BACKGROUND), 13.0 / 16, 0.01);
}

static void test_texture_transforms_and_wrap_modes_apply(void) {
    /* A quarter turn: u' = v and v' = 1 - u, which leaves the picture and must repeat. */
    g_autofree fixture_picture *picture =
        render_squares("[{" UNLIT ", 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0,"
                       " 'extensions': {'KHR_texture_transform': {'rotation': 1.5707963}}}}}]",
                       ONE_SQUARE, FACING FLAT);
    assert_near(fixture_pixel(picture, 0.37, 0.37), BLUE);
    assert_near(fixture_pixel(picture, 0.63, 0.37), RED);
    assert_near(fixture_pixel(picture, 0.63, 0.63), GREEN);
}

static void test_a_mirrored_instance_keeps_its_front(void) {
    const char *cooked = fixture_cook(
        fixture_squares("[{" COLOR("0, 0.5, 0, 1") "}]",
                        "[{'mesh': 0, 'translation': [-1, 0, 0]},"
                        " {'mesh': 0, 'translation': [1, 0, 0], 'scale': [-1, 1, 1]}]"));
    g_autofree fixture_picture *front = render(cooked, FACING FLAT);
    g_assert_cmphex(fixture_pixel(front, 0.25, 0.5), !=, BACKGROUND);
    assert_near(fixture_pixel(front, 0.75, 0.5), fixture_pixel(front, 0.25, 0.5));

    g_autofree fixture_picture *back = render(cooked, "--eye 0,0,-2 --target 0,0,0" FLAT);
    g_assert_cmpfloat(fixture_share(back, BACKGROUND), ==, 1);
}

static void test_a_double_sided_back_is_lit_as_a_back(void) {
    const char *cooked = fixture_cook(
        fixture_squares("[{" COLOR("0.5, 0.5, 0.5, 1") ", 'doubleSided': true}]", ONE_SQUARE));
    g_autofree fixture_picture *sunny = render(cooked, FACING FLAT);
    g_autofree fixture_picture *shady = render(cooked, "--eye 0,0,-2 --target 0,0,0" FLAT);
    g_assert_cmpint(channel(fixture_pixel(shady, 0.5, 0.5), 0) + 30, <,
                    channel(fixture_pixel(sunny, 0.5, 0.5), 0));
}

static void test_glass_is_blended_from_far_to_near(void) {
    const char *cooked = fixture_cook(fixture_squares(
        "[{" UNLIT ", " COLOR(
            "1, 0, 0, 0.5") ", 'alphaMode': 'BLEND', 'doubleSided': true},"
                            " {" UNLIT ", " COLOR(
                                "0, 0, 1, 0.5") ", 'alphaMode': 'BLEND', 'doubleSided': true}]",
        "[{'mesh': 0, 'translation': [0, 0, 0.5]}, {'mesh': 1}]"));
    g_autofree fixture_picture *front = render(cooked, FACING " --background 000000");
    assert_near(fixture_pixel(front, 0.5, 0.5), 0x800040);
    g_autofree fixture_picture *back =
        render(cooked, "--eye 0,0,-2 --target 0,0,0 --background 000000");
    assert_near(fixture_pixel(back, 0.5, 0.5), 0x400080);
}

static void test_a_normal_maps_green_points_up(void) {
    g_autofree fixture_picture *picture =
        render_squares("[{" COLOR("0.5, 0.5, 0.5, 1") ", 'normalTexture': {'index': 1}}]",
                       ONE_SQUARE, FACING FLAT);
    g_assert_cmpint(channel(fixture_pixel(picture, 0.5, 0.37), 1), >,
                    channel(fixture_pixel(picture, 0.5, 0.63), 1) + 50);
}

static void test_what_is_emissive_glows(void) {
    g_autofree fixture_picture *picture =
        render_squares("[{" COLOR("0, 0, 0, 1") ", 'emissiveFactor': [0.5, 0.5, 0.5],"
                                                " 'emissiveTexture': {'index': 0}}]",
                       ONE_SQUARE, FACING FLAT);
    assert_near(fixture_pixel(picture, 0.37, 0.37), 0xbc0000);
    assert_near(fixture_pixel(picture, 0.63, 0.37), 0x00bc00);
}

/* A card 10 cm from the eye, and two walls a metre apart at 100 km. */
static void check_depth(const char *cooked) {
    g_autofree fixture_picture *picture =
        render(cooked, "--eye 0,0,0.1 --target 0,0,-1 --level 0" FLAT);
    g_assert_cmphex(fixture_pixel(picture, 0.5, 0.5), ==, BLUE);
    g_assert_cmphex(fixture_pixel(picture, 0.5, 0.3), ==, RED);
    g_assert_cmpfloat(fixture_share(picture, GREEN), ==, 0);
}

static void test_depth_holds_from_10_cm_to_100_km(void) {
    const char *cooked = fixture_cook(
        fixture_squares("[{" UNLIT ", " COLOR("1, 0, 0, 1") "}, {" UNLIT ", " COLOR(
                            "0, 1, 0, 1") "},"
                                          " {" UNLIT ", " COLOR("0, 0, 1, 1") "}]",
                        "[{'mesh': 0, 'translation': [0, 0, -100000], 'scale': [40000, 40000, 1]},"
                        " {'mesh': 1, 'translation': [0, 0, -100001], 'scale': [30000, 30000, 1]},"
                        " {'mesh': 2, 'scale': [0.01, 0.01, 0.01]}]"));
    check_depth(cooked);

    g_setenv("MESA_GL_VERSION_OVERRIDE", "3.3", TRUE);
    g_setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_clip_control", TRUE);
    check_depth(cooked);
    g_unsetenv("MESA_GL_VERSION_OVERRIDE");
    g_unsetenv("MESA_EXTENSION_OVERRIDE");
}

static void test_a_model_of_any_size_is_framed_alike(void) {
    const char *material = "[{" UNLIT ", " COLOR("1, 0, 0, 1") "}]";
    g_autofree fixture_picture *plain = render_squares(material, ONE_SQUARE, "--background ff00ff");
    g_autofree fixture_picture *tiny = render_squares(
        material, "[{'mesh': 0, 'scale': [0.01, 0.01, 0.01]}]", "--background ff00ff");
    g_assert_cmpfloat(fixture_share(plain, RED), >, 0.25);
    g_assert_cmpfloat_with_epsilon(fixture_share(tiny, RED), fixture_share(plain, RED), 0.01);

    for (int i = 0; i < plain->width; i++) {
        const double along = (double)i / plain->width;
        g_assert_cmphex(fixture_pixel(plain, along, 0), ==, BACKGROUND);
        g_assert_cmphex(fixture_pixel(plain, along, 0.999), ==, BACKGROUND);
        g_assert_cmphex(fixture_pixel(plain, 0, along), ==, BACKGROUND);
        g_assert_cmphex(fixture_pixel(plain, 0.999, along), ==, BACKGROUND);
    }
}

/* The first and the last row that show anything, from 0 to 1. */
static void find_rows(const fixture_picture *picture, double *top, double *bottom) {
    *top = 1;
    *bottom = 0;
    for (int i = 0; i < picture->width * picture->height; i++) {
        const int row = i / picture->width;
        if (picture->pixels[i] != BACKGROUND) {
            *top = MIN(*top, (double)row / picture->height);
            *bottom = (double)(row + 1) / picture->height;
        }
    }
}

/* Nothing is in the south-east, the corner of the world's box that is nearest to the camera. */
static void test_the_empty_corners_of_a_world_are_not_framed(void) {
    g_autofree fixture_picture *picture =
        render_squares("[{" UNLIT ", " COLOR("1, 0, 0, 1") "}]",
                       "[{'mesh': 0, 'translation': [0, 0, 0], 'scale': [20, 20, 20]},"
                       " {'mesh': 0, 'translation': [600, 0, 0], 'scale': [20, 20, 20]},"
                       " {'mesh': 0, 'translation': [0, 0, 600], 'scale': [20, 20, 20]}]",
                       "--background ff00ff");
    double top = 0;
    double bottom = 0;
    find_rows(picture, &top, &bottom);
    g_assert_cmpfloat(top, <, bottom);
    g_assert_cmpfloat_with_epsilon(top, 1 - bottom, 0.03);
}

static void test_a_roof_shades_the_ground_under_a_blue_sky(void) {
    const char *cooked = fixture_cook(fixture_squares(
        "[{" COLOR("0.5, 0.5, 0.5, 1") "}]",
        "[{'mesh': 0, 'rotation': [-0.7071068, 0, 0, 0.7071068], 'scale': [20, 20, 20]},"
        " {'mesh': 0, 'rotation': [-0.7071068, 0, 0, 0.7071068], 'scale': [3, 3, 3],"
        "  'translation': [-4.5, 4, 3.3]}]"));
    g_autofree fixture_picture *picture = render(cooked, "--eye 0,3,10 --target 0,0,0");
    g_assert_cmpint(channel(fixture_pixel(picture, 0.5, 0.5), 0) + 50, <,
                    channel(fixture_pixel(picture, 0.5, 0.95), 0));

    const uint32_t sky = fixture_pixel(picture, 0.9, 0.2);
    g_assert_cmpint(channel(sky, 2), >, channel(sky, 0));
}

static void test_ground_far_from_the_origin_has_no_pinholes(void) {
    g_autofree fixture_picture *near =
        render(fixture_cook(fixture_bowl(0)), "--eye 7.3,60,-5 --target 100,0,3" FLAT);
    g_autofree fixture_picture *far = render(fixture_cook(fixture_bowl(4194304)),
                                             "--eye 4194311.3,60,-5 --target 4194404,0,3" FLAT);
    g_assert_cmpfloat(fixture_share(far, BACKGROUND), ==, 0);
    for (int i = 0; i < near->width * near->height; i++) {
        assert_near(far->pixels[i], near->pixels[i]);
    }
}

static void test_overlays_show_the_level_and_the_state(void) {
    const char *cooked = fixture_cook(fixture_bowl(0));
    g_autofree fixture_picture *plain = render(cooked, "--level 1" FLAT);
    g_autofree fixture_picture *boxes = render(cooked, "--level 1 --overlay boxes" FLAT);
    g_assert_cmpfloat(fixture_share(plain, 0xff6b6b), ==, 0);
    g_assert_cmpfloat(fixture_share(boxes, 0xff6b6b), >, 0.005);

    g_autofree fixture_picture *levels = render(cooked, "--level 1 --overlay levels" FLAT);
    const uint32_t tinted = fixture_pixel(levels, 0.5, 0.5);
    g_assert_cmpint(channel(tinted, 0), >, channel(tinted, 1) + 40);

    g_autofree fixture_picture *residency = render(cooked, "--level 1 --overlay residency" FLAT);
    g_assert_cmpfloat(fixture_share(residency, 0x06d6a0), >, 0.005);
}

static void test_collision_is_shown_when_asked_for(void) {
    const char *model = fixture_squares("[{" UNLIT ", " COLOR("1, 0, 0, 1") "}]", ONE_SQUARE);
    const char *cooked = test_path(test_folder(), "out");
    const test_run run =
        test_cellar("cook", model, "-o", cooked, "--no-cache", "--collision", "mesh", NULL);
    g_assert_cmpint(run.status, ==, 0);

    g_autofree fixture_picture *plain = render(cooked, FACING FLAT);
    g_assert_cmpfloat(fixture_share(plain, 0x3cffb4), ==, 0);
    g_autofree fixture_picture *shown = render(cooked, FACING FLAT " --overlay collision");
    g_assert_cmpfloat(fixture_share(shown, 0x3cffb4), >, 0.002);
    /* The diagonal lies in the surface, and must not be lost in it. */
    g_assert_cmpfloat(fixture_share(plain, RED) - fixture_share(shown, RED), >, 0.002);
}

static void test_guides_join_any_overlay_and_the_legend_is_printed(void) {
    const char *model = fixture_squares("[{" UNLIT ", " COLOR("1, 0, 0, 1") "}]", ONE_SQUARE);
    g_autofree char *source = g_path_get_dirname(model);
    test_write(source, "props.csv", "asset,x,y,z\ncard,0,0,0\n", -1);
    const char *cooked = fixture_cook(
        test_write(source, "world.json",
                   "{\"assets\": {\"card\": \"squares.gltf\"}, \"layers\": [{\"name\": \"crypt\","
                   " \"stream\": \"zone\", \"volume\": {\"min\": [-2, -2, -1], \"max\": [2, 2, 3]},"
                   " \"placements\": [\"props.csv\"]}]}",
                   -1));

    g_autofree fixture_picture *plain = render(cooked, FACING FLAT);
    g_autofree fixture_picture *guided =
        render(cooked, FACING FLAT " --overlay wireframe,zones,ranges");
    const double wires_share = fixture_share(plain, RED) - fixture_share(guided, RED);
    g_assert_cmpfloat(wires_share, >, 0.002);
    g_assert_cmpfloat(wires_share, <, 0.02);
    g_assert_cmpfloat(fixture_share(guided, 0x7dff3c), >, 0.005);
    g_assert_cmpfloat(fixture_share(guided, 0x00e5ff), >, 0.002);

    g_autofree fixture_picture *by_memory = render(cooked, FACING FLAT " --overlay memory");
    g_assert_cmpfloat(fixture_share(by_memory, 0x3f6fd8), >, 0.002);
    const test_run run =
        run_render(cooked, test_path(source, "out.png"), FACING FLAT " --overlay triangles");
    test_assert_contains(run.out, "#3f6fd8  Under 1 k            1 cells           2 triangles");
}

static void test_wrong_usage_names_the_option(void) {
    static const char *const MISTAKES[][2] = {
        {"--size 0x10", "--size"},
        {"--size 9000x10", "8192"},
        {"--size 640", "--size"},
        {"--eye 1,2", "--eye"},
        {"--fov 180", "--fov"},
        {"--background red", "RRGGBB"},
        {"--overlay heat", "residency"},
        {"--overlay levels,memory", "give one of them"},
        {"--eye 1,2,3 --target 1,2,3", "same point"},
        {"--memory lots", "--memory"},
        {"another", "one argument too many"},
        {"-o picture.jpg", "must end in .png"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
        const test_run run = run_render("world.cooked", "picture.png", MISTAKES[i][0]);
        g_assert_cmpint(run.status, ==, 2);
        test_assert_contains(run.err, MISTAKES[i][1]);
    }

    const test_run help = test_cellar("render", "--help", NULL);
    g_assert_cmpint(help.status, ==, 0);
    test_assert_contains(help.out, "Example:");
    test_assert_contains(help.out, "--pixel-error");
}

static void assert_fails(const char *cooked, const char *options, const char *named) {
    const char *output = test_write(test_folder(), "picture.png", "earlier", -1);
    const test_run run = run_render(cooked, output, options);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, named);

    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents(output, &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "earlier");
}

static void test_a_failure_is_named_and_keeps_the_earlier_picture(void) {
    const char *cooked = fixture_cook(fixture_squares("[{}]", ONE_SQUARE));
    assert_fails(test_path(test_folder(), "absent.cooked"), "", "absent.cooked");
    assert_fails(cooked, "--layer party", "\"party\"");

    g_setenv("__EGL_VENDOR_LIBRARY_DIRS", test_folder(), TRUE);
    assert_fails(cooked, "", "OpenGL 3.3");
    g_unsetenv("__EGL_VENDOR_LIBRARY_DIRS");

    g_autoptr(GDir) folder = g_dir_open(cooked, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        if (g_str_has_suffix(name, ".pak")) {
            g_assert_cmpint(g_remove(test_path(cooked, name)), ==, 0);
        }
    }
    assert_fails(cooked, "", ".pak");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/render/textures-are-upright-and-masked",
                    test_textures_are_upright_and_masked);
    g_test_add_func("/render/texture-transforms-apply",
                    test_texture_transforms_and_wrap_modes_apply);
    g_test_add_func("/render/a-mirrored-instance-keeps-its-front",
                    test_a_mirrored_instance_keeps_its_front);
    g_test_add_func("/render/a-double-sided-back-is-lit-as-a-back",
                    test_a_double_sided_back_is_lit_as_a_back);
    g_test_add_func("/render/glass-is-blended-from-far-to-near",
                    test_glass_is_blended_from_far_to_near);
    g_test_add_func("/render/a-normal-maps-green-points-up", test_a_normal_maps_green_points_up);
    g_test_add_func("/render/what-is-emissive-glows", test_what_is_emissive_glows);
    g_test_add_func("/render/depth-holds-from-10-cm-to-100-km",
                    test_depth_holds_from_10_cm_to_100_km);
    g_test_add_func("/render/a-model-of-any-size-is-framed-alike",
                    test_a_model_of_any_size_is_framed_alike);
    g_test_add_func("/render/empty-corners-are-not-framed",
                    test_the_empty_corners_of_a_world_are_not_framed);
    g_test_add_func("/render/a-roof-shades-the-ground-under-a-blue-sky",
                    test_a_roof_shades_the_ground_under_a_blue_sky);
    g_test_add_func("/render/ground-far-from-the-origin-has-no-pinholes",
                    test_ground_far_from_the_origin_has_no_pinholes);
    g_test_add_func("/render/overlays-show-the-level-and-the-state",
                    test_overlays_show_the_level_and_the_state);
    g_test_add_func("/render/collision-is-shown-when-asked-for",
                    test_collision_is_shown_when_asked_for);
    g_test_add_func("/render/guides-join-any-overlay-and-the-legend-is-printed",
                    test_guides_join_any_overlay_and_the_legend_is_printed);
    g_test_add_func("/render/wrong-usage-names-the-option", test_wrong_usage_names_the_option);
    g_test_add_func("/render/a-failure-is-named-and-keeps-the-earlier-picture",
                    test_a_failure_is_named_and_keeps_the_earlier_picture);
    return g_test_run();
}
