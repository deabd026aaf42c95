/* From a save to the screen: `cellar cook --watch` in one process, a game in this one. Only the
 * generated cities are measured, since this edits them. */
#include "tests/bench/city.h"
#include "tests/bench/player.h"

#include <gio/gio.h>
#include <jansson.h>
#include <signal.h>

enum { ROUND_COUNT = 5 };

static const double MAX_DRAWN_MS = 1000;
static const double MAX_FAR_AFTER_MOVE_MS = 2000;
static const double MAX_GROWTH = 2;
static const double PATIENCE_MS = 600e3;

/* The moments that follow a save. */
typedef enum moment {
    MOMENT_PUBLISHED, /* The cook reports a generation, which may be provisional. */
    MOMENT_DRAWN,     /* The game draws a new generation. */
    MOMENT_FINAL,     /* It draws the one with the far levels, and has nothing more to load. */
    MOMENT_COUNT,
} moment;

typedef struct delays {
    double ms[MOMENT_COUNT];
} delays;

typedef struct studio {
    const bench_world *world;
    GSubprocess *cook;
    GDataInputStream *reports;
    bool is_reading;
    double published_ms; /* Of the first report since the save; 0 before it. */
    bool is_final;       /* Whether the last report was. */
    player game;
    double opened_ms;
} studio;

static void take_report(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data) {
    studio *self = data;
    g_autofree char *line = g_data_input_stream_read_line_finish(self->reports, result, NULL, NULL);
    json_t *report = line != NULL ? json_loads(line, 0, NULL) : NULL;
    if (!json_is_true(json_object_get(report, "ok"))) {
        bench_fail("the watching cook of %s failed", self->world->authored);
    }
    self->is_reading = false;
    self->is_final = json_is_true(json_object_get(report, "final"));
    if (self->published_ms == 0) {
        self->published_ms = bench_wall_ms();
    }
    json_decref(report);
}

static gboolean end_frame(gpointer is_over) {
    *(bool *)is_over = true;
    return G_SOURCE_REMOVE;
}

/* Listens to the cook for the length of a frame. Once it has said that it is done, it says no more.
 */
static void listen_for_a_frame(studio *self) {
    bool is_over = false;
    g_timeout_add((guint)(PLAYER_FRAME_S * 1000), end_frame, &is_over);
    while (!is_over) {
        if (!self->is_reading && !self->is_final) {
            self->is_reading = true;
            g_data_input_stream_read_line_async(self->reports, G_PRIORITY_DEFAULT, NULL,
                                                take_report, self);
        }
        g_main_context_iteration(NULL, TRUE);
    }
}

/* The game is not told of the cook's reports: it finds each generation by itself. */
static cellar_world_info play_frame(studio *self) {
    listen_for_a_frame(self);
    player *game = &self->game;
    const double now_s = game->now_s + (bench_wall_ms() - self->opened_ms) / 1000;
    cellar_world_update(game->world, now_s, PLAYER_BUDGET_MS);
    cellar_world_stats(game->world, &game->stats);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game->world, &info);
    return info;
}

static void open_studio(studio *self, const bench *all, const bench_world *world) {
    g_autoptr(GError) error = NULL;
    *self = (studio){.world = world};
    self->cook = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, BENCH_CELLAR_PROGRAM,
                                  "cook", world->authored, "-o", world->cooked, "--cache",
                                  all->cache_folder, "--watch", "--json", NULL);
    if (self->cook == NULL) {
        bench_fail("%s", error->message);
    }
    self->reports = g_data_input_stream_new(g_subprocess_get_stdout_pipe(self->cook));
    while (!self->is_final) {
        listen_for_a_frame(self);
    }

    player_open(&self->game, world);
    const cellar_viewer_id viewer = cellar_viewer_add(self->game.world, NULL);
    cellar_viewer_move(self->game.world, viewer, &CELLAR_POSE(.position = {0, 3, 0}));
    player_settle(&self->game);
    self->opened_ms = bench_wall_ms();
}

static void close_studio(studio *self) {
    player_close(&self->game);
    g_subprocess_send_signal(self->cook, SIGTERM);
    g_subprocess_wait(self->cook, NULL, NULL);
    g_object_unref(self->reports);
    g_object_unref(self->cook);
}

typedef void (*edit_func)(const char *folder, double amount);

static delays time_one_save(studio *self, edit_func edit) {
    const uint32_t old_generation = play_frame(self).generation;
    /* Unseeded, so that the cache has not seen this edit in an earlier run. */
    edit(self->world->authored, g_random_double());
    const double saved_ms = bench_wall_ms();
    self->published_ms = 0;
    self->is_final = false;

    delays result = {0};
    while (result.ms[MOMENT_FINAL] == 0) {
        const cellar_world_info info = play_frame(self);
        const double since_ms = bench_wall_ms() - saved_ms;
        const bool is_new = info.generation > old_generation;
        if (is_new && result.ms[MOMENT_DRAWN] == 0) {
            result.ms[MOMENT_DRAWN] = since_ms;
        }
        if (is_new && !info.provisional && self->is_final && self->game.stats.settled) {
            result.ms[MOMENT_FINAL] = since_ms;
        }
        if (since_ms > PATIENCE_MS) {
            bench_fail("a save in %s never reached the game", self->world->authored);
        }
    }
    result.ms[MOMENT_PUBLISHED] = self->published_ms - saved_ms;
    return result;
}

/* The median of each. */
static delays time_saves(studio *self, edit_func edit) {
    delays rounds[ROUND_COUNT];
    for (int round = 0; round < ROUND_COUNT; round++) {
        rounds[round] = time_one_save(self, edit);
    }
    delays medians;
    for (moment which = 0; which < MOMENT_COUNT; which++) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        for (int round = 0; round < ROUND_COUNT; round++) {
            g_array_append_val(values, rounds[round].ms[which]);
        }
        medians.ms[which] = bench_quantile(values, 0.5);
    }
    return medians;
}

static void report(bench *self, const studio *where, const char *edit, delays measured,
                   delays at_most) {
    static const char *const NAMES[] = {
        [MOMENT_PUBLISHED] = "published", [MOMENT_DRAWN] = "drawn", [MOMENT_FINAL] = "far levels"};
    for (moment which = 0; which < MOMENT_COUNT; which++) {
        g_autofree char *what = g_strdup_printf("%s saved, %s", edit, NAMES[which]);
        bench_report(self, (bench_figure){where->world->name, what, measured.ms[which],
                                          .unit = "ms", .at_most = at_most.ms[which]});
    }
}

static void measure_shared_asset(bench *self, studio *city, const char *name, edit_func edit) {
    const delays measured = time_saves(city, edit);
    report(self, city, name, measured, (delays){.ms[MOMENT_DRAWN] = MAX_DRAWN_MS});
    g_autofree char *what = g_strdup_printf("%s's far levels, against clean cook", name);
    bench_report(self, (bench_figure){city->world->name, what,
                                      measured.ms[MOMENT_FINAL] / city->world->clean_cook_ms,
                                      .unit = "x", .at_most = 1});
}

void bench_reload(bench *self) {
    if (self->worlds_were_chosen) {
        return;
    }
    studio city;
    open_studio(&city, self, self->worlds->pdata[0]);
    const delays moved = time_saves(&city, city_move_placement);
    report(self, &city, "placement", moved,
           (delays){.ms = {[MOMENT_DRAWN] = MAX_DRAWN_MS, [MOMENT_FINAL] = MAX_FAR_AFTER_MOVE_MS}});
    measure_shared_asset(self, &city, "mesh", city_widen_model);
    measure_shared_asset(self, &city, "texture", city_repaint_walls);
    close_studio(&city);

    studio large;
    open_studio(&large, self, self->worlds->pdata[1]);
    const delays moved_in_large = time_saves(&large, city_move_placement);
    report(self, &large, "placement", moved_in_large, (delays){0});
    bench_report(self, (bench_figure){large.world->name, "placement drawn, against the first world",
                                      moved_in_large.ms[MOMENT_DRAWN] / moved.ms[MOMENT_DRAWN],
                                      .unit = "x", .at_most = MAX_GROWTH});
    close_studio(&large);
}
