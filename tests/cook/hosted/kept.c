/* Materials that stay draws of their own. */
#include "tests/cook/hosted/models.h"
#include "tests/cook/hosted/sight.h"
#include "tests/cook/whole/worlds.h"

#define LAYERS "'layers': [{'name': 'world', 'placements': ['things.csv']}]"

/* So many that their top cells must be proxies. */
enum { PONDS_PER_SIDE = 66, PONDS = PONDS_PER_SIDE * PONDS_PER_SIDE };

/* Water of 2 by 2 m, at a height of 1 m, over a rough bed. */
static void write_pond(const char *folder, const char *extras, bool has_bed) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_material water = model_textured(gltf, "water");
    water.extras = extras;
    model_add_sheet(gltf, (sheet){.corner = {1, 1, 1}, .width = 2, .quads = 2},
                    cellar_gltf_add_material(gltf, &water));
    if (has_bed) {
        const cellar_gltf_material mud = cellar_gltf_plain_material("mud");
        model_add_sheet(gltf, (sheet){.width = 4, .quads = 2, .relief = 0.5f},
                        cellar_gltf_add_material(gltf, &mud));
    }
    model_save(gltf, folder, "pond.glb");
}

static const char *write_ponds(int per_side, const char *extras, bool has_bed, const char *list) {
    const char *folder = test_folder();
    write_pond(folder, extras, has_bed);
    g_autoptr(GString) csv = g_string_new("id,asset,x,y,z\n");
    for (int i = 0; i < per_side * per_side; i++) {
        g_string_append_printf(csv, "p%d,pond,%d,0,%d\n", i, 8 * (i % per_side),
                               8 * (i / per_side));
    }
    test_write(folder, "things.csv", csv->str, -1);
    g_autofree char *json = g_strdup_printf(
        "{'assets': {'pond': 'pond.glb'}, 'keep_materials': [%s], " LAYERS "}", list);
    model_write_world(folder, json);
    return folder;
}

static sight *open_top_level(const char *cooked) {
    const cellar_settings top = CELLAR_SETTINGS(.detail = CELLAR_DETAIL_LEVEL, .level = 63);
    return sight_open(CELLAR_WORLD_DESC(.path = cooked, .settings = &top));
}

static bool is_in_proxy(const sight *seen, const sight_face *face) {
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    g_assert_cmpint(cellar_world_cell(seen->world, face->cell, &cell), ==, CELLAR_OK);
    return cell.proxy;
}

/* Returns how many triangles it has. */
static guint assert_water_is_whole(const sight *seen, double area) {
    const GArray *faces = sight_faces(seen, "water");
    g_assert_cmpfloat_with_epsilon(sight_area(faces), area, area * 1e-4);
    for (guint i = 0; i < 3 * faces->len; i++) {
        const sight_face *face = &g_array_index(faces, sight_face, i / 3);
        const sight_corner *corner = &face->corners[i % 3];
        const float *own = corner->values[CELLAR_ATTRIBUTE_POSITION];
        g_assert_cmpuint(face->entity, !=, 0);
        g_assert_cmpfloat_with_epsilon(corner->position[1], 1, 1e-3);
        g_assert_cmpfloat_with_epsilon(corner->values[CELLAR_ATTRIBUTE_UV0][0], own[0] / 8, 1e-3);
        g_assert_cmpfloat_with_epsilon(corner->values[CELLAR_ATTRIBUTE_UV0][1], own[2] / 8, 1e-3);
    }
    g_assert_true(sight_material(seen, "water")->kept);
    g_assert_nonnull(sight_texture_of(seen, "water", CELLAR_MAP_BASE_COLOR));
    return faces->len;
}

static void test_water_stands_beside_a_proxy(void) {
    const char *cooked = test_cook(write_ponds(PONDS_PER_SIDE, NULL, true, "'wat*'"));
    g_assert_cmpint(test_cellar("verify", cooked, NULL).status, ==, 0);
    sight *seen = open_top_level(cooked);
    g_assert_cmpuint(assert_water_is_whole(seen, 4.0 * PONDS), ==, 2 * PONDS);
    g_assert_true(is_in_proxy(seen, &g_array_index(sight_faces(seen, "water"), sight_face, 0)));

    const GArray *baked = sight_faces(seen, "cellar_baked");
    g_assert_cmpuint(baked->len, >, 0);
    for (guint i = 0; i < baked->len; i++) {
        const sight_corner *corner = g_array_index(baked, sight_face, i).corners;
        g_assert_cmpfloat(corner->values[CELLAR_ATTRIBUTE_COLOR][0], >, 0.9); /* No blue in it. */
    }

    for (uint32_t level = 0; level + 1 < sight_level_count(seen); level++) {
        sight_show_level(seen, level);
        assert_water_is_whole(seen, 4.0 * PONDS);
    }
}

static void test_the_extra_decides_and_a_recook_follows_it(void) {
    const char *folder = write_ponds(PONDS_PER_SIDE, "{\"cellar_keep\": true}", false, "");
    const char *cooked = test_path(test_folder(), "out");
    const char *cache = test_folder();
    json_decref(test_cellar_json("cook", folder, "-o", cooked, "--cache", cache, NULL));
    assert_water_is_whole(open_top_level(cooked), 4.0 * PONDS);

    write_pond(folder, "{\"cellar_keep\": false}", false);
    json_decref(test_cellar_json("cook", folder, "-o", cooked, "--cache", cache, NULL));
    const sight *seen = open_top_level(cooked);
    g_assert_cmpuint(sight_faces(seen, "water")->len, ==, 0);
    g_assert_cmpuint(sight_faces(seen, "cellar_baked")->len, >, 0);
}

static void test_a_cut_model_keeps_its_lake_and_every_puddle(void) {
    enum { PUDDLES = 100 };
    const char *folder = test_folder();
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const cellar_gltf_material materials[] = {model_textured(gltf, "water"),
                                              cellar_gltf_plain_material("mud")};
    const uint32_t water = cellar_gltf_add_material(gltf, &materials[0]);
    model_add_sheet(gltf, (sheet){.corner = {0, 1, 0}, .width = 256, .quads = 64}, water);
    for (int i = 0; i < PUDDLES; i++) {
        const sheet puddle = {.corner = {2.5f * (float)i, 1, 300}, .width = 0.25f, .quads = 2};
        model_add_sheet(gltf, puddle, water);
    }
    model_add_sheet(gltf, (sheet){.width = 320, .quads = 40, .relief = 0.1f},
                    cellar_gltf_add_material(gltf, &materials[1]));
    model_save(gltf, folder, "land.glb");
    test_write(folder, "things.csv", "asset,x,y,z\nland,0,0,0\nland,4000,0,0\n", -1);
    model_write_world(folder,
                      "{'assets': {'land': 'land.glb'}, 'keep_materials': 'water', " LAYERS "}");

    sight *seen = open_top_level(test_cook(folder));
    g_assert_cmpuint(sight_level_count(seen), >=, 3);
    guint counts[2] = {0};
    for (uint32_t level = 0; level < sight_level_count(seen); level++) {
        sight_show_level(seen, level);
        counts[level > 0] = assert_water_is_whole(seen, 2 * (256 * 256 + PUDDLES * 0.0625));

        const GArray *faces = sight_faces(seen, "water");
        g_autoptr(GArray) puddles = g_array_new(FALSE, FALSE, sizeof(sight_face));
        for (guint i = 0; i < faces->len; i++) {
            const sight_face *face = &g_array_index(faces, sight_face, i);
            g_array_append_vals(puddles, face, face->corners[0].position[2] > 299);
        }
        g_assert_cmpfloat_with_epsilon(sight_area(puddles), 2 * PUDDLES * 0.0625, 1e-3);
    }
    g_assert_cmpuint(counts[1], <, counts[0] / 4);
}

static void test_hand_made_levels_stay_as_they_were_made(void) {
    const char *folder = write_ponds(PONDS_PER_SIDE, NULL, true, "'water'");
    test_write(folder, "pond.mtl", "newmtl water\nKd 0 0 1\nnewmtl mud\nKd 1 1 1\n", -1);
    test_write(folder, "pond.obj",
               "mtllib pond.mtl\nv 1 1 1\nv 1 1 3\nv 3 1 3\nv 3 1 1\nv 2 1 2\n"
               "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\n"
               "o pond_LOD0\nusemtl water\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"
               "usemtl mud\nf 6 7 8 9\n"
               "o pond_LOD1\nusemtl water\nf 1 2 3 4\nusemtl mud\nf 6 7 8 9\n",
               -1);
    model_write_world(folder,
                      "{'assets': {'pond': 'pond.obj'}, 'keep_materials': 'water', " LAYERS "}");

    sight *seen = open_top_level(test_cook(folder));
    g_assert_true(is_in_proxy(seen, &g_array_index(sight_faces(seen, "water"), sight_face, 0)));
    g_assert_cmpfloat_with_epsilon(sight_area(sight_faces(seen, "water")), 4.0 * PONDS, 1);
    sight_show_level(seen, 1);
    /* Four triangles a pond at level 0; a leaf that has no siblings is in level 1 as it is. */
    g_assert_cmpfloat_with_epsilon(sight_faces(seen, "water")->len, 2 * PONDS, PONDS / 100.0);
    g_assert_cmpuint(sight_faces(seen, "mud")->len, ==, 2 * PONDS);
}

static void test_slips_are_warned_of(void) {
    const char *folder = write_ponds(1, "{\"cellar_keep\": \"yes\"}", true, "'watr', 'mud'");
    const test_run run =
        test_cellar("cook", folder, "-o", test_path(test_folder(), "out"), "--no-cache", NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.err, "no material is named \"watr\" (did you mean \"water\"?)");
    test_assert_contains(run.err, "pond.glb: material \"water\": its extra \"cellar_keep\"");
    g_assert_null(strstr(run.err, "mud"));
}

void add_kept_tests(void) {
    g_test_add_func("/kept/beside-proxy", test_water_stands_beside_a_proxy);
    g_test_add_func("/kept/extra", test_the_extra_decides_and_a_recook_follows_it);
    g_test_add_func("/kept/cut-model", test_a_cut_model_keeps_its_lake_and_every_puddle);
    g_test_add_func("/kept/hand-made", test_hand_made_levels_stay_as_they_were_made);
    g_test_add_func("/kept/slips", test_slips_are_warned_of);
}
