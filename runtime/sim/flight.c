#include "runtime/sim/flight.h"

#include "runtime/sim/witness.h"

#include <math.h>
#include <time.h>

static const double FRAME_S = 1.0 / 60;

/* What a game might allow streaming, in play and on a loading screen. */
static const double FRAME_BUDGET_MS = 1;
static const double LOADING_BUDGET_MS = 8;

G_DEFINE_QUARK(cellar_flight_error, cellar_flight_error)

typedef struct flight {
    const cellar_flight_desc *desc;
    cellar_flight_log *log;
    double virtual_s;
    double opened_s;
    double frame_start_s;
    double route_s;

    cellar_source *folder;
    cellar_disk *disk;
    cellar_witness *witness;
    cellar_world *world;
    cellar_route *tour;
    const cellar_route *route;
    uint32_t viewer_count;
    cellar_viewer viewers[CELLAR_MAX_VIEWERS];
    cellar_pose poses[CELLAR_MAX_VIEWERS];
    cellar_stats stats;
    GArray *update_times_ms;
} flight;

static double real_now_s(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double now_s(void *user) {
    const flight *self = user;
    return self->desc->realtime ? real_now_s() : self->virtual_s;
}

static bool open_world(flight *self, GError **error) {
    const cellar_flight_desc *desc = self->desc;
    self->opened_s = now_s(self);
    self->witness = cellar_witness_new(desc->realtime ? NULL : &self->virtual_s);
    const cellar_host host = cellar_witness_host(self->witness);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = self, .now_s = now_s);
    cellar_world_desc world = CELLAR_WORLD_DESC(.path = desc->path, .host = &host, .clock = &clock,
                                                .settings = &desc->options->settings);
    cellar_source source;
    if (!desc->realtime) {
        self->folder = cellar_folder_open(desc->path, NULL);
        self->disk = cellar_disk_new(&desc->disk, self->folder, &self->virtual_s);
        source = cellar_disk_source(self->disk);
        world.source = &source;
        world.no_workers = true;
    }

    cellar_error failure = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(&world, &failure);
    if (self->world == NULL) {
        g_set_error_literal(error, CELLAR_FLIGHT_ERROR, (int)failure.code, failure.message);
        return false;
    }
    cellar_witness_survey(self->witness, self->world);
    return true;
}

static char *list_trigger_layers(const cellar_world *world) {
    GString *names = g_string_new(NULL);
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        if (layer.strategy == CELLAR_STRATEGY_TRIGGER) {
            g_string_append_printf(names, "%s\"%s\"", names->len > 0 ? ", " : "", layer.name);
        }
    }
    return g_string_free(names, FALSE);
}

static bool trigger_layers(flight *self, GError **error) {
    for (char **name = self->desc->options->layers; name != NULL && *name != NULL; name++) {
        if (cellar_layer_trigger(self->world, *name, true) != CELLAR_OK) {
            g_autofree char *names = list_trigger_layers(self->world);
            g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                        "%s: there is no trigger layer named \"%s\"; it has %s", self->desc->path,
                        *name, names[0] != '\0' ? names : "none");
            return false;
        }
    }
    return true;
}

static bool add_viewers(flight *self, GError **error) {
    self->route = self->desc->route;
    if (self->route == NULL) {
        self->tour = cellar_route_tour(self->world);
        self->route = self->tour;
    }
    self->viewer_count = cellar_route_viewer_count(self->route);
    if (self->viewer_count == 0 || self->viewer_count > CELLAR_MAX_VIEWERS) {
        g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                    "a route needs from 1 to %d viewers", CELLAR_MAX_VIEWERS);
        return false;
    }
    const cellar_viewer_desc viewer = CELLAR_VIEWER_DESC(.range_m = self->desc->options->range_m);
    for (uint32_t i = 0; i < self->viewer_count; i++) {
        self->viewers[i] = cellar_viewer_add(self->world, &viewer);
    }
    return true;
}

static void move_viewers(flight *self, double route_s) {
    for (uint32_t i = 0; i < self->viewer_count; i++) {
        self->poses[i] = cellar_route_pose(self->route, i, self->route_s, route_s);
        cellar_viewer_move(self->world, self->viewers[i], &self->poses[i]);
    }
    self->route_s = route_s;
}

static void take_alerts(flight *self) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        const cellar_flight_alert kept = {alert.kind, self->log->frames, g_strdup(alert.message)};
        g_array_append_val(self->log->alerts, kept);
        self->log->hitches += alert.kind == CELLAR_ALERT_HITCH;
    }
}

static void note_figures(flight *self) {
    cellar_flight_log *log = self->log;
    const cellar_stats *stats = &self->stats;
    const cellar_testimony seen = cellar_witness_testify(self->witness);
    const double elapsed_ms = (now_s(self) - self->opened_s) * 1000;
    if (log->first_picture_ms < 0 && stats->has_picture) {
        log->first_picture_ms = elapsed_ms;
    }
    if (log->ready_ms < 0 && stats->play_ready) {
        log->ready_ms = elapsed_ms;
    }

    /* Were the runtime to lose count of what the host holds, the host's figure would show it. */
    log->memory_end = MAX(stats->memory_bytes, stats->fixed_bytes + seen.held_bytes);
    log->memory_peak = MAX(log->memory_peak, MAX(stats->memory_peak_bytes, log->memory_end));
    log->triangles_end = seen.triangles;
    log->triangles_peak = MAX(log->triangles_peak, seen.triangles);
    log->splats_peak = MAX(log->splats_peak, seen.splats);
    log->bytes_read = stats->bytes_read;
    log->loads = stats->loads;
    log->reloads = stats->reloads;
    log->active_end = seen.active_entities;
    log->state_hash = seen.state_hash;
}

/* Returns the real milliseconds that the update took. */
static double update(flight *self, double budget_ms) {
    self->frame_start_s = now_s(self);
    const double start_s = real_now_s();
    cellar_world_update(self->world, self->frame_start_s, budget_ms);
    const double update_ms = (real_now_s() - start_s) * 1000;
    if (!self->desc->realtime) {
        cellar_world_work(self->world);
    }

    self->stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &self->stats);
    take_alerts(self);
    note_figures(self);
    return update_ms;
}

static void wait_for_frame(flight *self) {
    const double wait_s = fmax(self->frame_start_s + FRAME_S - now_s(self), 0);
    if (self->desc->realtime) {
        g_usleep((gulong)(wait_s * G_USEC_PER_SEC));
    } else {
        self->virtual_s += wait_s;
    }
}

static void show_loading_screen(flight *self) {
    move_viewers(self, 0);
    update(self, LOADING_BUDGET_MS);
    while (!self->stats.play_ready || !(self->stats.has_picture || self->stats.settled)) {
        if (self->desc->realtime && self->stats.in_flight_bytes > 0) {
            cellar_world_wait(self->world, FRAME_S * 1000);
        } else {
            wait_for_frame(self);
        }
        update(self, LOADING_BUDGET_MS);
    }
}

static void judge_frame(flight *self) {
    const double given_m = self->desc->options->range_m;
    const double range_m = given_m > 0 ? given_m : CELLAR_DEFAULT_RANGE_M;
    bool is_late = false;
    for (uint32_t i = 0; i < self->viewer_count && !is_late; i++) {
        is_late = cellar_witness_sees_late(self->witness, &self->poses[i], range_m);
    }
    self->log->late_frames += is_late;
    self->log->hole_frames +=
        cellar_witness_sees_hole(self->witness, self->poses, self->viewer_count);
    self->log->coarse_frames += self->stats.coarse;
}

static void fly_route(flight *self) {
    const double start_s = self->frame_start_s + FRAME_S;
    const double duration_s = cellar_route_duration_s(self->route);
    do {
        wait_for_frame(self);
        move_viewers(self, fmax(now_s(self) - start_s, 0));
        self->log->frames++;
        const double update_ms = update(self, FRAME_BUDGET_MS);
        g_array_append_val(self->update_times_ms, update_ms);
        judge_frame(self);
    } while (self->route_s < duration_s || !self->stats.settled);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sum_up(flight *self) {
    GArray *times = self->update_times_ms;
    g_array_sort(times, compare_doubles);
    const size_t last = times->len - 1;
    self->log->update_p50_ms = g_array_index(times, double, last / 2);
    self->log->update_p99_ms = g_array_index(times, double, last * 99 / 100);
    self->log->update_max_ms = g_array_index(times, double, last);

    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->world, &info);
    self->log->generations = info.generation;
}

static void clear_alert(void *alert) {
    g_free(((cellar_flight_alert *)alert)->message);
}

bool cellar_flight_run(const cellar_flight_desc *desc, cellar_flight_log *log, GError **error) {
    *log = (cellar_flight_log){.first_picture_ms = -1, .ready_ms = -1};
    log->alerts = g_array_new(FALSE, FALSE, sizeof(cellar_flight_alert));
    g_array_set_clear_func(log->alerts, clear_alert);
    g_autoptr(GArray) update_times_ms = g_array_new(FALSE, FALSE, sizeof(double));
    flight self = {.desc = desc, .log = log, .update_times_ms = update_times_ms};

    const bool is_set =
        open_world(&self, error) && trigger_layers(&self, error) && add_viewers(&self, error);
    if (is_set) {
        show_loading_screen(&self);
        fly_route(&self);
        sum_up(&self);
    }

    cellar_world_close(self.world);
    cellar_route_free(self.tour);
    cellar_witness_free(self.witness);
    cellar_disk_free(self.disk);
    cellar_folder_close(self.folder);
    return is_set;
}

void cellar_flight_log_clear(cellar_flight_log *log) {
    g_clear_pointer(&log->alerts, g_array_unref);
}
