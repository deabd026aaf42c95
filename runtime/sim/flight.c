#include "runtime/sim/flight.h"

#include "runtime/sim/script.h"
#include "runtime/sim/supply.h"

#include <math.h>
#include <time.h>

G_DEFINE_QUARK(cellar_flight_error, cellar_flight_error)

typedef struct flight {
    const cellar_flight_desc *desc;
    cellar_flight_log *log;
    double virtual_s;
    double opened_s;
    double frame_start_s;
    double route_s;
    double game_s;      /* As given to the last update. */
    double game_lead_s; /* Over the flight's clock: a recorded game's may pause or race. */

    cellar_logbook *logbook;
    cellar_supply *supply;
    cellar_witness *witness;
    cellar_world *world;
    cellar_crew crew;
    cellar_route *tour;
    const cellar_route *route; /* NULL: the script is followed. */
    cellar_script script;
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
    cellar_host host = cellar_witness_host(self->witness);
    if (desc->recording != NULL && desc->recording->shape_allowance.size != 0) {
        cellar_witness_take_collision(&host, &desc->recording->shape_allowance);
    }
    host.rgba_textures = desc->recording != NULL && desc->recording->has_rgba_textures;
    if (desc->recording != NULL && desc->recording->has_no_splats) {
        host.upload_splats = NULL;
    }
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = self, .now_s = now_s);
    const cellar_trace_sink sink = cellar_logbook_sink(self->logbook);
    cellar_settings settings = cellar_stream_options_settings(desc->options);
    if (desc->recording != NULL) {
        settings = cellar_settings_changed(&desc->recording->settings, &desc->options->settings);
    }
    const cellar_link_desc link = cellar_stream_options_link(desc->options);
    cellar_world_desc world =
        CELLAR_WORLD_DESC(.link = &link, .port = desc->port, .host = &host, .clock = &clock,
                          .settings = &settings, .trace = self->logbook != NULL ? &sink : NULL);
    cellar_supply_connect(self->supply, &world);

    self->opened_s = now_s(self);
    cellar_error failure = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(&world, &failure);
    if (self->world == NULL) {
        g_set_error_literal(error, CELLAR_FLIGHT_ERROR, (int)failure.code, failure.message);
        if (desc->recording != NULL) {
            g_prefix_error(error, "%s: ", desc->path);
        }
        return false;
    }
    if (desc->port != NULL) {
        desc->is_listening(cellar_world_port_address(self->world));
    }
    self->crew.world = self->world;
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

bool cellar_flight_switch_layer(const cellar_flight_desc *desc, cellar_world *world,
                                const char *name, bool on, GError **error) {
    if (cellar_layer_trigger(world, name, on) == CELLAR_OK) {
        return true;
    }
    g_autofree char *names = list_trigger_layers(world);
    g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                "%s: there is no trigger layer named \"%s\"; it has %s", desc->path, name,
                names[0] != '\0' ? names : "none");
    return false;
}

static bool switch_layers(flight *self, GError **error) {
    const cellar_flight_desc *desc = self->desc;
    bool is_set = true;
    for (guint i = 0; is_set && desc->recording != NULL && i < desc->recording->layers->len; i++) {
        is_set = cellar_flight_switch_layer(
            desc, self->world, g_ptr_array_index(desc->recording->layers, i), true, error);
    }
    for (char **name = desc->options->layers; is_set && name != NULL && *name != NULL; name++) {
        is_set = cellar_flight_switch_layer(desc, self->world, *name, true, error);
    }
    for (char **name = desc->layers_off; is_set && name != NULL && *name != NULL; name++) {
        is_set = cellar_flight_switch_layer(desc, self->world, *name, false, error);
    }
    return is_set;
}

static void move_viewers(flight *self, double route_s) {
    for (uint32_t i = 0; i < self->crew.count; i++) {
        const cellar_pose pose = cellar_route_pose(self->route, i, self->route_s, route_s);
        cellar_crew_move(&self->crew, i, &pose);
    }
    self->route_s = route_s;
}

static bool start_route(flight *self, GError **error) {
    const cellar_flight_desc *desc = self->desc;
    cellar_viewer_desc viewer = CELLAR_VIEWER_DESC(.range_m = desc->options->range_m);
    if (desc->recording != NULL && viewer.range_m == 0) {
        viewer.range_m = desc->recording->range_m;
    }
    const uint32_t count = cellar_route_viewer_count(self->route);
    bool is_set = count > 0;
    for (uint32_t i = 0; is_set && i < count; i++) {
        is_set = cellar_crew_configure(&self->crew, i, &viewer);
    }
    if (!is_set) {
        g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                    "%s: a route needs from 1 to %d viewers, and a range above zero", desc->path,
                    CELLAR_MAX_VIEWERS);
        return false;
    }
    move_viewers(self, 0);
    return true;
}

static bool place_viewers(flight *self, GError **error) {
    const cellar_flight_desc *desc = self->desc;
    self->route = desc->route;
    if (self->route == NULL && desc->recording != NULL) {
        self->route = desc->recording->route;
    } else if (self->route == NULL) {
        self->tour = cellar_route_tour(self->world);
        self->route = self->tour;
    }
    if (self->route != NULL) {
        return start_route(self, error);
    }

    self->script = (cellar_script){.recording = desc->recording,
                                   .changes = desc->options,
                                   .layers_off = desc->layers_off,
                                   .crew = &self->crew,
                                   .witness = self->witness};
    return cellar_script_start(&self->script, error);
}

static void take_alerts(flight *self) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        const cellar_flight_alert kept = {alert.kind, self->log->frames, g_strdup(alert.message)};
        g_array_append_val(self->log->alerts, kept);
        self->log->hitches += alert.kind == CELLAR_ALERT_HITCH;
    }
}

/* With nothing in range, play is ready at once; but nobody could start before there is a picture.
 */
static bool is_ready(const cellar_stats *stats) {
    return stats->play_ready && (stats->has_picture || stats->settled);
}

bool cellar_flight_may_start(const cellar_stats *stats) {
    return is_ready(stats) && (stats->play_caught_up || stats->settled);
}

static void note_figures(flight *self) {
    cellar_flight_log *log = self->log;
    const cellar_stats *stats = &self->stats;
    const cellar_testimony seen = cellar_witness_testify(self->witness);
    const double elapsed_ms = (now_s(self) - self->opened_s) * 1000;
    if (log->first_picture_ms < 0 && stats->has_picture) {
        log->first_picture_ms = elapsed_ms;
    }
    if (log->ready_ms < 0 && is_ready(stats)) {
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
    self->game_s = fmax(self->game_s, self->frame_start_s + self->game_lead_s);
    const double start_s = real_now_s();
    cellar_world_update(self->world, self->game_s, budget_ms);
    const double update_ms = (real_now_s() - start_s) * 1000;
    if (!self->desc->realtime) {
        cellar_world_work(self->world);
    }

    if (self->desc->port != NULL) {
        cellar_crew_learn_ranges(&self->crew);
    }
    cellar_witness_keep_up(self->witness);
    self->stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &self->stats);
    take_alerts(self);
    note_figures(self);
    return update_ms;
}

static void wait_for_frame(flight *self, double frame_s) {
    const double wait_s = fmax(self->frame_start_s + frame_s - now_s(self), 0);
    if (self->desc->realtime) {
        g_usleep((gulong)(wait_s * G_USEC_PER_SEC));
    } else {
        self->virtual_s += wait_s;
    }
}

/* A recorded game has its own loading screen, whose frames its script goes on with. */
static void show_loading_screen(flight *self) {
    bool (*is_over)(const cellar_stats *) =
        self->route != NULL ? cellar_flight_may_start : is_ready;
    update(self, CELLAR_LOADING_BUDGET_MS);
    while (!is_over(&self->stats)) {
        if (self->desc->realtime && self->stats.in_flight_bytes > 0) {
            cellar_world_wait(self->world, CELLAR_FRAME_S * 1000);
        } else {
            wait_for_frame(self, CELLAR_FRAME_S);
        }
        update(self, CELLAR_LOADING_BUDGET_MS);
    }
}

static void fly_frame(flight *self, double budget_ms) {
    self->log->frames++;
    const double update_ms = update(self, budget_ms);
    g_array_append_val(self->update_times_ms, update_ms);
    self->log->late_frames += cellar_crew_is_late(&self->crew, self->witness);
    self->log->hole_frames += cellar_crew_sees_hole(&self->crew, self->witness);
    self->log->coarse_frames += self->stats.coarse;
}

static void recook(flight *self) {
    cellar_supply_recook(self->supply);
    cellar_world_refresh(self->world);
}

/* One at a time, so that a replay meets every generation that its trace has. */
static void recook_on_route(flight *self) {
    const cellar_recorded_mount *next = cellar_supply_next_recook(self->supply);
    if (next != NULL && !self->stats.reloading &&
        self->route_s >= fmin(next->start_s - self->desc->recording->ready_start_s,
                              cellar_route_duration_s(self->route))) {
        recook(self);
    }
}

/* A game's next inputs may name a layer of the new generation, so they wait for it. */
static void recook_on_script(flight *self) {
    const cellar_recorded_mount *next = cellar_supply_next_recook(self->supply);
    while (next != NULL && next->frame <= self->script.frame_count) {
        recook(self);
        do {
            wait_for_frame(self, CELLAR_FRAME_S);
            update(self, CELLAR_UPDATE_BUDGET_MS);
        } while (self->stats.reloading);
        next = cellar_supply_next_recook(self->supply);
    }
}

static bool is_route_over(const flight *self) {
    return self->route_s >= cellar_route_duration_s(self->route) && self->stats.settled &&
           cellar_supply_next_recook(self->supply) == NULL;
}

static void follow_route(flight *self) {
    const double start_s = self->frame_start_s + CELLAR_FRAME_S;
    do {
        wait_for_frame(self, CELLAR_FRAME_S);
        move_viewers(self, fmax(now_s(self) - start_s, 0));
        recook_on_route(self);
        fly_frame(self, CELLAR_UPDATE_BUDGET_MS);
    } while (!is_route_over(self) && !cellar_logbook_has_failed(self->logbook));
}

static bool follow_script(flight *self, GError **error) {
    recook_on_script(self);
    while (!cellar_script_has_ended(&self->script)) {
        cellar_cue cue;
        if (!cellar_script_next(&self->script, &cue, error)) {
            return false;
        }
        wait_for_frame(self, cue.clock_step_s);
        self->game_lead_s = self->game_s + cue.game_step_s - now_s(self);
        fly_frame(self, cue.budget_ms);
        recook_on_script(self);
    }
    while (!self->stats.settled || self->log->frames == 0) {
        wait_for_frame(self, CELLAR_FRAME_S);
        fly_frame(self, CELLAR_UPDATE_BUDGET_MS);
    }
    return true;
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

static bool fly(flight *self, GError **error) {
    if (!open_world(self, error) || !switch_layers(self, error) || !place_viewers(self, error)) {
        return false;
    }
    if (self->logbook != NULL) {
        cellar_logbook_start(self->logbook, &self->desc->disk, self->desc->realtime, self->route);
    }

    show_loading_screen(self);
    if (self->route != NULL) {
        follow_route(self);
    } else if (!follow_script(self, error)) {
        return false;
    }
    sum_up(self);
    return true;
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
    self.logbook = desc->trace != NULL ? cellar_logbook_new(desc->trace) : NULL;
    self.supply = cellar_supply_new(desc, self.logbook, &self.virtual_s);
    self.witness = cellar_witness_new(desc->realtime ? NULL : &self.virtual_s);

    bool has_flown = fly(&self, error);
    cellar_world_close(self.world);
    if (has_flown && cellar_logbook_has_failed(self.logbook)) {
        g_set_error_literal(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_IO,
                            "the trace cannot be written");
        has_flown = false;
    }

    cellar_route_free(self.tour);
    cellar_witness_free(self.witness);
    cellar_supply_free(self.supply);
    cellar_logbook_free(self.logbook);
    return has_flown;
}

void cellar_flight_log_clear(cellar_flight_log *log) {
    g_clear_pointer(&log->alerts, g_array_unref);
}
