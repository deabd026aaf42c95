#include "tests/support/support.h"

#include <string.h>

/* Maps the path of each file under `folder`, from `prefix` on, to a hash of its bytes. */
static void list_files(const char *folder, const char *prefix, json_t *hashes) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(entries);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        const char *path = test_path(folder, name);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            list_files(path, test_path(prefix, name), hashes);
            continue;
        }
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
        json_object_set_new(hashes, test_path(prefix, name), json_string(hash));
    }
}

static json_t *files_of(const char *folder) {
    json_t *hashes = json_object();
    list_files(folder, ".", hashes);
    return hashes;
}

static void test_starter_is_three_files(void) {
    const char *folder = test_path(test_folder(), "my games/first world");
    const test_run run = test_cellar("new", folder, NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.out, "first world/world.json");

    g_autoptr(json_t) files = files_of(folder);
    g_assert_cmpuint(json_object_size(files), ==, 3);
    g_assert_nonnull(json_object_get(files, "./world.json"));
    g_assert_nonnull(json_object_get(files, "./models/house.glb"));
    g_assert_nonnull(json_object_get(files, "./placements/houses.csv"));
}

static void test_a_folder_in_use_is_left_alone(void) {
    const char *folder = test_folder();
    test_write(folder, "models/house.glb", "mine", -1);
    g_autoptr(json_t) before = files_of(folder);

    const test_run starter = test_cellar("new", folder, NULL);
    g_assert_cmpint(starter.status, ==, 1);
    test_assert_contains(starter.err, "already holds \"models\"");
    g_assert_cmpint(test_cellar("new", folder, "--sample", NULL).status, ==, 1);

    g_autoptr(json_t) after = files_of(folder);
    g_assert_true(json_equal(before, after));
}

static void test_hidden_files_stay_and_are_no_obstacle(void) {
    const char *folder = test_folder();
    test_write(folder, ".git/HEAD", "mine", -1);
    g_assert_cmpint(test_cellar("new", folder, NULL).status, ==, 0);

    g_autoptr(json_t) files = files_of(folder);
    g_assert_cmpuint(json_object_size(files), ==, 4);
    g_assert_nonnull(json_object_get(files, "./.git/HEAD"));
}

static void test_a_file_is_no_folder(void) {
    const char *path = test_write(test_folder(), "notes.txt", "mine", -1);
    const test_run run = test_cellar("new", path, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "notes.txt: cannot make the folder");
}

static void test_a_wrong_size_writes_nothing(void) {
    static const char *const SIZES[] = {"0.99", "40.1", "-4", "", "big", "4m", "nan", "1e999"};
    const char *folder = test_path(test_folder(), "world");
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        const test_run run = test_cellar("new", folder, "--sample", "--size", SIZES[i], NULL);
        g_assert_cmpint(run.status, ==, 2);
        test_assert_contains(run.err, "from 1 to 40");
    }
    test_assert_contains(test_cellar("new", folder, "--size", "2", NULL).err, "add --sample");
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

static void test_the_sample_is_the_same_every_time(void) {
    const char *first = test_folder();
    const char *second = test_path(test_folder(), "another name");
    g_autoptr(json_t) result = test_cellar_json("new", first, "--sample", "--size", "1", NULL);
    g_assert_cmpfloat(test_number(result, "placements"), >, 1000);
    g_assert_cmpint(test_cellar("new", "--size", "1km", "--sample", second, NULL).status, ==, 0);

    g_autoptr(json_t) first_files = files_of(first);
    g_autoptr(json_t) second_files = files_of(second);
    g_assert_nonnull(json_object_get(first_files, "./terrain/colour.jpg"));
    g_assert_true(json_equal(first_files, second_files));
}

static const char *cook_without_warnings(const char *folder, const json_t *made) {
    const char *cooked = test_path(test_folder(), "world.cooked");
    g_autoptr(json_t) result = test_cellar_json("cook", folder, "-o", cooked, NULL);
    g_assert_cmpuint(json_array_size(json_object_get(result, "warnings")), ==, 0);
    g_assert_cmpfloat(test_number(result, "placements"), ==, test_number(made, "placements"));
    return cooked;
}

static void test_the_starter_cooks(void) {
    const char *folder = test_folder();
    g_autoptr(json_t) made = test_cellar_json("new", folder, NULL);
    cook_without_warnings(folder, made);
}

static void test_the_sample_cooks_and_its_route_flies(void) {
    const char *folder = test_folder();
    g_autoptr(json_t) made = test_cellar_json("new", folder, "--sample", "--size", "1", NULL);
    const char *cooked = cook_without_warnings(folder, made);

    g_autoptr(json_t) flight = test_cellar_json("fly", cooked, "--route",
                                                test_path(folder, "route.csv"), "--strict", NULL);
    g_assert_cmpfloat(test_number(flight, "frames"), >, 1000);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/new/starter-is-three-files", test_starter_is_three_files);
    g_test_add_func("/new/a-folder-in-use-is-left-alone", test_a_folder_in_use_is_left_alone);
    g_test_add_func("/new/hidden-files-stay-and-are-no-obstacle",
                    test_hidden_files_stay_and_are_no_obstacle);
    g_test_add_func("/new/a-file-is-no-folder", test_a_file_is_no_folder);
    g_test_add_func("/new/a-wrong-size-writes-nothing", test_a_wrong_size_writes_nothing);
    g_test_add_func("/new/the-sample-is-the-same-every-time",
                    test_the_sample_is_the_same_every_time);
    g_test_add_func("/new/the-starter-cooks", test_the_starter_cooks);
    g_test_add_func("/new/the-sample-cooks-and-its-route-flies",
                    test_the_sample_cooks_and_its_route_flies);
    return g_test_run();
}
