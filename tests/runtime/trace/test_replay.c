/* `cellar fly --trace` and `cellar replay`. */
#include "tests/runtime/town.h"

#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static const char DRIVE[] = "t,x,y,z,viewer,tx,ty,tz\n0,-400,30,0,a,,,\n6,50,30,0,a,,,\n"
                            "6,400,30,300,a,,,\n1,0,60,-300,b,0,0,0\n8,90,60,-300,b,9,0,-900\n";

static const char *write_route(const char *text) {
    return test_write(test_folder(), "route.csv", text, -1);
}

static const char *new_path(const char *name) {
    return test_path(test_folder(), name);
}

/* Takes both. */
static void assert_same_report(json_t *flown, json_t *replayed) {
    json_object_del(flown, "update_ms");
    json_object_del(replayed, "update_ms");
    g_autofree char *expected = json_dumps(flown, 0);
    g_autofree char *actual = json_dumps(replayed, 0);
    g_assert_cmpstr(actual, ==, expected);
    json_decref(flown);
    json_decref(replayed);
}

static void assert_has_alert(const json_t *report, const char *text) {
    g_autofree char *alerts = json_dumps(json_object_get(report, "alerts"), 0);
    test_assert_contains(alerts, text);
}

static GBytes *read_file(const char *path) {
    char *contents = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
    return g_bytes_new_take(contents, size);
}

static void test_replay_is_exact_without_the_world(void) {
    const char *town = town_cook();
    const char *trace = new_path("a.trace");
    json_t *flown =
        test_cellar_json("fly", town, "--route", write_route(DRIVE), "--disk-faults", "0.2",
                         "--seed", "7", "--disk-rate", "3M", "--disk-latency", "9", "--range", "90",
                         "--layer", "fair", "--pixel-error", "2", "--trace", trace, NULL);
    assert_has_alert(flown, "load_failed");
    g_assert_cmpfloat(test_number(flown, "active_end"), >, 0);
    g_assert_cmpint(g_rename(town, new_path("gone")), ==, 0);

    const char *second = new_path("b.trace");
    assert_same_report(json_incref(flown),
                       test_cellar_json("replay", trace, "--trace", second, NULL));
    assert_same_report(flown, test_cellar_json("replay", second, NULL));
}

static void test_recording_changes_nothing(void) {
    const char *town = town_cook();
    assert_same_report(test_cellar_json("fly", town, NULL),
                       test_cellar_json("fly", town, "--trace", new_path("a.trace"), NULL));
}

static void test_what_if_is_the_flight_with_that_option(void) {
    const char *town = town_cook();
    const char *drive = write_route(DRIVE);
    const char *trace = new_path("a.trace");
    g_autoptr(json_t) first = test_cellar_json("fly", town, "--route", drive, "--disk-faults",
                                               "0.1", "--trace", trace, NULL);
    json_object_del(first, "update_ms");
    g_autofree char *memory = g_strdup_printf("%.0f", test_number(first, "memory_peak") * 0.9);
    const char *const changes[][2] = {
        {"--memory", memory},
        {"--triangles", "3000"},
        {"--level", "1"},
        {"--pixel-error", "40"},
        {"--range", "50"},
        {"--layer", "fair"},
        {"--disk-rate", "1M"},
        {"--disk-latency", "50"},
        {"--disk-faults", "0"},
        {"--seed", "5"},
        {"--rings", "40"},
        {"--behind-penalty", "8"},
        {"--max-read-rate", "10K"},
        {"--max-in-flight", "1"},
        {"--fill-budgets", NULL},
        {"--route", write_route("t,x,y,z\n0,300,30,-400\n3,0,30,400\n")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_test_message("%s", changes[i][0]);
        json_t *replayed = test_cellar_json("replay", trace, changes[i][0], changes[i][1], NULL);
        json_object_del(replayed, "update_ms");
        g_assert_false(json_equal(replayed, first));
        assert_same_report(test_cellar_json("fly", town, "--route", drive, "--disk-faults", "0.1",
                                            changes[i][0], changes[i][1], NULL),
                           replayed);
    }
}

static void test_what_if_undoes_a_layer_and_a_level(void) {
    const char *town = town_cook();
    const char *trace = new_path("a.trace");
    json_decref(
        test_cellar_json("fly", town, "--layer", "fair", "--level", "1", "--trace", trace, NULL));
    assert_same_report(
        test_cellar_json("fly", town, NULL),
        test_cellar_json("replay", trace, "--no-layer", "fair", "--pixel-error", "4", NULL));
}

static void test_mounts_are_carried_or_added(void) {
    const char *source = test_folder();
    test_write(source, "flag.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n", -1);
    test_write(source, "flags.csv", "asset,x,y,z\nflag,0,30,0\n", -1);
    test_write(source, "world.json",
               "{\"assets\": {\"flag\": \"flag.obj\"}, "
               "\"layers\": [{\"name\": \"flags\", \"placements\": [\"flags.csv\"]}]}",
               -1);
    const char *mod = new_path("mod.cooked");
    json_decref(test_cellar_json("cook", source, "-o", mod, "--no-cache", NULL));

    const char *town = town_cook();
    const char *route = write_route("t,x,y,z\n0,-300,30,0\n2,0,30,0\n");
    const char *plain = new_path("plain.trace");
    const char *modded = new_path("modded.trace");
    g_autoptr(json_t) alone =
        test_cellar_json("fly", town, "--route", route, "--trace", plain, NULL);
    json_t *flown =
        test_cellar_json("fly", town, "--route", route, "--mount", mod, "--trace", modded, NULL);
    g_assert_cmpfloat(test_number(flown, "active_end"), ==, test_number(alone, "active_end") + 1);
    assert_same_report(json_incref(flown), test_cellar_json("replay", plain, "--mount", mod, NULL));
    g_assert_cmpint(g_rename(mod, new_path("gone")), ==, 0);
    assert_same_report(flown, test_cellar_json("replay", modded, NULL));
}

static void spoil_paks(const char *town, bool cut) {
    g_autoptr(GDir) folder = g_dir_open(town, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        if (g_str_has_suffix(name, ".pak")) {
            gsize size = 0;
            g_autofree char *bytes = g_bytes_unref_to_data(read_file(test_path(town, name)), &size);
            const gsize place = size * 9 / 10;
            bytes[place] = (char)~bytes[place];
            test_write(town, name, bytes, (gssize)(cut ? place : size));
        }
    }
}

static void test_damaged_and_short_paks_replay_exactly(void) {
    const char *town = town_cook();
    const char *trace = new_path("a.trace");
    for (int cut = 0; cut <= 1; cut++) {
        spoil_paks(town, cut);
        json_t *flown =
            test_cellar_json("fly", town, "--disk-faults", "0.1", "--trace", trace, NULL);
        assert_has_alert(flown, cut ? "load_failed" : "checksum");
        assert_same_report(flown, test_cellar_json("replay", trace, NULL));
    }
}

static void test_a_realtime_trace_replays_as_the_simulation(void) {
    const char *town = town_cook();
    const char *route = write_route("t,x,y,z\n0,0,30,0\n0.1,3,30,0\n");
    const char *trace = new_path("a.trace");
    json_decref(
        test_cellar_json("fly", town, "--route", route, "--realtime", "--trace", trace, NULL));
    assert_same_report(test_cellar_json("fly", town, "--route", route, NULL),
                       test_cellar_json("replay", trace, NULL));
}

static void test_a_cut_trace_replays_its_part_and_fails(void) {
    const char *trace = new_path("a.trace");
    g_autoptr(json_t) whole = test_cellar_json("fly", town_cook(), "--trace", trace, NULL);
    g_autoptr(GBytes) bytes = read_file(trace);
    const char *cut = test_write(test_folder(), "cut.trace", g_bytes_get_data(bytes, NULL),
                                 (gssize)g_bytes_get_size(bytes) * 2 / 3);
    const test_run run = test_cellar("replay", cut, "--json", NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "cut.trace: it is cut short");
    g_autoptr(json_t) part = json_loads(run.out, 0, NULL);
    g_assert_cmpfloat(test_number(part, "frames"), >, 100);
    g_assert_cmpfloat(test_number(part, "frames"), <, test_number(whole, "frames"));
    g_assert_cmpfloat(test_number(part, "hole_frames"), ==, 0);
}

static void test_bad_traces_are_named(void) {
    const char *town = town_cook();
    const char *trace = new_path("a.trace");
    json_decref(test_cellar_json("fly", town, "--trace", trace, NULL));
    gsize size = 0;
    g_autofree char *bytes = g_bytes_unref_to_data(read_file(trace), &size);
    bytes[size / 2] ^= 1;
    const char *const cases[][2] = {
        {new_path("missing.trace"), "no such file"},
        {town, "not a plain file"},
        {test_path(town, "world.cellar"), "another kind of file"},
        {test_write(test_folder(), "empty.trace", "", 0), "empty or cut short"},
        {test_write(test_folder(), "short.trace", bytes, 3000), "empty or cut short"},
        {test_write(test_folder(), "torn.trace", bytes, (gssize)size), "damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const test_run run = test_cellar("replay", cases[i][0], NULL);
        g_assert_cmpint(run.status, ==, 1);
        g_assert_cmpstr(run.out, ==, "");
        test_assert_contains(run.err, cases[i][0]);
        test_assert_contains(run.err, cases[i][1]);
    }
}

static void test_a_flight_that_cannot_start_keeps_the_old_trace(void) {
    const char *town = town_cook();
    const char *old = test_write(test_folder(), "old.trace", "precious", -1);
    g_assert_cmpint(test_cellar("fly", town, "--layer", "no", "--trace", old, NULL).status, ==, 1);
    g_autoptr(GBytes) kept = read_file(old);
    g_assert_cmpstr(g_bytes_get_data(kept, NULL), ==, "precious");

    const test_run run = test_cellar("fly", town, "--trace", new_path("no/a.trace"), NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "no/a.trace: the trace cannot be written");
}

/* The sum of one argument over the events of that name; with NULL, their count. */
static double sum_events(const json_t *timeline, const char *name, const char *argument) {
    const json_t *events = json_object_get(timeline, "traceEvents");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        g_assert_cmpfloat(test_number(event, "ts"), >=, 0);
        if (g_str_equal(json_string_value(json_object_get(event, "name")), name)) {
            const json_t *args = json_object_get(event, "args");
            sum += argument != NULL ? json_number_value(json_object_get(args, argument)) : 1;
        }
    }
    return sum;
}

static void test_the_timeline_agrees_with_the_report(void) {
    const char *town = new_path("a \"town\" \\ \n\xff");
    g_assert_cmpint(g_rename(town_cook(), town), ==, 0);
    const char *trace = new_path("a.trace");
    const char *chrome = new_path("a.json");
    json_decref(test_cellar_json("fly", town, "--disk-faults", "0.6", "--trace", trace, NULL));

    const char *const what_ifs[] = {NULL, "--range=900"};
    for (size_t i = 0; i < G_N_ELEMENTS(what_ifs); i++) {
        g_autoptr(json_t) report =
            test_cellar_json("replay", trace, "--chrome", chrome, what_ifs[i], NULL);
        g_autoptr(json_t) timeline = json_load_file(chrome, 0, NULL);
        g_assert_nonnull(timeline);
        g_assert_cmpfloat(sum_events(timeline, "read", "blobs_loaded"), ==,
                          test_number(report, "loads"));
        g_assert_cmpfloat(sum_events(timeline, "update", NULL), >, test_number(report, "frames"));
        g_assert_cmpfloat(sum_events(timeline, "load_failed", NULL), >, 0);
        g_assert_cmpfloat(sum_events(timeline, "take an upload", "slices"), >, 0);
        g_assert_cmpfloat(sum_events(timeline, "memory", "meshes"), >, 0);
    }
}

static void test_outputs_replace_neither_a_link_nor_the_trace(void) {
    const char *trace = new_path("a.trace");
    json_decref(test_cellar_json("fly", town_cook(), "--trace", trace, NULL));
    g_assert_cmpint(test_cellar("replay", trace, "--chrome", trace, NULL).status, ==, 2);
    g_assert_cmpint(test_cellar("replay", trace, "--trace", trace, NULL).status, ==, 2);

    const char *target = test_write(test_folder(), "target.json", "", -1);
    const char *link = new_path("link.json");
    g_assert_cmpint(symlink(target, link), ==, 0);
    json_decref(test_cellar_json("replay", trace, "--chrome", link, NULL));
    g_autoptr(json_t) timeline = json_load_file(target, 0, NULL);
    g_assert_nonnull(timeline);

    const test_run run = test_cellar("replay", trace, "--chrome", new_path("no/a.json"), NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "no/a.json: the timeline cannot be written");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/replay/replay-is-exact-without-the-world",
                    test_replay_is_exact_without_the_world);
    g_test_add_func("/replay/recording-changes-nothing", test_recording_changes_nothing);
    g_test_add_func("/replay/what-if-is-the-flight-with-that-option",
                    test_what_if_is_the_flight_with_that_option);
    g_test_add_func("/replay/what-if-undoes-a-layer-and-a-level",
                    test_what_if_undoes_a_layer_and_a_level);
    g_test_add_func("/replay/damaged-and-short-paks-replay-exactly",
                    test_damaged_and_short_paks_replay_exactly);
    g_test_add_func("/replay/a-realtime-trace-replays-as-the-simulation",
                    test_a_realtime_trace_replays_as_the_simulation);
    g_test_add_func("/replay/a-cut-trace-replays-its-part-and-fails",
                    test_a_cut_trace_replays_its_part_and_fails);
    g_test_add_func("/replay/bad-traces-are-named", test_bad_traces_are_named);
    g_test_add_func("/replay/a-flight-that-cannot-start-keeps-the-old-trace",
                    test_a_flight_that_cannot_start_keeps_the_old_trace);
    g_test_add_func("/replay/the-timeline-agrees-with-the-report",
                    test_the_timeline_agrees_with_the_report);
    g_test_add_func("/replay/mounts-are-carried-or-added", test_mounts_are_carried_or_added);
    g_test_add_func("/replay/outputs-replace-neither-a-link-nor-the-trace",
                    test_outputs_replace_neither_a_link_nor_the_trace);
    return g_test_run();
}
