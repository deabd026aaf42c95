/* A world that is cooked again, by the real cooker, while it runs. */
#include "formats/manifest.h"
#include "runtime/sim/flight.h"
#include "tests/runtime/features/rig.h"

#include <inttypes.h>
#include <string.h>

enum { SIDE = 8, STEP_M = 16, FAR_M = 5000, FAIR_ENTITIES = 1, NEAR_ENTITIES = SIDE * SIDE + 2 };

static const char WORLD[] =
    "{'cell_size': %d,"
    " 'assets': {'box': 'box.obj', 'twin': 'box.obj',"
    "            'radio': {'source': 'box.obj', 'needs': ['song']},"
    "            'song': {'source': 'song.bin', 'kind': 'data'}},"
    " 'layers': [{'name': 'world', 'placements': ['things.csv']},"
    "            {'name': 'fair', 'stream': 'trigger', 'placements': ['fair.csv']}]}";

/* A square of boxes with a radio and the inn among them, and one box far away. */
typedef struct hamlet {
    const char *folder;
    const char *cooked;
} hamlet;

static void write_world(const hamlet *self, int cell_size) {
    g_autofree char *text = g_strdelimit(g_strdup_printf(WORLD, cell_size), "'", '"');
    test_write(self->folder, "world.json", text, -1);
}

static void write_box(const hamlet *self, int height) {
    g_autofree char *text =
        g_strdup_printf("v 0 0 0\nv 1 0 0\nv 0 %d 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n", height);
    test_write(self->folder, "box.obj", text, -1);
}

static void write_things(const hamlet *self, const char *inn, int far_x) {
    g_autoptr(GString) text = g_string_new("id,asset,x,y,z,keeper\nset,radio,3,0,3,\n");
    g_string_append_printf(text, "inn,%s\nfar,box,%d,0,8,\n", inn, far_x);
    for (int i = 0; i < SIDE * SIDE; i++) {
        g_string_append_printf(text, "b%d,box,%d,0,%d,\n", i, 8 + i % SIDE * STEP_M,
                               8 + i / SIDE * STEP_M);
    }
    test_write(self->folder, "things.csv", text->str, -1);
}

static void cook(const hamlet *self) {
    json_decref(test_cellar_json("cook", self->folder, "-o", self->cooked, NULL));
}

static void edit_inn(const hamlet *self, const char *inn) {
    write_things(self, inn, FAR_M);
    cook(self);
}

static hamlet make_hamlet(void) {
    const hamlet self = {test_folder(), test_path(test_folder(), "hamlet.cooked")};
    write_world(&self, 64);
    write_box(&self, 1);
    test_write(self.folder, "song.bin", "la", -1);
    test_write(self.folder, "fair.csv", "id,asset,x,y,z\ntent,box,20,0,20\n", -1);
    edit_inn(&self, "box,5,0,5,Ada");
    return self;
}

static void start(rig *game, const hamlet *world) {
    rig_open(game, world->cooked);
    rig_move(game, 60, 2, 60, 1);
    rig_settle(game);
    g_assert_cmpuint(game->stats.active_entities, >=, NEAR_ENTITIES);
}

static cellar_world_info describe(const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    g_assert_cmpint(cellar_world_describe(world, &info), ==, CELLAR_OK);
    return info;
}

static void run_until_settled(rig *game) {
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(game->world, &settings);
    int frames = 0;
    do {
        g_assert_cmpint(frames++, <, 2000);
        rig_frame(game);
        g_assert_true(game->stats.has_picture);
        g_assert_cmpuint(game->stats.memory_bytes, <=, settings.memory_bytes);
    } while (!game->stats.settled);
}

static void follow(rig *game) {
    g_string_truncate(game->diary, 0);
    g_assert_cmpint(cellar_world_refresh(game->world), ==, CELLAR_OK);
    run_until_settled(game);
}

/* The host has heard of this entity alone: that it went, and then that it came. */
static void assert_renewed(const rig *game, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^\\S+ -(%" PRIx64 ")\n\\S+ \\+\\1"
                                               "\n$",
                                               cellar_name_id(name));
    if (!g_regex_match_simple(pattern, game->diary->str, 0, 0)) {
        g_error("not just %s was renewed: %s", name, game->diary->str);
    }
}

static bool is_changed_leaf(const cellar_cell_info *cell) {
    return cell->changed && cell->level == 0;
}

static bool is_drawn(const cellar_cell_info *cell) {
    return cell->drawn;
}

static void test_only_a_changed_entity_is_reported(void) {
    static const char *const INNS[] = {"box,6,0,5,Ada", "box,6,0,5,Bo", "twin,6,0,5,Bo",
                                       "twin,100,0,100,Bo"};
    const hamlet world = make_hamlet();
    g_auto(rig) game = {0};
    start(&game, &world);
    for (uint32_t i = 0; i < G_N_ELEMENTS(INNS); i++) {
        edit_inn(&world, INNS[i]);
        follow(&game);
        g_assert_cmpuint(describe(game.world).generation, ==, i + 2);
        assert_renewed(&game, "inn");
    }
    g_assert_cmpfloat(game.inn_transform[3], ==, 100);
    g_assert_cmpuint(game.stats.reloads, ==, 0);

    test_write(world.folder, "song.bin", "lo", -1);
    cook(&world);
    follow(&game);
    assert_renewed(&game, "set");
}

/* The rig's host needs two frames for so many. */
static void test_renewing_every_entity_raises_no_alert(void) {
    const hamlet world = make_hamlet();
    g_auto(rig) game = {0};
    start(&game, &world);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(world.folder, "things.csv"), &text, NULL, NULL));
    g_autoptr(GString) things = g_string_new(text);
    g_string_replace(things, ",box,", ",twin,", 0);
    test_write(world.folder, "things.csv", things->str, -1);
    cook(&world);

    cellar_world_refresh(game.world);
    uint32_t late_count = 0;
    do {
        rig_frame(&game);
        late_count += game.stats.late;
    } while (!game.stats.settled);
    g_assert_cmpuint(late_count, >, 0);
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LATE], ==, 0);
    g_assert_cmpuint(game.stats.active_entities, ==, NEAR_ENTITIES);
}

static void test_other_cells_or_meshes_leave_entities_alone(void) {
    const hamlet world = make_hamlet();
    g_auto(rig) game = {0};
    start(&game, &world);
    const uint32_t cell_count = describe(game.world).cell_count;
    write_world(&world, 32);
    cook(&world);
    follow(&game);
    g_assert_cmpuint(describe(game.world).cell_count, >, cell_count);
    g_assert_cmpstr(game.diary->str, ==, "");

    write_box(&world, 2);
    cook(&world);
    follow(&game);
    g_assert_cmpuint(describe(game.world).generation, ==, 3);
    g_assert_cmpstr(game.diary->str, ==, "");
    g_assert_cmpuint(game.stats.active_entities, ==, NEAR_ENTITIES);
}

static void test_only_changes_are_read_and_the_cut_stays(void) {
    const hamlet world = make_hamlet();
    g_auto(rig) game = {.settings.detail = CELLAR_DETAIL_LEVEL};
    start(&game, &world);
    g_assert_cmpint(cellar_layer_trigger(game.world, "fair", true), ==, CELLAR_OK);
    g_assert_cmpint(cellar_layer_hide(game.world, "fair", true), ==, CELLAR_OK);
    rig_settle(&game);
    const char *cut = rig_list(&game, is_drawn);
    const uint64_t loads = game.stats.loads;

    edit_inn(&world, "box,5,0,5,Bo");
    cellar_world_refresh(game.world);
    do {
        rig_frame(&game);
        g_assert_cmpstr(rig_list(&game, is_drawn), ==, cut);
        g_assert_cmpuint(game.stats.active_entities, ==, NEAR_ENTITIES + FAIR_ENTITIES);
    } while (!game.stats.settled);
    g_assert_cmpuint(game.stats.loads, ==, loads + 1);
    g_assert_cmpuint(describe(game.world).changed_cell_count, ==, 1);
    g_assert_cmpstr(rig_list(&game, is_changed_leaf), !=, "");

    g_auto(rig) fresh = {0};
    start(&fresh, &world);
    g_assert_cmpuint(game.stats.fixed_bytes, ==, fresh.stats.fixed_bytes);
    g_assert_cmpuint(describe(game.world).min_memory_bytes, ==,
                     describe(fresh.world).min_memory_bytes);
}

static GBytes *read_manifest(const char *cooked) {
    char *bytes = NULL;
    gsize size = 0;
    g_assert_true(
        g_file_get_contents(test_path(cooked, CELLAR_MANIFEST_NAME), &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static void write_manifest(const char *cooked, GBytes *manifest) {
    test_write(cooked, CELLAR_MANIFEST_NAME, g_bytes_get_data(manifest, NULL),
               (gssize)g_bytes_get_size(manifest));
}

static void copy_files(const char *from, const char *to) {
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(test_path(from, name), &bytes, &size, NULL));
        test_write(to, name, bytes, (gssize)size);
    }
}

static void test_a_bad_manifest_changes_nothing(void) {
    hamlet world = make_hamlet();
    const char *running = world.cooked;
    g_auto(rig) game = {0};
    start(&game, &world);
    const char *cut = rig_list(&game, is_drawn);

    world.cooked = test_path(test_folder(), "elsewhere");
    edit_inn(&world, "box,6,0,5,Ada");
    g_autoptr(GBytes) next = read_manifest(world.cooked);
    const gssize size = (gssize)g_bytes_get_size(next);
    g_autofree char *flipped = g_memdup2(g_bytes_get_data(next, NULL), (gsize)size);
    flipped[size / 2] ^= 1;

    /* The last is whole, and has come without its paks. */
    const void *files[] = {flipped, flipped, flipped, g_bytes_get_data(next, NULL)};
    const gssize sizes[] = {0, size / 2, size, size};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const uint32_t alert_count = game.alert_counts[CELLAR_ALERT_LOAD_FAILED];
        test_write(running, CELLAR_MANIFEST_NAME, files[i], sizes[i]);
        follow(&game);
        g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LOAD_FAILED], >, alert_count);
        g_assert_cmpuint(describe(game.world).generation, ==, 1);
        g_assert_cmpstr(rig_list(&game, is_drawn), ==, cut);
        g_assert_cmpstr(game.diary->str, ==, "");
    }

    world.cooked = running;
    edit_inn(&world, "box,7,0,5,Ada");
    follow(&game);
    g_assert_cmpuint(describe(game.world).generation, ==, 2);
    assert_renewed(&game, "inn");
}

static void test_a_missing_pak_is_first_taken_for_a_recook(void) {
    const hamlet world = make_hamlet();
    g_auto(rig) game = {0};
    start(&game, &world);
    write_things(&world, "box,5,0,5,Ada", FAR_M + 1);
    cook(&world);
    rig_settle(&game);
    g_assert_cmpuint(describe(game.world).generation, ==, 1);

    rig_move(&game, FAR_M, 2, 0, 1);
    run_until_settled(&game);
    g_assert_cmpuint(describe(game.world).generation, ==, 2);
    g_assert_cmpuint(game.stats.active_entities, ==, 1);
    g_assert_cmpuint(game.stats.failures, ==, 0);
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LOAD_FAILED], ==, 0);
}

static void set_budget(rig *game, uint64_t bytes) {
    g_assert_cmpint(cellar_world_configure(game->world, &CELLAR_SETTINGS(.memory_bytes = bytes)),
                    ==, CELLAR_OK);
    rig_settle(game);
}

static void test_a_generation_waits_for_a_budget_that_holds_both(void) {
    const hamlet world = make_hamlet();
    g_auto(rig) game = {0};
    start(&game, &world);
    set_budget(&game, describe(game.world).min_memory_bytes);
    const uint32_t alert_count = game.alert_counts[CELLAR_ALERT_OVER_BUDGET];
    edit_inn(&world, "box,6,0,5,Ada");
    follow(&game);
    g_assert_cmpuint(describe(game.world).generation, ==, 1);
    g_assert_true(game.stats.over_budget);
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_OVER_BUDGET], >, alert_count);
    test_assert_contains(cellar_world_refusal(game.world), "raise the memory budget");
    g_assert_cmpstr(game.diary->str, ==, "");

    set_budget(&game, CELLAR_DEFAULT_MEMORY_BYTES);
    g_assert_cmpuint(describe(game.world).generation, ==, 2);
    g_assert_false(game.stats.over_budget);
    g_assert_null(cellar_world_refusal(game.world));
}

/* From a budget that refuses the generation to one that takes it with ease. */
static void test_no_budget_disturbs_other_entities(void) {
    enum { STEP_BYTES = 4 << 10, STEP_COUNT = 24 };
    hamlet world = make_hamlet();
    const char *running = world.cooked;
    g_autoptr(GBytes) first = read_manifest(running);
    world.cooked = test_path(test_folder(), "next");
    edit_inn(&world, "box,6,0,5,Ada");
    g_autoptr(GBytes) second = read_manifest(world.cooked);
    copy_files(world.cooked, running);
    world.cooked = running;

    uint32_t taken_count = 0;
    for (uint64_t step = 0; step < STEP_COUNT; step++) {
        write_manifest(running, first);
        g_auto(rig) game = {0};
        start(&game, &world);
        const uint64_t least_bytes = describe(game.world).min_memory_bytes + game.stats.data_bytes;
        set_budget(&game, least_bytes + step * STEP_BYTES);
        write_manifest(running, second);
        follow(&game);
        if (describe(game.world).generation == 2) {
            assert_renewed(&game, "inn");
            taken_count++;
        } else {
            g_assert_cmpstr(game.diary->str, ==, "");
        }
    }
    g_assert_cmpuint(taken_count, >, 0);
    g_assert_cmpuint(taken_count, <, STEP_COUNT);
}

static void test_a_later_cook_is_told_from_a_damaged_one(void) {
    const hamlet world = make_hamlet();
    gsize size = 0;
    g_autofree cellar_file_header *file = g_bytes_unref_to_data(read_manifest(world.cooked), &size);
    file->version++;
    test_write(world.cooked, CELLAR_MANIFEST_NAME, file, (gssize)size);

    cellar_error error = CELLAR_EMPTY(cellar_error);
    g_assert_null(cellar_world_open(&CELLAR_WORLD_DESC(.path = world.cooked), &error));
    g_assert_cmpint(error.code, ==, CELLAR_ERROR_TOO_NEW);
    g_assert_nonnull(strstr(error.message, "update this program"));
}

static void mark_provisional(const char *cooked) {
    gsize size = 0;
    g_autofree void *bytes = g_bytes_unref_to_data(read_manifest(cooked), &size);
    cellar_manifest manifest;
    g_assert_cmpint(cellar_manifest_read(bytes, size, &manifest), ==, CELLAR_FORMAT_OK);
    cellar_world_record record = *manifest.world;
    record.flags |= CELLAR_WORLD_RECORD_PROVISIONAL;
    manifest.world = &record;
    g_autofree void *marked = g_malloc(cellar_manifest_size(&manifest));
    cellar_manifest_write(&manifest, marked);
    test_write(cooked, CELLAR_MANIFEST_NAME, marked, (gssize)cellar_manifest_size(&manifest));
}

static void test_a_local_mount_is_followed_unasked(void) {
    const hamlet world = make_hamlet();
    const hamlet patch = make_hamlet();
    g_auto(rig) game = {.mount = patch.cooked};
    start(&game, &world);
    g_assert_false(describe(game.world).provisional);

    edit_inn(&patch, "box,6,0,5,Ada");
    mark_provisional(patch.cooked);
    g_string_truncate(game.diary, 0);
    for (int frame = 0; frame < 30; frame++) {
        rig_frame(&game);
    }
    g_assert_true(describe(game.world).provisional);
    assert_renewed(&game, "inn");
}

static void settle_on_threads(cellar_world *world, double *now_s) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    do {
        *now_s += 0.01;
        cellar_world_update(world, *now_s, 10);
        cellar_world_wait(world, 10);
        cellar_world_stats(world, &stats);
    } while (!stats.settled);
}

static void test_an_idle_host_learns_of_a_cook(void) {
    const hamlet world = make_hamlet();
    cellar_world *idle = cellar_world_open(&CELLAR_WORLD_DESC(.path = world.cooked), NULL);
    cellar_world *deaf = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = world.cooked, .follow = CELLAR_FOLLOW_NEVER), NULL);
    double now_s = 0;
    settle_on_threads(idle, &now_s);
    for (int tick = 0; tick < 10; tick++) {
        g_assert_false(cellar_world_poll(idle));
        g_usleep(G_USEC_PER_SEC / 100);
    }

    edit_inn(&world, "box,6,0,5,Ada");
    for (int tick = 0; !cellar_world_poll(idle); tick++) {
        g_assert_cmpint(tick, <, 3000);
        g_usleep(G_USEC_PER_SEC / 100);
    }
    settle_on_threads(idle, &now_s);
    g_assert_cmpuint(describe(idle).generation, ==, 2);
    g_assert_false(cellar_world_poll(idle));

    g_assert_cmpint(cellar_world_refresh(deaf), ==, CELLAR_OK);
    settle_on_threads(deaf, &now_s);
    g_assert_cmpuint(describe(deaf).generation, ==, 1);
    cellar_world_close(idle);
    cellar_world_close(deaf);
}

typedef struct taping {
    GString *bytes;
    const hamlet *to_edit; /* At the first write. */
} taping;

static bool tape(void *user, const void *bytes, size_t byte_count) {
    taping *self = user;
    g_string_append_len(self->bytes, bytes, (gssize)byte_count);
    if (self->to_edit != NULL) {
        edit_inn(g_steal_pointer(&self->to_edit), "box,9000,0,5,Ada");
    }
    return true;
}

static json_t *replay(const GString *trace) {
    const char *path = test_write(test_folder(), "trace", trace->str, (gssize)trace->len);
    return test_cellar_json("replay", path, NULL);
}

static void test_a_game_replays_across_generations(void) {
    const hamlet world = make_hamlet();
    g_autoptr(GString) trace = g_string_new(NULL);
    taping taped = {trace, NULL};
    const cellar_trace_sink sink = CELLAR_STRUCT(cellar_trace_sink, .user = &taped, .write = tape);
    rig game = {.trace = &sink};
    start(&game, &world);
    edit_inn(&world, "box,6,0,5,Ada");
    follow(&game);
    edit_inn(&world, "box,9000,0,5,Ada");
    follow(&game);
    rig_close(&game);

    g_autoptr(json_t) report = replay(trace);
    g_assert_cmpfloat(test_number(report, "generations"), ==, 3);
    g_assert_cmpfloat(test_number(report, "active_end"), ==, NEAR_ENTITIES - 1);
    g_assert_cmpfloat(test_number(report, "hole_frames"), ==, 0);
}

static void test_a_flight_follows_and_replays(void) {
    const hamlet world = make_hamlet();
    g_autoptr(GString) trace = g_string_new(NULL);
    taping taped = {trace, &world};
    const cellar_trace_sink sink = CELLAR_STRUCT(cellar_trace_sink, .user = &taped, .write = tape);
    g_autoptr(cellar_route) route = cellar_route_new();
    cellar_route_add(route, "", &(cellar_route_key){.position = {60, 2, 60}});
    const cellar_stream_options options = {.settings = CELLAR_EMPTY(cellar_settings)};
    const cellar_flight_desc desc = {.path = world.cooked,
                                     .options = &options,
                                     .route = route,
                                     .realtime = true,
                                     .disk = CELLAR_DISK_DEFAULT_MODEL,
                                     .trace = &sink};
    g_auto(cellar_flight_log) log = {0};
    g_assert_true(cellar_flight_run(&desc, &log, NULL));
    g_assert_cmpuint(log.generations, ==, 2);
    g_assert_cmpuint(log.active_end, ==, NEAR_ENTITIES - 1);
    g_assert_cmpuint(log.hole_frames, ==, 0);

    g_autoptr(json_t) report = replay(trace);
    const char *state_hash = json_string_value(json_object_get(report, "state_hash"));
    g_assert_cmpfloat(test_number(report, "generations"), ==, 2);
    g_assert_cmphex(g_ascii_strtoull(state_hash, NULL, 16), ==, log.state_hash);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/reload/only-a-changed-entity-is-reported",
                    test_only_a_changed_entity_is_reported);
    g_test_add_func("/reload/renewing-every-entity-raises-no-alert",
                    test_renewing_every_entity_raises_no_alert);
    g_test_add_func("/reload/other-cells-or-meshes-leave-entities-alone",
                    test_other_cells_or_meshes_leave_entities_alone);
    g_test_add_func("/reload/only-changes-are-read-and-the-cut-stays",
                    test_only_changes_are_read_and_the_cut_stays);
    g_test_add_func("/reload/a-bad-manifest-changes-nothing", test_a_bad_manifest_changes_nothing);
    g_test_add_func("/reload/a-missing-pak-is-first-taken-for-a-recook",
                    test_a_missing_pak_is_first_taken_for_a_recook);
    g_test_add_func("/reload/a-generation-waits-for-a-budget-that-holds-both",
                    test_a_generation_waits_for_a_budget_that_holds_both);
    g_test_add_func("/reload/no-budget-disturbs-other-entities",
                    test_no_budget_disturbs_other_entities);
    g_test_add_func("/reload/a-local-mount-is-followed-unasked",
                    test_a_local_mount_is_followed_unasked);
    g_test_add_func("/reload/an-idle-host-learns-of-a-cook", test_an_idle_host_learns_of_a_cook);
    g_test_add_func("/reload/a-game-replays-across-generations",
                    test_a_game_replays_across_generations);
    g_test_add_func("/reload/a-flight-follows-and-replays", test_a_flight_follows_and_replays);
    g_test_add_func("/reload/a-later-cook-is-told-from-a-damaged-one",
                    test_a_later_cook_is_told_from_a_damaged_one);
    return g_test_run();
}
