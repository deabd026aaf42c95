#include "runtime/sim/audit/trial.h"

#include <math.h>
#include <string.h>

enum {
    /* Nobody would watch a route that rests for longer. */
    MAX_WAIT_FRAMES = 10 * 60 * 60,
    MAX_JUMP_FRAMES = CELLAR_ROUTE_MAX_HOURS * 60 * 60 * 60 / 2,
};

/* A later moment must be this much busier to be worth the longer route. */
static const double WORTH_WAITING = 1.1;

typedef struct trial {
    cellar_rig *rig;
    cellar_route *route;
    uint64_t frame; /* The next, from the end of the loading screen. */
    cellar_pose pose;
} trial;

static void update(cellar_rig *rig, double budget_ms) {
    const double start_s = rig->clock_s;
    cellar_world_update(rig->world, start_s, budget_ms);
    cellar_world_work(rig->world);
    rig->clock_s = fmax(rig->clock_s, start_s + CELLAR_FRAME_S);
    rig->flown_frames++;
    cellar_rig_goes_on(rig, 0);
}

static trial begin(cellar_rig *rig, const cellar_dash *dash, double speed_m_per_s) {
    cellar_world *world = rig->world;
    trial self = {.rig = rig, .route = cellar_dash_route(dash, speed_m_per_s)};
    cellar_viewer_remove(world, rig->viewer);
    cellar_world_reset(world);
    rig->clock_s += 2 * CELLAR_REST_S;
    rig->viewer =
        cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = rig->desc->options->range_m));

    self.pose = cellar_route_pose(self.route, 0, 0, 0);
    memcpy(self.pose.position, dash->start, sizeof(self.pose.position));
    cellar_viewer_move(world, rig->viewer, &self.pose);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    do {
        update(rig, CELLAR_LOADING_BUDGET_MS);
        cellar_world_stats(world, &stats);
    } while (!cellar_flight_may_start(&stats) && !rig->is_cancelled);
    return self;
}

static double route_s(const trial *self) {
    return (double)self->frame * CELLAR_FRAME_S;
}

static void fly_frame(trial *self) {
    const double since_s = fmax(route_s(self) - CELLAR_FRAME_S, 0);
    self->pose = cellar_route_pose(self->route, 0, since_s, route_s(self));
    cellar_viewer_move(self->rig->world, self->rig->viewer, &self->pose);
    update(self->rig, CELLAR_UPDATE_BUDGET_MS);
    self->frame++;
}

/* What a read that was asked for now would wait behind. */
static double measure_backlog_s(const cellar_rig *rig) {
    const cellar_loader *loader = &rig->world->loader;
    uint64_t unread_bytes = 0;
    for (uint32_t i = 0; i < loader->max_loads; i++) {
        const cellar_load *load = &loader->loads[i];
        if (load->stage == CELLAR_LOAD_WITH_SOURCE) {
            unread_bytes += load->job.read.byte_count - load->bytes_done;
        }
    }
    return (cellar_loader_is_full(loader) ? rig->flight.disk.latency_ms / 1000 : 0) +
           (double)unread_bytes / (double)rig->flight.disk.bytes_per_s;
}

void cellar_trial_find_wait(cellar_rig *rig, cellar_dash *dash) {
    dash->wait_frames = MAX_WAIT_FRAMES;
    trial self = begin(rig, dash, 1);
    dash->wait_frames = 0;
    dash->delay.detail_s = 0;
    while (self.frame < MAX_WAIT_FRAMES && !rig->world->settled && !rig->is_cancelled) {
        fly_frame(&self);
        const double backlog_s = measure_backlog_s(rig);
        if (backlog_s > dash->delay.detail_s * WORTH_WAITING) {
            dash->delay.detail_s = backlog_s;
            dash->wait_frames = (uint32_t)self.frame - 1;
        }
    }
    cellar_route_free(self.route);
}

double cellar_trial_time_jump_s(cellar_rig *rig, const cellar_dash *dash) {
    /* The whole way in half a frame. */
    trial self = begin(rig, dash, 2 * dash->length_m / CELLAR_FRAME_S);
    while (self.frame <= dash->wait_frames && !rig->is_cancelled) {
        fly_frame(&self);
    }
    uint64_t late_frames = 0;
    do {
        fly_frame(&self);
        late_frames += rig->world->late;
    } while (rig->world->late && !rig->world->play_ready && late_frames < MAX_JUMP_FRAMES &&
             !rig->is_cancelled);
    cellar_route_free(self.route);
    return (double)late_frames * CELLAR_FRAME_S;
}

static uint32_t find_late_cell(const cellar_generation *generation) {
    const cellar_plan *plan = generation->plan;
    uint32_t place = 0;
    while (generation->cells[plan->plays[place].cell].active) {
        place++;
    }
    return plan->plays[place].cell;
}

bool cellar_trial_is_late(cellar_rig *rig, const cellar_dash *dash, double speed_m_per_s,
                          cellar_lateness *first) {
    trial self = begin(rig, dash, speed_m_per_s);
    const double end_s = cellar_route_duration_s(self.route) + CELLAR_FRAME_S;
    do {
        fly_frame(&self);
    } while (!rig->world->late && route_s(&self) < end_s && !rig->is_cancelled);
    cellar_route_free(self.route);

    if (rig->world->late) {
        first->cell = find_late_cell(rig->world->generation);
        memcpy(first->position, self.pose.position, sizeof(first->position));
    }
    return rig->world->late;
}
