#include <math.h>
#include <string.h>

#include "cook/terrain/colormap.h"
#include "cook/terrain/grid.h"
#include "cook/terrain/measure.h"
#include "tests/support/support.h"

/* Sizes that end on a tile's edge, one sample past it, and in the middle of a coarse quad. */
static const uint32_t SIZES[][2] = {{2, 2}, {129, 65}, {130, 258}, {263, 135}};

typedef struct tile {
    cellar_tile_key key;
    cellar_tile_extent extent;
    cellar_terrain_grid grid;
    uint16_t samples[CELLAR_TILE_MAX_SAMPLES];
} tile;

/* A metre from sample to sample, with heights that are noise. */
static cellar_heightmap *make_map(uint32_t columns, uint32_t rows) {
    cellar_heightmap *map = g_new(cellar_heightmap, 1);
    *map = (cellar_heightmap){.columns = columns, .rows = rows, .spacing_m = {1, 1}};
    map->scale_m = 0.01;
    map->samples = g_new(uint16_t, (size_t)columns * rows);
    for (size_t i = 0; i < (size_t)columns * rows; i++) {
        map->samples[i] = g_test_rand_int_range(30000, 31000);
    }
    return map;
}

static void add_tiles(const cellar_heightmap *map, cellar_tile_key key, GPtrArray *tiles) {
    tile *built = g_new(tile, 1);
    built->key = key;
    built->extent = cellar_tile_find_extent(map, key);
    built->grid = cellar_tile_build_grid(map, key, false, built->samples);
    g_ptr_array_add(tiles, built);

    cellar_tile_key children[4];
    uint32_t count = cellar_tile_children(map, key, children);
    for (uint32_t i = 0; i < count; i++) {
        add_tiles(map, children[i], tiles);
    }
}

static GPtrArray *build_tiles(const cellar_heightmap *map) {
    GPtrArray *tiles = g_ptr_array_new_with_free_func(g_free);
    add_tiles(map, cellar_tile_root(map), tiles);
    return tiles;
}

/* As the runtime draws it. */
static double drawn_height(const tile *drawn, double x, double z) {
    return cellar_terrain_height(&drawn->grid, x - drawn->extent.first[0],
                                 z - drawn->extent.first[1], NULL);
}

static bool overlap(const tile *a, const tile *b, uint32_t first[2], uint32_t last[2]) {
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = MAX(a->extent.first[axis], b->extent.first[axis]);
        last[axis] = MIN(a->extent.last[axis], b->extent.last[axis]);
    }
    return first[0] <= last[0] && first[1] <= last[1];
}

static void assert_leaf_is_authored(const cellar_heightmap *map, const tile *leaf) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (uint32_t z = leaf->extent.first[1]; z <= leaf->extent.last[1]; z++) {
        for (uint32_t x = leaf->extent.first[0]; x <= leaf->extent.last[0]; x++) {
            double height = cellar_heightmap_row(map, z)[x] * map->scale_m;
            g_assert_cmpfloat_with_epsilon(drawn_height(leaf, x, z), height, 1e-6);
            lowest = fmin(lowest, height);
            highest = fmax(highest, height);
        }
    }

    double min[3];
    double max[3];
    cellar_tile_bounds(map, leaf->key, min, max);
    g_assert_true(min[1] == lowest && max[1] == highest);
    g_assert_true(min[0] == leaf->extent.first[0] && max[2] == leaf->extent.last[1]);
}

static void test_leaves_cover_the_authored_ground_once(void) {
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        g_autoptr(cellar_heightmap) map = make_map(SIZES[size][0], SIZES[size][1]);
        g_autoptr(GPtrArray) tiles = build_tiles(map);
        uint32_t triangles = 0;
        for (guint i = 0; i < tiles->len; i++) {
            const tile *leaf = tiles->pdata[i];
            if (leaf->key.level == 0) {
                assert_leaf_is_authored(map, leaf);
                triangles += cellar_terrain_triangles(&leaf->grid.tile);
            }
        }
        g_assert_cmpuint(triangles, ==, 2 * (map->columns - 1) * (map->rows - 1));
    }
}

/* Twelfths of a sample reach every crossing of edges, in quads of up to 4 samples a side. */
static double search_error(const tile *coarse, const tile *leaf) {
    uint32_t first[2];
    uint32_t last[2];
    double error = 0;
    if (leaf->key.level == 0 && overlap(coarse, leaf, first, last)) {
        for (uint32_t z = 12 * first[1]; z <= 12 * last[1]; z++) {
            for (uint32_t x = 12 * first[0]; x <= 12 * last[0]; x++) {
                double height = drawn_height(leaf, x / 12.0, z / 12.0);
                error = fmax(error, fabs(drawn_height(coarse, x / 12.0, z / 12.0) - height));
            }
        }
    }
    return error;
}

static void test_the_error_is_the_true_distance(void) {
    /* Narrow maps, so that the worst place often lies in a clipped quad. */
    for (uint32_t round = 0; round < 24; round++) {
        uint32_t length = g_test_rand_int_range(66, 200);
        uint32_t breadth = 2 + round % 6;
        g_autoptr(cellar_heightmap) map =
            round < 12 ? make_map(length, breadth) : make_map(breadth, length);
        g_autoptr(GPtrArray) tiles = build_tiles(map);
        for (guint i = 0; i < tiles->len; i++) {
            const tile *coarse = tiles->pdata[i];
            double found = 0;
            for (guint j = 0; j < tiles->len; j++) {
                found = fmax(found, search_error(coarse, tiles->pdata[j]));
            }
            g_assert_cmpfloat_with_epsilon(cellar_tile_error_m(map, coarse->key), found, 1e-3);
        }
    }
}

static float east_slope(const tile *drawn, uint32_t column) {
    size_t width = drawn->extent.kept[0] + 2;
    const uint16_t *sample = drawn->samples + width + column + 1;
    uint32_t stride = drawn->extent.stride;
    uint32_t ahead = column == 0 ? MIN(stride, drawn->grid.tile.span_x) : stride;
    return (float)(sample[1] - sample[-1]) / (float)(stride + ahead);
}

static void assert_seam_is_closed(const tile *a, const tile *b) {
    uint32_t first[2];
    uint32_t last[2];
    if (!overlap(a, b, first, last) || (first[0] == last[0]) == (first[1] == last[1])) {
        return;
    }
    for (uint32_t z = first[1]; z <= last[1]; z++) {
        for (uint32_t x = first[0]; x <= last[0]; x++) {
            double gap = drawn_height(a, x, z) - drawn_height(b, x, z);
            g_assert_cmpfloat(gap, <, a->grid.tile.skirt_depth_m);
        }
    }

    if (first[0] == last[0] && a->extent.last[0] == b->extent.first[0]) {
        g_assert_true(a->grid.tile.flags & CELLAR_TERRAIN_SKIRT_EAST);
        g_assert_true(b->grid.tile.flags & CELLAR_TERRAIN_SKIRT_WEST);
        if (a->key.level == b->key.level) {
            g_assert_cmpfloat_with_epsilon(east_slope(a, CELLAR_TILE_QUADS), east_slope(b, 0), 0.3);
        }
    }
}

static void test_neighbours_of_any_level_leave_no_gap(void) {
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        g_autoptr(cellar_heightmap) map = make_map(SIZES[size][0], SIZES[size][1]);
        g_autoptr(GPtrArray) tiles = build_tiles(map);
        for (guint i = 0; i < tiles->len * tiles->len; i++) {
            assert_seam_is_closed(tiles->pdata[i / tiles->len], tiles->pdata[i % tiles->len]);
        }
    }
}

static cellar_image *make_colormap(uint32_t width, uint32_t height) {
    cellar_image *image = cellar_image_new(width, height);
    for (size_t i = 0; i < cellar_image_size(image); i++) {
        image->pixels[i] = g_test_rand_int();
    }
    return image;
}

static void test_painting_changes_only_the_tiles_over_it(void) {
    g_autoptr(cellar_heightmap) map = make_map(257, 257);
    g_autoptr(cellar_image) colors = make_colormap(512, 512);
    g_autoptr(GPtrArray) tiles = build_tiles(map);
    for (guint i = 0; i < tiles->len; i++) {
        cellar_tile_key key = ((const tile *)tiles->pdata[i])->key;
        cellar_hash heights_before = cellar_tile_hash(map, key);
        cellar_hash colors_before = cellar_tile_color_hash(map, colors, key);
        map->samples[33 * map->columns + 99] += 100;
        cellar_image_pixel(colors, 198, 66)[0]++;

        bool elsewhere = key.z != 0 || key.x != (99U / CELLAR_TILE_QUADS) >> key.level;
        g_assert_true(cellar_hash_equal(cellar_tile_hash(map, key), heights_before) == elsewhere);
        g_assert_true(cellar_hash_equal(cellar_tile_color_hash(map, colors, key), colors_before) ==
                      elsewhere);
    }
}

static void test_colours_meet_across_a_seam(void) {
    g_autoptr(cellar_heightmap) map = make_map(257, 129);
    g_autoptr(cellar_image) colors = make_colormap(1000, 333);
    for (uint32_t level = 0; level < 2; level++) {
        cellar_tile_key key = {level, 0, 0};
        g_autoptr(cellar_image) west = cellar_tile_color_image(map, colors, key);
        g_autoptr(cellar_image) east =
            cellar_tile_color_image(map, colors, (cellar_tile_key){level, 1, 0});
        for (uint32_t y = 0; y < west->height; y++) {
            int step =
                *cellar_image_pixel(west, west->width - 1, y) - *cellar_image_pixel(east, 0, y);
            g_assert_cmpint(ABS(step), <=, 1);
        }
        g_assert_cmpfloat(cellar_tile_texel_m(map, colors, key), ==, level * 128.0 / 255);
    }
}

static void test_a_pixel_for_each_sample_is_kept_as_it_is(void) {
    g_autoptr(cellar_heightmap) map = make_map(129, 129);
    g_autoptr(cellar_image) colors = make_colormap(129, 129);
    g_autoptr(cellar_image) leaf = cellar_tile_color_image(map, colors, (cellar_tile_key){0, 1, 0});
    g_assert_true(leaf->width == 65 && leaf->height == 65);
    for (uint32_t y = 0; y < 65; y++) {
        g_assert_cmpmem(cellar_image_pixel(leaf, 0, y), 260, cellar_image_pixel(colors, 64, y),
                        260);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/tiles/leaves", test_leaves_cover_the_authored_ground_once);
    g_test_add_func("/tiles/error", test_the_error_is_the_true_distance);
    g_test_add_func("/tiles/seams", test_neighbours_of_any_level_leave_no_gap);
    g_test_add_func("/tiles/painting", test_painting_changes_only_the_tiles_over_it);
    g_test_add_func("/tiles/colour-seam", test_colours_meet_across_a_seam);
    g_test_add_func("/tiles/colour-pixels", test_a_pixel_for_each_sample_is_kept_as_it_is);
    return g_test_run();
}
