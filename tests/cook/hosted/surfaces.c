/* What a game with shaders of its own needs: attributes, materials and texels. */
#include "tests/cook/hosted/models.h"
#include "tests/cook/hosted/sight.h"
#include "tests/cook/whole/worlds.h"

/* Tangents and normals are stored in bytes. */
static const double DIRECTION_TOLERANCE = 0.04;

/* Two copies stand far apart, so that their parent has coarser levels of the model. */
static const char *write_pair(cellar_gltf *gltf) {
    const char *folder = test_folder();
    model_save(gltf, folder, "thing.glb");
    test_write(folder, "things.csv", "asset,x,y,z\nthing,40,0,0\nthing,200,0,0\n", -1);
    model_write_world(folder, "{'assets': {'thing': 'thing.glb'},"
                              " 'layers': [{'name': 'world', 'placements': ['things.csv']}]}");
    return folder;
}

static sight *open_pair(cellar_gltf *gltf) {
    return sight_open(CELLAR_WORLD_DESC(.path = test_cook(write_pair(gltf))));
}

static uint32_t add_bumpy_material(cellar_gltf *gltf) {
    const uint8_t flat[] = {128, 128, 255, 255};
    cellar_gltf_material material = model_textured(gltf, "stone");
    material.maps[CELLAR_GLTF_NORMAL] =
        cellar_gltf_map_of(cellar_gltf_add_image(gltf, "bumps", 1, 1, flat));
    return cellar_gltf_add_material(gltf, &material);
}

static void assert_tangent(const sight_corner *corner, const float wanted[4]) {
    for (int i = 0; i < 4; i++) {
        g_assert_cmpfloat_with_epsilon(corner->values[CELLAR_ATTRIBUTE_TANGENT][i], wanted[i],
                                       DIRECTION_TOLERANCE);
    }
}

static bool lies_west(const sight_face *face) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += face->corners[i].values[CELLAR_ATTRIBUTE_POSITION][0];
    }
    return sum < 0;
}

/* meshoptimizer 0.18 closes a locked seam with triangles of no area, which lie on neither side.
 * Such a one may be of either chart, but of one only. */
static float chart_of(const sight_face *face) {
    bool is_on_seam = true;
    for (int i = 0; i < 3; i++) {
        is_on_seam = is_on_seam && face->corners[i].values[CELLAR_ATTRIBUTE_POSITION][0] == 0;
    }
    const bool is_west =
        is_on_seam ? face->corners[0].values[CELLAR_ATTRIBUTE_UV1][0] > 150 : lies_west(face);
    return is_west ? 200 : 100;
}

/* Two sheets meet at X = 0, alike in all but their lightmap's chart, which no material reads. */
static void assert_charts_survive(float width, int quads) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const uint32_t stone = add_bumpy_material(gltf);
    sheet half = {.width = width, .quads = quads, .chart = 100, .has_tangents = true};
    model_add_sheet(gltf, half, stone);
    half.corner[0] = -width;
    half.chart = 200;
    model_add_sheet(gltf, half, stone);

    sight *seen = open_pair(gltf);
    guint fewest = G_MAXUINT;
    for (uint32_t level = 0; level < sight_level_count(seen); level++) {
        sight_show_level(seen, level);
        const GArray *faces = sight_faces(seen, "stone");
        g_assert_cmpfloat_with_epsilon(sight_area(faces), 4 * width * width, 1);
        fewest = MIN(fewest, faces->len);
        for (guint i = 0; i < 3 * faces->len; i++) {
            const sight_face *face = &g_array_index(faces, sight_face, i / 3);
            const sight_corner *corner = &face->corners[i % 3];
            const float u = corner->values[CELLAR_ATTRIBUTE_POSITION][0] / 8;
            g_assert_cmpfloat_with_epsilon(corner->values[CELLAR_ATTRIBUTE_UV0][0], u, 1e-3);
            g_assert_cmpfloat_with_epsilon(corner->values[CELLAR_ATTRIBUTE_UV1][0],
                                           u + chart_of(face), 1e-3);
            assert_tangent(corner, (float[4]){0, 0, 1, -1});
        }
    }
    g_assert_cmpuint(fewest, <, 8 * quads * quads / 2);
}

static void test_instanced_levels_keep_tangents_and_lightmap_uvs(void) {
    assert_charts_survive(16, 24);
}

static void test_cut_models_keep_tangents_and_lightmap_uvs(void) {
    assert_charts_survive(160, 48);
}

static void test_a_normal_map_gets_tangents(void) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const uint32_t stone = add_bumpy_material(gltf);
    model_add_sheet(gltf, (sheet){.width = 16, .quads = 24}, stone);
    model_add_sheet(gltf, (sheet){.corner = {-16}, .width = 16, .quads = 24, .mirrors_u = true},
                    stone);
    const cellar_gltf_material smooth = model_textured(gltf, "smooth");
    model_add_sheet(gltf, (sheet){.corner = {0, 0, 20}, .width = 4, .quads = 1},
                    cellar_gltf_add_material(gltf, &smooth));

    sight *seen = open_pair(gltf);
    const sight_face *plain = &g_array_index(sight_faces(seen, "smooth"), sight_face, 0);
    g_assert_false(plain->attributes & 1u << CELLAR_ATTRIBUTE_TANGENT);
    for (uint32_t level = 0; level < 2; level++) {
        sight_show_level(seen, level);
        const GArray *faces = sight_faces(seen, "stone");
        g_assert_cmpuint(faces->len, >, 0);
        /* V grows with Z, so up the picture is -Z: cross(Y, X), or cross(Y, -X) negated. */
        for (guint i = 0; i < 3 * faces->len; i++) {
            const sight_face *face = &g_array_index(faces, sight_face, i / 3);
            const float sign = lies_west(face) ? -1 : 1;
            assert_tangent(&face->corners[i % 3], (float[4]){sign, 0, 0, sign});
        }
    }
}

static void test_made_tangents_lie_in_a_curved_surface(void) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    model_add_sheet(gltf, (sheet){.width = 32, .quads = 16, .relief = 4}, add_bumpy_material(gltf));
    const GArray *faces = sight_faces(open_pair(gltf), "stone");
    g_assert_cmpuint(faces->len, >, 0);
    for (guint i = 0; i < 3 * faces->len; i++) {
        const sight_corner *corner = &g_array_index(faces, sight_face, i / 3).corners[i % 3];
        cellar_vec normal;
        cellar_vec tangent;
        memcpy(&normal, corner->values[CELLAR_ATTRIBUTE_NORMAL], sizeof(normal));
        memcpy(&tangent, corner->values[CELLAR_ATTRIBUTE_TANGENT], sizeof(tangent));
        g_assert_cmpfloat_with_epsilon(cellar_vec_dot(normal, tangent), 0, DIRECTION_TOLERANCE);
        g_assert_cmpfloat(tangent.at[0], >, 0.7);
    }
}

static void test_materials_have_names_extras_and_stay_unlit(void) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_material neon = cellar_gltf_plain_material("néon");
    neon.extras = "{\"shader\": \"glow\", \"hz\": [1, 2]}";
    neon.is_unlit = true;
    model_add_sheet(gltf, (sheet){.width = 2, .quads = 1}, cellar_gltf_add_material(gltf, &neon));
    const char *folder = write_pair(gltf);
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < 5000; i++) {
        g_string_append_printf(csv, "thing,%d,0,%d\n", 4 * (i % 70), 4 * (i / 70));
    }
    test_write(folder, "things.csv", csv->str, -1);

    sight *seen = sight_open(CELLAR_WORLD_DESC(.path = test_cook(folder)));
    const cellar_draw_material *material = sight_material(seen, "néon");
    g_assert_cmpstr(material->extras, ==, "{\"hz\":[1,2],\"shader\":\"glow\"}");
    g_assert_true(material->unlit);
    g_assert_false(material->kept);

    sight_show_level(seen, sight_level_count(seen) - 1);
    g_assert_true(sight_material(seen, "cellar_baked")->unlit);
}

/* No multiple of a block, and as BC3 its first mip comes in two bands. */
enum { PICTURE_WIDTH = 1030, PICTURE_HEIGHT = 1027 };

static uint32_t add_slopes(cellar_gltf *gltf, uint32_t width, uint32_t height) {
    g_autofree uint8_t *pixels = g_malloc((size_t)4 * width * height);
    for (size_t i = 0; i < (size_t)width * height; i++) {
        const uint8_t across = 100 + 56 * (i % width) / width;
        const uint8_t down = 100 + 56 * (i / width) / height;
        memcpy(&pixels[4 * i], (uint8_t[4]){across, down, 250, down}, 4);
    }
    return cellar_gltf_add_image(gltf, "slopes", width, height, pixels);
}

static const char *write_textured_pair(void) {
    cellar_gltf *gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_material material = cellar_gltf_plain_material("glass");
    material.alpha = CELLAR_GLTF_BLEND;
    material.maps[CELLAR_GLTF_BASE_COLOR] =
        cellar_gltf_map_of(add_slopes(gltf, PICTURE_WIDTH, PICTURE_HEIGHT));
    material.maps[CELLAR_GLTF_NORMAL] = cellar_gltf_map_of(add_slopes(gltf, 70, 33));
    material.maps[CELLAR_GLTF_OCCLUSION] = cellar_gltf_map_of(add_slopes(gltf, 37, 90));
    model_add_sheet(gltf, (sheet){.width = 2, .quads = 1},
                    cellar_gltf_add_material(gltf, &material));
    return write_pair(gltf);
}

static void assert_alike(const sight_texture *expanded, const sight_texture *exact) {
    enum { BLOCK_TOLERANCE = 16 };
    g_assert_cmpint(exact->pixels, ==, CELLAR_PIXELS_RGBA8);
    g_assert_cmpint(expanded->pixels, ==, CELLAR_PIXELS_RGBA8);
    g_assert_cmpint(expanded->srgb, ==, exact->srgb);
    g_assert_nonnull(exact->mips[0]);
    for (size_t mip = 0; exact->mips[mip] != NULL; mip++) {
        g_assert_cmpuint(expanded->mips[mip]->len, ==, exact->mips[mip]->len);
        int worst = 0;
        for (guint i = 0; i < exact->mips[mip]->len; i++) {
            worst = MAX(worst, abs(expanded->mips[mip]->data[i] - exact->mips[mip]->data[i]));
        }
        /* In the last mips one block holds both slopes, which its colours cannot follow. */
        g_assert_cmpint(worst, <=,
                        exact->width >> mip >= 16 ? BLOCK_TOLERANCE : 2 * BLOCK_TOLERANCE);
    }
}

static bool append_bytes(void *array, const void *bytes, size_t byte_count) {
    g_byte_array_append(array, bytes, byte_count);
    return true;
}

static void test_one_cook_serves_gpus_with_and_without_blocks(void) {
    const char *folder = write_textured_pair();
    const char *cooked = test_cook(folder);
    const char *cooked_as_rgba = test_path(test_folder(), "out");
    json_decref(test_cellar_json("cook", folder, "-o", cooked_as_rgba, "--no-cache", "--textures",
                                 "rgba", NULL));

    GByteArray *trace = g_byte_array_new();
    g_test_queue_destroy((GDestroyNotify)g_byte_array_unref, trace);
    const cellar_trace_sink sink =
        CELLAR_STRUCT(cellar_trace_sink, .user = trace, .write = append_bytes);
    const cellar_host modest = CELLAR_HOST(.rgba_textures = true);
    sight *blocks = sight_open(CELLAR_WORLD_DESC(.path = cooked));
    sight *exact = sight_open(CELLAR_WORLD_DESC(.path = cooked_as_rgba, .host = &modest));
    sight *expanded =
        sight_open(CELLAR_WORLD_DESC(.path = cooked, .host = &modest, .trace = &sink));
    sight_show_level(blocks, 0);
    sight_show_level(exact, 0);
    sight_show_level(expanded, 0);

    static const struct {
        cellar_map map;
        cellar_pixel_format pixels;
    } MAPS[] = {{CELLAR_MAP_BASE_COLOR, CELLAR_PIXELS_BC3},
                {CELLAR_MAP_NORMAL, CELLAR_PIXELS_BC5},
                {CELLAR_MAP_OCCLUSION, CELLAR_PIXELS_BC1}};
    for (size_t i = 0; i < G_N_ELEMENTS(MAPS); i++) {
        g_assert_cmpint(sight_texture_of(blocks, "glass", MAPS[i].map)->pixels, ==, MAPS[i].pixels);
        assert_alike(sight_texture_of(expanded, "glass", MAPS[i].map),
                     sight_texture_of(exact, "glass", MAPS[i].map));
    }

    const uint64_t first_mip_bytes = (uint64_t)4 * PICTURE_WIDTH * PICTURE_HEIGHT;
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(expanded->world, &stats);
    g_assert_cmpuint(stats.texture_bytes, >, first_mip_bytes);

    cellar_world_close(g_steal_pointer(&expanded->world));
    g_autoptr(json_t) replay =
        test_cellar_json("replay", test_write(folder, "trace", trace->data, trace->len), NULL);
    g_assert_cmpfloat(test_number(replay, "memory_end"), >, first_mip_bytes);
}

void add_surface_tests(void) {
    g_test_add_func("/surfaces/instanced", test_instanced_levels_keep_tangents_and_lightmap_uvs);
    g_test_add_func("/surfaces/cut", test_cut_models_keep_tangents_and_lightmap_uvs);
    g_test_add_func("/surfaces/made-tangents", test_a_normal_map_gets_tangents);
    g_test_add_func("/surfaces/curved-tangents", test_made_tangents_lie_in_a_curved_surface);
    g_test_add_func("/surfaces/materials", test_materials_have_names_extras_and_stay_unlit);
    g_test_add_func("/surfaces/rgba", test_one_cook_serves_gpus_with_and_without_blocks);
}
