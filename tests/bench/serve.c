/* `cellar serve` with a crowd of clients, and through a slow line. */
#include "tests/bench/bench.h"
#include "tests/bench/proxy.h"
#include "tests/cook/serve/noise_world.h"
#include "tests/cook/serve/raw_client.h"

#include <string.h>

enum {
    BLOB_COUNT = 4000,
    BLOB_BYTES = 16 << 10,
    CROWD_CLIENTS = 100,
    CROWD_BLOBS = 500, /* For each. */
    CROWD_RUNS = 5,
    SLOW_BLOB_MS = 100,
    SOUND_COUNT = 2000,
    SOUND_BYTES = 32 << 10,
    LINE_DELAY_MS = 100,
    LINE_BYTES_PER_S = 10 * 1000 * 1000,
};

typedef struct service {
    GSubprocess *process;
    char *url;
} service;

typedef struct taker {
    raw_client *client;
    bool is_slow;
    double rested_ms; /* Until then, a slow one reads nothing. */
    cellar_link_batch batch;
    uint32_t blob_count;
} taker;

static service start_service(const char *folder) {
    service started = {0};
    g_autoptr(GError) error = NULL;
    started.process = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, BENCH_CELLAR_PROGRAM,
                                       "serve", folder, "--listen", "127.0.0.1:0", NULL);
    if (started.process == NULL) {
        bench_fail("%s", error->message);
    }
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(started.process));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(lines), FALSE);
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    if (line == NULL) {
        bench_fail("cellar serve did not start");
    }
    started.url = g_strdup(strstr(line, CELLAR_LINK_SCHEME));
    return started;
}

static void stop_service(service *served) {
    g_subprocess_force_exit(served->process);
    g_subprocess_wait(served->process, NULL, NULL);
    g_object_unref(served->process);
    g_free(served->url);
}

static double peak_memory_mib(const service *served) {
    g_autofree char *path =
        g_strdup_printf("/proc/%s/status", g_subprocess_get_identifier(served->process));
    g_autofree char *status = NULL;
    const char *line =
        g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, "VmHWM:") : NULL;
    if (line == NULL) {
        bench_fail("%s does not tell the server's memory", path);
    }
    return g_ascii_strtod(line + strlen("VmHWM:"), NULL) / 1024;
}

static taker start_taker(const char *url, const cellar_hash *hashes) {
    const taker self = {.client = raw_client_connect(url)};
    raw_client_hello(self.client, "");
    raw_client_want(self.client, hashes, CROWD_BLOBS);
    return self;
}

static void take_blob(taker *self) {
    self->blob_count++;
    self->batch.blob_count--;
    if (self->batch.blob_count == 0) {
        raw_client_acknowledge(self->client, self->batch.number, CELLAR_LINK_MAX_BATCH_BLOBS);
    }
    if (self->is_slow) {
        self->rested_ms = bench_wall_ms() + SLOW_BLOB_MS;
    }
}

static void take_what_came(taker *self) {
    cellar_link_message message;
    while (bench_wall_ms() >= self->rested_ms && raw_client_poll(self->client, &message)) {
        if (message.kind == CELLAR_LINK_BATCH) {
            self->batch = message.record.batch;
        } else if (message.kind == CELLAR_LINK_BLOB) {
            take_blob(self);
        }
    }
    if (self->client->has_ended) {
        bench_fail("the server hung up on a client");
    }
}

/* Until all but the first client have their blobs. */
static double crowd_ms(const char *url, const GArray *hashes, bool has_slow_one) {
    const int64_t start_us = g_get_monotonic_time();
    taker crowd[CROWD_CLIENTS];
    for (guint i = 0; i < CROWD_CLIENTS; i++) {
        const guint first = i * (BLOB_COUNT - CROWD_BLOBS) / CROWD_CLIENTS;
        crowd[i] = start_taker(url, &g_array_index(hashes, cellar_hash, first));
    }
    crowd[0].is_slow = has_slow_one;

    for (bool is_done = false; !is_done; raw_wait(start_us)) {
        is_done = true;
        for (size_t i = 0; i < CROWD_CLIENTS; i++) {
            take_what_came(&crowd[i]);
            is_done = is_done && (i == 0 || crowd[i].blob_count == CROWD_BLOBS);
        }
    }
    const double elapsed_ms = (double)(g_get_monotonic_time() - start_us) / 1e3;
    for (size_t i = 0; i < CROWD_CLIENTS; i++) {
        raw_client_free(crowd[i].client);
    }
    return elapsed_ms;
}

static void measure_crowd(bench *self) {
    g_autofree char *folder = g_build_filename(self->work_folder, "noise.cooked", NULL);
    g_autoptr(GArray) hashes = noise_world_write(folder, 1, BLOB_COUNT, BLOB_BYTES);
    service served = start_service(folder);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < CROWD_RUNS; i++) {
        const double quick_ms = crowd_ms(served.url, hashes, false);
        const double ratio = crowd_ms(served.url, hashes, true) / quick_ms;
        g_array_append_val(times, quick_ms);
        g_array_append_val(ratios, ratio);
    }
    bench_report(self, (bench_figure){.subject = "serve",
                                      .what = "100 clients, 8 MB each",
                                      .value = bench_quantile(times, 0.5),
                                      .unit = "ms"});
    bench_report(self, (bench_figure){.subject = "serve",
                                      .what = "with one slow client / with none",
                                      .value = bench_quantile(ratios, 0.5),
                                      .unit = "x",
                                      .at_most = 1.25});
    bench_report(self, (bench_figure){.subject = "serve",
                                      .what = "the server's peak memory",
                                      .value = peak_memory_mib(&served),
                                      .unit = "MiB"});
    stop_service(&served);
}

/* Data assets in one spot, so that a game wants them all at once. LZ4 cannot shrink them. */
static bench_world *cook_sounds(const bench *self) {
    g_autofree char *folder = g_build_filename(self->work_folder, "sounds", NULL);
    g_autoptr(GString) world = g_string_new("{\"assets\": {");
    g_autoptr(GString) table = g_string_new("asset,x,y,z\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree char *noise = g_malloc0(SOUND_BYTES + 1);
    for (int i = 0; i < SOUND_COUNT; i++) {
        for (size_t k = 0; k < SOUND_BYTES; k++) {
            noise[k] = (char)g_rand_int_range(random, 1, 256);
        }
        g_autofree char *name = g_strdup_printf("sound%d", i);
        bench_write(folder, name, noise);
        g_string_append_printf(world, "%s\"%s\": {\"source\": \"%s\", \"kind\": \"data\"}",
                               i > 0 ? ", " : "", name, name);
        g_string_append_printf(table, "%s,%de-2,0,0\n", name, i);
    }
    g_string_append(world, "}, \"layers\": [{\"name\": \"all\", \"placements\": [\"all.csv\"]}]}");
    bench_write(folder, "world.json", world->str);
    bench_write(folder, "all.csv", table->str);
    bench_write(folder, "route.csv", "t,x,y,z\n0,0,2,0\n0.1,0,2,0\n");
    return bench_cook(self, folder);
}

static void fly(const char *url, const bench_world *world) {
    g_autofree char *route = g_build_filename(world->authored, "route.csv", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) flight =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, &error, BENCH_CELLAR_PROGRAM, "fly",
                         url, "--route", route, NULL);
    if (flight == NULL || !g_subprocess_wait_check(flight, NULL, &error)) {
        bench_fail("the flight over the link: %s", error->message);
    }
}

static void measure_line(bench *self) {
    g_autoptr(bench_world) world = cook_sounds(self);
    service served = start_service(world->cooked);
    proxy *line = proxy_start(served.url, LINE_DELAY_MS, LINE_BYTES_PER_S);
    fly(proxy_url(line), world);
    bench_report(self, (bench_figure){.subject = "serve",
                                      .what = "a game's load / 10 MB/s, 100 ms away",
                                      .value = proxy_finish(line),
                                      .unit = "x",
                                      .at_least = 0.8});
    stop_service(&served);
}

void bench_serve(bench *self) {
    measure_crowd(self);
    measure_line(self);
}
