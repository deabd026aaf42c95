/* A game on a link to the real `cellar serve`. */
#include "cook/cooker.h"
#include "runtime/link/pace.h"
#include "runtime/sim/witness.h"
#include "tests/runtime/sources/relay.h"
#include "tests/runtime/town.h"

#include <glib/gstdio.h>
#include <string.h>

static const char TOKEN[] = "a-token-that-is-long-enough";
static const char ANY_PORT[] = "127.0.0.1:0";

/* The game's clock races, so that nothing but the link is waited for. */
static const double FRAME_S = 0.03;
enum { DEADLINE_S = 60, SLOW_UPLOADS_A_TICK = 5 };

typedef struct server {
    GSubprocess *process;
    char *url;
} server;

static server server_start(const char *world, const char *address, const char *token_file) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", test_folder(), TRUE);
    server self = {0};
    self.process = g_subprocess_launcher_spawn(
        launcher, NULL, TEST_CELLAR_PROGRAM, "serve", world, "--json", "--listen", address,
        token_file != NULL ? "--token-file" : NULL, token_file, NULL);
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(self.process));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(lines), FALSE);
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    g_autoptr(json_t) first = json_loads(line, 0, NULL);
    self.url = g_strdup(json_string_value(json_object_get(first, "url")));
    g_assert_nonnull(self.url);
    return self;
}

static void server_kill(server *self) {
    g_subprocess_force_exit(self->process);
    g_subprocess_wait(self->process, NULL, NULL);
}

static void server_clear(server *self) {
    server_kill(self);
    g_object_unref(self->process);
    g_free(self->url);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(server, server_clear)

typedef struct player {
    cellar_world *world;
    cellar_witness *witness;
    cellar_viewer_id viewer;
    cellar_pose pose;
    cellar_stats stats;
    double game_s;
    gint64 deadline_us;
    uint32_t alert_counts[CELLAR_ALERT_LINK_LOST + 1];
    cellar_alert last_loss;
} player;

static void jump(player *self, double x) {
    self->pose = CELLAR_POSE(.position = {x, 30, 0}, .flags = CELLAR_POSE_TELEPORT);
    cellar_viewer_move(self->world, self->viewer, &self->pose);
}

static player join(cellar_world_desc desc) {
    player self = {.witness = cellar_witness_new(NULL),
                   .deadline_us = g_get_monotonic_time() + (gint64)DEADLINE_S * G_USEC_PER_SEC};
    const cellar_host host = cellar_witness_host(self.witness);
    desc.host = &host;
    cellar_error error = CELLAR_EMPTY(cellar_error);
    self.world = cellar_world_open(&desc, &error);
    g_assert_cmpstr(error.message, ==, "");
    cellar_witness_survey(self.witness, self.world);
    self.viewer = cellar_viewer_add(self.world, &CELLAR_VIEWER_DESC(.range_m = 80));
    jump(&self, 0);
    return self;
}

static void leave(player *self) {
    cellar_world_close(self->world);
    cellar_witness_free(self->witness);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(player, leave)

static void play_frame(player *self) {
    g_assert_cmpint(g_get_monotonic_time(), <, self->deadline_us);
    g_usleep(2000);
    self->game_s += FRAME_S;
    g_assert_cmpint(cellar_world_update(self->world, self->game_s, 8), ==, CELLAR_OK);
    cellar_witness_keep_up(self->witness);
    const bool had_picture = self->stats.has_picture;
    self->stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &self->stats);
    g_assert_false(had_picture && cellar_witness_sees_hole(self->witness, &self->pose, 1));
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        self->alert_counts[alert.kind]++;
        if (alert.kind == CELLAR_ALERT_LINK_LOST) {
            self->last_loss = alert;
        }
    }
}

/* Returns the state's hash. */
static uint64_t settle(player *self) {
    do {
        play_frame(self);
    } while (!self->stats.settled);
    return cellar_witness_testify(self->witness).state_hash;
}

static void play_until(player *self, cellar_alert_kind kind) {
    while (self->alert_counts[kind] == 0) {
        play_frame(self);
    }
}

static uint64_t visit(cellar_world_desc desc, double x) {
    g_auto(player) game = join(desc);
    jump(&game, x);
    const uint64_t state = settle(&game);
    g_assert_cmpuint(game.stats.failures, ==, 0);
    return state;
}

static uint64_t visit_folder(const char *cooked, double x) {
    return visit(CELLAR_WORLD_DESC(.path = cooked), x);
}

static cellar_error fail_to_open(const char *path, cellar_link_desc link) {
    cellar_error error = CELLAR_EMPTY(cellar_error);
    g_assert_null(cellar_world_open(&CELLAR_WORLD_DESC(.path = path, .link = &link), &error));
    return error;
}

static const char *write_boxes(const char *folder, const char *rows) {
    test_write(folder, "box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    test_write(folder, "things.csv", rows, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"box\": \"box.obj\"},"
               " \"layers\": [{\"name\": \"main\", \"placements\": [\"things.csv\"]}]}",
               -1);
    return folder;
}

static const char *cook_boxes(void) {
    const char *folder = write_boxes(test_folder(), "asset,x,y,z\nbox,0,0,0\n");
    const char *cooked = test_path(folder, "boxes.cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

static void test_a_restarted_server_costs_one_alert_and_no_hole(void) {
    const char *cooked = town_cook();
    g_auto(server) first = server_start(cooked, ANY_PORT, NULL);
    g_autoptr(relay) between = relay_start(first.url);
    g_auto(player) game = join(CELLAR_WORLD_DESC(.path = between->url));
    g_assert_cmpuint(settle(&game), ==, visit_folder(cooked, 0));

    /* What is asked for and then left behind is withdrawn. */
    g_atomic_int_set(&between->lie, RELAY_KEEP_BLOBS);
    const int want_count = relay_count(between, CELLAR_LINK_WANT);
    jump(&game, -400);
    while (relay_count(between, CELLAR_LINK_WANT) == want_count) {
        play_frame(&game);
    }
    const int withdrawal_count = relay_count(between, CELLAR_LINK_WITHDRAW);
    jump(&game, 400);
    while (relay_count(between, CELLAR_LINK_WITHDRAW) == withdrawal_count ||
           relay_count(between, CELLAR_LINK_TELEPORT) < 2) {
        play_frame(&game);
    }

    server_kill(&first);
    play_until(&game, CELLAR_ALERT_LINK_LOST);
    for (int i = 0; i < 150; i++) {
        play_frame(&game);
        g_assert_false(game.stats.settled);
    }
    g_atomic_int_set(&between->lie, RELAY_TRUTH);
    g_auto(server) second = server_start(cooked, first.url + strlen(CELLAR_LINK_SCHEME), NULL);
    g_assert_cmpuint(settle(&game), ==, visit_folder(cooked, 400));
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LINK_LOST], ==, 1);
    g_assert_cmpuint(game.stats.failures + game.stats.reloads, ==, 0);
    g_assert_cmpint(relay_count(between, CELLAR_LINK_FETCH), ==, 1);
}

static void test_a_server_that_comes_back_with_a_token_is_reported(void) {
    const char *cooked = cook_boxes();
    g_auto(server) first = server_start(cooked, ANY_PORT, NULL);
    g_auto(player) game = join(CELLAR_WORLD_DESC(.path = first.url));
    settle(&game);
    server_kill(&first);
    play_until(&game, CELLAR_ALERT_LINK_LOST);

    const char *token_file = test_write(test_folder(), "token", TOKEN, -1);
    g_auto(server) second =
        server_start(cooked, first.url + strlen(CELLAR_LINK_SCHEME), token_file);
    while (game.alert_counts[CELLAR_ALERT_LINK_LOST] < 2) {
        play_frame(&game);
    }
    test_assert_contains(game.last_loss.message, "refused the token");
}

static void test_a_server_that_stays_away_is_given_up_on(void) {
    g_auto(server) host = server_start(cook_boxes(), ANY_PORT, NULL);
    g_auto(player) game =
        join(CELLAR_WORLD_DESC(.path = host.url, .link = &CELLAR_LINK_DESC(.patience_s = 0.05)));
    server_kill(&host);
    settle(&game);
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LOAD_FAILED], >, 0);
    g_assert_cmpuint(game.alert_counts[CELLAR_ALERT_LINK_LOST], ==, 1);
    test_assert_contains(fail_to_open(host.url, CELLAR_EMPTY(cellar_link_desc)).message,
                         "no server answers");
}

static void test_a_save_arrives_at_a_world_and_at_a_mount(void) {
    const char *folder = write_boxes(test_folder(), "asset,x,y,z\nbox,0,0,0\nbox,5,0,0\n");
    g_auto(server) host = server_start(folder, ANY_PORT, NULL);
    const cellar_world_desc descs[] = {
        CELLAR_WORLD_DESC(.path = host.url),
        CELLAR_WORLD_DESC(.path = cook_boxes(), .mounts = &CELLAR_MOUNT(.path = host.url),
                          .mount_count = 1),
    };
    player games[G_N_ELEMENTS(descs)];
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        games[i] = join(descs[i]);
        settle(&games[i]);
        g_assert_cmpuint(cellar_witness_testify(games[i].witness).active_entities, ==, 2);
    }

    test_write(folder, "things.csv", "asset,x,y,z\nbox,0,0,0\nbox,5,0,0\nbox,9,0,0\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        while (cellar_witness_testify(games[i].witness).active_entities != 3) {
            play_frame(&games[i]);
        }
        g_assert_cmpuint(games[i].stats.failures, ==, 0);
        leave(&games[i]);
    }
}

static bool is_provisional(const player *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->world, &info);
    return info.provisional;
}

/* The cook waits here, so its final generation cannot overtake this one. */
static void play_the_early_generation(void *user, const cellar_cook_outcome *outcome) {
    player *game = user;
    g_assert_true(outcome->is_written);
    const uint64_t entity_count = cellar_witness_testify(game->witness).active_entities;
    while (!is_provisional(game)) {
        play_frame(game);
    }
    settle(game);
    g_assert_cmpuint(cellar_witness_testify(game->witness).active_entities, ==, entity_count + 1);
}

static void run_cook(cellar_cooker *cooker) {
    cellar_progress progress = {0};
    g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &progress);
    g_assert_true(outcome.is_written);
}

static void test_a_provisional_generation_is_pushed_and_then_the_final_one(void) {
    /* So many that their far levels are worth putting off. */
    g_autoptr(GString) rows = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < 20000; i++) {
        g_string_append_printf(rows, "box,%d,0,%d\n", i % 150 * 6, i / 150 * 6);
    }
    const char *source = write_boxes(test_folder(), rows->str);
    const char *cooked = test_path(test_folder(), "out");
    player game;
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&(cellar_cooker_desc){
        .source = source, .output = cooked, .on_early = play_the_early_generation, .user = &game});
    run_cook(cooker);
    g_auto(server) host = server_start(cooked, ANY_PORT, NULL);
    game = join(CELLAR_WORLD_DESC(.path = host.url));
    settle(&game);

    test_write(source, "things.csv", g_string_append(rows, "box,3,0,5\n")->str, -1);
    run_cook(cooker);
    g_assert_true(is_provisional(&game));
    while (is_provisional(&game)) {
        play_frame(&game);
    }
    g_assert_cmpuint(settle(&game), ==, visit_folder(cooked, 0));
    g_assert_cmpuint(game.stats.failures, ==, 0);
    leave(&game);
}

static bool has_ipv6_loopback(void) {
    g_autoptr(GSocket) socket =
        g_socket_new(G_SOCKET_FAMILY_IPV6, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
    g_autoptr(GSocketAddress) address = g_inet_socket_address_new_from_string("::1", 0);
    return socket != NULL && g_socket_bind(socket, address, FALSE, NULL);
}

static void test_a_link_may_be_ipv6(void) {
    if (!has_ipv6_loopback()) {
        g_test_skip("this machine has no ::1");
        return;
    }
    const char *cooked = cook_boxes();
    g_auto(server) host = server_start(cooked, "[::1]:0", NULL);
    g_assert_true(g_str_has_prefix(host.url, "cellar://[::1]:"));
    g_assert_cmpuint(visit(CELLAR_WORLD_DESC(.path = host.url), 0), ==, visit_folder(cooked, 0));
}

static GArray *play_until_wants(player *game, relay *between) {
    for (;;) {
        play_frame(game);
        g_autoptr(GArray) wants = relay_take_wants(between);
        if (wants->len > 0) {
            return g_steal_pointer(&wants);
        }
    }
}

static cellar_link_want find_last_in_line(const GArray *wants) {
    cellar_link_want last = {0};
    for (guint i = 0; i < wants->len; i++) {
        const cellar_link_want want = g_array_index(wants, cellar_link_want, i);
        last = want.priority > last.priority ? want : last;
    }
    return last;
}

/* No blob gets through, so all that is asked for stays in the server's queue. */
static void test_detail_that_has_waited_moves_up(void) {
    g_auto(server) host = server_start(town_cook(), ANY_PORT, NULL);
    g_autoptr(relay) between = relay_start(host.url);
    g_atomic_int_set(&between->lie, RELAY_KEEP_BLOBS);
    g_auto(player) game = join(CELLAR_WORLD_DESC(.path = between->url));
    g_autoptr(GArray) first = play_until_wants(&game, between);
    const cellar_link_want last = find_last_in_line(first);

    for (bool has_moved_up = false; !has_moved_up;) {
        g_autoptr(GArray) later = play_until_wants(&game, between);
        for (guint i = 0; i < later->len; i++) {
            const cellar_link_want want = g_array_index(later, cellar_link_want, i);
            has_moved_up |=
                cellar_hash_equal(want.hash, last.hash) && want.priority < last.priority;
        }
    }
}

static cellar_answer upload_slowly(G_GNUC_UNUSED void *user,
                                   G_GNUC_UNUSED const cellar_mesh_upload *mesh,
                                   cellar_handle *handle) {
    g_usleep(CELLAR_LINK_TICK_MS * G_TIME_SPAN_MILLISECOND / SLOW_UPLOADS_A_TICK);
    *handle = 1;
    return CELLAR_ANSWER_DONE;
}

static void test_a_slow_host_acknowledges_a_low_rate(void) {
    g_auto(server) host = server_start(town_cook(), ANY_PORT, NULL);
    g_autoptr(relay) between = relay_start(host.url);
    const cellar_host slow = CELLAR_STRUCT(cellar_host, .upload_mesh = upload_slowly);
    cellar_world *world =
        cellar_world_open(&CELLAR_WORLD_DESC(.path = between->url, .host = &slow), NULL);
    const cellar_viewer_id viewer = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = 80));

    /* It keeps moving, since only a batch is acknowledged. */
    for (int frame = 0; relay_rate(between) > SLOW_UPLOADS_A_TICK; frame++) {
        const double x = 2 * frame - TOWN_HALF_M;
        g_assert_cmpfloat(x, <, TOWN_HALF_M);
        cellar_viewer_move(world, viewer, &CELLAR_POSE(.position = {x, 30, 0}));
        g_assert_cmpint(cellar_world_update(world, frame * FRAME_S, 1), ==, CELLAR_OK);
        g_usleep(10000);
    }
    g_assert_cmpfloat(relay_rate(between), >, 0);
    cellar_world_close(world);
}

static GPtrArray *list_files(const char *folder) {
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        g_ptr_array_add(paths, (gpointer)test_path(folder, name));
    }
    return paths;
}

static void flip_a_byte(const char *path) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[size / 2] ^= 1;
    g_assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void test_the_cache_spares_a_second_run_and_is_checked_and_capped(void) {
    const char *cooked = town_cook();
    const uint64_t state = visit_folder(cooked, 0);
    g_auto(server) host = server_start(cooked, ANY_PORT, NULL);
    g_autoptr(relay) between = relay_start(host.url);
    cellar_link_desc link = CELLAR_LINK_DESC(.cache_path = test_path(test_folder(), "not/there"));
    const cellar_world_desc desc = CELLAR_WORLD_DESC(.path = between->url, .link = &link);
    g_assert_cmpuint(visit(desc, 0), ==, state);
    const int blob_count = relay_count(between, CELLAR_LINK_BLOB);
    g_assert_cmpint(blob_count, >, 10);
    g_assert_cmpuint(visit(desc, 0), ==, state);
    g_assert_cmpint(relay_count(between, CELLAR_LINK_BLOB), ==, blob_count);
    g_assert_cmpint(relay_count(between, CELLAR_LINK_FETCH), ==, 1);

    g_autoptr(GPtrArray) entries = list_files(link.cache_path);
    for (guint i = 0; i < entries->len; i++) {
        flip_a_byte(entries->pdata[i]);
    }
    const char *bystander = test_write(link.cache_path, "notes.txt", "mine", -1);
    const guint block_count = 8;
    link.cache_bytes = (uint64_t)block_count * 4096;
    g_assert_cmpuint(visit(desc, 0), ==, state);
    g_assert_cmpint(relay_count(between, CELLAR_LINK_FETCH), ==, 2);
    g_autoptr(GPtrArray) left = list_files(link.cache_path);
    g_assert_cmpuint(left->len, >, 1);
    g_assert_cmpuint(left->len, <=, block_count + 1);
    g_assert_true(g_file_test(bystander, G_FILE_TEST_EXISTS));

    link.cache_path = bystander;
    test_assert_contains(fail_to_open(between->url, link).message, "cache cannot be written");
}

static void test_lies_are_neither_drawn_nor_cached(void) {
    const char *cooked = cook_boxes();
    g_auto(server) host = server_start(cooked, ANY_PORT, NULL);
    g_autoptr(relay) between = relay_start(host.url);
    const relay_lie lies[] = {RELAY_FLIP_BLOBS, RELAY_SHORTEN_BLOBS};
    for (size_t i = 0; i < G_N_ELEMENTS(lies); i++) {
        g_atomic_int_set(&between->lie, lies[i]);
        const cellar_link_desc link = CELLAR_LINK_DESC(.cache_path = test_folder());
        g_auto(player) game = join(CELLAR_WORLD_DESC(.path = between->url, .link = &link));
        play_until(&game, CELLAR_ALERT_LOAD_FAILED);
        g_assert_cmpuint(game.stats.loads, ==, 0);
        g_autoptr(GPtrArray) manifest_alone = list_files(link.cache_path);
        g_assert_cmpuint(manifest_alone->len, ==, 1);

        g_atomic_int_set(&between->lie, RELAY_TRUTH);
        while (!game.stats.has_picture ||
               cellar_witness_testify(game.witness).active_entities == 0) {
            play_frame(&game);
        }
        g_assert_cmpuint(settle(&game), ==, visit_folder(cooked, 0));
    }

    const cellar_link_desc plain = CELLAR_EMPTY(cellar_link_desc);
    g_atomic_int_set(&between->lie, RELAY_RENAME_MANIFEST);
    g_assert_cmpint(fail_to_open(between->url, plain).code, ==, CELLAR_ERROR_DAMAGED);
    g_atomic_int_set(&between->lie, RELAY_BABBLE);
    test_assert_contains(fail_to_open(between->url, plain).message, "does not speak");
}

static void test_fly_takes_a_link_and_its_token(void) {
    const char *cooked = cook_boxes();
    const char *folder = test_folder();
    g_autofree char *line = g_strconcat(TOKEN, "\r\n", NULL);
    const char *right = test_write(folder, "right", line, -1);
    const char *wrong = test_write(folder, "wrong", "another-secret-that-is-long", -1);
    const char *route = test_write(folder, "route.csv", "t,x,y,z\n0,0,1,9\n0.1,1,1,9\n", -1);
    g_auto(server) host = server_start(cooked, ANY_PORT, right);

    g_autoptr(json_t) linked = test_cellar_json("fly", host.url, "--route", route, "--token-file",
                                                right, "--link-cache", folder, NULL);
    g_autoptr(json_t) local = test_cellar_json("fly", cooked, "--route", route, NULL);
    g_assert_true(
        json_equal(json_object_get(linked, "state_hash"), json_object_get(local, "state_hash")));
    g_assert_cmpfloat(test_number(linked, "active_end"), ==, 1);

    const test_run refused = test_cellar("fly", host.url, "--token-file", wrong, NULL);
    g_assert_cmpint(refused.status, !=, 0);
    test_assert_contains(refused.err, "refused the token");
    g_assert_null(strstr(refused.err, "secret"));
    test_assert_contains(test_cellar("fly", host.url, NULL).err, "needs a token");
    test_assert_contains(test_cellar("fly", host.url, "--token-file", folder, NULL).err, folder);
    test_assert_contains(test_cellar("fly", host.url, "--disk-rate", "1M", NULL).err, "real time");
}

static void test_a_malformed_address_is_refused(void) {
    const char *const urls[] = {"cellar://",
                                "cellar://:80",
                                "cellar://127.0.0.1",
                                "cellar://127.0.0.1:0",
                                "cellar://127.0.0.1:65536",
                                "cellar://127.0.0.1:1234567",
                                "cellar://[::1",
                                "cellar://127.0.0.1:x"};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        test_assert_contains(fail_to_open(urls[i], CELLAR_EMPTY(cellar_link_desc)).message,
                             "cellar://HOST:PORT");
    }
}

static void test_the_pace_is_that_of_the_slower_stage(void) {
    cellar_pace pace = {0};
    g_assert_cmpfloat(cellar_pace_blobs_per_tick(&pace, 2), ==, 9);
    cellar_pace_note(&pace.decode_s, 0.001);
    g_assert_cmpfloat_with_epsilon(cellar_pace_blobs_per_tick(&pace, 2), 100, 1e-6);

    /* A tenth of each 50 ms, at 1 ms a blob. */
    cellar_pace_note(&pace.frame_s, 0.02);
    cellar_pace_note(&pace.budget_s, 0.002);
    cellar_pace_note(&pace.upload_s, 0.001);
    g_assert_cmpfloat_with_epsilon(cellar_pace_blobs_per_tick(&pace, 2), 5, 1e-6);
    for (int i = 0; i < 200; i++) {
        cellar_pace_note(&pace.decode_s, 0.1);
    }
    g_assert_cmpfloat_with_epsilon(cellar_pace_blobs_per_tick(&pace, 2), 1, 1e-6);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/link/restart", test_a_restarted_server_costs_one_alert_and_no_hole);
    g_test_add_func("/link/new-token", test_a_server_that_comes_back_with_a_token_is_reported);
    g_test_add_func("/link/patience", test_a_server_that_stays_away_is_given_up_on);
    g_test_add_func("/link/save", test_a_save_arrives_at_a_world_and_at_a_mount);
    g_test_add_func("/link/provisional",
                    test_a_provisional_generation_is_pushed_and_then_the_final_one);
    g_test_add_func("/link/ipv6", test_a_link_may_be_ipv6);
    g_test_add_func("/link/priorities", test_detail_that_has_waited_moves_up);
    g_test_add_func("/link/rate", test_a_slow_host_acknowledges_a_low_rate);
    g_test_add_func("/link/cache", test_the_cache_spares_a_second_run_and_is_checked_and_capped);
    g_test_add_func("/link/lies", test_lies_are_neither_drawn_nor_cached);
    g_test_add_func("/link/fly", test_fly_takes_a_link_and_its_token);
    g_test_add_func("/link/address", test_a_malformed_address_is_refused);
    g_test_add_func("/link/pace", test_the_pace_is_that_of_the_slower_stage);
    return g_test_run();
}
