#include "runtime/generation/recook.h"

#include "runtime/generation/changes.h"
#include "runtime/world.h"

#include <string.h>

/* The file as it was read: parsing rearranges it, and merging frees it. */
typedef struct cellar_manifest_copy {
    struct cellar_manifest_copy *next;
    const cellar_origin *origin;
    size_t size;
    uint8_t bytes[];
} cellar_manifest_copy;

typedef struct reading {
    cellar_recook *recook;
    cellar_arena *arena; /* For the copies; NULL if no trace is being recorded. */
    bool has_news;
} reading;

static void note_manifest(void *user, const cellar_origin *origin, const void *bytes, size_t size) {
    reading *self = user;
    cellar_recook *recook = self->recook;
    const cellar_manifest_stamp stamp = cellar_manifest_stamp_make(origin, bytes, size);
    const bool has_changed = stamp.hash != recook->in_use[origin->number].hash;
    recook->stamps[origin->number] = stamp;
    self->has_news |= has_changed;
    if (!has_changed || self->arena == NULL) {
        return;
    }

    cellar_manifest_copy *copy = cellar_arena_take(self->arena, 1, sizeof(*copy) + size);
    if (copy != NULL) {
        copy->next = recook->copies;
        copy->origin = origin;
        copy->size = size;
        memcpy(copy->bytes, bytes, size);
        recook->copies = copy;
    }
}

static void build(cellar_recook *recook, cellar_world *world) {
    cellar_generation *generation = world->succession.other;
    cellar_heir *heir = &world->succession.heir;
    reading self = {.recook = recook, .arena = world->recorder != NULL ? &heir->arena : NULL};
    const cellar_manifest_tap tap = {note_manifest, &self};
    cellar_kinship kinship = {.before = &world->generation->catalog, .arena = &heir->arena};
    const cellar_result result = cellar_catalog_load_next(
        &generation->catalog, &world->origins, &tap, &kinship, &generation->arena, &recook->error);
    if (result != CELLAR_OK || !self.has_news) {
        return;
    }

    if (!cellar_heir_prepare(heir, generation, world->generation, &world->placement) ||
        !cellar_overlap_prepare(&recook->overlap, heir, world->generation)) {
        cellar_fail_for_memory(&recook->error, world->origins.items[0].folder.path);
        return;
    }
    cellar_changes_mark(heir, world->generation, kinship.twins);
    recook->is_new = true;
}

void cellar_recook_build(cellar_recook *recook, cellar_world *world) {
    cellar_succession *succession = &world->succession;
    const cellar_allocator metered = cellar_meter_allocator(&recook->meter);
    succession->other->arena.allocator = &metered;
    succession->heir.arena.allocator = &metered;
    build(recook, world);
    succession->other->arena.allocator = &world->allocator;
    succession->heir.arena.allocator = &world->allocator;
}

void cellar_recook_record(const cellar_recook *recook, cellar_recorder *recorder) {
    for (const cellar_manifest_copy *copy = recook->copies; copy != NULL; copy = copy->next) {
        cellar_recorder_manifest(recorder, copy->origin->number, copy->origin->folder.path,
                                 copy->bytes, copy->size);
    }
}
