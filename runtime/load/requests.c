#include "runtime/load/requests.h"

#include <math.h>

/* What is behind the viewer loads as if it were this much less needed. */
static const double BEHIND_SHARE = 0.5;

/* Waiting this long doubles a cell's urgency, so that far cells are not put off for ever. */
static const double AGEING_S = 4;

static const double RANKS_PER_DOUBLING = 2;

typedef struct requester {
    cellar_generation *generation;
    cellar_loader *loader;
    uint32_t urgent_cell;
    bool is_full;
    uint32_t max_failures;   /* Blobs that have failed more often are put off. */
    uint32_t fewest_put_off; /* The fewest failures among those; UINT32_MAX if there are none. */
} requester;

static void request_cell(requester *self, uint32_t cell, cellar_side side) {
    cellar_generation *generation = self->generation;
    if (cellar_cell_has_arrived(generation, cell, side)) {
        return;
    }
    if (self->urgent_cell == CELLAR_NO_INDEX) {
        self->urgent_cell = cell;
    }

    const cellar_closure closure = cellar_catalog_closure(&generation->catalog, cell, side);
    for (uint32_t i = generation->cells[cell].holds[side].arrived_count;
         i < closure.count && !self->is_full; i++) {
        cellar_resource *resource = generation->resources[closure.blobs[i]];
        if (!cellar_resource_may_load(resource, self->loader->now_s)) {
            /* It may have been asked for ahead of time, from further off, or by another cell. */
            cellar_loader_promote(self->loader, resource);
            continue;
        }
        if (resource->failures > self->max_failures) {
            if (resource->failures < self->fewest_put_off) {
                self->fewest_put_off = resource->failures;
            }
        } else {
            self->is_full =
                !cellar_loader_request(self->loader, resource, cellar_cell_id_of(generation, cell));
        }
    }
}

static void request_play(requester *self, cellar_play_need least, cellar_play_need most) {
    const cellar_plan *plan = self->generation->plan;
    for (uint32_t i = 0; i < plan->play_count && plan->plays[i].fits && !self->is_full; i++) {
        if (plan->plays[i].need >= least && plan->plays[i].need <= most) {
            request_cell(self, plan->plays[i].cell, CELLAR_SIDE_PLAY);
        }
    }
}

static void request_assets(requester *self) {
    const cellar_plan *plan = self->generation->plan;
    for (uint32_t i = 0; i < plan->asset_count && !self->is_full; i++) {
        const uint32_t entry =
            cellar_catalog_asset_entry(&self->generation->catalog, plan->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side)) {
                request_cell(self, entry, side);
            }
        }
    }
}

/* Siblings are of use only together, so they take their urgency and their side from the parent. */
static double find_urgency(const requester *self, const cellar_viewers *viewers, uint32_t cell) {
    const cellar_generation *generation = self->generation;
    const cellar_cell_record *cells = generation->catalog.manifest.cells;
    const double waited_s =
        self->loader->now_s - generation->cells[cell].holds[CELLAR_SIDE_DRAW].since_s;
    const double urgency =
        cellar_plan_find_cell(generation->plan, cell)->urgency * (1 + waited_s / AGEING_S);

    const cellar_plan_cell *parent = cellar_plan_find_cell(generation->plan, cells[cell].parent);
    const bool is_behind =
        cellar_viewers_look_away(viewers, parent->viewer, &cells[parent->cell].bounds);
    return is_behind ? urgency * BEHIND_SHARE : urgency;
}

static bool is_root(const cellar_generation *generation, uint32_t cell) {
    return generation->catalog.manifest.cells[cell].parent == CELLAR_NO_INDEX;
}

/* Returns how many of the waiting cells are roots: a plan lists those first. */
static uint32_t request_roots(requester *self) {
    const cellar_cell_list *waiting = &self->generation->waiting;
    uint32_t count = 0;
    while (count < waiting->count && is_root(self->generation, waiting->cells[count])) {
        request_cell(self, waiting->cells[count++], CELLAR_SIDE_DRAW);
    }
    return count;
}

/* A link holds hundreds of reads. In the order of their asking, what a viewer has just come up to
 * would wait behind all that it saw from afar. Ranks are coarse, so that they seldom change. */
static cellar_rank rank_refinement(double urgency) {
    const double rank = CELLAR_RANK_AHEAD / 2.0 - RANKS_PER_DOUBLING * log2(urgency);
    return (cellar_rank)fmin(fmax(rank, CELLAR_RANK_REFINEMENT), CELLAR_RANK_AHEAD - 1);
}

static void request_refinements(requester *self, const cellar_viewers *viewers, uint32_t first) {
    const cellar_cell_list *waiting = &self->generation->waiting;
    cellar_heap *heap = &self->generation->planner.heap;
    for (uint32_t i = first; i < waiting->count && !self->is_full; i++) {
        cellar_heap_push(heap, find_urgency(self, viewers, waiting->cells[i]), waiting->cells[i]);
    }
    while (heap->count > 0 && !self->is_full) {
        self->loader->rank = rank_refinement(heap->items[0].priority);
        request_cell(self, cellar_heap_pop(heap), CELLAR_SIDE_DRAW);
    }
    heap->count = 0;
}

static void request_all(requester *self, const cellar_viewers *viewers) {
    const uint32_t root_count = request_roots(self);
    self->loader->rank = CELLAR_RANK_PLAY;
    request_play(self, CELLAR_PLAY_ALWAYS, CELLAR_PLAY_AT_DOOR);
    self->loader->rank = CELLAR_RANK_ASSET;
    request_assets(self);
    request_refinements(self, viewers, root_count);
    self->loader->rank = CELLAR_RANK_AHEAD;
    request_play(self, CELLAR_PLAY_AHEAD, CELLAR_PLAY_AHEAD);
    self->loader->rank = CELLAR_RANK_BASE;
}

uint32_t cellar_requests_make(cellar_generation *generation, const cellar_viewers *viewers,
                              cellar_loader *loader) {
    if (generation->residency->missing_count == 0) {
        return CELLAR_NO_INDEX;
    }

    requester self = {
        .generation = generation,
        .loader = loader,
        .urgent_cell = CELLAR_NO_INDEX,
        .max_failures = CELLAR_HOPELESS_FAILURES - 1,
        .fewest_put_off = UINT32_MAX,
    };
    request_all(&self, viewers);

    /* Hopeless blobs get what room is left, and take turns: in their place in the order, the
     * retries of one lost pak could fill the source's window for ever. */
    if (self.fewest_put_off != UINT32_MAX) {
        self.max_failures = self.fewest_put_off;
        request_all(&self, viewers);
    }
    cellar_loader_flush(loader);
    return self.urgent_cell;
}
