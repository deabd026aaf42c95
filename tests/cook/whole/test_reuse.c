/* What a cook takes over from the last one, and what it says of the rest. */
#include "cook/cooker.h"
#include "tests/cook/whole/watching.h"
#include "tests/cook/whole/worlds.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

typedef struct early_seen {
    const char *output;
    int count;
    uint64_t placements;
    double max_x;
} early_seen;

static void check_early(void *user, const cellar_cook_outcome *outcome) {
    early_seen *seen = user;
    g_assert_true(outcome->is_written);
    g_assert_cmpint(test_cellar("verify", seen->output, NULL).status, ==, 0);
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(seen->output, NULL);
    g_assert_true(cooked->manifest.world->flags & CELLAR_WORLD_RECORD_PROVISIONAL);
    seen->count++;
    seen->placements = 0;
    for (uint32_t i = 0; i < cooked->manifest.cell_count; i++) {
        seen->placements += cooked->manifest.cells[i].entities;
    }
    seen->max_x = cooked->manifest.world->bounds.max[0];
}

static void run_to_clean_bytes(cellar_cooker *cooker, const char *world, const char *output) {
    cellar_progress progress = {0};
    g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &progress);
    g_assert_true(outcome.is_written);
    g_assert_cmpstr(test_digest(output), ==, test_digest(test_cook(world)));
}

static void test_an_early_generation_is_whole_and_has_the_edit(void) {
    enum { COUNT = 20000 };
    g_autofree char *things = test_scatter(COUNT, 900);
    const char *world = test_write_world(things);
    early_seen seen = {.output = test_path(test_folder(), "out")};
    const cellar_cooker_desc desc = {
        .source = world, .output = seen.output, .on_early = check_early, .user = &seen};
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    run_to_clean_bytes(cooker, world, seen.output);
    g_assert_cmpint(seen.count, ==, 0);

    test_write(world, "more.csv", "asset,x,y,z\nbox,1000,0,5\nbox,3,0,5\n", -1);
    run_to_clean_bytes(cooker, world, seen.output);
    g_assert_cmpint(seen.count, ==, 1);
    g_assert_cmpuint(seen.placements, ==, COUNT + 2);
    g_assert_cmpfloat(seen.max_x, ==, 1001);

    test_write_ball(world, "ball.glb", 8, 0xc02020);
    run_to_clean_bytes(cooker, world, seen.output);
    g_assert_cmpint(seen.count, ==, 2);
}

static void test_a_repainted_texture_reaches_leaves_and_proxies(void) {
    const char *world = test_write_estate();
    g_autoptr(GString) signs = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < 5000; i++) {
        g_string_append_printf(signs, "sign,%d,0,%d\n", 7 * (i % 70), 7 * (i / 70));
    }
    test_write(world, "places/a.csv", signs->str, -1);
    early_seen seen = {.output = test_path(test_folder(), "out")};
    const cellar_cooker_desc desc = {
        .source = world, .output = seen.output, .on_early = check_early, .user = &seen};
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    run_to_clean_bytes(cooker, world, seen.output);

    for (int round = 1; round <= 2; round++) {
        const char *before = test_digest(seen.output);
        test_write_paint(world, "models/paint.tga", (uint8_t)(70 * round));
        run_to_clean_bytes(cooker, world, seen.output);
        g_assert_cmpint(seen.count, ==, round);
        g_assert_cmpstr(test_digest(seen.output), !=, before);
    }
}

static void stop_at_once(void *cancellable, const cellar_cook_outcome *outcome) {
    g_assert_true(outcome->is_written);
    g_cancellable_cancel(cancellable);
}

static void test_early_generations_may_follow_one_another(void) {
    g_autofree char *things = test_scatter(20000, 900);
    const char *world = test_write_world(things);
    const char *output = test_path(test_folder(), "out");
    g_autoptr(GCancellable) newer_save = g_cancellable_new();
    const cellar_cooker_desc desc = {
        .source = world, .output = output, .on_early = stop_at_once, .user = newer_save};
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    run_to_clean_bytes(cooker, world, output);

    g_autoptr(GString) more = g_string_new("asset,x,y,z\n");
    for (int i = 1; i <= 3; i++) {
        g_string_append_printf(more, "box,%d,0,%d\n", 500 * i, 7 * i);
        test_write(world, "more.csv", more->str, -1);
        g_cancellable_reset(newer_save);
        cellar_progress progress = {.cancellable = newer_save};
        g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &progress);
        g_assert_false(outcome.is_written);
        g_assert_cmpint(test_cellar("verify", output, NULL).status, ==, 0);
        g_autoptr(json_t) inspected = test_cellar_json("inspect", output, NULL);
        g_assert_cmpfloat(test_number(inspected, "placements"), ==, 20000 + i);
    }
    run_to_clean_bytes(cooker, world, output);
}

typedef struct project {
    const char *world;
    const char *output;
    const char *cache;
} project;

static project new_project(const char *things) {
    return (project){test_write_world(things), test_path(test_folder(), "out"), test_folder()};
}

static char *explain(const project *self, const char *option) {
    g_autoptr(json_t) report = test_cellar_json("cook", self->world, "-o", self->output, "--cache",
                                                self->cache, "--explain", option, NULL);
    const json_t *lines = json_object_get(report, "explanations");
    g_assert_true(json_is_array(lines));
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_string_append_printf(text, "%s\n", json_string_value(json_array_get(lines, i)));
    }
    return g_string_free(text, FALSE);
}

static void assert_explains(const project *self, const char *option, const char *part) {
    g_autofree char *text = explain(self, option);
    test_assert_contains(text, part);
}

static void test_each_built_step_names_its_cause(void) {
    const project self = new_project("asset,x,y,z\nbox,1,0,1\nball,300,0,1\n");
    assert_explains(&self, "-j1", "asset box: 1 import, 1 model built, because no earlier cook");
    g_autofree char *nothing = explain(&self, "-j1");
    g_assert_cmpstr(nothing, ==, "");

    test_write(self.world, "more.csv", "asset,x,y,z\nbox,2,0,2\n", -1);
    g_autofree char *added = explain(&self, "-j1");
    test_assert_contains(added, "cell world/128m/0,0: lists built, because more.csv is new\n");
    g_assert_null(strstr(added, "world/128m/2,0"));
    g_assert_null(strstr(added, "asset"));

    test_write(self.world, "things.csv", "asset,x,y,z\nball,300,0,1\n", -1);
    assert_explains(&self, "-j1", "world/128m/0,0: lists built, because things.csv changed\n");
    test_write_ball(self.world, "ball.glb", 8, 0x112233);
    assert_explains(&self, "-j1", "1 texture, 1 model built, because ball.glb changed\n");
    assert_explains(&self, "--cell-size=32", "built, because the options changed\n");
}

static void test_a_world_is_one_by_its_folder_and_by_its_file(void) {
    const project by_folder = new_project("asset,x,y,z\nbox,1,0,1\n");
    assert_explains(&by_folder, "-j1", "because no earlier cook");

    project by_file = by_folder;
    by_file.world = test_path(by_folder.world, "world.json");
    test_write(by_folder.world, "things.csv", "asset,x,y,z\nbox,2,0,1\n", -1);
    assert_explains(&by_file, "-j1", "lists built, because things.csv changed\n");
}

static void test_a_changed_world_is_named_by_its_own_file(void) {
    project self = new_project("asset,x,y,z\nbox,1,0,1\n");
    const char *folder = self.world;
    const char *rest = "\"assets\": {\"box\": \"box.glb\"}, "
                       "\"layers\": [{\"name\": \"a\", \"placements\": [\"things.csv\"]}]}";
    g_autofree char *before = g_strconcat("{", rest, NULL);
    g_autofree char *after = g_strconcat("{\"cell_size\": 32, ", rest, NULL);
    self.world = test_write(folder, "night.json", before, -1);
    assert_explains(&self, "-j1", "because no earlier cook");
    test_write(folder, "night.json", after, -1);
    assert_explains(&self, "-j1", "because night.json changed\n");
}

static void test_a_cook_with_nothing_to_do_still_warns_and_mends(void) {
    const project self = new_project("asset,x,y,z,heading\nbox,1,0,1,90\n");
    const char *manifest = test_path(self.output, CELLAR_MANIFEST_NAME);
    const char *clean = test_digest(test_cook(self.world));
    for (int round = 0; round < 5; round++) {
        const test_run run =
            test_cellar("cook", self.world, "-o", self.output, "--cache", self.cache, NULL);
        g_assert_cmpint(run.status, ==, 0);
        test_assert_contains(run.err, "things.csv:1: the column \"heading\"");
        test_assert_contains(run.out, "1 placement and 12 triangles");
        g_assert_cmpstr(test_digest(self.output), ==, clean);

        g_autoptr(cellar_cooked) cooked = cellar_cooked_open(self.output, NULL);
        char pak[CELLAR_PAK_NAME_BYTES];
        cellar_pak_name(cooked->manifest.paks, pak);
        if (round == 1) {
            test_write(self.output, pak, "damaged", -1);
        } else if (round == 2) {
            g_assert_cmpint(g_unlink(manifest), ==, 0);
        } else if (round == 3) {
            test_write(self.output, CELLAR_MANIFEST_NAME, "another", -1);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/reuse/early-generation", test_an_early_generation_is_whole_and_has_the_edit);
    g_test_add_func("/reuse/early-after-early", test_early_generations_may_follow_one_another);
    g_test_add_func("/reuse/repaint", test_a_repainted_texture_reaches_leaves_and_proxies);
    g_test_add_func("/reuse/explain", test_each_built_step_names_its_cause);
    g_test_add_func("/reuse/folder-or-file", test_a_world_is_one_by_its_folder_and_by_its_file);
    g_test_add_func("/reuse/own-name", test_a_changed_world_is_named_by_its_own_file);
    g_test_add_func("/reuse/nothing-to-do", test_a_cook_with_nothing_to_do_still_warns_and_mends);
    return g_test_run();
}
