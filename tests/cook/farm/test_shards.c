/* `cellar cook --shard`, and the cook that assembles. */
#include "tests/cook/whole/worlds.h"
#include "tests/support/support.h"

#include <gio/gio.h>
#include <unistd.h>

enum { ASSET_COUNT = 3, MAP_COLUMNS = 321, MAP_ROWS = 130, TILE_BYTES = 16 << 20 };

typedef struct farm {
    const char *world;
    const char *cache;
    const char *output;
} farm;

static farm farm_of(const char *world) {
    const char *folder = test_folder();
    return (farm){world, test_path(folder, "cache"), test_path(folder, "out")};
}

/* Terrain, a model that is cut, and two kinds of layer. */
static const char *write_varied_world(void) {
    g_autofree char *things = test_scatter(400, 130);
    const char *folder = test_write_world(things);
    test_write_hills(folder, "hills.glb", 24);
    test_write(folder, "more.csv", "asset,x,y,z\nhills,3,0,3\n", -1);
    test_write(folder, "sky.txt", "asset,x,y,z\nball,0,90,0\nbox,-70,90,0\n", -1);

    g_autofree uint16_t *heights = g_new(uint16_t, (size_t)MAP_COLUMNS * MAP_ROWS);
    for (size_t i = 0; i < (size_t)MAP_COLUMNS * MAP_ROWS; i++) {
        heights[i] = (uint16_t)g_test_rand_int_range(0, 64);
    }
    test_write(folder, "land.r16", heights, (gssize)sizeof(*heights) * MAP_COLUMNS * MAP_ROWS);
    g_autofree char *world = g_strdup_printf(
        "{\"cell_size\": 20, \"terrain\": {\"heightmap\": \"land.r16\", \"samples\": [%d, %d],"
        " \"size\": [320, 129], \"height\": [0, 100]},"
        " \"assets\": {\"box\": \"box.glb\", \"ball\": \"ball.glb\", \"hills\": \"hills.glb\"},"
        " \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]},"
        " {\"name\": \"sky\", \"stream\": \"always\", \"placements\": [\"sky.txt\"]}]}",
        MAP_COLUMNS, MAP_ROWS);
    test_write(folder, "world.json", world, -1);
    return folder;
}

static const char *write_small_world(void) {
    g_autofree char *things = test_scatter(30, 400);
    return test_write_world(things);
}

static json_t *run_shard(const farm *self, int number, int count) {
    g_autofree char *shard = g_strdup_printf("%d/%d", number, count);
    return test_cellar_json("cook", self->world, "-o", self->output, "--cache", self->cache,
                            "--shard", shard, NULL);
}

static json_t *assemble(const farm *self) {
    return test_cellar_json("cook", self->world, "-o", self->output, "--cache", self->cache, NULL);
}

static size_t count_warnings(const json_t *report) {
    return json_array_size(json_object_get(report, "warnings"));
}

static void test_any_number_of_shards_adds_up_to_a_local_cook(void) {
    const char *world = write_varied_world();
    const char *local = test_digest(test_cook(world));
    const int counts[] = {1, 3, g_test_rand_int_range(4, 10)};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        const farm self = farm_of(world);
        const int count = counts[i];
        const int first = g_test_rand_int_range(0, count);
        double shared_cells = 0;
        double largest_share = 0;
        for (int turn = 0; turn < count; turn++) {
            g_autoptr(json_t) share = run_shard(&self, (first + turn) % count + 1, count);
            shared_cells += test_number(share, "cells");
            largest_share = MAX(largest_share, test_number(share, "cells"));
        }
        g_assert_false(g_file_test(self.output, G_FILE_TEST_EXISTS));

        g_autoptr(json_t) report = assemble(&self);
        const double cells = test_number(report, "cells");
        g_assert_cmpstr(test_digest(self.output), ==, local);
        g_assert_cmpfloat(test_number(report, "built"), <, cells / 10);
        g_assert_cmpfloat(shared_cells + test_number(report, "built"), <=, cells);
        g_assert_cmpfloat(largest_share, <=, 2 * cells / count);
        g_assert_cmpuint(count_warnings(report), ==, 0);
    }
}

static GSubprocess *start_shard(const farm *self, int number, int count) {
    g_autofree char *shard = g_strdup_printf("%d/%d", number, count);
    GSubprocess *child =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, TEST_CELLAR_PROGRAM, "cook",
                         self->world, "--cache", self->cache, "--shard", shard, "--json", NULL);
    g_assert_nonnull(child);
    return child;
}

/* Takes the child. */
static double finish_shard(GSubprocess *child, const char *key) {
    g_autofree char *out = NULL;
    g_assert_true(g_subprocess_communicate_utf8(child, NULL, NULL, &out, NULL, NULL));
    g_assert_true(g_subprocess_get_successful(child));
    g_object_unref(child);
    g_autoptr(json_t) report = json_loads(out, 0, NULL);
    return test_number(report, key);
}

static void test_shards_that_run_together_build_each_asset_once(void) {
    enum { COUNT = 4 };
    const farm self = farm_of(write_varied_world());
    GSubprocess *children[COUNT];
    for (int i = 0; i < COUNT; i++) {
        children[i] = start_shard(&self, i + 1, COUNT);
    }
    double assets_built = 0;
    for (int i = 0; i < COUNT; i++) {
        assets_built += finish_shard(children[i], "assets_built");
    }
    g_assert_cmpfloat(assets_built, ==, ASSET_COUNT);

    g_autoptr(json_t) report = assemble(&self);
    g_assert_cmpfloat(test_number(report, "built"), <, test_number(report, "cells") / 10);
    g_assert_cmpstr(test_digest(self.output), ==, test_digest(test_cook(self.world)));
}

static void test_each_large_file_is_left_to_its_own_shard(void) {
    const char *folder = test_folder();
    g_assert_cmpint(truncate(test_write(folder, "a.bin", "a", -1), TILE_BYTES), ==, 0);
    g_assert_cmpint(truncate(test_write(folder, "b.bin", "b", -1), TILE_BYTES), ==, 0);
    test_write(folder, "all.csv", "asset,x,y,z\na,0,0,0\nb,1,0,0\n", -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"a\": {\"source\": \"a.bin\", \"kind\": \"data\"},"
               " \"b\": {\"source\": \"b.bin\", \"kind\": \"data\"}},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"all.csv\"]}]}",
               -1);
    const farm self = farm_of(folder);
    for (int number = 1; number <= 2; number++) {
        g_autoptr(json_t) share = run_shard(&self, number, 2);
        g_assert_cmpfloat(test_number(share, "assets_built"), ==, 1);
    }
}

static void test_a_shard_prunes_nothing(void) {
    const farm self = farm_of(write_small_world());
    const char *shards[] = {"1/2", "2/2"};
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++) {
        const test_run run = test_cellar("cook", self.world, "--cache", self.cache, "--cache-size",
                                         "4K", "--shard", shards[i], NULL);
        g_assert_cmpint(run.status, ==, 0);
    }
    g_autoptr(json_t) report = assemble(&self);
    g_assert_cmpfloat(test_number(report, "built"), ==, 0);
}

static void test_work_that_another_cook_pruned_is_missed_aloud_once(void) {
    const farm self = farm_of(write_small_world());
    json_decref(run_shard(&self, 1, 1));
    json_decref(test_cellar_json("cook", test_write_box(test_folder(), "other.glb", 3, 3, 3), "-o",
                                 test_folder(), "--cache", self.cache, "--cache-size", "16K",
                                 NULL));

    g_autoptr(json_t) report = assemble(&self);
    g_assert_cmpuint(count_warnings(report), ==, 1);
    test_assert_contains(json_string_value(json_array_get(json_object_get(report, "warnings"), 0)),
                         "--cache-size");
    g_assert_cmpstr(test_digest(self.output), ==, test_digest(test_cook(self.world)));
    g_autoptr(json_t) again = assemble(&self);
    g_assert_cmpuint(count_warnings(again), ==, 0);
}

static void test_a_missing_shard_costs_only_its_share(void) {
    const farm self = farm_of(write_small_world());
    g_autoptr(json_t) share = run_shard(&self, 2, 2);
    g_autoptr(json_t) report = assemble(&self);
    g_assert_cmpfloat(test_number(report, "reused"), ==, test_number(share, "cells"));
    g_assert_cmpfloat(test_number(report, "built"), >, 0);
    g_assert_cmpuint(count_warnings(report), ==, 0);
}

static void test_faults_fail_a_shard(void) {
    const farm self = farm_of(test_write_world("asset,x,y,z\nbox,0,0,0\nbal,1,0,0\n"));
    test_run run = test_cellar("cook", self.world, "--cache", self.cache, "--shard", "1/1", NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "things.csv:3");
    g_assert_cmpstr(run.out, ==, "");

    const char *no_folder = test_write(test_folder(), "file", "", -1);
    run = test_cellar("cook", write_small_world(), "--cache", no_folder, "--shard", "1/1", NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "used as a cache");
}

static void test_wrong_usage_is_refused(void) {
    static const char *const CASES[][2] = {
        {"--shard=0/2"},
        {"--shard=3/2"},
        {"--shard=1"},
        {"--shard=1/1001"},
        {"--shard=1/2", "--no-cache"},
        {"--shard=1/2", "--watch"},
        {"--shard=1/2", "--slurm=2"},
        {"--slurm=0"},
        {"--slurm=2", "--slurm-options='"},
        {"--slurm-wait=5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const test_run run = test_cellar("cook", "no-world", CASES[i][0], CASES[i][1], NULL);
        g_assert_cmpint(run.status, ==, 2);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/shards/add-up", test_any_number_of_shards_adds_up_to_a_local_cook);
    g_test_add_func("/shards/together", test_shards_that_run_together_build_each_asset_once);
    g_test_add_func("/shards/large-files", test_each_large_file_is_left_to_its_own_shard);
    g_test_add_func("/shards/never-prune", test_a_shard_prunes_nothing);
    g_test_add_func("/shards/pruned", test_work_that_another_cook_pruned_is_missed_aloud_once);
    g_test_add_func("/shards/missing", test_a_missing_shard_costs_only_its_share);
    g_test_add_func("/shards/faults", test_faults_fail_a_shard);
    g_test_add_func("/shards/usage", test_wrong_usage_is_refused);
    return g_test_run();
}
