/* Cellar beside OpenSceneGraph's DatabasePager, on the same cells. Each trip is a run of
 * bench-pager, which is in pager/. */
#include "tests/bench/pager.h"

#include "tests/bench/player.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { ROUND_COUNT = 5, ROUTE_ROUND_COUNT = 3, MAX_ROUTE_FRAMES = 60 * 120 };

static const double MIN_TIMES_SOONER = 3;
static const double MAX_BYTE_SHARE = 0.5;

/* Of the pager's peak. The rest is for what no budget counts: malloc's slack, and stacks. */
static const double BUDGET_SHARE = 0.9;

static const char *const EXTENSIONS[] = {"ive", "osgb"};

typedef enum side { SIDE_CELLAR, SIDE_PLAIN, SIDE_ZLIB, SIDE_COUNT } side;

static const char *const SIDE_NAMES[SIDE_COUNT] = {"Cellar", "plain", "zlib"};

/* Who makes a trip. */
typedef struct contender {
    const char *extension; /* NULL for Cellar. */
    const char *compression;
    guint64 amount; /* The pager's threads, or Cellar's memory budget. */
} contender;

typedef struct comparison {
    bench *bench;
    const bench_world *world;
    bool has_targets;
    char *folder;
    char *eyes_file;
    contender contenders[SIDE_COUNT];
} comparison;

typedef struct trip {
    double open_ms;
    double teleport_ms;
    double teleport_cpu_ms;
    double p99_ms;
    double peak_bytes;
    double triangles; /* These two are of the cuts at its stops. */
    guint64 cuts;
} trip;

typedef struct condition {
    const char *name;
    const char *trip;
    bool is_cold;
} condition;

static const condition WARM = {"warm", "teleport", false};
static const condition COLD = {"cold", "teleport", true};
static const condition RUSHED = {"unpaced", "rush", false};
static const condition ROUTE = {"route", "route", false};
static const condition FRUGAL = {"frugal", "frugal", false};

static char *run_driver(const char *const *arguments) {
    char *output = NULL;
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL,
                      &status, &error) ||
        !g_spawn_check_wait_status(status, &error)) {
        bench_fail("%s, which needs OpenSceneGraph: %s", arguments[0], error->message);
    }
    return output;
}

static char *find_folder(const comparison *self, const contender *who) {
    if (who->extension == NULL) {
        return g_strdup(self->world->cooked);
    }
    return g_strdup_printf("%s/%s-%s", self->folder, who->compression, who->extension);
}

/* Drops the files from the page cache, or reads them into it. Returns their bytes. */
static double prepare_files(const char *folder, bool is_cold) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    double bytes = 0;
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0) {
            bench_fail("%s cannot be read", path);
        }
        bytes += (double)lseek(file, 0, SEEK_END);
        if (is_cold) {
            posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
        } else {
            g_autofree char *contents = NULL;
            g_file_get_contents(path, &contents, NULL, NULL);
        }
        close(file);
    }
    return bytes;
}

static trip make_trip(const comparison *self, const contender *who, const condition *how) {
    const bool is_cellar = who->extension == NULL;
    g_autofree char *folder = find_folder(self, who);
    g_autofree char *path =
        is_cellar ? g_strdup(folder) : g_strdup_printf("%s/root.%s", folder, who->extension);
    g_autofree char *amount = g_strdup_printf("%" G_GUINT64_FORMAT, who->amount);
    prepare_files(folder, how->is_cold);
    g_autofree char *output =
        run_driver((const char *[]){BENCH_PAGER_PROGRAM, how->trip, self->eyes_file,
                                    is_cellar ? "cellar" : "osg", path, amount, NULL});

    trip made = {0};
    const char *cuts = NULL;
    json_t *report = json_loads(output, 0, NULL);
    if (json_unpack(report, "{sF sF sF sF sF sF ss}", "open_ms", &made.open_ms, "teleport_ms",
                    &made.teleport_ms, "teleport_cpu_ms", &made.teleport_cpu_ms, "p99_ms",
                    &made.p99_ms, "peak_bytes", &made.peak_bytes, "triangles", &made.triangles,
                    "cuts", &cuts) != 0) {
        bench_fail("bench-pager printed no report: %s", output);
    }
    made.cuts = g_ascii_strtoull(cuts, NULL, 16);
    json_decref(report);
    return made;
}

/* `field` is the offset of one of a trip's doubles. */
static double find_median(const GArray *trips, size_t field) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < trips->len; i++) {
        g_array_append_val(values, G_STRUCT_MEMBER(double, &g_array_index(trips, trip, i), field));
    }
    return bench_quantile(values, 0.5);
}

static void report(const comparison *self, bench_figure figure) {
    figure.subject = self->world->name;
    if (!self->has_targets) {
        figure.at_least = 0;
        figure.at_most = 0;
    }
    bench_report(self->bench, figure);
}

/* The format and the number of threads with which the pager is soonest at full detail. */
static contender tune_pager(const comparison *self, const char *compression) {
    const guint cores = g_get_num_processors();
    const guint thread_counts[] = {MAX(cores / 2, 1), cores, 2 * cores};
    contender best = {0};
    double best_ms = INFINITY;
    for (size_t format = 0; format < G_N_ELEMENTS(EXTENSIONS); format++) {
        for (size_t i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
            const contender tried = {EXTENSIONS[format], compression, thread_counts[i]};
            const trip made = make_trip(self, &tried, &RUSHED);
            if (made.open_ms + made.teleport_ms < best_ms) {
                best_ms = made.open_ms + made.teleport_ms;
                best = tried;
            }
        }
    }
    g_autofree char *what =
        g_strdup_printf("pager, %s: best as .%s with", compression, best.extension);
    report(self, (bench_figure){.what = what, .value = (double)best.amount, .unit = "threads"});
    return best;
}

static void report_times(const comparison *self, const char *name, GArray *const *trips,
                         size_t field, double min_times_sooner) {
    const double own_ms = find_median(trips[SIDE_CELLAR], field);
    for (side who = 0; who < SIDE_COUNT; who++) {
        const double time_ms = find_median(trips[who], field);
        g_autofree char *what = g_strdup_printf("%s: %s", name, SIDE_NAMES[who]);
        g_autofree char *ratio = g_strdup_printf("%s to ours", what);
        report(self, (bench_figure){.what = what, .value = time_ms, .unit = "ms"});
        if (who != SIDE_CELLAR) {
            report(self, (bench_figure){.what = ratio,
                                        .value = time_ms / own_ms,
                                        .unit = "x",
                                        .at_least = min_times_sooner});
        }
    }
}

static void compare_teleports(const comparison *self, const condition *how) {
    GArray *trips[SIDE_COUNT];
    for (side who = 0; who < SIDE_COUNT; who++) {
        trips[who] = g_array_new(FALSE, FALSE, sizeof(trip));
    }
    /* They take turns, so that a busy spell falls on all alike. */
    for (int turn = 0; turn < ROUND_COUNT * SIDE_COUNT; turn++) {
        const trip made = make_trip(self, &self->contenders[turn % SIDE_COUNT], how);
        g_array_append_val(trips[turn % SIDE_COUNT], made);
        const trip *own = &g_array_index(trips[SIDE_CELLAR], trip, 0);
        if (made.cuts != own->cuts || made.triangles != own->triangles) {
            bench_fail("%s: Cellar and the pager draw different cells", self->world->name);
        }
    }

    g_autofree char *teleport = g_strdup_printf("teleport, %s", how->name);
    report_times(self, teleport, trips, offsetof(trip, teleport_ms),
                 how == &WARM ? MIN_TIMES_SOONER : 0);
    if (how == &WARM) {
        report_times(self, "teleport, processor time", trips, offsetof(trip, teleport_cpu_ms), 0);
        report_times(self, "opening at full detail", trips, offsetof(trip, open_ms), 0);
    }
    for (side who = 0; who < SIDE_COUNT; who++) {
        g_array_unref(trips[who]);
    }
}

static void compare_bytes(const comparison *self) {
    double pager_bytes = INFINITY;
    for (size_t format = 0; format < G_N_ELEMENTS(EXTENSIONS); format++) {
        g_autofree char *folder = find_folder(self, &(contender){EXTENSIONS[format], "zlib", 0});
        pager_bytes = fmin(pager_bytes, prepare_files(folder, false));
    }
    const double own_bytes = prepare_files(self->world->cooked, false);
    report(self, (bench_figure){.what = "files: Cellar", .value = own_bytes / 1e6, .unit = "MB"});
    report(self, (bench_figure){.what = "files: zlib", .value = pager_bytes / 1e6, .unit = "MB"});
    report(self, (bench_figure){.what = "files: ours to zlib",
                                .value = own_bytes / pager_bytes,
                                .unit = "x",
                                .at_most = MAX_BYTE_SHARE});
}

static void report_pair(const comparison *self, const char *name, const char *unit, double own,
                        double peer) {
    g_autofree char *own_name = g_strdup_printf("%s: Cellar", name);
    g_autofree char *peer_name = g_strdup_printf("%s: pager", name);
    g_autofree char *ratio_name = g_strdup_printf("%s: ours to its", name);
    report(self, (bench_figure){.what = own_name, .value = own, .unit = unit});
    report(self, (bench_figure){.what = peer_name, .value = peer, .unit = unit});
    report(self,
           (bench_figure){.what = ratio_name, .value = own / peer, .unit = "x", .at_most = 1});
}

/* The pager may hold a tiny world in less than Cellar can open it in. */
static double choose_budget_bytes(const comparison *self, const trip *paged) {
    player game;
    player_open(&game, self->world);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game.world, &info);
    player_close(&game);
    return fmax(paged->peak_bytes * BUDGET_SHARE, (double)info.min_memory_bytes);
}

/* On a FRUGAL route the pager drops all that it does not draw, and Cellar must make do with the
 * memory that it took. On any other, both keep all. */
static void compare_routes(const comparison *self, const condition *how) {
    g_autoptr(GArray) peer = g_array_new(FALSE, FALSE, sizeof(trip));
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(trip));
    for (int round = 0; round < ROUTE_ROUND_COUNT; round++) {
        const trip paged = make_trip(self, &self->contenders[SIDE_PLAIN], how);
        const double budget_bytes = how == &FRUGAL ? choose_budget_bytes(self, &paged) : 0;
        const trip streamed = make_trip(self, &(contender){.amount = (guint64)budget_bytes}, how);
        g_array_append_val(peer, paged);
        g_array_append_val(own, streamed);
    }

    const size_t p99 = offsetof(trip, p99_ms);
    g_autofree char *name = g_strdup_printf("%s, main thread p99", how->name);
    report_pair(self, name, "ms", find_median(own, p99), find_median(peer, p99));
    if (how != &FRUGAL) {
        return;
    }
    const size_t peak = offsetof(trip, peak_bytes);
    const size_t triangles = offsetof(trip, triangles);
    report_pair(self, "frugal, peak memory", "MB", find_median(own, peak) / 1e6,
                find_median(peer, peak) / 1e6);
    report(self, (bench_figure){.what = "frugal, triangles: ours to its",
                                .value = find_median(own, triangles) / find_median(peer, triangles),
                                .unit = "x",
                                .at_least = 1});
}

/* The first viewer's position in each frame. */
static void write_eyes(const comparison *self) {
    g_autoptr(cellar_route) route = player_read_route(self->world);
    g_autoptr(GString) text = g_string_new(NULL);
    const double frame_count =
        fmin(cellar_route_duration_s(route) / PLAYER_FRAME_S, MAX_ROUTE_FRAMES);
    for (int frame = 0; frame <= frame_count; frame++) {
        const double at_s = frame * PLAYER_FRAME_S;
        const cellar_pose pose = cellar_route_pose(route, 0, at_s, at_s);
        g_string_append_printf(text, "%.4f %.4f %.4f\n", pose.position[0], pose.position[1],
                               pose.position[2]);
    }
    bench_write(self->folder, "eyes.txt", text->str);
}

/* A PagedLOD knows no zones, triggers or draw distances. */
static bool has_plain_layers(const bench_world *world) {
    player game;
    player_open(&game, world);
    bool is_plain = true;
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(game.world, i, &layer) == CELLAR_OK; i++) {
        is_plain =
            is_plain && layer.draw_distance_m == 0 &&
            (layer.strategy == CELLAR_STRATEGY_GRID || layer.strategy == CELLAR_STRATEGY_ALWAYS);
    }
    player_close(&game);
    return is_plain;
}

void pager_compare(bench *self, const bench_world *world, bool has_targets) {
    if (!has_plain_layers(world)) {
        fprintf(stderr,
                "bench: %s has zones, triggers or draw distances, which the pager lacks; "
                "they are not compared\n",
                world->name);
        return;
    }
    g_autofree char *folder = g_build_filename(self->work_folder, "paged", NULL);
    g_autofree char *eyes_file = g_build_filename(folder, "eyes.txt", NULL);
    comparison both = {self, world, has_targets, folder, eyes_file, {{0}}};
    fprintf(stderr, "bench: writing %s as PagedLOD files\n", world->name);
    bench_remove(folder);
    write_eyes(&both);
    g_free(
        run_driver((const char *[]){BENCH_PAGER_PROGRAM, "convert", world->cooked, folder, NULL}));
    /* Pages that have yet to be written cannot be dropped. */
    sync();

    compare_bytes(&both);
    both.contenders[SIDE_PLAIN] = tune_pager(&both, "plain");
    both.contenders[SIDE_ZLIB] = tune_pager(&both, "zlib");
    compare_teleports(&both, &WARM);
    compare_teleports(&both, &COLD);
    compare_teleports(&both, &RUSHED);
    compare_routes(&both, &ROUTE);
    compare_routes(&both, &FRUGAL);
    bench_remove(folder);
}
