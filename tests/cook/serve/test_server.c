/* The server, as its clients meet it. */
#include "cook/serve/gate.h"
#include "cook/serve/server.h"
#include "formats/manifest.h"
#include "tests/cook/serve/noise_world.h"
#include "tests/cook/serve/raw_client.h"
#include "tests/cook/whole/watching.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <utime.h>

#define TOKEN "a-token-that-is-long-enough"

enum { PATIENT_MS = 600000, SMALL_COUNT = 40, SMALL_BYTES = 1000 };

typedef struct served {
    const char *folder;
    GArray *list;
    const cellar_hash *hashes;
    cellar_server *server;
    const char *url;
} served;

static void clear_served(served *self) {
    g_clear_pointer(&self->server, cellar_server_free);
    g_array_unref(self->list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(served, clear_served)

/* A timeout that the test does not name is out of the reach of a busy machine. */
static served serve_noise(cellar_server_desc desc, uint32_t blob_count, uint32_t blob_bytes) {
    served self = {.folder = test_folder()};
    self.list = noise_world_write(self.folder, 1, blob_count, blob_bytes);
    self.hashes = &g_array_index(self.list, cellar_hash, 0);
    desc.folder = self.folder;
    desc.address = "127.0.0.1:0";
    desc.hello_ms = desc.hello_ms != 0 ? desc.hello_ms : PATIENT_MS;
    desc.silence_ms = desc.silence_ms != 0 ? desc.silence_ms : PATIENT_MS;
    g_autoptr(GError) error = NULL;
    self.server = cellar_server_new(&desc, &error);
    g_assert_no_error(error);
    self.url = cellar_server_url(self.server);
    return self;
}

static served serve(cellar_server_desc desc) {
    return serve_noise(desc, SMALL_COUNT, SMALL_BYTES);
}

static cellar_link_message expect(raw_client *client, cellar_link_kind kind) {
    const cellar_link_message message = raw_client_next(client);
    g_assert_cmpint(message.kind, ==, kind);
    return message;
}

static raw_client *join(const char *url, cellar_link_generation *generation) {
    raw_client *client = raw_client_connect(url);
    raw_client_hello(client, TOKEN);
    expect(client, CELLAR_LINK_WELCOME);
    const cellar_link_message message = expect(client, CELLAR_LINK_GENERATION);
    if (generation != NULL) {
        *generation = message.record.generation;
    }
    return client;
}

static void expect_refusal(raw_client *client, cellar_link_reason reason, const char *part) {
    cellar_link_message message = expect(client, CELLAR_LINK_REFUSAL);
    g_assert_cmpuint(message.record.refusal.reason, ==, reason);
    g_autofree char *text = g_strndup((const char *)message.tail, message.tail_bytes);
    test_assert_contains(text, part);
    for (const int64_t start_us = g_get_monotonic_time(); !client->has_ended; raw_wait(start_us)) {
        g_assert_false(raw_client_poll(client, &message));
    }
}

/* These must come, in this order. */
static void expect_blobs(raw_client *client, const cellar_hash *hashes, size_t count) {
    for (size_t done = 0; done < count;) {
        const cellar_link_batch batch = expect(client, CELLAR_LINK_BATCH).record.batch;
        g_assert_cmpuint(done + batch.blob_count, <=, count);
        for (uint32_t i = 0; i < batch.blob_count; i++) {
            const cellar_hash hash = expect(client, CELLAR_LINK_BLOB).record.blob;
            g_assert_true(cellar_hash_equal(hash, hashes[done++]));
        }
        raw_client_acknowledge(client, batch.number, 500);
    }
}

static void get_blobs(raw_client *client, const cellar_hash *hashes, size_t count) {
    raw_client_want(client, hashes, count);
    expect_blobs(client, hashes, count);
}

static void assert_still_serves(const served *world) {
    g_autoptr(raw_client) client = join(world->url, NULL);
    get_blobs(client, world->hashes, 3);
}

static void expect_missing(raw_client *client, cellar_hash hash) {
    raw_client_want(client, &hash, 1);
    const cellar_link_message message = expect(client, CELLAR_LINK_MISSING);
    g_assert_true(cellar_hash_equal(cellar_link_hash_at(&message, 0), hash));
}

static GByteArray *fetch(raw_client *client, cellar_link_generation generation) {
    raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_FETCH,
                                                  .record.fetch.hash = generation.hash});
    GByteArray *file = g_byte_array_new();
    while (file->len < generation.file_bytes) {
        const cellar_link_message message = expect(client, CELLAR_LINK_CHUNK);
        const guint offset = file->len;
        g_assert_cmpuint(message.record.chunk.offset, ==, offset);
        g_byte_array_set_size(file, offset + message.record.chunk.plain_bytes);
        g_assert_cmpint(cellar_link_unpack_chunk(&message, file->data + offset), ==,
                        CELLAR_FORMAT_OK);
    }
    g_assert_true(cellar_hash_equal(cellar_hash_bytes(file->data, file->len), generation.hash));
    return file;
}

static void wait_for_connections(const served *world, uint32_t count) {
    const int64_t start_us = g_get_monotonic_time();
    while (cellar_server_get_stats(world->server).connections != count) {
        raw_wait(start_us);
    }
}

static void test_the_manifest_comes_whole_and_blobs_by_urgency(void) {
    g_auto(served) world = serve_noise((cellar_server_desc){0}, 20000, 16);
    cellar_link_generation generation;
    g_autoptr(raw_client) client = join(world.url, &generation);
    g_autoptr(GByteArray) fetched = fetch(client, generation);
    g_autofree char *file = NULL;
    gsize size = 0;
    g_file_get_contents(test_path(world.folder, CELLAR_MANIFEST_NAME), &file, &size, NULL);
    g_assert_cmpmem(fetched->data, fetched->len, file, size);

    get_blobs(client, world.hashes, 600);
    expect_missing(client, generation.hash);
}

/* Returns with the first batch chosen. What is sent next is heard before it can be committed. */
static raw_client *join_until_chosen(const served *world) {
    raw_client *client = join(world->url, NULL);
    raw_client_want(client, world->hashes, SMALL_COUNT);
    const int64_t start_us = g_get_monotonic_time();
    while (cellar_server_get_stats(world->server).blobs_read == 0) {
        raw_wait(start_us);
    }
    return client;
}

static void test_a_withdrawn_want_is_never_sent(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) client = join_until_chosen(&world);
    raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_WITHDRAW,
                                                  .tail = (const uint8_t *)&world.hashes[2],
                                                  .tail_bytes = 20 * sizeof(cellar_hash)});
    expect_blobs(client, world.hashes, 2);
    expect_blobs(client, &world.hashes[22], SMALL_COUNT - 22);
}

static void test_a_teleport_discards_the_chosen_batch(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) client = join_until_chosen(&world);
    raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_TELEPORT});
    const cellar_link_batch batch = expect(client, CELLAR_LINK_BATCH).record.batch;
    g_assert_cmpuint(batch.number, ==, 1);
    /* The first epoch began with the generation. */
    g_assert_cmpuint(batch.epoch, ==, 2);
    g_assert_true(cellar_hash_equal(expect(client, CELLAR_LINK_BLOB).record.blob, world.hashes[0]));
}

/* Returns the length of the next batch, which it answers with `blobs_per_tick`. */
static uint32_t take_batch(raw_client *client, double blobs_per_tick) {
    const cellar_link_batch batch = expect(client, CELLAR_LINK_BATCH).record.batch;
    for (uint32_t i = 0; i < batch.blob_count; i++) {
        expect(client, CELLAR_LINK_BLOB);
    }
    raw_client_acknowledge(client, batch.number, blobs_per_tick);
    return batch.blob_count;
}

static void test_batches_follow_the_acknowledged_rate(void) {
    enum { COUNT = 200, SLOW = 3, FAST = 40 };
    g_auto(served) world = serve_noise((cellar_server_desc){0}, COUNT, 16);
    g_autoptr(raw_client) client = join(world.url, NULL);
    raw_client_want(client, world.hashes, COUNT);
    g_assert_cmpuint(take_batch(client, SLOW), ==, 9);
    for (int i = 0; i < 10; i++) {
        g_assert_cmpuint(take_batch(client, SLOW), <=, SLOW);
    }

    /* With no answer, nothing goes between two ticks, and each tick brings the whole rate. */
    take_batch(client, FAST);
    uint32_t count = 0;
    while (count < FAST) {
        const cellar_link_message message = raw_client_next(client);
        count = message.kind == CELLAR_LINK_BATCH ? message.record.batch.blob_count : 0;
    }
    g_assert_cmpuint(count, ==, FAST);
}

static void test_a_repeated_want_takes_its_new_place(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) client = join(world.url, NULL);
    const cellar_link_want wants[] = {
        {world.hashes[2], 1}, {world.hashes[1], 5}, {world.hashes[0], 9},
        {world.hashes[0], 2}, {world.hashes[2], 7},
    };
    raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_WANT,
                                                  .tail = (const uint8_t *)wants,
                                                  .tail_bytes = sizeof(wants)});
    expect_blobs(client, world.hashes, 3);
}

static void test_clients_share_a_read(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) first = join(world.url, NULL);
    g_autoptr(raw_client) second = join(world.url, NULL);
    raw_client_want(first, world.hashes, 1);
    raw_client_want(second, world.hashes, 1);
    expect_blobs(first, world.hashes, 1);
    expect_blobs(second, world.hashes, 1);
    g_assert_cmpuint(cellar_server_get_stats(world.server).blobs_read, ==, 1);
}

static void test_a_generation_is_pushed_and_the_last_stays_readable(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    cellar_link_generation old;
    g_autoptr(raw_client) client = join(world.url, &old);

    test_write(world.folder, CELLAR_MANIFEST_NAME, "half a manifest", -1);
    cellar_server_refresh(world.server);
    g_byte_array_unref(fetch(client, old));

    g_autofree char *old_pak = noise_world_pak_path(world.folder);
    g_assert_cmpint(g_unlink(old_pak), ==, 0);
    g_autoptr(GArray) newer = noise_world_write(world.folder, 2, 3, SMALL_BYTES);
    g_byte_array_unref(fetch(client, expect(client, CELLAR_LINK_GENERATION).record.generation));
    get_blobs(client, &g_array_index(newer, cellar_hash, 0), 3);
    get_blobs(client, world.hashes, 3);
}

static void test_a_damaged_blob_is_missing(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autofree char *path = noise_world_pak_path(world.folder);
    FILE *pak = fopen(path, "r+b");
    g_assert_nonnull(pak);
    fseek(pak, CELLAR_PAK_BLOBS_OFFSET, SEEK_SET);
    fputs("damage", pak);
    fclose(pak);

    g_autoptr(raw_client) client = join(world.url, NULL);
    expect_missing(client, world.hashes[0]);
    get_blobs(client, &world.hashes[1], 2);

    g_array_unref(noise_world_write(world.folder, 1, SMALL_COUNT, SMALL_BYTES));
    get_blobs(client, world.hashes, 1);
}

static void test_garbage_is_refused(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) stranger = raw_client_connect(world.url);
    static const char REQUEST[] = "GET /world.cellar HTTP/1.0\r\n\r\n";
    raw_client_send_bytes(stranger, REQUEST, strlen(REQUEST));
    expect_refusal(stranger, CELLAR_LINK_REFUSED_CONDUCT, "no message");

    g_autoptr(raw_client) hasty = raw_client_connect(world.url);
    raw_client_want(hasty, world.hashes, 1);
    expect_refusal(hasty, CELLAR_LINK_REFUSED_CONDUCT, "hello");

    g_autoptr(raw_client) wordy = join(world.url, NULL);
    raw_client_send(wordy, (cellar_link_message){.kind = (cellar_link_kind)33});
    get_blobs(wordy, world.hashes, 1);
    const cellar_link_header header = {CELLAR_LINK_BLOB, 1 << 20};
    raw_client_send_bytes(wordy, &header, sizeof(header));
    expect_refusal(wordy, CELLAR_LINK_REFUSED_CONDUCT, "no message");
    assert_still_serves(&world);
}

static void test_a_wrong_token_is_refused(void) {
    g_auto(served) world = serve((cellar_server_desc){.token = TOKEN});
    const char *const tokens[] = {"", "a-token", TOKEN "s", "a-token-that-is-long-enougH"};
    for (size_t i = 0; i < G_N_ELEMENTS(tokens); i++) {
        g_autoptr(raw_client) client = raw_client_connect(world.url);
        raw_client_hello(client, tokens[i]);
        raw_client_want(client, world.hashes, 1);
        expect_refusal(client, CELLAR_LINK_REFUSED_TOKEN, "token");
    }
    assert_still_serves(&world);
}

static void test_silence_times_out(void) {
    g_auto(served) unspoken = serve((cellar_server_desc){.hello_ms = 1});
    g_autoptr(raw_client) stranger = raw_client_connect(unspoken.url);
    expect_refusal(stranger, CELLAR_LINK_REFUSED_CONDUCT, "no hello");

    g_auto(served) hushed = serve((cellar_server_desc){.silence_ms = 1});
    g_autoptr(raw_client) client = join(hushed.url, NULL);
    expect_refusal(client, CELLAR_LINK_REFUSED_CONDUCT, "silent");
}

static void test_acknowledgements_must_answer_batches(void) {
    g_auto(served) world = serve((cellar_server_desc){.acknowledge_ms = 1});
    g_autoptr(raw_client) eager = join(world.url, NULL);
    raw_client_acknowledge(eager, 1, 500);
    expect_refusal(eager, CELLAR_LINK_REFUSED_CONDUCT, "not waiting");

    g_autoptr(raw_client) mute = join(world.url, NULL);
    raw_client_want(mute, world.hashes, SMALL_COUNT);
    g_assert_cmpuint(expect(mute, CELLAR_LINK_BATCH).record.batch.blob_count, ==, 9);
    for (int i = 0; i < 9; i++) {
        expect(mute, CELLAR_LINK_BLOB);
    }
    expect_refusal(mute, CELLAR_LINK_REFUSED_CONDUCT, "in time");
}

static void test_connections_have_limits(void) {
    g_auto(served) world = serve((cellar_server_desc){.max_clients = 2});
    g_autoptr(raw_client) first = join(world.url, NULL);
    g_autoptr(GPtrArray) silent = g_ptr_array_new_with_free_func((GDestroyNotify)raw_client_free);
    for (int i = 0; i < 10; i++) {
        g_ptr_array_add(silent, raw_client_connect(world.url));
    }
    g_autoptr(raw_client) second = join(world.url, NULL);
    g_assert_cmpuint(cellar_server_get_stats(world.server).connections, ==, 2);

    g_autoptr(raw_client) third = raw_client_connect(world.url);
    raw_client_hello(third, "");
    expect_refusal(third, CELLAR_LINK_REFUSED_BUSY, "clients");
    get_blobs(first, world.hashes, 1);
}

static void test_a_client_that_stops_mid_batch_costs_one_batch(void) {
    enum { COUNT = 5 };
    g_auto(served) world = serve_noise((cellar_server_desc){0}, COUNT, CELLAR_BLOB_MAX_BYTES);
    raw_client *stuck = join(world.url, NULL);
    raw_client_want(stuck, world.hashes, COUNT);
    raw_client_acknowledge(stuck, expect(stuck, CELLAR_LINK_BATCH).record.batch.number, 500);

    g_autoptr(raw_client) other = join(world.url, NULL);
    get_blobs(other, world.hashes, COUNT);
    const uint64_t queued_bytes = cellar_server_get_stats(world.server).queued_bytes;
    g_assert_cmpuint(queued_bytes, <, CELLAR_BLOB_MAX_BYTES + (512 << 10));

    raw_client_free(stuck);
    wait_for_connections(&world, 1);
    get_blobs(other, world.hashes, 1);
    g_assert_cmpuint(cellar_server_get_stats(world.server).queued_bytes, ==, 0);
}

static void test_a_client_that_never_reads_is_dropped(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) deaf = join(world.url, NULL);
    static const cellar_hash UNKNOWN[CELLAR_LINK_MAX_LIST];
    const int64_t start_us = g_get_monotonic_time();
    while (cellar_server_get_stats(world.server).clients > 0) {
        raw_client_want(deaf, UNKNOWN, G_N_ELEMENTS(UNKNOWN));
        raw_wait(start_us);
        g_assert_cmpuint(cellar_server_get_stats(world.server).queued_bytes, <, 6 << 20);
    }
    assert_still_serves(&world);
}

static void test_a_restart_gets_the_same_port(void) {
    g_auto(served) world = serve((cellar_server_desc){0});
    g_autoptr(raw_client) client = join(world.url, NULL);
    g_autofree char *address = g_strdup(world.url + strlen(CELLAR_LINK_SCHEME));
    const cellar_server_desc desc = {.folder = world.folder, .address = address};
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_server_new(&desc, &error));
    test_assert_contains(error->message, "cannot listen");

    cellar_server_free(world.server);
    world.server = cellar_server_new(&desc, NULL);
    g_assert_nonnull(world.server);
    world.url = address;
    assert_still_serves(&world);
}

static void assert_command_fails(const char *world, const char *address, const char *token,
                                 const char *part) {
    const char *path = test_write(test_folder(), "token", token != NULL ? token : "", -1);
    const test_run run = test_cellar("serve", world, "--listen", address,
                                     token != NULL ? "--token-file" : NULL, path, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, part);
    g_assert_null(strstr(run.err, "hush"));
}

static void test_the_command_refuses_what_is_unsafe_or_wrong(void) {
    const char *folder = test_folder();
    assert_command_fails(folder, "127.0.0.1:0", NULL, "no world");
    g_array_unref(noise_world_write(folder, 1, 1, SMALL_BYTES));
    assert_command_fails(folder, "0.0.0.0:0", NULL, "--token-file");
    assert_command_fails(folder, "0.0.0.0:0", "hush\n", "at least 16");
    assert_command_fails(folder, "127.0.0.1:0", " \n", "one line");
    assert_command_fails(folder, "127.0.0.1:0", "hush\nhush\n", "one line");
    assert_command_fails(folder, "[::]:0", NULL, "--token-file");
    assert_command_fails(folder, "7845", NULL, "HOST:PORT");
    assert_command_fails(folder, "127.0.0.1:70000", NULL, "HOST:PORT");
}

static void die_with_parent(G_GNUC_UNUSED gpointer user) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static test_watch start_command(const char *source, const char *cache) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    const char *token = test_write(test_folder(), "token", TOKEN "\r\n", -1);
    GSubprocess *process = g_subprocess_launcher_spawn(
        launcher, NULL, TEST_CELLAR_PROGRAM, "serve", source, "--listen", "127.0.0.1:0", "--cache",
        cache, "--token-file", token, "--json", NULL);
    g_assert_nonnull(process);
    return (test_watch){process, g_data_input_stream_new(g_subprocess_get_stdout_pipe(process))};
}

static const char *await_url(test_watch *command) {
    return json_string_value(json_object_get(test_watch_poll(command, PATIENT_MS), "url"));
}

static uint64_t count_placements(raw_client *client, cellar_link_generation generation) {
    g_autoptr(GByteArray) file = fetch(client, generation);
    cellar_manifest manifest;
    g_assert_cmpint(cellar_manifest_read(file->data, file->len, &manifest), ==, CELLAR_FORMAT_OK);
    return manifest.world->placements;
}

static void test_the_command_pushes_saves_and_outlasts_a_broken_one(void) {
    const char *source = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    test_watch command = start_command(source, test_folder());
    const char *url = await_url(&command);
    g_assert_true(test_is_true(test_watch_next(&command), "ok"));

    test_write(source, "things.csv", "asset,x,y,z\nbx,0,0,0\n", -1);
    while (test_is_true(test_watch_next(&command), "ok")) {
        g_test_message("a cook from before the save");
    }
    cellar_link_generation generation;
    g_autoptr(raw_client) client = join(url, &generation);
    g_assert_cmpuint(count_placements(client, generation), ==, 1);

    test_write(source, "things.csv", "asset,x,y,z\nbox,0,0,0\nbox,9,0,0\n", -1);
    generation = expect(client, CELLAR_LINK_GENERATION).record.generation;
    g_assert_cmpuint(count_placements(client, generation), ==, 2);
    test_watch_stop(&command, SIGTERM);
}

static void test_the_command_prunes_old_folders_and_shares_none(void) {
    const char *cache = test_folder();
    const char *stale = test_write(cache, "served/old.cooked/" CELLAR_MANIFEST_NAME, "old", -1);
    struct utimbuf long_ago = {0};
    g_assert_cmpint(g_utime(test_write(cache, "served/old.lock", "", -1), &long_ago), ==, 0);

    const char *source = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    test_watch commands[2];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        commands[i] = start_command(source, cache);
        g_assert_nonnull(await_url(&commands[i]));
    }
    g_assert_false(g_file_test(stale, G_FILE_TEST_EXISTS));

    g_autoptr(GDir) listing = g_dir_open(test_path(cache, "served"), 0, NULL);
    size_t folder_count = 0;
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        folder_count += g_str_has_suffix(name, ".cooked");
    }
    g_assert_cmpuint(folder_count, ==, G_N_ELEMENTS(commands));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        test_watch_stop(&commands[i], SIGTERM);
    }
}

static void test_the_url_of_every_address_names_the_host(void) {
    g_autofree char *named = g_strdup_printf("cellar://%s:7845", g_get_host_name());
    const char *const cases[][2] = {
        {"0.0.0.0", named}, {"::", named}, {"::1", "cellar://[::1]:7845"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GSocketAddress) address =
            g_inet_socket_address_new_from_string(cases[i][0], 7845);
        g_autofree char *url = cellar_gate_url(address);
        g_assert_cmpstr(url, ==, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/serve/server/the-manifest-comes-whole-and-blobs-by-urgency",
                    test_the_manifest_comes_whole_and_blobs_by_urgency);
    g_test_add_func("/serve/server/a-withdrawn-want-is-never-sent",
                    test_a_withdrawn_want_is_never_sent);
    g_test_add_func("/serve/server/a-teleport-discards-the-chosen-batch",
                    test_a_teleport_discards_the_chosen_batch);
    g_test_add_func("/serve/server/clients-share-a-read", test_clients_share_a_read);
    g_test_add_func("/serve/server/a-generation-is-pushed-and-the-last-stays-readable",
                    test_a_generation_is_pushed_and_the_last_stays_readable);
    g_test_add_func("/serve/server/a-damaged-blob-is-missing", test_a_damaged_blob_is_missing);
    g_test_add_func("/serve/server/url", test_the_url_of_every_address_names_the_host);
    g_test_add_func("/serve/server/garbage-is-refused", test_garbage_is_refused);
    g_test_add_func("/serve/server/a-wrong-token-is-refused", test_a_wrong_token_is_refused);
    g_test_add_func("/serve/server/silence-times-out", test_silence_times_out);
    g_test_add_func("/serve/server/acknowledgements-must-answer-batches",
                    test_acknowledgements_must_answer_batches);
    g_test_add_func("/serve/server/connections-have-limits", test_connections_have_limits);
    g_test_add_func("/serve/server/a-client-that-stops-mid-batch-costs-one-batch",
                    test_a_client_that_stops_mid_batch_costs_one_batch);
    g_test_add_func("/serve/server/a-client-that-never-reads-is-dropped",
                    test_a_client_that_never_reads_is_dropped);
    g_test_add_func("/serve/server/a-restart-gets-the-same-port",
                    test_a_restart_gets_the_same_port);
    g_test_add_func("/serve/server/the-command-refuses-what-is-unsafe-or-wrong",
                    test_the_command_refuses_what_is_unsafe_or_wrong);
    g_test_add_func("/serve/server/the-command-pushes-saves-and-outlasts-a-broken-one",
                    test_the_command_pushes_saves_and_outlasts_a_broken_one);
    g_test_add_func("/serve/server/batches-follow-the-acknowledged-rate",
                    test_batches_follow_the_acknowledged_rate);
    g_test_add_func("/serve/server/a-repeated-want-takes-its-new-place",
                    test_a_repeated_want_takes_its_new_place);
    g_test_add_func("/serve/server/the-command-prunes-old-folders-and-shares-none",
                    test_the_command_prunes_old_folders_and_shares_none);
    return g_test_run();
}
