/* A game's debug port and its client, over loopback. */
#include "tests/runtime/port/stand.h"
#include "tests/runtime/sources/plains.h"
#include "tests/runtime/town.h"

#include <math.h>
#include <string.h>

static const char TOKEN[] = "a-token-that-is-long-enough";
static const char ANY_PORT[] = "127.0.0.1:0";

static const char *cook_boxes(const char *folder, const char *placements) {
    test_write(folder, "box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 3 2\n", -1);
    test_write(folder, "boxes.csv", placements, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"box\": {\"source\": \"box.obj\"}},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"boxes.csv\"]}]}",
               -1);
    const char *cooked = test_path(folder, "boxes.cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

static const char *cook_one_box(void) {
    return cook_boxes(test_folder(), "asset,x,y,z\nbox,0,0,0\n");
}

static void open_at(stand *game, const char *path, const char *address, const char *token) {
    const cellar_port_desc port = CELLAR_PORT_DESC(.address = address, .token = token);
    g_autofree char *failure = stand_open(game, CELLAR_WORLD_DESC(.path = path, .port = &port));
    g_assert_cmpstr(failure, ==, NULL);
}

static void attach(watcher *self, stand *game, const char *token) {
    watcher_open(self, cellar_world_port_address(game->world), token);
    stand_run_until(game, self->snapshot != NULL);
}

static cellar_settings settings_of(const stand *game) {
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(game->world, &settings);
    return settings;
}

static uint32_t count_samples(const watcher *self) {
    uint32_t count = 0;
    cellar_history_samples(cellar_port_client_history(self->client), &count);
    return count;
}

static uint64_t last_frame(const watcher *self) {
    const cellar_sample *last =
        cellar_history_at(cellar_port_client_history(self->client), INFINITY);
    return last != NULL ? last->moment.frame : 0;
}

static bool describe_cell(void *user, const cellar_cell_info *cell) {
    if (cell->state == CELLAR_CELL_UNLOADED && cell->parent != 0) {
        return false;
    }
    g_string_append_printf(user,
                           "%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %u %u %d %d %d%d%d%d "
                           "%a %a %a %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
                           cell->name, cell->id, cell->parent, cell->level, cell->layer,
                           cell->state, cell->reason, cell->drawn, cell->active, cell->due,
                           cell->proxy, cell->bounds_min[0], cell->bounds_max[2], cell->error_px,
                           cell->triangles, cell->bytes);
    return true;
}

static void assert_shows(const cellar_snapshot *snapshot, const stand *game) {
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autoptr(GString) real = g_string_new(NULL);
    cellar_snapshot_visit(snapshot, describe_cell, shown);
    cellar_world_visit(game->world, describe_cell, real);
    g_assert_cmpstr(shown->str, ==, real->str);
    g_assert_cmpuint(snapshot->omitted_cell_count, ==, 0);

    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game->world, &info);
    g_assert_cmpstr(snapshot->info.name, ==, info.name);
    g_assert_cmpuint(snapshot->info.generation, ==, info.generation);
    g_assert_cmpuint(snapshot->info.layer_count, ==, info.layer_count);
    for (uint32_t i = 0; i < info.layer_count; i++) {
        cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
        cellar_world_layer(game->world, i, &layer);
        g_assert_cmpstr(snapshot->layers[i].name, ==, layer.name);
        g_assert_cmpint(snapshot->layers[i].strategy, ==, layer.strategy);
        g_assert_cmpint(snapshot->layers[i].drawn, ==, layer.drawn);
    }
    g_assert_cmpuint(snapshot->info.level_count, ==, info.level_count);
    for (uint32_t i = 0; i < info.level_count; i++) {
        cellar_level_stats level = CELLAR_EMPTY(cellar_level_stats);
        cellar_world_level(game->world, i, &level);
        g_assert_cmpuint(snapshot->levels[i].cells_planned, ==, level.cells_planned);
        g_assert_cmpuint(snapshot->levels[i].triangles, ==, level.triangles);
        g_assert_cmpuint(snapshot->levels[i].bytes, ==, level.bytes);
    }
    g_assert_cmpuint(snapshot->stats.memory_bytes, ==, stand_stats(game).memory_bytes);
    g_assert_cmpuint(snapshot->stats.triangles, ==, stand_stats(game).triangles);
}

static void test_is_off_by_default_and_free_of_the_budget(void) {
    const char *cooked = cook_one_box();
    g_auto(stand) plain = {0};
    g_assert_null(stand_open(&plain, CELLAR_WORLD_DESC(.path = cooked)));
    g_assert_null(cellar_world_port_address(plain.world));
    g_auto(stand) game = {0};
    open_at(&game, cooked, NULL, NULL);
    g_assert_true(g_str_has_prefix(cellar_world_port_address(game.world), "127.0.0.1:"));
    g_assert_cmpuint(stand_stats(&game).memory_bytes, ==, stand_stats(&plain).memory_bytes);
    g_assert_cmpint(game.allocated_bytes - plain.allocated_bytes, <, CELLAR_PORT_MEMORY_BYTES / 20);

    g_auto(stand) second = {0};
    open_at(&second, cooked, NULL, NULL);
    g_assert_cmpstr(cellar_world_port_address(second.world), !=,
                    cellar_world_port_address(game.world));
}

static void test_late_watcher_sees_the_world_and_its_past(void) {
    const char *cooked = town_cook();
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, NULL);
    cellar_world_configure(game.world, &CELLAR_SETTINGS(.triangles = 3000));
    stand_settle(&game);
    cellar_world_configure(game.world, &CELLAR_SETTINGS(.pixel_error = 0.01));
    stand_settle(&game);
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    g_assert_true(cellar_world_next_alert(game.world, &alert));

    game.rests = true;
    g_auto(watcher) seen = {0};
    attach(&seen, &game, NULL);
    assert_shows(seen.snapshot, &game);
    g_assert_cmpuint(seen.snapshot->cell_count, >, 128);
    g_assert_cmpuint(seen.snapshot->viewer_count, ==, 1);
    g_assert_cmpfloat(seen.snapshot->viewers[0].position[1], ==, 30);
    g_assert_cmpfloat(watcher_budget(&seen, CELLAR_PORT_BUDGET_RANGE_M), ==, 80);
    g_assert_cmpfloat(watcher_budget(&seen, CELLAR_PORT_BUDGET_UPDATE_MS), ==, STAND_BUDGET_MS);

    stand_run_until(&game, last_frame(&seen) == stand_stats(&game).frame);
    const cellar_history *history = cellar_port_client_history(seen.client);
    uint32_t count = 0;
    const cellar_incident *incidents = cellar_history_incidents(history, &count);
    g_assert_cmpuint(count, >, 0);
    g_assert_cmpstr(incidents[0].message, ==, alert.message);
    g_assert_cmpuint(incidents[0].moment.frame, ==, alert.frame);
    g_assert_cmpuint(incidents[0].cell_name_id, !=, 0);

    const cellar_sample *samples = cellar_history_samples(history, &count);
    g_assert_cmpuint(count, ==, stand_stats(&game).frame);
    double read_bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        read_bytes += samples[i].levels.values[CELLAR_MEASURE_READ_BYTES];
    }
    g_assert_cmpfloat(read_bytes, ==, (double)stand_stats(&game).bytes_read);
    g_assert_cmpfloat_with_epsilon(samples[1].levels.values[CELLAR_MEASURE_FRAME_MS], 30, 0.001);
    g_assert_cmpfloat(samples[1].moment.direction[0], ==, 1);
}

static void test_changes_are_checked_and_applied_in_an_update(void) {
    const char *cooked = town_cook();
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, NULL);
    stand_settle(&game);
    game.rests = true;
    g_auto(watcher) seen = {0};
    attach(&seen, &game, NULL);

    const double wrong_memories[] = {1, -1, NAN, INFINITY};
    const uint32_t all = (1U << CELLAR_PORT_BUDGET_COUNT) - 1;
    cellar_port_budgets budgets = {{64 << 20, 3000, 77, 9, 1e9, 2.5, 40, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong_memories); i++) {
        cellar_port_budgets wrong = budgets;
        wrong.values[CELLAR_PORT_BUDGET_MEMORY_BYTES] = wrong_memories[i];
        cellar_port_client_change(seen.client, all, &wrong);
        stand_run_until(&game, seen.refusal != NULL);
        test_assert_contains(seen.refusal, i == 0 ? "at least" : "negative");
        g_clear_pointer(&seen.refusal, g_free);
        g_assert_cmpuint(settings_of(&game).triangles, ==, CELLAR_DEFAULT_TRIANGLES);
    }

    watcher_change(&seen, CELLAR_PORT_BUDGET_HARMONICS, CELLAR_MAX_HARMONIC_DEGREE + 1);
    stand_run_until(&game, seen.refusal != NULL);
    test_assert_contains(seen.refusal, "too big");
    g_clear_pointer(&seen.refusal, g_free);

    for (int triangles = 1; triangles < 1000; triangles++) {
        watcher_change(&seen, CELLAR_PORT_BUDGET_TRIANGLES, triangles);
    }
    cellar_port_client_change(seen.client, all, &budgets);
    stand_run_until(&game, watcher_budget(&seen, CELLAR_PORT_BUDGET_SPLATS) == 77 &&
                               seen.snapshot->stats.settled);
    g_assert_cmpmem(&seen.snapshot->budgets, sizeof(budgets), &budgets, sizeof(budgets));
    g_assert_cmpuint(settings_of(&game).memory_bytes, ==, 64 << 20);
    g_assert_cmpint(settings_of(&game).harmonics, ==, CELLAR_HARMONICS_DEGREE_1);
    g_assert_cmpfloat(seen.snapshot->viewers[0].range_m, ==, 40);
    assert_shows(seen.snapshot, &game);

    watcher_change(&seen, CELLAR_PORT_BUDGET_UPDATE_MS, 0);
    stand_run_until(&game, watcher_budget(&seen, CELLAR_PORT_BUDGET_UPDATE_MS) == STAND_BUDGET_MS);
    g_assert_null(seen.refusal);
    g_assert_cmpuint(seen.loss_count, ==, 0);
}

static void test_token_is_required(void) {
    const char *cooked = cook_one_box();
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, TOKEN);
    const char *const wrong[] = {NULL, "a-token-that-is-long-enougH", "a-token"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_auto(watcher) stranger = {0};
        watcher_open(&stranger, cellar_world_port_address(game.world), wrong[i]);
        stand_run_until(&game, stranger.state == CELLAR_PORT_REFUSED);
        test_assert_contains(cellar_port_client_problem(stranger.client), "token is wrong");
        g_assert_cmpuint(count_samples(&stranger), ==, 0);
        g_assert_false(cellar_port_client_change(stranger.client, 1, &(cellar_port_budgets){0}));
    }
    g_auto(watcher) seen = {0};
    attach(&seen, &game, TOKEN);
}

static void test_bad_addresses_are_refused(void) {
    const char *cooked = cook_one_box();
    g_auto(stand) first = {0};
    open_at(&first, cooked, ANY_PORT, NULL);
    const char *const cases[][3] = {
        {"0.0.0.0:0", NULL, "needs a token"},
        {"0.0.0.0:0", "short", "needs a token"},
        {"127.0.0.1", NULL, "not an address"},
        {"127.0.0.1:", NULL, "not an address"},
        {"127.0.0.1:65536", NULL, "not an address"},
        {cellar_world_port_address(first.world), NULL, "cannot listen"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const cellar_port_desc port =
            CELLAR_PORT_DESC(.address = cases[i][0], .token = cases[i][1]);
        g_auto(stand) game = {0};
        g_autofree char *failure =
            stand_open(&game, CELLAR_WORLD_DESC(.path = cooked, .port = &port));
        g_assert_nonnull(failure);
        test_assert_contains(failure, cases[i][2]);
    }
    g_assert_null(cellar_port_client_new("127.0.0.1:0", NULL, NULL, NULL));
    g_assert_null(cellar_port_client_new("7846", NULL, NULL, NULL));
    g_assert_null(cellar_port_client_new("", NULL, NULL, NULL));
}

/* Returns the reason in the last message that it was sent. */
static uint32_t await_refusal(stand *game, GSocket *caller) {
    g_autoptr(GByteArray) heard = g_byte_array_new();
    stand_run_until(game, caller_is_dropped(caller, heard));
    cellar_link_message message = {0};
    size_t used_bytes = 0;
    for (size_t offset = 0; offset < heard->len; offset += used_bytes) {
        g_assert_cmpint(
            cellar_link_read(heard->data + offset, heard->len - offset, &message, &used_bytes), ==,
            CELLAR_FORMAT_OK);
    }
    g_assert_cmpint(message.kind, ==, CELLAR_LINK_REFUSAL);
    return message.record.refusal.reason;
}

static void test_misconduct_is_refused(void) {
    const char *cooked = cook_one_box();
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, NULL);
    g_autoptr(GSocket) browser = caller_connect(&game);
    caller_send(browser, "GET / HTTP/1.1\r\n\r\n", 18);
    g_assert_cmpuint(await_refusal(&game, browser), ==, CELLAR_LINK_REFUSED_CONDUCT);

    g_autoptr(GSocket) link = caller_connect(&game);
    caller_greet(link, 0);
    g_assert_cmpuint(await_refusal(&game, link), ==, CELLAR_LINK_REFUSED_VERSION);

    uint8_t changes[CELLAR_PORT_MAX_REQUEST_BYTES];
    const cellar_port_change change = {1 << CELLAR_PORT_BUDGET_TRIANGLES, {{0, 5}}};
    const size_t size = cellar_port_write(CELLAR_PORT_CHANGE, &change, NULL, changes, 100);
    g_autoptr(GSocket) rude = caller_connect(&game);
    caller_send(rude, changes, size);
    g_assert_cmpuint(await_refusal(&game, rude), ==, CELLAR_LINK_REFUSED_CONDUCT);

    g_autoptr(GSocket) hasty = caller_connect(&game);
    caller_greet(hasty, CELLAR_PORT_VERSION_1);
    caller_send(hasty, changes, size);
    caller_send(hasty, changes, size);
    g_assert_cmpuint(await_refusal(NULL, hasty), ==, CELLAR_LINK_REFUSED_CONDUCT);

    const cellar_link_header huge = {CELLAR_PORT_CHANGE, CELLAR_PORT_MAX_REQUEST_BYTES};
    memset(changes, 0, sizeof(changes));
    memcpy(changes, &huge, sizeof(huge));
    g_autoptr(GSocket) wordy = caller_connect(&game);
    caller_send(wordy, changes, sizeof(changes));
    g_assert_cmpuint(await_refusal(&game, wordy), ==, CELLAR_LINK_REFUSED_CONDUCT);
    g_assert_cmpuint(settings_of(&game).triangles, ==, CELLAR_DEFAULT_TRIANGLES);
}

/* Reads up to that frame, asserting that each message is whole. Returns how many frames came. */
static uint64_t catch_up(stand *game, GSocket *caller, uint64_t goal) {
    g_autoptr(GByteArray) heard = g_byte_array_new();
    uint64_t frame_count = 0;
    size_t offset = 0;
    cellar_port_message message = {0};
    const gint64 deadline_us = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    while (message.kind != CELLAR_PORT_FRAME || message.record.frame.moment.frame < goal) {
        cellar_link_message frame;
        size_t used_bytes = 0;
        if (offset == heard->len || cellar_link_read(heard->data + offset, heard->len - offset,
                                                     &frame, &used_bytes) != CELLAR_FORMAT_OK) {
            stand_turn(game, deadline_us);
            g_assert_false(caller_is_dropped(caller, heard));
            continue;
        }
        g_assert_cmpint(cellar_port_read(&frame, &message), ==, CELLAR_FORMAT_OK);
        frame_count += message.kind == CELLAR_PORT_FRAME;
        offset += used_bytes;
    }
    return frame_count;
}

static void test_crowd_costs_the_game_and_a_watcher_nothing(void) {
    const char *cooked = cook_one_box();
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, NULL);
    stand_settle(&game);
    const gssize alone_bytes = game.allocated_bytes;
    game.frame_allocation_count = 0;
    g_auto(watcher) seen = {0};
    attach(&seen, &game, NULL);

    /* Three that never read, and many that never speak. */
    g_autoptr(GPtrArray) crowd = g_ptr_array_new_with_free_func(g_object_unref);
    for (int i = 0; i < 30; i++) {
        g_ptr_array_add(crowd, caller_connect(&game));
        if (i < 3) {
            caller_greet(g_ptr_array_index(crowd, i), CELLAR_PORT_VERSION_1);
            stand_run_until(&game, g_socket_get_available_bytes(g_ptr_array_index(crowd, i)) > 0);
        }
    }
    g_autoptr(GByteArray) heard = g_byte_array_new();
    stand_run_until(&game, caller_is_dropped(g_ptr_array_index(crowd, 3), heard));
    g_autoptr(GSocket) fifth = caller_connect(&game);
    caller_greet(fifth, CELLAR_PORT_VERSION_1);
    g_assert_cmpuint(await_refusal(&game, fifth), ==, CELLAR_LINK_REFUSED_BUSY);

    /* Far more frames than the queues and the system's buffers hold, at a pace that one who reads
     * can follow. */
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 300; i++) {
            stand_update(&game);
        }
        const uint64_t goal = stand_stats(&game).frame;
        stand_run_until(&game, last_frame(&seen) >= goal);
    }
    const uint64_t frame = stand_stats(&game).frame;
    stand_run_until(&game, last_frame(&seen) > frame && seen.snapshot->stats.frame > frame);
    g_assert_cmpuint(seen.loss_count, ==, 0);
    g_assert_cmpint(game.frame_allocation_count, ==, 0);
    g_assert_cmpint(g_atomic_pointer_add(&game.allocated_bytes, 0) - alone_bytes, <,
                    CELLAR_PORT_MEMORY_BYTES);

    const uint64_t kept_count = catch_up(&game, g_ptr_array_index(crowd, 0), frame);
    g_assert_cmpuint(kept_count, <, frame);
}

static void test_watcher_follows_a_recook_and_a_restart(void) {
    const char *folder = test_folder();
    const char *cooked = cook_boxes(folder, "asset,x,y,z\nbox,0,0,0\n");
    g_auto(stand) game = {0};
    open_at(&game, cooked, ANY_PORT, NULL);
    g_auto(watcher) seen = {0};
    attach(&seen, &game, NULL);

    cook_boxes(folder, "asset,x,y,z\nbox,0,0,0\nbox,500,0,0\n");
    cellar_world_refresh(game.world);
    stand_run_until(&game, seen.snapshot->info.generation == 2 && seen.snapshot->stats.settled);
    assert_shows(seen.snapshot, &game);

    const char *other = cook_one_box();
    g_autofree char *address = g_strdup(cellar_world_port_address(game.world));
    const uint32_t sample_count = count_samples(&seen);
    stand_close(&game);
    open_at(&game, other, address, NULL);
    stand_settle(&game);
    stand_run_until(&game, seen.snapshot->info.generation == 1);
    assert_shows(seen.snapshot, &game);
    g_assert_cmpuint(seen.loss_count, ==, 1);
    g_assert_cmpuint(count_samples(&seen), >, sample_count);
}

static void test_provided_map_is_shown_while_it_changes(void) {
    plains map = {0};
    const cellar_provider provider = plains_provider(&map);
    const cellar_port_desc port = CELLAR_PORT_DESC(.address = ANY_PORT);
    g_auto(stand) game = {0};
    g_assert_null(stand_open(
        &game, CELLAR_WORLD_DESC(.path = "plains", .provider = &provider, .port = &port)));
    stand_settle(&game);
    g_auto(watcher) seen = {0};
    attach(&seen, &game, NULL);
    assert_shows(seen.snapshot, &game);

    const uint32_t first_generation = seen.snapshot->info.generation;
    const gint64 deadline_us = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    for (int step = 0; seen.snapshot->info.generation == first_generation; step++) {
        cellar_viewer_move(game.world, game.viewer, &CELLAR_POSE(.position = {step * 20, 30, 0}));
        stand_turn(&game, deadline_us);
    }
    g_assert_cmpuint(seen.snapshot->cell_count, >, 0);
    g_assert_cmpuint(seen.loss_count, ==, 0);
}

static void test_steered_flight_replays(void) {
    const char *cooked = town_cook();
    const char *folder = test_folder();
    const char *route = test_write(folder, "route.csv", "t,x,y,z\n0,0,30,0\n1.5,0,30,0\n", -1);
    const char *trace = test_path(folder, "a.trace");
    g_autoptr(GSubprocess) flight = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, TEST_CELLAR_PROGRAM,
        "fly", cooked, "--route", route, "--listen", ANY_PORT, "--token-file",
        test_write(folder, "token", TOKEN, -1), "--trace", trace, "--json", NULL);
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stderr_pipe(flight));
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    g_assert_true(g_str_has_prefix(line, "Listening at 127.0.0.1:"));

    g_auto(watcher) seen = {0};
    watcher_open(&seen, strrchr(line, ' ') + 1, TOKEN);
    stand_run_until(NULL, seen.snapshot != NULL && seen.snapshot->stats.play_ready);
    const cellar_port_budgets budgets = {
        {[CELLAR_PORT_BUDGET_TRIANGLES] = 3000, [CELLAR_PORT_BUDGET_RANGE_M] = 30}};
    g_assert_true(cellar_port_client_change(
        seen.client, 1 << CELLAR_PORT_BUDGET_TRIANGLES | 1 << CELLAR_PORT_BUDGET_RANGE_M,
        &budgets));
    g_autofree char *out = NULL;
    g_assert_true(g_subprocess_communicate_utf8(flight, NULL, NULL, &out, NULL, NULL));
    g_assert_true(g_subprocess_get_successful(flight));

    g_autoptr(json_t) flown = json_loads(out, 0, NULL);
    g_autoptr(json_t) replayed = test_cellar_json("replay", trace, NULL);
    g_assert_cmpfloat(test_number(flown, "triangles_end"), <, test_number(flown, "triangles_peak"));
    g_assert_cmpfloat(test_number(flown, "late_frames"), ==, 0);
    const char *const same[] = {"state_hash", "triangles_end", "active_end"};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        g_assert_true(
            json_equal(json_object_get(flown, same[i]), json_object_get(replayed, same[i])));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/port/off-by-default", test_is_off_by_default_and_free_of_the_budget);
    g_test_add_func("/port/late-watcher", test_late_watcher_sees_the_world_and_its_past);
    g_test_add_func("/port/changes", test_changes_are_checked_and_applied_in_an_update);
    g_test_add_func("/port/token", test_token_is_required);
    g_test_add_func("/port/bad-addresses", test_bad_addresses_are_refused);
    g_test_add_func("/port/misconduct", test_misconduct_is_refused);
    g_test_add_func("/port/crowd", test_crowd_costs_the_game_and_a_watcher_nothing);
    g_test_add_func("/port/recook-and-restart", test_watcher_follows_a_recook_and_a_restart);
    g_test_add_func("/port/provider", test_provided_map_is_shown_while_it_changes);
    g_test_add_func("/port/steered-flight", test_steered_flight_replays);
    return g_test_run();
}
