/* What the editor keeps on the disk between runs. No window takes part. */
#include "cook/world/cooked_folders.h"
#include "editor/preferences.h"
#include "editor/session/world_name.h"
#include "tests/editor/suites.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>

enum { DAY_S = 24 * 60 * 60 };

static void write_config(const char *name, const char *text) {
    test_write(test_path(g_get_user_config_dir(), "cellar"), name, text, -1);
}

static void test_a_damaged_layout_gives_way_to_the_defaults(void) {
    write_config("editor.ini", "[window]\nwidth=900\nheight=99999\nstyle=\xff\n"
                               "[left]\nhidden=true\nsize=-4\n[right]\nhidden=perhaps\ntab=2\n");
    cellar_layout layout = cellar_layout_load();
    g_assert_cmpint(layout.width_px, ==, 900);
    g_assert_cmpint(layout.height_px, ==, 720);
    g_assert_cmpint(layout.style, ==, CELLAR_STYLE_SYSTEM);
    g_assert_true(layout.docks[CELLAR_DOCK_LEFT].is_hidden);
    g_assert_cmpint(layout.docks[CELLAR_DOCK_LEFT].size_px, ==, 0);
    g_assert_false(layout.docks[CELLAR_DOCK_RIGHT].is_hidden);
    g_assert_cmpint(layout.docks[CELLAR_DOCK_RIGHT].tab, ==, 2);

    write_config("editor.ini", "[window]\nwidth=900\n\x01junk");
    layout = cellar_layout_load();
    g_assert_cmpint(layout.width_px, ==, 1280);
}

static void test_recent_worlds_are_few_distinct_and_still_there(void) {
    write_config("recent.ini", "junk");
    const char *folder = test_folder();
    const char *paths[CELLAR_RECENT_LIMIT + 2];
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *name = g_strdup_printf("a;b\n\xff%zu.glb", i);
        paths[i] = test_write(folder, name, "", -1);
        cellar_recent_add(paths[i]);
    }
    cellar_recent_add(paths[4]);
    g_assert_cmpint(g_remove(paths[5]), ==, 0);

    g_auto(GStrv) recent = cellar_recent_load();
    const char *const expected[] = {paths[4], paths[9], paths[8], paths[7],
                                    paths[6], paths[3], paths[2], NULL};
    g_assert_cmpstrv(recent, expected);
}

static void test_a_world_goes_by_its_folder(void) {
    const char *path = test_path(g_get_home_dir(), "maps/valley/world.json");
    g_autofree char *name = cellar_world_name(path);
    g_autofree char *place = cellar_world_place(path);
    g_assert_cmpstr(name, ==, "valley");
    g_assert_cmpstr(place, ==, "~/maps");

    g_autofree char *model_name = cellar_world_name("/maps/old-world.json");
    g_assert_cmpstr(model_name, ==, "old-world.json");
}

/* Returns the path of a file in it. */
static const char *add_cooked_folder(const char *cache, int number, int age_days) {
    g_autofree char *lock_name = g_strdup_printf("%d.lock", number);
    const time_t opened_s = (time_t)(g_get_real_time() / G_USEC_PER_SEC) - (time_t)age_days * DAY_S;
    struct utimbuf times = {.actime = opened_s, .modtime = opened_s};
    g_assert_cmpint(g_utime(test_write(cache, lock_name, "", -1), &times), ==, 0);

    g_autofree char *pak_name = g_strdup_printf("%d.cooked/paks/one.pak", number);
    return test_write(cache, pak_name, "pak", -1);
}

static bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void test_only_old_cooked_folders_that_nobody_holds_are_pruned(void) {
    const char *cache = test_folder();
    const char *fresh = add_cooked_folder(cache, 100, CELLAR_PRUNING_KEPT_DAYS - 1);
    const char *held = add_cooked_folder(cache, 101, CELLAR_PRUNING_KEPT_DAYS + 1);
    add_cooked_folder(cache, 102, CELLAR_PRUNING_KEPT_DAYS + 1);
    const char *foreign = test_write(cache, "mine.cooked/world.cellar", "mine", -1);
    g_assert_cmpint(symlink("../mine.cooked", test_path(cache, "102.cooked/link")), ==, 0);
    const int fd = open(test_path(cache, "101.lock"), O_RDWR);
    g_assert_cmpint(flock(fd, LOCK_EX), ==, 0);

    cellar_prune_cooked_folders(cache);
    g_assert_false(exists(test_path(cache, "102.cooked")));
    g_assert_true(exists(fresh) && exists(held) && exists(foreign));
    close(fd);

    const char *last_kept = NULL;
    for (int i = 0; i < CELLAR_PRUNING_KEPT_COUNT; i++) {
        last_kept = add_cooked_folder(cache, i, i);
    }
    cellar_prune_cooked_folders(cache);
    g_assert_true(exists(last_kept));
    g_assert_false(exists(fresh) || exists(held));
}

void add_preferences_tests(void) {
    g_test_add_func("/editor/preferences/a-damaged-layout-gives-way-to-the-defaults",
                    test_a_damaged_layout_gives_way_to_the_defaults);
    g_test_add_func("/editor/preferences/recent-worlds-are-few-distinct-and-still-there",
                    test_recent_worlds_are_few_distinct_and_still_there);
    g_test_add_func("/editor/preferences/a-world-goes-by-its-folder",
                    test_a_world_goes_by_its_folder);
    g_test_add_func("/editor/preferences/only-old-cooked-folders-that-nobody-holds-are-pruned",
                    test_only_old_cooked_folders_that_nobody_holds_are_pruned);
}
