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
    LINE_DELAY_MS = 100,
    LINE_BYTES_PER_S = 10 * 1000 * 1000,
};

typedef struct service {
    GSubprocess *process;
    char *url;
    GArray *hashes;
} service;

typedef struct taker {
    raw_client *client;
    bool is_slow;
    double rested_ms; /* Until then, a slow one reads nothing. */
    cellar_link_batch batch;
    uint32_t blob_count;
} taker;

static service start_service(const bench *self) {
    g_autofree char *folder = g_build_filename(self->work_folder, "noise.cooked", NULL);
    service started = {.hashes = noise_world_write(folder, 1, BLOB_COUNT, BLOB_BYTES)};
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
    g_array_unref(served->hashes);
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

static taker start_taker(const service *served, const char *url, guint first, guint count) {
    const taker self = {.client = raw_client_connect(url)};
    raw_client_hello(self.client, "");
    raw_client_want(self.client, &g_array_index(served->hashes, cellar_hash, first), count);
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
static double crowd_ms(const service *served, bool has_slow_one) {
    const int64_t start_us = g_get_monotonic_time();
    taker crowd[CROWD_CLIENTS];
    for (guint i = 0; i < CROWD_CLIENTS; i++) {
        const guint first = i * (BLOB_COUNT - CROWD_BLOBS) / CROWD_CLIENTS;
        crowd[i] = start_taker(served, served->url, first, CROWD_BLOBS);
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

static void measure_crowd(bench *self, const service *served) {
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < CROWD_RUNS; i++) {
        const double quick_ms = crowd_ms(served, false);
        const double ratio = crowd_ms(served, true) / quick_ms;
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
                                      .value = peak_memory_mib(served),
                                      .unit = "MiB"});
}

static void measure_line(bench *self, const service *served) {
    proxy *line = proxy_start(served->url, LINE_DELAY_MS, LINE_BYTES_PER_S);
    const int64_t start_us = g_get_monotonic_time();
    taker far = start_taker(served, proxy_url(line), 0, BLOB_COUNT);
    while (far.blob_count < BLOB_COUNT) {
        take_what_came(&far);
        raw_wait(start_us);
    }
    const double elapsed_s = (double)(g_get_monotonic_time() - start_us) / G_TIME_SPAN_SECOND;
    raw_client_free(far.client);
    proxy_finish(line);

    const double bytes_per_s = (double)BLOB_COUNT * BLOB_BYTES / elapsed_s;
    bench_report(self, (bench_figure){.subject = "serve",
                                      .what = "blobs / a line of 100 ms and 10 MB/s",
                                      .value = bytes_per_s / LINE_BYTES_PER_S,
                                      .unit = "x",
                                      .at_least = 0.8});
}

void bench_serve(bench *self) {
    service served = start_service(self);
    measure_crowd(self, &served);
    measure_line(self, &served);
    stop_service(&served);
}
