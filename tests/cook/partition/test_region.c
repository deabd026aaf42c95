#include "cook/lod/limits.h"
#include "cook/partition/region.h"
#include "tests/support/support.h"

static const double CELL_SIZE_M = 100;

/* Markers in clusters of every size, some of them tall. */
static cellar_item *random_items(const cellar_placements *file, size_t count) {
    static cellar_item_kind marker;
    marker.file = file;
    cellar_item *items = g_new0(cellar_item, count);
    double centre[3] = {0};
    double spread[3] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3 && i % 5000 == 0; axis++) {
            centre[axis] = g_test_rand_double_range(-3000, 3000);
            spread[axis] = pow(10, g_test_rand_double_range(0, 3));
        }
        items[i] = (cellar_item){.entity = i + 1, .row = file->rows, .kind = &marker};
        for (int axis = 0; axis < 3; axis++) {
            items[i].anchor[axis] = centre[axis] + g_test_rand_double_range(0, spread[axis]);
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
        g_assert_cmpuint(parts[i].census.items, >, 0);
        walk(&parts[i], names, leaf_of);
    }
    g_auto(cellar_items) items = cellar_strands_list(region->strands);
    cellar_region_clear(region);
    if (count > 0) {
        return;
    }

    g_assert_cmpfloat(region->width_m, <=, CELL_SIZE_M);
    g_assert_true(items.count <= CELLAR_CELL_MAX_PLACEMENTS || region->width_m == CELL_SIZE_M / 64);
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        g_assert_cmpfloat(floor(item->anchor[0] / region->width_m), ==, region->x);
        g_assert_cmpfloat(floor(item->anchor[2] / region->width_m), ==, region->z);
        g_assert_null(leaf_of[item->entity]);
        leaf_of[item->entity] = name;
    }
}

/* As if they came from files of `file_items` each. */
static const char **partition(const cellar_item *items, size_t item_count, size_t file_items,
                              GHashTable *names) {
    g_autofree const cellar_item **list = g_new(const cellar_item *, item_count);
    for (size_t i = 0; i < item_count; i++) {
        list[i] = &items[i];
    }
    g_autoptr(GArray) strands = cellar_strands_new();
    for (size_t first = 0; first < item_count; first += file_items) {
        const cellar_items file = {list + first, MIN(file_items, item_count - first)};
        const cellar_strand strand = cellar_strand_make(file, first);
        g_array_append_val(strands, strand);
    }

    const char **leaf_of = g_new0(const char *, item_count + 2);
    cellar_region roots[CELLAR_REGION_MAX_PARTS];
    const uint32_t count = cellar_region_roots(strands, CELL_SIZE_M, roots);
    for (uint32_t i = 0; i < count; i++) {
        walk(&roots[i], names, leaf_of);
    }
    return leaf_of;
}

static void test_each_item_has_one_leaf_that_a_far_item_does_not_change(void) {
    enum { COUNT = 20000 };
    g_autoptr(cellar_placements) file = cellar_placements_new_single("markers.csv");
    for (int round = 0; round < 10; round++) {
        g_autofree cellar_item *items = random_items(file, COUNT + 1);
        items[COUNT].anchor[0] = 900000;
        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) more = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autofree const char **before = partition(items, COUNT, COUNT, names);
        g_autofree const char **after = partition(items, COUNT + 1, 700, more);
        for (size_t entity = 1; entity <= COUNT; entity++) {
            g_assert_nonnull(before[entity]);
            g_assert_cmpstr(before[entity], ==, after[entity]);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/region/one-leaf-each",
                    test_each_item_has_one_leaf_that_a_far_item_does_not_change);
    return g_test_run();
}
