#include "runtime/succession.h"

#include "runtime/batches.h"
#include "runtime/heir.h"
#include "runtime/requests.h"
#include "runtime/window.h"
#include "runtime/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* After an allocation has failed. */
static const double RETRY_S = 0.05;

typedef enum succession_stage { IDLE, BUILDING, LOADING, RETIRING, DISPOSING } succession_stage;

struct cellar_succession {
    succession_stage stage;
    cellar_generation *other; /* The heir, or the one before; zeroed while idle. */
    cellar_heir heir;
    cellar_places places; /* Of the world's generation. */
    cellar_places asked;  /* Of the last one that was built. */
    cellar_window_report report;
    cellar_result result;
    bool is_ripe;
    bool is_refused;
    bool is_cramped; /* The last one did not fit with the roots ahead, so the next does without. */
    uint64_t needed_bytes;     /* The least budget for the last one that was built. */
    double retry_s;            /* When to build again although nothing has changed. */
    uint64_t min_memory_bytes; /* Of the world's generation alone. */
    uint32_t retired_count;    /* Of the other's blobs, from the start. */
};

static void begin_generation(cellar_world *world, cellar_generation *generation) {
    generation->residency = &world->residency;
    generation->arena.allocator = &world->allocator;
    generation->number = world->generation->number + 1;
}

static void dispose(void *user) {
    cellar_succession *self = user;
    cellar_generation_close(self->other);
    memset(self->other, 0, sizeof(*self->other));
}

static void build(void *user) {
    const cellar_world *world = user;
    cellar_succession *self = world->succession;
    cellar_generation *other = self->other;
    self->result = cellar_window_make(&other->catalog, &world->origins.items[0], &self->asked,
                                      &other->arena, &self->report);
    if (self->result == CELLAR_OK &&
        !cellar_heir_prepare(&self->heir, other, world->generation, &world->placement)) {
        self->result = CELLAR_ERROR_OUT_OF_MEMORY;
    }
}

bool cellar_succession_open(cellar_world *world, uint64_t *reserved_bytes) {
    const cellar_origin *origin = &world->origins.items[0];
    if (origin->provider == NULL) {
        return true;
    }
    cellar_succession *self = cellar_arena_take(&world->arena, 1, sizeof(*self));
    cellar_generation *other = cellar_arena_take(&world->arena, 1, sizeof(*other));
    if (self == NULL || other == NULL) {
        return false;
    }
    world->succession = self;
    self->other = other;
    self->retry_s = INFINITY;

    /* Making the biggest is the one way to measure it that cannot drift from the code. */
    begin_generation(world, other);
    const uint32_t max_cells = origin->provider->max_cells;
    if (!cellar_window_make_blank(&other->catalog, origin, max_cells, &other->arena) ||
        !cellar_heir_prepare(&self->heir, other, world->generation, &world->placement)) {
        return false;
    }
    *reserved_bytes += 2 * other->fixed_bytes - world->generation->fixed_bytes;
    dispose(self);
    return true;
}

void cellar_succession_close(cellar_world *world) {
    if (world->succession != NULL) {
        dispose(world->succession);
    }
}

static void begin_retiring(cellar_succession *self) {
    cellar_generation_drop_plan(self->other, cellar_generation_replan(self->other, NULL));
    self->stage = RETIRING;
    self->retired_count = 0;
    self->is_ripe = false;
}

static void deactivate_other(cellar_world *world) {
    const bool was_leaving = world->play.is_leaving;
    world->play.generation = world->succession->other;
    cellar_play_deactivate(&world->play);
    world->play.generation = world->generation;
    world->play.is_leaving |= was_leaving;
}

void cellar_succession_halt(cellar_world *world) {
    cellar_succession *self = world->succession;
    if (self != NULL && self->stage == LOADING) {
        begin_retiring(self);
        world->min_memory_bytes = self->min_memory_bytes;
        self->retry_s = 0;
    } else if (self != NULL && self->stage == RETIRING) {
        deactivate_other(world);
    }
}

/* At rest the window is that of the very places, so that it owes nothing to the route. */
static bool is_outdated(const cellar_world *world, bool at_rest) {
    const cellar_succession *self = world->succession;
    const cellar_viewers *viewers = &world->viewers;
    const bool has_other_places =
        viewers->planned_count != self->asked.count || self->asked.ahead_count > 0;
    if (world->now_s >= self->retry_s || (at_rest && has_other_places) ||
        (self->is_refused && world->residency.budget_bytes >= self->needed_bytes)) {
        return true;
    }
    const double slack_m = at_rest ? 0 : self->report.slack_m;
    for (uint32_t i = 0; i < viewers->planned_count; i++) {
        if (cellar_places_distance(&self->asked, viewers->planned[i].position) > slack_m) {
            return true;
        }
    }
    return false;
}

static void list_places(const cellar_viewers *viewers, bool looks_ahead, cellar_places *places) {
    places->count = viewers->planned_count;
    places->ahead_count = 0;
    for (uint32_t i = 0; i < places->count; i++) {
        const cellar_plan_viewer *viewer = &viewers->planned[i];
        memcpy(places->points[i], viewer->position, sizeof(viewer->position));
        if (looks_ahead && viewer->moving) {
            memcpy(places->points[places->count + places->ahead_count++], viewer->ahead,
                   sizeof(viewer->ahead));
        }
    }
}

static void begin_building(cellar_world *world, bool at_rest) {
    cellar_succession *self = world->succession;
    list_places(&world->viewers, !at_rest && !self->is_cramped, &self->asked);
    self->retry_s = INFINITY;
    self->stage = BUILDING;
    begin_generation(world, self->other);
    cellar_workers_start_task(&world->loader.workers, build, world);
}

static void begin_disposing(cellar_world *world) {
    world->succession->stage = DISPOSING;
    cellar_workers_start_task(&world->loader.workers, dispose, world->succession);
}

static void report_build(cellar_world *world) {
    const cellar_succession *self = world->succession;
    const cellar_origin *origin = &world->origins.items[0];
    const cellar_alarm failed = {.kind = CELLAR_ALERT_LOAD_FAILED, .subject = 1, .figure = 1};
    const cellar_alarm over = {.kind = CELLAR_ALERT_OVER_BUDGET,
                               .figure = (double)self->needed_bytes};
    if (self->result == CELLAR_ERROR_OUT_OF_MEMORY) {
        cellar_watchdog_raise(&world->watchdog, failed,
                              "%s: listing its cells: %s; it will be tried again",
                              origin->folder.path, cellar_result_text(self->result));
    } else if (self->result == CELLAR_ERROR_BUDGET) {
        cellar_watchdog_raise(&world->watchdog,
                              (cellar_alarm){over.kind, .figure = origin->provider->max_cells},
                              "%s: there are more than %" PRIu32 " roots around the viewers; raise "
                              "max_cells, or shorten the horizon",
                              origin->folder.path, origin->provider->max_cells);
    } else if (self->is_refused) {
        cellar_watchdog_raise(&world->watchdog, over,
                              "%s: the roots around the viewers need a memory budget of %" PRIu64
                              " bytes; raise it, or shorten the horizon",
                              origin->folder.path, self->needed_bytes);
    }
    if (self->report.problem != NULL) {
        cellar_watchdog_raise(&world->watchdog, failed,
                              "%s: cell %s is left out: %s; correct the provider's description",
                              origin->folder.path, self->report.problem_cell, self->report.problem);
    }
}

/* A plan for nobody, in no more memory than that, is just the base. */
static void begin_loading(cellar_world *world) {
    cellar_succession *self = world->succession;
    const cellar_plan_input input = {
        .draws = world->viewers.draws,
        .settings = &world->settings,
        .memory_bytes = self->other->base_bytes,
        .triggered = self->other->triggered,
        .now_s = world->now_s,
    };
    cellar_generation_drop_plan(self->other, cellar_generation_replan(self->other, &input));
    self->stage = LOADING;
    world->needs_plan = true;

    /* With no room for both bases it takes over at once. What it lacks is beyond the horizon, or
     * where the old one has nothing to draw either. */
    const uint64_t both_bytes = world->min_memory_bytes + self->heir.extra_bytes;
    self->is_ripe = both_bytes > world->residency.budget_bytes;
    self->min_memory_bytes = world->min_memory_bytes;
    world->min_memory_bytes = both_bytes;
}

static void end_building(cellar_world *world) {
    cellar_succession *self = world->succession;
    const bool is_built = self->result == CELLAR_OK;
    const uint64_t fixed_bytes =
        world->residency.accounts[CELLAR_ACCOUNT_FIXED] + world->residency.buffer_bytes;
    self->needed_bytes = is_built ? fixed_bytes + self->other->base_bytes : UINT64_MAX;
    self->is_refused = self->needed_bytes > world->residency.budget_bytes;
    self->is_cramped = self->is_refused && self->asked.ahead_count > 0;
    if (self->is_cramped) {
        self->is_refused = false;
        self->retry_s = world->now_s;
        begin_disposing(world);
        return;
    }

    if (self->result == CELLAR_ERROR_OUT_OF_MEMORY) {
        self->is_refused = false;
        self->retry_s = world->now_s + RETRY_S;
    }
    report_build(world);
    (is_built && !self->is_refused ? begin_loading : begin_disposing)(world);
}

/* Returns whether a cell is still worth waiting for. The viewers go on meanwhile, so one that has
 * failed is not: it is tried again after the swap. */
static bool show_arrived(cellar_generation *generation) {
    cellar_cell_list *waiting = &generation->waiting;
    bool is_pending = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        const uint32_t cell = waiting->cells[i];
        if (!cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_DRAW) ||
            !cellar_batches_make(generation, cell)) {
            waiting->cells[kept++] = cell;
            is_pending |= cellar_cell_failures(generation, cell, CELLAR_SIDE_DRAW) == 0;
        }
    }
    waiting->count = kept;
    return is_pending;
}

void cellar_succession_advance(cellar_world *world, bool at_rest) {
    cellar_succession *self = world->succession;
    if (self == NULL) {
        return;
    }
    if (self->stage == DISPOSING && cellar_workers_end_task(&world->loader.workers)) {
        self->stage = IDLE;
    }
    if (self->stage == IDLE && is_outdated(world, at_rest)) {
        begin_building(world, at_rest);
    } else if (self->stage == BUILDING && cellar_workers_end_task(&world->loader.workers)) {
        end_building(world);
    }
    if (self->stage == LOADING && !self->is_ripe) {
        self->is_ripe = !show_arrived(self->other);
        world->needs_plan |= self->is_ripe;
    }
}

/* No host is called between the two pictures, so it never sees a mixture or a gap. */
static void swap_pictures(cellar_world *world, cellar_generation *before) {
    cellar_succession *self = world->succession;
    cellar_cut_fade(&world->cut, 1);
    self->other = before;
    begin_retiring(self);

    const uint64_t revision = world->cut.draws.revision;
    world->cut = self->heir.cut;
    world->cut.draws.revision = revision + 1;
    show_arrived(world->generation);
    cellar_cut_publish(&world->cut, false);
}

bool cellar_succession_swap(cellar_world *world, cellar_plan_input *input) {
    cellar_succession *self = world->succession;
    if (self == NULL || self->stage != LOADING) {
        return false;
    }
    if (!self->is_ripe) {
        input->memory_bytes -= self->heir.extra_bytes;
        return false;
    }

    cellar_generation *before = world->generation;
    cellar_generation *generation = self->other;
    cellar_heir_take_over(&self->heir, before);
    input->triggered = generation->triggered;
    input->last = input->last != NULL ? &self->heir.last : NULL;
    cellar_generation_drop_plan(generation, cellar_generation_replan(generation, input));

    world->generation = generation;
    world->play.generation = generation;
    world->urgent_cell = CELLAR_NO_INDEX;
    world->min_memory_bytes = self->needed_bytes;
    self->places = self->asked;
    swap_pictures(world, before);
    return true;
}

/* Returns whether all the resources that only the other generation has are gone. */
static bool release_orphans(cellar_world *world) {
    cellar_succession *self = world->succession;
    const uint32_t count = self->other->catalog.manifest.blob_count;
    bool has_time = true;
    for (uint32_t i = self->retired_count; i < count && has_time; i++) {
        cellar_resource *resource = self->other->resources[i];
        const bool is_orphan = cellar_generation_owns(self->other, i);
        if (is_orphan && resource->state == CELLAR_RESOURCE_RESIDENT && resource->pins == 0) {
            has_time = cellar_scheduler_release(&world->scheduler, resource);
        }
        if (i == self->retired_count && (!is_orphan || resource->state == CELLAR_RESOURCE_ABSENT)) {
            self->retired_count++;
        }
    }
    return self->retired_count == count;
}

/* A load that began before the swap still reads the records of the generation that asked for it. */
static bool is_being_loaded(const cellar_loader *loader, const cellar_generation *generation) {
    for (uint32_t i = 0; i < CELLAR_LOADER_MAX_LOADS; i++) {
        const cellar_load *load = &loader->loads[i];
        for (uint32_t k = 0; load->stage != CELLAR_LOAD_FREE && k < load->job.blob_count; k++) {
            if (cellar_generation_has_record(generation, load->job.blobs[k].record)) {
                return true;
            }
        }
    }
    return false;
}

void cellar_succession_retire(cellar_world *world) {
    const cellar_succession *self = world->succession;
    if (self == NULL || self->stage != RETIRING) {
        return;
    }
    deactivate_other(world);
    if (release_orphans(world) && self->other->engaged.count == 0 &&
        !is_being_loaded(&world->loader, self->other)) {
        begin_disposing(world);
    }
}

void cellar_succession_request(cellar_world *world) {
    const cellar_succession *self = world->succession;
    if (self != NULL && self->stage == LOADING) {
        cellar_requests_make(self->other, &world->viewers, &world->loader);
    }
}

bool cellar_succession_is_busy(const cellar_world *world) {
    const cellar_succession *self = world->succession;
    return self != NULL && (self->stage != IDLE || isfinite(self->retry_s));
}

bool cellar_succession_is_refused(const cellar_world *world) {
    return world->succession != NULL && world->succession->is_refused;
}

bool cellar_succession_covers(const cellar_world *world, const double point[3]) {
    return world->succession == NULL ||
           cellar_places_distance(&world->succession->places, point) <=
               cellar_window_margin_m(world->origins.items[0].provider);
}

bool cellar_succession_covers_viewers(const cellar_world *world) {
    if (world->succession == NULL) {
        return true;
    }
    for (uint32_t i = 0; i < world->viewers.planned_count; i++) {
        const cellar_plan_viewer *viewer = &world->viewers.planned[i];
        if (!viewer->preloads && !cellar_succession_covers(world, viewer->position)) {
            return false;
        }
    }
    return world->succession->places.count > 0;
}

/* A root in the margin may still be missing: it is not drawn yet anyway. */
bool cellar_succession_has_picture(const cellar_world *world) {
    if (world->succession == NULL) {
        return world->cut.has_picture;
    }
    const cellar_generation *generation = world->generation;
    const cellar_range roots = cellar_catalog_roots(&generation->catalog, 0);
    for (uint32_t cell = roots.first; cell < roots.first + roots.count; cell++) {
        const cellar_plan_cell *root = cellar_plan_find_cell(generation->plan, cell);
        if (root == NULL || (!root->culled && generation->cells[cell].batches == NULL)) {
            return false;
        }
    }
    return cellar_succession_covers_viewers(world);
}
