/* `cellar fly`, its routes and its options. */
#include "runtime/sim/options.h"
#include "tests/runtime/town.h"

#include <string.h>

enum { LARGE_SIDE = 2048 };

/* Of an uncompressed grey picture. */
static const uint8_t TGA_HEADER[18] = {
    [2] = 3, [13] = LARGE_SIDE >> 8, [15] = LARGE_SIDE >> 8, [16] = 8};

static const char *route(const char *text) {
    return test_write(test_folder(), "route.csv", text, -1);
}

static void test_simulated_flights_repeat(void) {
    const char *path = town_cook();
    g_autoptr(json_t) first = test_cellar_json("fly", path, "--disk-faults", "0.2", NULL);
    g_autoptr(json_t) second = test_cellar_json("fly", path, "--disk-faults", "0.2", NULL);
    g_assert_cmpfloat(test_number(first, "frames"), >=, 600);
    g_assert_cmpfloat(test_number(first, "hole_frames"), ==, 0);
    json_object_del(first, "update_ms");
    json_object_del(second, "update_ms");
    g_assert_true(json_equal(first, second));
}

static void test_realtime_ends_as_simulated(void) {
    const char *path = town_cook();
    const char *two = route("t,x,y,z,viewer\n0,-300,30,0,a\n0,300,30,0,b\n0.1,300,30,9,b\n");
    g_autoptr(json_t) simulated = test_cellar_json("fly", path, "--route", two, NULL);
    g_autoptr(json_t) real = test_cellar_json("fly", path, "--route", two, "--realtime", NULL);
    g_assert_true(
        json_equal(json_object_get(simulated, "state_hash"), json_object_get(real, "state_hash")));
}

static void test_strict_fails_a_teleport_and_not_a_drive(void) {
    const char *path = town_cook();
    const char *drive = route("t,x,y,z\n0,-400,30,99\n20,400,30,99\n");
    const char *jump = route("t,x,y,z\n0,-400,30,0\n1,-400,30,0\n1,400,30,0\n");
    g_assert_cmpint(test_cellar("fly", path, "--strict", "--route", drive, NULL).status, ==, 0);
    const test_run run = test_cellar("fly", path, "--strict", "--route", jump, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.out, "late: cell");
}

/* Returns the model, whose texture is quick to read and slow to upload. */
static const char *write_card(const char *folder) {
    g_autofree uint8_t *texels = g_malloc((size_t)LARGE_SIDE * LARGE_SIDE + sizeof(TGA_HEADER));
    memcpy(texels, TGA_HEADER, sizeof(TGA_HEADER));
    for (size_t i = 0; i < (size_t)LARGE_SIDE * LARGE_SIDE; i++) {
        texels[sizeof(TGA_HEADER) + i] = (uint8_t)(i / 64);
    }
    test_write(folder, "grey.tga", texels,
               (gssize)LARGE_SIDE * LARGE_SIDE + (gssize)sizeof(TGA_HEADER));
    test_write(folder, "card.mtl", "newmtl grey\nmap_Kd grey.tga\n", -1);
    return test_write(folder, "card.obj",
                      "mtllib card.mtl\nusemtl grey\nv 0 0 0\nv 0 0 9\nv 9 0 0\n"
                      "vt 0 0\nvt 0 1\nvt 1 0\nf 1/1 2/2 3/3\n",
                      -1);
}

static void test_a_large_texture_is_read_once_however_the_viewer_dithers(void) {
    const char *folder = test_folder();
    const char *card = write_card(folder);
    const char *path = test_path(folder, "out");
    json_decref(test_cellar_json("cook", card, "-o", path, "--no-cache", "--textures=rgba", NULL));

    /* It leaves when the texture has been read, and the host has taken only some of it. */
    const char *visits = route("t,x,y,z\n0,0,2,9000\n1,0,2,9000\n1,0,2,0\n1.06,0,2,0\n"
                               "1.06,0,2,9000\n2,0,2,9000\n2,0,2,0\n");
    g_autoptr(json_t) report = test_cellar_json("fly", path, "--route", visits, NULL);
    g_assert_cmpfloat(test_number(report, "loads"), >, 16);
    g_assert_cmpfloat(test_number(report, "reloads"), ==, 0);
    g_assert_cmpfloat(test_number(report, "ready_ms"), >=, test_number(report, "first_picture_ms"));
}

static void test_entities_do_not_wait_behind_uploads(void) {
    const char *folder = test_folder();
    write_card(folder);
    test_write(folder, "card.csv", "asset,x,y,z\ncard,0,0,0\n", -1);
    test_write(folder, "spawn.csv", "asset,x,y,z,id\n,3,2,0,spawn\n", -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"card\": \"card.obj\"}, \"layers\": ["
               "{\"name\": \"card\", \"entities\": false, \"placements\": [\"card.csv\"]},"
               "{\"name\": \"spawn\", \"placements\": [\"spawn.csv\"]}]}",
               -1);
    const char *path = test_path(folder, "out");
    json_decref(
        test_cellar_json("cook", folder, "-o", path, "--no-cache", "--textures=rgba", NULL));

    /* The second jump comes while the texture is being uploaded. Any load takes two frames. */
    const char *jumps = route("t,x,y,z\n0,0,2,9000\n1,0,2,9000\n1,0,2,0\n1.04,0,2,0\n1.04,3,2,0\n");
    g_autoptr(json_t) report = test_cellar_json("fly", path, "--route", jumps, "--range=1", NULL);
    g_assert_cmpfloat(test_number(report, "late_frames"), >=, 2);
    g_assert_cmpfloat(test_number(report, "late_frames"), <=, 3);
}

static void test_missing_paks_are_named_and_the_flight_ends(void) {
    const char *path = town_cook();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        if (g_str_has_suffix(name, ".pak")) {
            test_write(path, name, "", -1);
        }
    }
    const test_run run = test_cellar("fly", path, "--route", route("t,x,y,z\n0,0,0,0\n"), NULL);
    test_assert_contains(run.out, ".pak: the ");
    test_assert_contains(run.out, "first picture never");
}

static void test_bad_input_is_named(void) {
    const char *path = town_cook();
    const struct {
        const char *option;
        const char *value;
        int status;
        const char *message;
    } cases[] = {
        {"--route", route("t,x,y,z\n2,0,0,0\n1,0,0,0\n"), 1, "route.csv:3: t goes back"},
        {"--route", route("t,x,y,z\n"), 1, "no rows"},
        {"--route", route("t,x,y,z,tx\n0,0,0,0,1\n"), 1, "incomplete"},
        {"--route", route("t,x,y,z\n0,0,0,0\n1e9,0,0,0\n"), 1, "24 hours"},
        {"--layer", "fare", 1, "it has \"fair\""},
        {"--memory", "0", 1, "at least"},
        {"--memory", "lots", 2, "--memory"},
        {"--disk-faults", "2", 2, "--disk-faults"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const test_run run = test_cellar("fly", path, cases[i].option, cases[i].value, NULL);
        g_assert_cmpint(run.status, ==, cases[i].status);
        test_assert_contains(run.err, cases[i].message);
    }

    test_write(path, "world.cellar", "", -1);
    const test_run run = test_cellar("fly", path, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "world.cellar");
}

static void test_each_fault_of_a_route_is_an_error_of_its_own(void) {
    const char *faulty = route("t,x,y,z\n0,east,0,0\n1,0,up,0\n");
    const test_run run = test_cellar("fly", town_cook(), "--route", faulty, "--json", NULL);
    g_assert_true(g_str_has_prefix(run.err, "error: "));
    test_assert_contains(run.err, "\nerror: ");
    g_autoptr(json_t) report = json_loads(run.out, 0, NULL);
    g_assert_cmpuint(json_array_size(json_object_get(report, "errors")), ==, 2);
}

static void test_sizes_and_points_are_read_whole(void) {
    uint64_t size = 0;
    const char *const good[] = {"1.5M", "1536k", "1.5MB", "1.5 MiB", "1572864"};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(cellar_parse_size(good[i], &size, NULL));
        g_assert_cmpuint(size, ==, 1572864);
    }
    const char *const bad[] = {"", "M", "-1", "1,5M", "1X", "0x10", "nan", "1e30G", "1Mx"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_assert_false(cellar_parse_size(bad[i], &size, NULL));
    }

    double point[3];
    g_assert_true(cellar_parse_point("1, -2.5,3e2", point, NULL));
    g_assert_cmpfloat(point[0] + point[1] + point[2], ==, 298.5);
    g_assert_false(cellar_parse_point("1,2", point, NULL));
    g_assert_false(cellar_parse_point("1,2,3,4", point, NULL));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/fly/simulated-flights-repeat", test_simulated_flights_repeat);
    g_test_add_func("/fly/realtime-ends-as-simulated", test_realtime_ends_as_simulated);
    g_test_add_func("/fly/strict-fails-a-teleport-and-not-a-drive",
                    test_strict_fails_a_teleport_and_not_a_drive);
    g_test_add_func("/fly/missing-paks-are-named-and-the-flight-ends",
                    test_missing_paks_are_named_and_the_flight_ends);
    g_test_add_func("/fly/a-large-texture-is-read-once",
                    test_a_large_texture_is_read_once_however_the_viewer_dithers);
    g_test_add_func("/fly/entities-do-not-wait-behind-uploads",
                    test_entities_do_not_wait_behind_uploads);
    g_test_add_func("/fly/bad-input-is-named", test_bad_input_is_named);
    g_test_add_func("/fly/sizes-and-points-are-read-whole", test_sizes_and_points_are_read_whole);
    g_test_add_func("/fly/route-faults", test_each_fault_of_a_route_is_an_error_of_its_own);
    return g_test_run();
}
