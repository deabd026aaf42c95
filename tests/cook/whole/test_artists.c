/* What artists and surveyors really export, through a cook and an export. */
#include "cook/cooker.h"
#include "cook/image/image.h"
#include "tests/cook/whole/worlds.h"

#include <glib/gstdio.h>
#include <stb_image_write.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define FACE "f 1/1 2/2 3/3 4/4\n"

/* What block compression may cost a flat colour. */
enum { COLOR_TOLERANCE = 8 };

/* Its left half and its right half are each of one colour, given as 0xRRGGBBAA. */
static void write_halves(const char *folder, const char *name, int side, uint32_t left,
                         uint32_t right) {
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)side * side);
    for (int i = 0; i < side * side; i++) {
        pixels[i] = GUINT32_TO_BE(i % side < side / 2 ? left : right);
    }
    g_assert_true(stbi_write_png(test_write(folder, name, "", 0), side, side, 4, pixels, 0));
}

static const char *write_card(const char *folder, const char *mtl) {
    test_write(folder, "card.mtl", mtl, -1);
    return test_write(folder, "card.obj", "mtllib card.mtl\nusemtl m\n" SQUARE FACE, -1);
}

static test_glb export_glb(const char *cooked) {
    const char *path = test_path(test_folder(), "export.glb");
    g_assert_cmpint(test_cellar("export", cooked, "-o", path, NULL).status, ==, 0);
    return test_glb_read(path);
}

static double number_at(const json_t *json, const char *path) {
    return json_number_value(test_json_at(json, path));
}

static const json_t *find_material(const test_glb *glb, const char *name) {
    const json_t *materials = test_json_at(glb->json, "materials");
    for (size_t i = 0; i < json_array_size(materials); i++) {
        const json_t *material = json_array_get(materials, i);
        if (g_strcmp0(json_string_value(json_object_get(material, "name")), name) == 0) {
            return material;
        }
    }
    g_error("no material is named \"%s\"", name);
}

static const json_t *follow(const test_glb *glb, const char *list, const json_t *from,
                            const char *key) {
    return json_array_get(test_json_at(glb->json, list), (size_t)number_at(from, key));
}

/* `across` runs from 0 at the left of the slot's picture to 1 at its right. */
static void assert_texel(const test_glb *glb, const json_t *slot, double across, uint32_t wanted,
                         uint32_t mask) {
    const json_t *texture = follow(glb, "textures", slot, "index");
    size_t size = 0;
    const void *file = test_glb_view(glb, follow(glb, "images", texture, "source"), &size);
    g_autoptr(cellar_image) image = cellar_image_decode(file, size, "exported", NULL);
    g_assert_nonnull(image);

    const uint8_t *texel = cellar_image_pixel(image, (uint32_t)(across * image->width), 0);
    for (int channel = 0; channel < 4; channel++) {
        const int shift = 24 - 8 * channel;
        if ((uint8_t)(mask >> shift) != 0) {
            const int value = (uint8_t)(wanted >> shift);
            g_assert_cmpint(abs(texel[channel] - value), <=, COLOR_TOLERANCE);
        }
    }
}

static const json_t *color_slot(const test_glb *glb, const char *material) {
    return test_json_at(find_material(glb, material), "pbrMetallicRoughness/baseColorTexture");
}

static void test_mtl_options_tile_the_texture(void) {
    static const char *const LINES[] = {
        "newmtl m\nmap_Kd -s 4 2 1 -o 0.25 0.5 0 -clamp on 2 old bricks.png\n",
        "\xEF\xBB\xBFnewmtl m\r\n\tmap_Kd -mm 0 1 -clamp on -blendu off -o .25 .5 -s 4 2 -t 0 "
        "\"2 Old Bricks.PNG\" ",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        const char *folder = test_folder();
        write_halves(folder, "2 old bricks.png", 8, 0xff0000ff, 0xff0000ff);
        const test_glb glb = export_glb(test_cook(write_card(folder, LINES[i])));

        const json_t *slot = color_slot(&glb, "m");
        assert_texel(&glb, slot, 0.5, 0xff0000ff, UINT32_MAX);
        const json_t *transform = test_json_at(slot, "extensions/KHR_texture_transform");
        g_assert_cmpfloat(number_at(transform, "scale/0"), ==, 4);
        g_assert_cmpfloat(number_at(transform, "scale/1"), ==, 2);
        g_assert_cmpfloat(number_at(transform, "offset/0"), ==, 0.25);
        /* glTF's v runs down: its 0 is the file's 1, which is read at 2.5, glTF's -1.5. */
        g_assert_cmpfloat(number_at(transform, "offset/1"), ==, -1.5);

        enum { CLAMP_TO_EDGE = 33071 };
        const json_t *texture = follow(&glb, "textures", slot, "index");
        const json_t *sampler = follow(&glb, "samplers", texture, "sampler");
        g_assert_cmpfloat(number_at(sampler, "wrapT"), ==, CLAMP_TO_EDGE);
    }
}

static void test_a_separate_opacity_map_cuts_out_the_leaf(void) {
    const char *folder = test_folder();
    write_halves(folder, "leaf.png", 32, 0x20c040ff, 0x20c040ff);
    const char *model = write_card(folder, "newmtl m\nmap_Kd leaf.png\nmap_d mask.png\n");
    const char *cooked = test_path(test_folder(), "out");

    /* With the cache on, each new mask must still reach the texture. */
    const uint32_t masks[][3] = {{0x000000ff, 0xffffffff, 1}, {0x000000ff, 0xffffff00, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        write_halves(folder, "mask.png", 16, masks[i][0], masks[i][1]);
        g_autoptr(json_t) report = test_cellar_json("cook", model, "-o", cooked, NULL);
        g_assert_cmpuint(json_array_size(test_json_at(report, "warnings")), ==, 0);

        const test_glb glb = export_glb(cooked);
        const json_t *material = find_material(&glb, "m");
        g_assert_cmpstr(json_string_value(test_json_at(material, "alphaMode")), ==, "MASK");
        g_assert_true(json_is_true(test_json_at(material, "doubleSided")));
        const double solid = masks[i][2] != 0 ? 0.9 : 0.1;
        assert_texel(&glb, color_slot(&glb, "m"), solid, 0x20c040ff, UINT32_MAX);
        assert_texel(&glb, color_slot(&glb, "m"), 1 - solid, 0, 0xff);
    }
}

static void test_a_lost_opacity_map_is_named_and_keeps_the_colour(void) {
    const char *folder = test_folder();
    write_halves(folder, "leaf.png", 8, 0x20c040ff, 0x20c040ff);
    test_write(folder, "bad.png", "not a picture", -1);
    static const char *const NAMES[] = {"gone.png", "bad.png"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *mtl = g_strconcat("newmtl m\nmap_Kd leaf.png\nmap_d ", NAMES[i], NULL);
        const char *cooked = test_path(test_folder(), "out");
        test_assert_contains(test_cellar("cook", write_card(folder, mtl), "-o", cooked, NULL).err,
                             NAMES[i]);
        const test_glb glb = export_glb(cooked);
        assert_texel(&glb, color_slot(&glb, "m"), 0.5, 0x20c040ff, UINT32_MAX);
    }
}

static void test_metal_and_roughness_maps_are_packed(void) {
    const char *folder = test_folder();
    write_halves(folder, "rough.png", 16, 0x404040ff, 0xc0c0c0ff);
    write_halves(folder, "metal.png", 16, 0xffffffff, 0x000000ff);
    const test_glb glb =
        export_glb(test_cook(write_card(folder, "newmtl m\nmap_Pr rough.png\nmap_Pm metal.png\n")));
    const json_t *slot =
        test_json_at(find_material(&glb, "m"), "pbrMetallicRoughness/metallicRoughnessTexture");
    assert_texel(&glb, slot, 0.1, 0x0040ff00, 0x00ffff00);
    assert_texel(&glb, slot, 0.9, 0x00c00000, 0x00ffff00);
}

static void test_textures_of_one_name_stay_with_their_own_mtl(void) {
    const char *folder = test_folder();
    test_write(folder, "oak/looks.mtl", "newmtl oak\nmap_Kd bark.png\n", -1);
    test_write(folder, "ash/looks.mtl", "newmtl ash\nmap_Kd bark.png\n", -1);
    write_halves(folder, "oak/bark.png", 8, 0xff0000ff, 0xff0000ff);
    write_halves(folder, "ash/bark.png", 8, 0x0000ffff, 0x0000ffff);
    const test_glb glb =
        export_glb(test_cook(test_write(folder, "wood.obj",
                                        "mtllib oak/looks.mtl\nmtllib ash/looks.mtl\n" SQUARE
                                        "usemtl oak\n" FACE "usemtl ash\n" FACE,
                                        -1)));
    assert_texel(&glb, color_slot(&glb, "oak"), 0.5, 0xff0000ff, UINT32_MAX);
    assert_texel(&glb, color_slot(&glb, "ash"), 0.5, 0x0000ffff, UINT32_MAX);
}

static const double SURVEYED[3][3] = {
    {84900.011, 3.5, 447600.013}, {84903.507, 3.5, 447600.013}, {84900.011, 7.25, 447604.009}};

#define PLY_ELEMENTS                                                                       \
    " 1.0\nelement vertex 3\nproperty uchar class\nproperty double x\nproperty double y\n" \
    "property double z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"

static const char *write_binary_ply(const char *folder, bool is_big_endian) {
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file, "ply\nformat binary_%s_endian" PLY_ELEMENTS,
                    is_big_endian ? "big" : "little");
    for (int i = 0; i < 9; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &SURVEYED[i / 3][i % 3], sizeof(bits));
        bits = is_big_endian ? GUINT64_TO_BE(bits) : GUINT64_TO_LE(bits);
        g_string_append(file, i % 3 == 0 ? "\2" : "");
        g_string_append_len(file, (const char *)&bits, sizeof(bits));
    }
    g_string_append_len(file, "\3\0\1\2", 4);
    return test_write(folder, is_big_endian ? "big.ply" : "little.ply", file->str,
                      (gssize)file->len);
}

static void test_surveyed_ply_and_stl_keep_millimetres(void) {
    const char *folder = test_folder();
    const char *const paths[] = {
        test_write(folder, "text.ply",
                   "ply\nformat ascii" PLY_ELEMENTS "2 84900.011 3.5 447600.013\n"
                   "2 84903.507 3.5 447600.013\n2 84900.011 7.25 447604.009\n3 0 1 2\n",
                   -1),
        test_write(folder, "text.stl",
                   "solid a\nfacet normal 0 0 0\nouter loop\n vertex 84900.011 3.5 447600.013\n"
                   "vertex 8.4903507e4 3.5 447600.013\r\nvertex 84900.011 7.25 447604.009\n"
                   "endloop\nendfacet\nendsolid a\n",
                   -1),
        write_binary_ply(folder, false),
        write_binary_ply(folder, true),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const cellar_bounds bounds = test_bounds(test_export_level(test_cook(paths[i]), 0));
        const double far_corner[3] = {SURVEYED[1][0], SURVEYED[2][1], SURVEYED[2][2]};
        for (int axis = 0; axis < 3; axis++) {
            g_assert_cmpfloat_with_epsilon(bounds.min[axis], SURVEYED[0][axis], 0.0005);
            g_assert_cmpfloat_with_epsilon(bounds.max[axis], far_corner[axis], 0.0005);
        }
    }
}

static void test_a_binary_ply_may_start_with_a_line_end(void) {
    static const char PLY[] =
        "ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
        "property float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
        "\n\0\x80\x3f\0\0\0\0\0\0\0\0" /* (1.000001, 0, 0) */
        "\0\0\xa0\x40\0\0\0\0\0\0\0\0" /* (5, 0, 0) */
        "\0\0\0\0\0\0\x40\x40\0\0\0\0" /* (0, 3, 0) */
        "\3\0\1\2";
    const char *cooked = test_cook(test_write(test_folder(), "a.ply", PLY, sizeof(PLY) - 1));
    g_assert_cmpfloat_with_epsilon(test_area(test_export_level(cooked, 0)), 6, 0.001);
}

static void test_counts_beyond_the_file_are_refused_unread(void) {
    static const char *const FILES[][2] = {
        {"a.off", "OFF\n# a comment\n353535235358 6 0\n0 0 0\n"},
        {"a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uchar x\n"
                  "element face 900000000\nproperty list uchar int vertex_indices\nend_header\nx"},
        {"a.ply", "ply\nformat binary_little_endian" PLY_ELEMENTS "too few bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        const char *folder = test_folder();
        const test_run run = test_cellar("cook", test_write(folder, FILES[i][0], FILES[i][1], -1),
                                         "-o", test_path(folder, "out"), NULL);
        g_assert_cmpint(run.status, ==, 1);
        test_assert_contains(run.err, "it is truncated");
    }
}

/* Both levels of the hut have an area of 1, and its collision shape one of 50. */
static void test_hand_made_levels_are_drawn_and_collision_is_not(void) {
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    /* They fill one cell of level 1; a stray beyond it would stay a leaf in that cut. */
    enum { COUNT = 100 };
    for (int i = 0; i < COUNT; i++) {
        g_string_append_printf(csv, "hut,%d,0,%d\n", i % 10 * 25, i / 10 * 25);
    }
    const char *folder = test_write_world(csv->str);
    test_write(folder, "hut.obj",
               SQUARE "v 10 0 0\nv 0 10 0\nv 0.5 0.5 0\n"
                      "o Hut_LOD0\nf 1 2 7\nf 2 3 7\nf 3 4 7\nf 4 1 7\n"
                      "o Hut_LOD1\nf 1 2 3\nf 1 3 4\no UCX_Hut_01\nf 1 5 6\n",
               -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"hut\": \"hut.obj\"},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]}]}",
               -1);

    const char *cooked = test_cook(folder);
    for (int level = 0; level < 2; level++) {
        const GArray *triangles = test_export_level(cooked, level);
        g_assert_cmpuint(triangles->len, ==, level == 0 ? 4 * COUNT : 2 * COUNT);
        g_assert_cmpfloat_with_epsilon(test_area(triangles), COUNT, 0.1);
    }
}

static void test_an_stl_is_lit_by_its_winding(void) {
    const char *model = test_write(test_folder(), "a.stl",
                                   "solid a\nfacet normal 0 0 -1\nouter loop\nvertex 0 0 0\n"
                                   "vertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n",
                                   -1);
    const test_glb glb = export_glb(test_cook(model));
    const float *normals =
        test_glb_values(&glb, test_json_at(glb.json, "meshes/0/primitives/0/attributes/NORMAL"));
    g_assert_cmpfloat_with_epsilon(normals[2], 1, 0.01);
}

static void test_a_world_from_macos_or_windows_finds_its_files(void) {
    const char *folder = test_folder();
    test_write(folder, "Models/cafe\u0301.obj", SQUARE FACE, -1);
    test_write(folder, "ile\u0301/Rows.CSV", "asset,x,y,z\ncafe\u0301,0,0,0\n", -1);
    test_write(folder, "ile\u0301/more e\u0301.csv", "asset,x,y,z\ncaf\u00e9,5,0,0\n", -1);
    test_write(
        folder, "world.json",
        "{\"assets\": {\"caf\u00e9\": \"models/Caf\u00e9.OBJ\"}, \"layers\": [{\"name\": \"a\","
        " \"placements\": [\"il\u00e9/rows.csv\", \"il\u00e9/* \u00e9.csv\"]}]}",
        -1);
    g_assert_cmpfloat_with_epsilon(test_area(test_export_level(test_cook(folder), 0)), 2, 0.01);

    /* Between two files that fit, it does not guess. */
    test_write(folder, "Models/CAFE\u0301.obj", SQUARE FACE, -1);
    const test_run run = test_cellar("cook", folder, "-o", test_path(folder, "out"), NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "models/Caf\u00e9.OBJ");
}

static cellar_cook_outcome cook_with(const cellar_cooker_desc *desc) {
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(desc);
    cellar_progress progress = {0};
    return cellar_cooker_run(cooker, &progress);
}

/* The first cook puts the good model in the cache, so that no short limit is on its worker. */
static void test_a_model_that_hangs_is_named_and_the_rest_is_cooked(void) {
    const char *world = test_write_world("asset,x,y,z\nbox,0,0,0\nball,9,0,0\n");
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\ngrep -q endless '%s/ball.glb' && exec sleep 1000\n"
                        "exec '" TEST_CELLAR_PROGRAM "' \"$@\"\n",
                        world);
    cellar_cooker_desc desc = {.source = world,
                               .output = test_path(test_folder(), "first"),
                               .cache = test_folder(),
                               .program = test_write(test_folder(), "worker", script, -1)};
    g_assert_cmpint(g_chmod(desc.program, 0700), ==, 0);
    g_auto(cellar_cook_outcome) whole = cook_with(&desc);
    g_assert_cmpuint(whole.placements, ==, 2);

    test_write(world, "ball.glb", "endless", -1);
    desc.output = test_path(test_folder(), "second");
    desc.import_limit_s = 0.2;
    for (int keep_going = 0; keep_going < 2; keep_going++) {
        desc.keep_going = keep_going;
        g_auto(cellar_cook_outcome) outcome = cook_with(&desc);
        g_assert_cmpuint(g_strv_length(outcome.errors), ==, 1);
        test_assert_contains(outcome.errors[0], "ball.glb: the importer hung on it");
        g_assert_cmpint(outcome.is_written, ==, keep_going);
    }
    g_assert_cmpuint(test_export_level(desc.output, 0)->len, ==, 12);
}

/* Only the check before any cell is built says "at least". */
static void test_too_many_cells_are_refused_before_any_is_built(void) {
    const char *world = test_write_world("asset,x,y,z\nball,0,0,0\n");
    test_write_hills(world, "ball.glb", 280);
    g_autoptr(json_t) one =
        test_cellar_json("cook", world, "-o", test_path(test_folder(), "one"), NULL);
    const int cells_below_top = (int)test_number(one, "cells") - 2;

    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i <= CELLAR_MANIFEST_MAX_CELLS / cells_below_top; i++) {
        g_string_append_printf(csv, "ball,%d,0,%d\n", i % 1000, i / 1000);
    }
    test_write(world, "things.csv", csv->str, -1);
    const char *output = test_path(test_folder(), "many");
    const test_run run = test_cellar("cook", world, "-o", output, "--keep-going", NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "it needs at least");
    test_assert_contains(run.err, "the limit is 4194304; each placement of a very detailed model");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/artists/mtl-options", test_mtl_options_tile_the_texture);
    g_test_add_func("/artists/opacity-map", test_a_separate_opacity_map_cuts_out_the_leaf);
    g_test_add_func("/artists/lost-map", test_a_lost_opacity_map_is_named_and_keeps_the_colour);
    g_test_add_func("/artists/finish-maps", test_metal_and_roughness_maps_are_packed);
    g_test_add_func("/artists/namesakes", test_textures_of_one_name_stay_with_their_own_mtl);
    g_test_add_func("/artists/surveyed", test_surveyed_ply_and_stl_keep_millimetres);
    g_test_add_func("/artists/ply-line-end", test_a_binary_ply_may_start_with_a_line_end);
    g_test_add_func("/artists/counts", test_counts_beyond_the_file_are_refused_unread);
    g_test_add_func("/artists/hand-made", test_hand_made_levels_are_drawn_and_collision_is_not);
    g_test_add_func("/artists/stl-normals", test_an_stl_is_lit_by_its_winding);
    g_test_add_func("/artists/spelling", test_a_world_from_macos_or_windows_finds_its_files);
    g_test_add_func("/artists/hang", test_a_model_that_hangs_is_named_and_the_rest_is_cooked);
    g_test_add_func("/artists/cell-limit", test_too_many_cells_are_refused_before_any_is_built);
    return g_test_run();
}
