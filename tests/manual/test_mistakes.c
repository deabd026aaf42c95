/* What a newcomer gets wrong on the command line is answered with what to do. */
#include "tests/support/support.h"

#include <string.h>

typedef struct town {
    const char *folder;
    const char *source;
    const char *cooked;
} town;

static town make_town(void) {
    const char *folder = test_folder();
    const town made = {folder, test_path(folder, "town"), test_path(folder, "town.cooked")};
    json_decref(test_cellar_json("new", made.source, NULL));

    const test_run run = test_cellar("cook", made.source, "-o", made.cooked, "--no-cache", NULL);
    test_assert_contains(run.out, "3 placements and ");
    test_assert_contains(run.out, " on 1 level, ");
    return made;
}

static void assert_refused(test_run run, int status, const char *advice) {
    g_assert_cmpint(run.status, ==, status);
    test_assert_contains(run.err, advice);
}

static void test_help_is_a_command_too(void) {
    g_assert_cmpstr(test_cellar("help", NULL).out, ==, test_cellar("--help", NULL).out);

    const test_run run = test_cellar("help", "cook", NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.out, "--cell-size");
}

static void test_a_mistyped_word_gets_the_nearest(void) {
    assert_refused(test_cellar("coook", NULL), 2, "did you mean \"cook\"?");
    assert_refused(test_cellar("cook", "a", "--wacth", NULL), 2, "did you mean \"--watch\"?");
    assert_refused(test_cellar("fly", "a", "-memory=1G", NULL), 2, "did you mean \"--memory\"?");
    assert_refused(test_cellar("--json", "cook", "a", NULL), 2, "options go after the command");
    g_assert_null(strstr(test_cellar("cook", "a", "--quickly", NULL).err, "did you mean"));
}

static void test_a_value_with_a_unit_is_explained(void) {
    assert_refused(test_cellar("fly", "a", "--triangles=5M", NULL), 2, "in digits alone");
    assert_refused(test_cellar("audit", "a", "--speed=90km/h", NULL), 2, "in the unit that --help");
    assert_refused(test_cellar("audit", "a", "--map=heat.jpg", NULL), 2, "must end in .png");
}

static void test_the_wrong_kind_of_path_is_named(void) {
    const town at = make_town();
    const char *model = test_path(at.source, "models/house.glb");
    const char *manifest = test_path(at.cooked, "world.cellar");
    const char *picture = test_path(at.folder, "town.png");
    const char *advice = "cook it with `cellar cook`";
    assert_refused(test_cellar("fly", at.source, NULL), 1, advice);
    assert_refused(test_cellar("audit", model, NULL), 1, advice);
    assert_refused(test_cellar("render", model, "-o", picture, NULL), 1, advice);
    assert_refused(test_cellar("fly", manifest, NULL), 1, "give its folder");

    const char *output = test_path(at.folder, "again");
    assert_refused(test_cellar("cook", at.cooked, "-o", output, "--no-cache", NULL), 1,
                   "it is cooked already");
    assert_refused(test_cellar("cook", at.folder, "-o", output, "--no-cache", NULL), 1,
                   "the folder has no world.json");

    const char *route = test_path(at.folder, "route.csv");
    assert_refused(test_cellar("fly", at.cooked, "--route", route, NULL), 1,
                   "route.csv: there is no such file");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mistakes/help-is-a-command-too", test_help_is_a_command_too);
    g_test_add_func("/mistakes/a-mistyped-word", test_a_mistyped_word_gets_the_nearest);
    g_test_add_func("/mistakes/a-value-with-a-unit", test_a_value_with_a_unit_is_explained);
    g_test_add_func("/mistakes/the-wrong-kind-of-path", test_the_wrong_kind_of_path_is_named);
    return g_test_run();
}
