#include "cook/lod/limits.h"
#include "cook/partition/region.h"
#include "tests/support/support.h"

static const double CELL_SIZE_M = 100;

/* Markers in clusters of every size, some of them tall. */
static cellar_items random_items(const cellar_placements *file, size_t count) {
    cellar_items items = {g_new0(cellar_item, count), count};
    double centre[3] = {0};
    double spread[3] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3 && i % 5000 == 0; axis++) {
            centre[axis] = g_test_rand_double_range(-3000, 3000);
            spread[axis] = pow(10, g_test_rand_double_range(0, 3));
        }
        items.at[i] = (cellar_item){.entity = i + 1, .file = file, .row = file->rows};
        for (int axis = 0; axis < 3; axis++) {
            items.at[i].anchor[axis] = centre[axis] + g_test_rand_double_range(0, spread[axis]);
        }
    }
    return items;
}

/* Notes the name of each entity's leaf. */
static void walk(cellar_region *region, GHashTable *names, const char **leaf_of) {
    cellar_region parts[CELLAR_REGION_MAX_PARTS];
    const uint32_t count = cellar_region_split(region, CELL_SIZE_M, parts);
    char *name = cellar_region_name(region, "layer");
    g_assert_true(g_hash_table_add(names, name));
    g_assert_cmpuint(count, !=, 1);
    for (uint32_t i = 0; i < count; i++) {
        g_assert_cmpuint(parts[i].items.count, >, 0);
        walk(&parts[i], names, leaf_of);
    }
    if (count > 0) {
        return;
    }

    g_assert_cmpfloat(region->width_m, <=, CELL_SIZE_M);
    g_assert_true(region->items.count <= CELLAR_CELL_MAX_PLACEMENTS ||
                  region->width_m == CELL_SIZE_M / 64);
    for (size_t i = 0; i < region->items.count; i++) {
        const cellar_item *item = &region->items.at[i];
        g_assert_cmpfloat(floor(item->anchor[0] / region->width_m), ==, region->x);
        g_assert_cmpfloat(floor(item->anchor[2] / region->width_m), ==, region->z);
        g_assert_null(leaf_of[item->entity]);
        leaf_of[item->entity] = name;
    }
}

static const char **partition(cellar_items items, GHashTable *names) {
    const char **leaf_of = g_new0(const char *, items.count + 2);
    cellar_region roots[CELLAR_REGION_MAX_PARTS];
    const uint32_t count = cellar_region_roots(items, CELL_SIZE_M, roots);
    for (uint32_t i = 0; i < count; i++) {
        walk(&roots[i], names, leaf_of);
    }
    return leaf_of;
}

static void test_each_item_has_one_leaf_that_a_far_item_does_not_change(void) {
    enum { COUNT = 20000 };
    g_autoptr(cellar_placements) file = cellar_placements_new_single("markers.csv");
    for (int round = 0; round < 10; round++) {
        cellar_items items = random_items(file, COUNT + 1);
        items.at[COUNT].anchor[0] = 900000;
        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) more = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autofree const char **before = partition((cellar_items){items.at, COUNT}, names);
        g_autofree const char **after = partition(items, more);
        for (size_t entity = 1; entity <= COUNT; entity++) {
            g_assert_nonnull(before[entity]);
            g_assert_cmpstr(before[entity], ==, after[entity]);
        }
        g_free(items.at);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/region/one-leaf-each",
                    test_each_item_has_one_leaf_that_a_far_item_does_not_change);
    return g_test_run();
}
