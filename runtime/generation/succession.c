#include "runtime/generation/succession.h"

#include "runtime/draw/batches.h"
#include "runtime/load/requests.h"
#include "runtime/world.h"

#include <string.h>

void cellar_succession_begin_heir(cellar_world *world) {
    cellar_generation *generation = world->succession.other;
    generation->residency = &world->residency;
    generation->arena.allocator = &world->allocator;
    generation->number = world->generation->number + 1;
    world->succession.heir = (cellar_heir){.arena.allocator = &world->allocator};
}

void cellar_succession_dispose(void *succession) {
    cellar_succession *self = succession;
    cellar_arena_clear(&self->heir.arena);
    cellar_generation_close(self->other);
    memset(self->other, 0, sizeof(*self->other));
}

void cellar_succession_close(cellar_world *world) {
    if (world->succession.other != NULL) {
        cellar_succession_dispose(&world->succession);
    }
}

void cellar_succession_start_building(cellar_world *world, void (*build)(void *world)) {
    world->succession.stage = CELLAR_SUCCESSION_BUILDING;
    cellar_succession_begin_heir(world);
    cellar_workers_start_task(&world->loader.workers, build, world);
}

void cellar_succession_start_disposing(cellar_world *world) {
    world->succession.stage = CELLAR_SUCCESSION_DISPOSING;
    cellar_workers_start_task(&world->loader.workers, cellar_succession_dispose,
                              &world->succession);
}

static void begin_retiring(cellar_succession *self) {
    cellar_generation_drop_plan(self->other, cellar_generation_replan(self->other, NULL));
    self->stage = CELLAR_SUCCESSION_RETIRING;
    self->retired_count = 0;
    self->is_ripe = false;
}

void cellar_succession_abandon(cellar_world *world) {
    begin_retiring(&world->succession);
    cellar_generation_claim_all(world->generation);
    world->needs_plan = true;
}

static void deactivate_other(cellar_world *world) {
    /* The new colliders come before the old ones go, so that nothing falls through in between. */
    const bool is_replacing =
        world->play.awaits_leavers && world->succession.other->engaged.count > 0;
    if (is_replacing && !cellar_play_add_colliders(&world->play)) {
        world->play.is_leaving = true;
        return;
    }
    const bool was_leaving = world->play.is_leaving;
    world->play.generation = world->succession.other;
    cellar_play_deactivate(&world->play);
    world->play.generation = world->generation;
    world->play.awaits_leavers &= world->play.is_leaving;
    world->play.is_leaving |= was_leaving;
}

void cellar_succession_halt(cellar_world *world) {
    const cellar_succession *self = &world->succession;
    if (self->stage == CELLAR_SUCCESSION_LOADING) {
        cellar_succession_abandon(world);
        self->policy->note_halt(world);
    } else if (self->stage == CELLAR_SUCCESSION_RETIRING) {
        deactivate_other(world);
    }
}

void cellar_succession_advance(cellar_world *world, bool at_rest) {
    cellar_succession *self = &world->succession;
    if (self->stage == CELLAR_SUCCESSION_DISPOSING &&
        cellar_workers_end_task(&world->loader.workers)) {
        self->stage = CELLAR_SUCCESSION_IDLE;
    }
    self->policy->advance(world, at_rest);
    world->needs_plan |= self->is_ripe;
}

/* No host is called between the two pictures, so it never sees a mixture or a gap. */
static void swap_pictures(cellar_world *world) {
    cellar_succession *self = &world->succession;
    cellar_cut_fade(&world->cut, 1);
    begin_retiring(self);

    const uint64_t revision = world->cut.draws.revision;
    world->cut = self->heir.cut;
    world->cut.draws.revision = revision + 1;
    cellar_batches_make_arrived(world->generation, NULL);
    cellar_cut_publish(&world->cut, false);
}

bool cellar_succession_swap(cellar_world *world, cellar_plan_input *input) {
    cellar_succession *self = &world->succession;
    if (!self->is_ripe) {
        self->policy->share_memory(world, input);
        return false;
    }

    cellar_generation *before = world->generation;
    cellar_generation *generation = self->other;
    cellar_generation_claim_all(generation);
    cellar_heir_take_entities(&self->heir, before);
    cellar_heir_plan(&self->heir, before, input);

    world->generation = generation;
    world->play.generation = generation;
    world->urgent_cell = CELLAR_NO_INDEX;
    self->other = before;
    self->policy->note_swap(world);
    swap_pictures(world);
    return true;
}

/* Returns whether all the resources that only the other generation has are gone. */
static bool release_orphans(cellar_world *world) {
    cellar_succession *self = &world->succession;
    const uint32_t count = self->other->catalog.manifest.blob_count;
    bool has_time = true;
    for (uint32_t i = self->retired_count; i < count && has_time; i++) {
        cellar_resource *resource = self->other->resources[i];
        const bool is_orphan = cellar_generation_owns(self->other, i);
        if (is_orphan && resource->state == CELLAR_RESOURCE_RESIDENT && resource->pins == 0) {
            has_time = cellar_scheduler_release(&world->scheduler, resource);
        } else if (is_orphan && resource->state == CELLAR_RESOURCE_DECODED && resource->pins == 0) {
            cellar_resource_move(&world->residency, resource, CELLAR_RESOURCE_ABSENT);
        }
        if (i == self->retired_count && (!is_orphan || resource->state == CELLAR_RESOURCE_ABSENT)) {
            self->retired_count++;
        }
    }
    return self->retired_count == count;
}

/* A load that began before the swap still reads the records of the generation that asked for it. */
static bool is_being_loaded(const cellar_loader *loader, const cellar_generation *generation) {
    for (uint32_t i = 0; i < loader->max_loads; i++) {
        const cellar_load *load = &loader->loads[i];
        for (uint32_t k = 0; load->stage != CELLAR_LOAD_FREE && k < load->job.blob_count; k++) {
            if (cellar_manifest_has_record(&generation->catalog.manifest,
                                           load->job.blobs[k].record)) {
                return true;
            }
        }
    }
    return false;
}

void cellar_succession_retire(cellar_world *world) {
    const cellar_succession *self = &world->succession;
    if (self->stage != CELLAR_SUCCESSION_RETIRING) {
        return;
    }
    deactivate_other(world);
    if (release_orphans(world) && self->other->engaged.count == 0 &&
        !is_being_loaded(&world->loader, self->other) &&
        !cellar_workers_have_task(&world->loader.workers)) {
        cellar_succession_start_disposing(world);
    }
}

void cellar_succession_request(cellar_world *world) {
    const cellar_succession *self = &world->succession;
    if (self->stage == CELLAR_SUCCESSION_LOADING) {
        cellar_requests_make(self->other, &world->viewers, &world->loader);
    }
}

bool cellar_succession_is_busy(const cellar_world *world) {
    return world->succession.policy->is_busy(world);
}

const cellar_manifest *cellar_succession_coming(const cellar_world *world) {
    const cellar_succession *self = &world->succession;
    return self->stage == CELLAR_SUCCESSION_LOADING ? &self->other->catalog.manifest : NULL;
}
