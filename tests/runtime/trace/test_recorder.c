/* Recording through the public header, and the replay of a game's own inputs. */
#include "runtime/sim/flight.h"
#include "runtime/sim/review.h"
#include "runtime/sim/witness.h"
#include "tests/runtime/town.h"

#include <stdlib.h>
#include <string.h>

static const double FRAME_S = 1.0 / 40;

/* A game with its own frame rate and clock, on the real disk. */
typedef struct session {
    cellar_witness *witness;
    cellar_world *world;
    double now_s;
    GByteArray *trace;
    bool refuses;
    uint32_t write_count;
    uint32_t allocation_count;
    size_t allocated_bytes;
} session;

static bool write_trace(void *user, const void *bytes, size_t byte_count) {
    session *game = user;
    game->write_count++;
    g_byte_array_append(game->trace, bytes, (guint)byte_count);
    return !game->refuses;
}

static void *allocate(void *user, size_t bytes) {
    session *game = user;
    game->allocation_count++;
    game->allocated_bytes += bytes;
    return malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    ((session *)user)->allocated_bytes -= bytes;
    free(memory);
}

static double read_clock(void *user) {
    return ((const session *)user)->now_s;
}

static void open_session(session *game, const char *town, bool records) {
    *game =
        (session){.witness = cellar_witness_new(NULL), .now_s = 500, .trace = g_byte_array_new()};
    const cellar_host host = cellar_witness_host(game->witness);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = game, .now_s = read_clock);
    const cellar_allocator allocator =
        CELLAR_STRUCT(cellar_allocator, .user = game, .allocate = allocate, .release = release);
    const cellar_trace_sink sink =
        CELLAR_STRUCT(cellar_trace_sink, .user = game, .write = write_trace);
    game->world = cellar_world_open(&CELLAR_WORLD_DESC(.path = town, .host = &host, .clock = &clock,
                                                       .allocator = &allocator, .no_workers = true,
                                                       .trace = records ? &sink : NULL),
                                    NULL);
    g_assert_nonnull(game->world);
    cellar_witness_survey(game->witness, game->world);
}

/* Returns the trace. */
static GBytes *close_session(session *game) {
    cellar_world_close(game->world);
    cellar_witness_free(game->witness);
    g_assert_cmpuint(game->allocated_bytes, ==, 0);
    return g_byte_array_free_to_bytes(game->trace);
}

static void walk(session *game, cellar_viewer_id viewer, double from_x, double to_x, int frames) {
    for (int frame = 1; frame <= frames; frame++) {
        const double x = from_x + (to_x - from_x) * frame / frames;
        cellar_viewer_move(game->world, viewer, &CELLAR_POSE(.position = {x, 30, 0}));
        game->now_s += FRAME_S;
        g_assert_cmpint(cellar_world_update(game->world, game->now_s, 2), ==, CELLAR_OK);
        cellar_world_work(game->world);
    }
}

/* Uses every kind of input, and has one long frame. */
static void play(session *game) {
    cellar_world *world = game->world;
    const cellar_viewer_id player = cellar_viewer_add(world, NULL);
    walk(game, player, -300, -300, 30);
    walk(game, player, -300, -200, 59);
    game->now_s += 0.5;
    walk(game, player, -200, -199, 1);
    const cellar_viewer_id guest = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.blind = true));
    walk(game, guest, 400, 400, 10);
    cellar_world_reset(world);
    cellar_viewer_remove(world, guest);
    cellar_layer_trigger(world, "fair", true);
    cellar_layer_hide(world, "fair", true);
    cellar_viewer_configure(world, player, &CELLAR_VIEWER_DESC(.range_m = 120));
    cellar_world_configure(world, &CELLAR_SETTINGS(.pixel_error = 20));
    walk(game, player, -200, 0, 60);
    walk(game, player, 0, 0, 120);
}

static void replay(GBytes *trace, const cellar_stream_options *changes, cellar_flight_log *log) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_recording) recording = cellar_recording_new("game", trace, &error);
    g_assert_no_error(error);
    const cellar_flight_desc desc = {
        .path = "game", .options = changes, .disk = recording->disk, .recording = recording};
    cellar_flight_run(&desc, log, &error);
    g_assert_no_error(error);
}

static void test_a_game_replays_to_the_same_state(void) {
    session game;
    open_session(&game, town_cook(), true);
    play(&game);
    const cellar_testimony end = cellar_witness_testify(game.witness);
    g_autoptr(GBytes) trace = close_session(&game);

    g_auto(cellar_flight_log) log = {0};
    replay(trace, &(cellar_stream_options){0}, &log);
    g_assert_cmphex(log.state_hash, ==, end.state_hash);
    g_assert_cmpuint(log.active_end, ==, end.active_entities);
    g_assert_cmpuint(log.triangles_end, ==, end.triangles);
    g_assert_cmpuint(log.hitches, ==, 1);
    g_assert_cmpuint(log.reloads, >, 0);
    g_assert_cmpuint(log.frames, >=, 250);
    g_assert_cmpuint(log.frames, <, 280);
}

static void test_a_what_if_outlasts_the_games_own_changes(void) {
    session game;
    open_session(&game, town_cook(), true);
    play(&game);
    const cellar_testimony end = cellar_witness_testify(game.witness);
    g_autoptr(GBytes) trace = close_session(&game);

    g_auto(cellar_flight_log) log = {0};
    replay(trace, &(cellar_stream_options){.settings.pixel_error = 0.1, .range_m = 300}, &log);
    g_assert_cmpuint(log.active_end, >, end.active_entities);
    g_assert_cmpuint(log.triangles_end, >, end.triangles);
}

static void test_recording_takes_one_buffer_and_writes_it_when_full(void) {
    const char *town = town_cook();
    session games[2];
    uint32_t opening_writes = 0;
    for (int records = 0; records <= 1; records++) {
        open_session(&games[records], town, records);
        opening_writes = games[records].write_count;
        play(&games[records]);
    }
    g_assert_cmpuint(games[1].allocation_count, ==, games[0].allocation_count + 1);
    g_assert_cmpuint(games[1].allocated_bytes - games[0].allocated_bytes, <=,
                     CELLAR_TRACE_MEMORY_BYTES);
    g_assert_cmpuint(games[1].write_count - opening_writes, >=, 1);
    g_assert_cmpuint(games[1].write_count - opening_writes, <=,
                     games[1].trace->len / CELLAR_TRACE_MEMORY_BYTES);
    g_bytes_unref(close_session(&games[0]));
    g_bytes_unref(close_session(&games[1]));
}

static void test_a_flush_saves_every_update_so_far(void) {
    session game;
    open_session(&game, town_cook(), true);
    walk(&game, cellar_viewer_add(game.world, NULL), 0, 10, 17);
    g_assert_cmpint(cellar_world_flush_trace(game.world), ==, CELLAR_OK);

    g_autoptr(GBytes) crashed = g_bytes_new(game.trace->data, game.trace->len);
    g_autoptr(cellar_recording) recording = cellar_recording_new("crash", crashed, NULL);
    g_assert_false(recording->is_whole);
    g_assert_cmpuint(recording->frame_count, ==, 17);
    g_bytes_unref(close_session(&game));
}

static void test_a_refused_write_ends_only_the_recording(void) {
    session game;
    open_session(&game, town_cook(), true);
    const uint32_t opening_writes = game.write_count;
    game.refuses = true;
    play(&game);
    g_assert_cmpint(cellar_world_flush_trace(game.world), ==, CELLAR_ERROR_IO);
    g_assert_cmpuint(cellar_witness_testify(game.witness).active_entities, >, 0);
    g_bytes_unref(close_session(&game));
    g_assert_cmpuint(game.write_count, ==, opening_writes + 1);
}

/* Spoils one byte of the last piece, and makes its checksums right again. */
static GBytes *mutate_last_piece(GBytes *sound, size_t piece_offset) {
    const size_t size = g_bytes_get_size(sound);
    uint8_t *copy = g_memdup2(g_bytes_get_data(sound, NULL), size);
    uint8_t *body = copy + piece_offset + sizeof(cellar_trace_piece);
    const uint32_t body_bytes = (uint32_t)(copy + size - body);
    body[g_test_rand_int_range(0, (gint32)body_bytes)] = (uint8_t)g_test_rand_int();
    const cellar_trace_piece piece =
        cellar_trace_make_piece(CELLAR_TRACE_TAG_RECORDS, body, body_bytes);
    memcpy(copy + piece_offset, &piece, sizeof(piece));
    return g_bytes_new_take(copy, size);
}

static void test_mutated_inputs_replay_or_are_refused_by_name(void) {
    enum { TRIES = 200 };
    session game;
    open_session(&game, town_cook(), true);
    const size_t piece_offset = game.trace->len;
    cellar_layer_trigger(game.world, "fair", true);
    walk(&game, cellar_viewer_add(game.world, NULL), 0, 10, 8);
    g_autoptr(GBytes) sound = close_session(&game);

    int flown_count = 0;
    for (int i = 0; i < TRIES; i++) {
        g_autoptr(GBytes) trace = mutate_last_piece(sound, piece_offset);
        g_autoptr(GError) error = NULL;
        g_autoptr(cellar_recording) recording = cellar_recording_new("odd.trace", trace, &error);
        const cellar_flight_desc desc = {.path = "odd.trace",
                                         .options = &(cellar_stream_options){0},
                                         .disk = CELLAR_DISK_DEFAULT_MODEL,
                                         .recording = recording};
        g_auto(cellar_flight_log) log = {0};
        if (recording != NULL && cellar_flight_run(&desc, &log, &error)) {
            flown_count++;
        } else {
            test_assert_contains(error->message, "odd.trace");
        }
    }
    g_assert_cmpint(flown_count, >, 0);
    g_assert_cmpint(flown_count, <, TRIES);
}

static void test_a_game_is_reviewed_with_its_route_and_its_cells(void) {
    session game;
    open_session(&game, town_cook(), true);
    play(&game);
    cellar_world_configure(game.world, &CELLAR_SETTINGS(.triangles = 100));
    walk(&game, cellar_viewer_add(game.world, NULL), 0, 0, 5);
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (alert.kind != CELLAR_ALERT_OVER_BUDGET) {
        g_assert_true(cellar_world_next_alert(game.world, &alert));
    }
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    g_assert_cmpint(cellar_world_cell(game.world, alert.cell, &cell), ==, CELLAR_OK);
    g_autoptr(GBytes) trace = close_session(&game);
    g_autoptr(cellar_recording) recording = cellar_recording_new("game", trace, NULL);
    g_auto(cellar_review) review = cellar_review_make(recording);

    uint32_t count = 0;
    const cellar_incident *incidents = cellar_history_incidents(review.history, &count);
    const cellar_incident *held = &incidents[count - 1];
    g_assert_cmpstr(held->message, ==, alert.message);
    g_assert_cmpuint(held->moment.frame, ==, alert.frame - recording->ready_frame);
    g_assert_cmpuint(held->cell_name_id, ==, cell.name_id);
    g_assert_cmpmem(held->bounds_max, sizeof(held->bounds_max), cell.bounds_max,
                    sizeof(cell.bounds_max));

    const double long_frame_s = (double)(90 - recording->ready_frame) * FRAME_S + 0.5;
    const cellar_sample *sample = cellar_history_at(review.history, long_frame_s - 0.1);
    g_assert_cmpfloat_with_epsilon(sample->levels.values[CELLAR_MEASURE_FRAME_MS], 525, 0.01);
    g_assert_cmpfloat(sample->moment.position[0], ==, -199);
    g_assert_cmpuint(cellar_route_viewer_count(review.route), ==, 3);
    g_assert_cmpfloat_with_epsilon(cellar_route_pose(review.route, 0, 0, long_frame_s).position[0],
                                   -199, 1e-6);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/recorder/a-game-replays-to-the-same-state",
                    test_a_game_replays_to_the_same_state);
    g_test_add_func("/recorder/a-what-if-outlasts-the-games-own-changes",
                    test_a_what_if_outlasts_the_games_own_changes);
    g_test_add_func("/recorder/recording-takes-one-buffer-and-writes-it-when-full",
                    test_recording_takes_one_buffer_and_writes_it_when_full);
    g_test_add_func("/recorder/a-flush-saves-every-update-so-far",
                    test_a_flush_saves_every_update_so_far);
    g_test_add_func("/recorder/a-refused-write-ends-only-the-recording",
                    test_a_refused_write_ends_only_the_recording);
    g_test_add_func("/recorder/mutated-inputs-replay-or-are-refused-by-name",
                    test_mutated_inputs_replay_or_are_refused_by_name);
    g_test_add_func("/recorder/a-game-is-reviewed-with-its-route-and-its-cells",
                    test_a_game_is_reviewed_with_its_route_and_its_cells);
    return g_test_run();
}
