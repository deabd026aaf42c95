#include "runtime/provider/roaming.h"

#include "runtime/draw/batches.h"
#include "runtime/provider/window.h"
#include "runtime/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* After an allocation has failed. */
static const double RETRY_S = 0.05;

struct cellar_roaming {
    cellar_places places; /* Of the world's generation. */
    cellar_places asked;  /* Of the last one that was built. */
    cellar_window_report report;
    cellar_result result;
    bool is_cramped; /* The last one did not fit with the roots ahead, so the next does without. */
    uint64_t needed_bytes;     /* The least budget for the last one that was built. */
    double retry_s;            /* When to build again although nothing has changed. */
    uint64_t min_memory_bytes; /* Of the world's generation alone. */
};

static void build(void *user) {
    cellar_world *world = user;
    cellar_roaming *self = world->roaming;
    cellar_generation *other = world->succession.other;
    self->result = cellar_window_make(&other->catalog, &world->origins.items[0], &self->asked,
                                      &other->arena, &self->report);
    if (self->result == CELLAR_OK && !cellar_heir_prepare(&world->succession.heir, other,
                                                          world->generation, &world->placement)) {
        self->result = CELLAR_ERROR_OUT_OF_MEMORY;
    }
}

/* At rest the window is that of the very places, so that it owes nothing to the route. */
static bool is_outdated(const cellar_world *world, bool at_rest) {
    const cellar_roaming *self = world->roaming;
    const cellar_viewers *viewers = &world->viewers;
    const bool has_other_places =
        viewers->planned_count != self->asked.count || self->asked.ahead_count > 0;
    if (world->now_s >= self->retry_s || (at_rest && has_other_places) ||
        (world->succession.is_refused && world->residency.budget_bytes >= self->needed_bytes)) {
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
    cellar_roaming *self = world->roaming;
    list_places(&world->viewers, !at_rest && !self->is_cramped, &self->asked);
    self->retry_s = INFINITY;
    cellar_succession_start_building(world, build);
}

static void report_build(cellar_world *world) {
    const cellar_roaming *self = world->roaming;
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
    } else if (world->succession.is_refused) {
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
    cellar_roaming *self = world->roaming;
    const cellar_plan_input input = {
        .draws = world->viewers.draws,
        .settings = &world->settings,
        .memory_bytes = world->succession.other->base_bytes,
        .triggered = world->succession.other->triggered,
        .overrides = &world->succession.other->overrides,
        .holdings = &world->succession.other->holdings,
        .now_s = world->now_s,
    };
    cellar_generation_drop_plan(world->succession.other,
                                cellar_generation_replan(world->succession.other, &input));
    world->succession.stage = CELLAR_SUCCESSION_LOADING;
    world->needs_plan = true;

    /* With no room for both bases it takes over at once. What it lacks is beyond the horizon, or
     * where the old one has nothing to draw either. */
    const uint64_t both_bytes = world->min_memory_bytes + world->succession.heir.extra_bytes;
    world->succession.is_ripe = both_bytes > world->residency.budget_bytes;
    self->min_memory_bytes = world->min_memory_bytes;
    world->min_memory_bytes = both_bytes;
}

static void end_building(cellar_world *world) {
    cellar_roaming *self = world->roaming;
    const bool is_built = self->result == CELLAR_OK;
    const uint64_t fixed_bytes =
        world->residency.accounts[CELLAR_ACCOUNT_FIXED] + world->residency.buffer_bytes;
    self->needed_bytes = is_built ? fixed_bytes + world->succession.other->base_bytes : UINT64_MAX;
    world->succession.is_refused = self->needed_bytes > world->residency.budget_bytes;
    self->is_cramped = world->succession.is_refused && self->asked.ahead_count > 0;
    if (self->is_cramped) {
        world->succession.is_refused = false;
        self->retry_s = world->now_s;
        cellar_succession_start_disposing(world);
        return;
    }

    if (self->result == CELLAR_ERROR_OUT_OF_MEMORY) {
        world->succession.is_refused = false;
        self->retry_s = world->now_s + RETRY_S;
    }
    report_build(world);
    if (is_built && !world->succession.is_refused) {
        begin_loading(world);
    } else {
        cellar_succession_start_disposing(world);
    }
}

/* The viewers go on meanwhile, so a cell that has failed is not waited for: it is tried again after
 * the swap. */
static bool is_worth_waiting(const cellar_generation *generation) {
    for (uint32_t i = 0; i < generation->waiting.count; i++) {
        if (cellar_cell_failures(generation, generation->waiting.cells[i], CELLAR_SIDE_DRAW) == 0) {
            return true;
        }
    }
    return false;
}

static void advance(cellar_world *world, bool at_rest) {
    cellar_succession *succession = &world->succession;
    if (succession->stage == CELLAR_SUCCESSION_IDLE && is_outdated(world, at_rest)) {
        begin_building(world, at_rest);
    } else if (succession->stage == CELLAR_SUCCESSION_BUILDING &&
               cellar_workers_end_task(&world->loader.workers)) {
        end_building(world);
    }
    if (succession->stage == CELLAR_SUCCESSION_LOADING && !succession->is_ripe) {
        cellar_batches_make_arrived(succession->other, NULL);
        succession->is_ripe = !is_worth_waiting(succession->other);
    }
}

static void share_memory(cellar_world *world, cellar_plan_input *input) {
    if (world->succession.stage == CELLAR_SUCCESSION_LOADING) {
        input->memory_bytes -= world->succession.heir.extra_bytes;
    }
}

static void note_swap(cellar_world *world) {
    world->min_memory_bytes = world->roaming->needed_bytes;
    world->roaming->places = world->roaming->asked;
}

static void note_halt(cellar_world *world) {
    world->min_memory_bytes = world->roaming->min_memory_bytes;
    world->roaming->retry_s = 0;
}

static bool is_busy(const cellar_world *world) {
    return world->succession.stage != CELLAR_SUCCESSION_IDLE || isfinite(world->roaming->retry_s);
}

static const cellar_succession_policy POLICY = {advance, share_memory, note_swap, note_halt,
                                                is_busy};

bool cellar_roaming_open(cellar_world *world, uint64_t *reserved_bytes) {
    cellar_succession *succession = &world->succession;
    world->roaming = cellar_arena_take(&world->arena, 1, sizeof(*world->roaming));
    if (world->roaming == NULL) {
        return false;
    }
    world->roaming->retry_s = INFINITY;
    succession->policy = &POLICY;

    /* Making the biggest is the one way to measure it that cannot drift from the code. */
    const cellar_origin *origin = &world->origins.items[0];
    cellar_generation *other = succession->other;
    cellar_succession_begin_heir(world);
    if (!cellar_window_make_blank(&other->catalog, origin, origin->provider->max_cells,
                                  &other->arena) ||
        !cellar_heir_prepare(&succession->heir, other, world->generation, &world->placement)) {
        return false;
    }
    /* The heir's own tables grow with the generation before it too, which is still empty. */
    const uint64_t heir_bytes =
        succession->heir.arena.bytes +
        other->catalog.manifest.blob_count * sizeof(*succession->heir.successors) +
        other->catalog.manifest.cell_count * sizeof(*succession->heir.cells);
    *reserved_bytes += 2 * other->fixed_bytes + heir_bytes - world->generation->fixed_bytes;
    cellar_succession_dispose(succession);
    return true;
}

bool cellar_roaming_covers(const cellar_world *world, const double point[3]) {
    return world->roaming == NULL || cellar_places_distance(&world->roaming->places, point) <=
                                         cellar_window_margin_m(world->origins.items[0].provider);
}

bool cellar_roaming_covers_viewers(const cellar_world *world) {
    if (world->roaming == NULL) {
        return true;
    }
    for (uint32_t i = 0; i < world->viewers.planned_count; i++) {
        const cellar_plan_viewer *viewer = &world->viewers.planned[i];
        if (!viewer->preloads && !cellar_roaming_covers(world, viewer->position)) {
            return false;
        }
    }
    return world->roaming->places.count > 0;
}

/* A root in the margin may still be missing: it is not drawn yet anyway. */
bool cellar_roaming_has_picture(const cellar_world *world) {
    if (world->roaming == NULL) {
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
    return cellar_roaming_covers_viewers(world);
}
