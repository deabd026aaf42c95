#include "cook/sample/district.h"
#include "cook/sample/raster.h"
#include "cook/sample/sample.h"
#include "cook/world/placements.h"
#include "tests/support/support.h"

/* A sample, as the cooker's own readers see it. */
typedef struct sample {
    const char *folder;
    cellar_source_world *world;
    GPtrArray *files; /* cellar_placements */
    GArray *rows;     /* cellar_placement, of all the files */
    cellar_raster heights;
} sample;

static char *read_file(const char *path, gsize *size) {
    char *bytes = NULL;
    g_assert_true(g_file_get_contents(path, &bytes, size, NULL));
    return bytes;
}

static cellar_raster read_heights(const cellar_source_terrain *terrain) {
    gsize size = 0;
    g_autofree uint16_t *samples = (uint16_t *)read_file(terrain->heightmap.path, &size);
    const size_t count = size / sizeof(*samples);
    const cellar_raster heights = {(int)sqrt(count), terrain->size_m[0], g_new(float, count)};
    g_assert_cmpuint(heights.side * heights.side, ==, count);
    g_assert_cmpfloat(terrain->origin_m[0], ==, -terrain->size_m[0] / 2);
    for (size_t i = 0; i < count; i++) {
        const double share = GUINT16_FROM_LE(samples[i]) / (double)UINT16_MAX;
        g_assert_true(share > 0 && share < 1);
        heights.values[i] = cellar_mix(terrain->height_m[0], terrain->height_m[1], share);
    }
    return heights;
}

static void read_layer(sample *out, const cellar_source_layer *layer, cellar_report *report) {
    for (uint32_t i = 0; i < layer->file_count; i++) {
        gsize size = 0;
        g_autofree char *text = read_file(layer->files[i].path, &size);
        cellar_placements *file =
            cellar_placements_parse(text, size, layer->files[i].name, out->world, report);
        g_array_append_vals(out->rows, file->rows, file->count);
        g_ptr_array_add(out->files, file);
    }
}

/* Fails the test on any error or warning, such as an unknown asset or an id used twice. */
static sample make_sample(double size_km) {
    sample out = {
        .folder = test_folder(),
        .files = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_placements_free),
        .rows = g_array_new(FALSE, FALSE, sizeof(cellar_placement)),
    };
    uint32_t placements = 0;
    g_autoptr(GError) error = NULL;
    cellar_sample_write(out.folder, size_km, &placements, &error);
    g_assert_no_error(error);

    gsize size = 0;
    const char *path = test_path(out.folder, "world.json");
    g_autofree char *text = read_file(path, &size);
    g_autoptr(cellar_report) report = cellar_report_new();
    out.world = cellar_source_world_parse(text, size, path, report);
    for (uint32_t i = 0; i < out.world->layer_count; i++) {
        read_layer(&out, &out.world->layers[i], report);
    }
    cellar_placements_identify((cellar_placements **)out.files->pdata, out.files->len, report);
    cellar_report_check(report, &error);
    g_assert_no_error(error);
    g_auto(GStrv) warnings = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    g_assert_cmpstr(warnings[0], ==, NULL);
    g_assert_cmpuint(out.rows->len, ==, placements);

    out.heights = read_heights(out.world->terrain);
    return out;
}

static void clear_sample(sample *made) {
    cellar_source_world_free(made->world);
    g_ptr_array_unref(made->files);
    g_array_unref(made->rows);
    g_free(made->heights.values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, clear_sample)

static const char *asset_of(const sample *made, const cellar_placement *row) {
    return row->asset == CELLAR_WORLD_NO_ASSET ? "" : made->world->assets[row->asset].name;
}

static int count_of(const sample *made, const char *asset) {
    int count = 0;
    for (guint i = 0; i < made->rows->len; i++) {
        count +=
            g_str_equal(asset_of(made, &g_array_index(made->rows, cellar_placement, i)), asset);
    }
    return count;
}

static void assert_seated(const sample *made, const cellar_placement *row) {
    const cellar_xz at = {row->position[0], row->position[2]};
    const double y = row->position[1];
    const double ground = cellar_raster_at(&made->heights, at);
    const char *asset = asset_of(made, row);
    g_assert_cmpfloat(MAX(fabs(at.x), fabs(at.z)), <=, made->heights.size_m / 2);

    if (g_str_equal(asset, "balloon")) {
        g_assert_cmpfloat(y, >, ground + 50);
    } else if (g_str_equal(asset, "boat") || g_str_equal(asset, "lake")) {
        g_assert_cmpfloat(y, ==, 0);
        g_assert_cmpfloat(ground, <, -1.2);
    } else if (g_str_equal(asset, "pier")) {
        g_assert_cmpfloat_with_epsilon(y + 1.5, ground, 0.5);
    } else {
        g_assert_cmpfloat_with_epsilon(y, ground, 0.05);
        g_assert_cmpfloat(ground, >, 1);
    }
}

static void test_the_smallest_sample_shows_every_feature(void) {
    g_auto(sample) made = make_sample(CELLAR_SAMPLE_MIN_KM);
    unsigned streams = 0;
    for (uint32_t i = 0; i < made.world->layer_count; i++) {
        g_assert_cmpuint(made.world->layers[i].file_count, >, 0);
        streams |= 1U << made.world->layers[i].stream;
    }
    g_assert_cmphex(streams, ==, 0xf);

    for (uint32_t i = 0; i < made.world->asset_count; i++) {
        g_assert_true(g_file_test(made.world->assets[i].file.path, G_FILE_TEST_IS_REGULAR));
    }
    const cellar_source_asset *church =
        &made.world->assets[cellar_source_world_find_asset(made.world, "church")];
    g_assert_cmpint(church->collision, ==, CELLAR_SOURCE_COLLISION_MESH);
    g_assert_cmpuint(church->need_count, ==, 1);
    g_assert_cmpint(made.world->assets[church->needs[0]].kind, ==, CELLAR_SOURCE_DATA);

    g_assert_cmpint(count_of(&made, "church"), ==, 2);
    g_assert_cmpint(count_of(&made, "castle"), ==, 1);
    g_assert_cmpint(count_of(&made, "lake"), ==, 1);
    g_assert_cmpint(count_of(&made, ""), ==, 1);
}

/* Just wide enough to reach into the eight neighbouring districts. */
static void test_nothing_floats_or_is_buried(void) {
    g_auto(sample) made = make_sample(4.1);
    g_assert_cmpuint(made.files->len, >, 10);
    g_assert_cmpint(count_of(&made, "fountain"), ==, CELLAR_DISTRICT_TOWNS + 1);
    for (guint i = 0; i < made.rows->len; i++) {
        assert_seated(&made, &g_array_index(made.rows, cellar_placement, i));
    }
}

static void test_a_lake_is_whole_or_absent(void) {
    for (int size_m = 1000; size_m < 10000; size_m += 20) {
        for (int i = 0; i < 4; i++) {
            const cellar_district district = {i % 2, -(i / 2)};
            const cellar_xz middle = cellar_district_to_world(district, (cellar_xz){0, 0});
            const double heading = g_test_rand_double_range(0, CELLAR_TURN);
            const cellar_xz bank =
                cellar_district_to_world(district, cellar_district_shore(heading, 15));
            const bool inside = MAX(fabs(bank.x), fabs(bank.z)) < size_m / 2.0;
            g_assert_true(inside || !cellar_district_has_lake(middle, size_m));
        }
    }
    g_assert_true(cellar_district_has_lake((cellar_xz){4000, -4000}, 9000));
}

static void test_districts_meet_at_their_borders(void) {
    const double edge = CELLAR_DISTRICT_WIDTH_M / 2.0;
    for (int i = 0; i < 200; i++) {
        const cellar_district district = {g_test_rand_int_range(-5, 6),
                                          g_test_rand_int_range(-5, 6)};
        const cellar_xz local = {g_test_rand_double_range(-edge, edge),
                                 g_test_rand_double_range(-edge, edge)};
        const cellar_xz world = cellar_district_to_world(district, local);
        g_assert_cmpfloat(cellar_xz_distance(cellar_district_to_local(world), local), <, 1e-6);

        const cellar_xz corner = cellar_district_to_world(district, (cellar_xz){edge, edge});
        const cellar_xz before = cellar_district_to_local((cellar_xz){corner.x - 1, corner.z - 1});
        const cellar_xz after = cellar_district_to_local((cellar_xz){corner.x + 1, corner.z + 1});
        g_assert_cmpfloat(cellar_xz_distance(before, after), <, 1e-6);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/sample/the-smallest-shows-every-feature",
                    test_the_smallest_sample_shows_every_feature);
    g_test_add_func("/sample/nothing-floats-or-is-buried", test_nothing_floats_or_is_buried);
    g_test_add_func("/sample/districts-meet-at-their-borders",
                    test_districts_meet_at_their_borders);
    g_test_add_func("/sample/a-lake-is-whole-or-absent", test_a_lake_is_whole_or_absent);
    return g_test_run();
}
