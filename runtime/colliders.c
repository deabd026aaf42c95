#include "runtime/colliders.h"

#include "runtime/shapes.h"

#include <string.h>

/* Few enough to end on time, and enough that reading the clock does not show. */
enum { COLLIDERS_PER_SLICE = 8 };

typedef struct slot {
    cellar_handle handle;
    uint32_t stamp; /* Of the transform that the host was last given. */
    bool is_added;
} slot;

/* Its size is cellar_colliders_bytes(). */
typedef struct cellar_colliders {
    uint64_t placement_revision; /* As last followed. */
    uint32_t count;
    uint32_t next; /* Those before it have had their turn. */
    uint32_t end;  /* None from here on is added. */
    slot slots[];
} cellar_colliders;

/* A collider as it was cooked. */
typedef struct site {
    const cellar_resource *shape;
    uint64_t entity;
    bool is_dynamic;
    double transform[CELLAR_TRANSFORM_VALUES];
} site;

static uint32_t count_colliders(const cellar_catalog *catalog, uint32_t cell) {
    const uint32_t blob = catalog->manifest.cells[cell].play;
    return blob != CELLAR_NO_INDEX &&
           cellar_blob_is_shape(catalog->blobs[blob].origin, &catalog->manifest.blobs[blob]);
}

static site find_site(const cellar_generation *generation, uint32_t cell, uint32_t index) {
    (void)index;
    const cellar_cell_record *record = &generation->catalog.manifest.cells[cell];
    const double *origin = record->origin;
    return (site){
        .shape = generation->resources[record->play],
        .transform = {1, 0, 0, origin[0], 0, 1, 0, origin[1], 0, 0, 1, origin[2]},
    };
}

uint64_t cellar_colliders_bytes(const cellar_catalog *catalog, uint32_t cell) {
    const uint64_t count = count_colliders(catalog, cell);
    return count > 0 ? sizeof(cellar_colliders) + count * sizeof(slot) : 0;
}

static bool make_list(cellar_generation *generation, uint32_t cell) {
    cellar_residency *residency = generation->residency;
    const uint64_t bytes = cellar_colliders_bytes(&generation->catalog, cell);
    if (!cellar_residency_has_room(residency, bytes)) {
        return false;
    }
    cellar_colliders *list = cellar_allocate(residency->allocator, (size_t)bytes);
    if (list == NULL) {
        return false;
    }

    residency->promised_bytes -= bytes;
    cellar_residency_charge(residency, CELLAR_ACCOUNT_DATA, bytes);
    memset(list, 0, (size_t)bytes);
    list->count = count_colliders(&generation->catalog, cell);
    generation->cells[cell].colliders = list;
    return true;
}

static void free_list(cellar_generation *generation, uint32_t cell) {
    cellar_residency *residency = generation->residency;
    const uint64_t bytes = cellar_colliders_bytes(&generation->catalog, cell);
    cellar_free(residency->allocator, generation->cells[cell].colliders, (size_t)bytes);
    cellar_residency_refund(residency, CELLAR_ACCOUNT_DATA, bytes);
    residency->promised_bytes += bytes;
    generation->cells[cell].colliders = NULL;
}

/* False if the host should not have it at present. */
static bool describe(const cellar_play *play, uint32_t cell, uint32_t index, cellar_collider *out) {
    const site found = find_site(play->generation, cell, index);
    if (found.shape == NULL) {
        return false;
    }
    *out = (cellar_collider){
        .size = sizeof(*out),
        .layer = play->generation->catalog.manifest.cells[cell].layer,
        .kind = cellar_shape_kind_of(found.shape->blob, found.shape->content),
        .dynamic = found.is_dynamic,
        .shape = found.shape->content->shape,
        .entity = found.entity,
    };
    memcpy(out->transform, found.transform, sizeof(out->transform));
    cellar_placement_transform_out(play->placement, out->transform);
    return true;
}

/* This and reconcile() return whether there was anything to tell the host. */
static bool take_away(cellar_play *play, slot *held) {
    if (!held->is_added) {
        return false;
    }
    const cellar_host *host = play->scheduler->host;
    held->is_added = false;
    play->collider_count--;
    if (host->remove_collider != NULL) {
        host->remove_collider(host->user, held->handle);
    }
    return true;
}

static bool reconcile(cellar_play *play, uint32_t cell, uint32_t index) {
    slot *held = &play->generation->cells[cell].colliders->slots[index];
    cellar_collider collider;
    if (!describe(play, cell, index, &collider)) {
        return take_away(play, held);
    }
    const uint32_t stamp =
        (uint32_t)cellar_hash_bytes(collider.transform, sizeof(collider.transform)).low;
    if (held->is_added && held->stamp == stamp) {
        return false;
    }

    const cellar_host *host = play->scheduler->host;
    if (!held->is_added) {
        *held = (slot){.is_added = true};
        play->collider_count++;
        if (host->add_collider != NULL) {
            host->add_collider(host->user, &collider, &held->handle);
        }
    } else if (host->move_collider != NULL) {
        host->move_collider(host->user, &collider, held->handle);
    }
    held->stamp = stamp;
    return true;
}

bool cellar_colliders_are_in(const cellar_generation *generation, uint32_t cell) {
    const cellar_colliders *list = generation->cells[cell].colliders;
    return list != NULL ? list->next == list->count
                        : count_colliders(&generation->catalog, cell) == 0;
}

bool cellar_colliders_are_gone(const cellar_generation *generation, uint32_t cell) {
    return generation->cells[cell].colliders == NULL;
}

bool cellar_colliders_add(cellar_play *play, uint32_t cell) {
    cellar_generation *generation = play->generation;
    if (cellar_colliders_are_in(generation, cell) ||
        (generation->cells[cell].colliders == NULL && !make_list(generation, cell))) {
        return true;
    }

    cellar_colliders *list = generation->cells[cell].colliders;
    if (list->end == 0) {
        list->placement_revision = play->placement_revision;
    }
    bool has_time = true;
    while (has_time && list->next < list->count) {
        cellar_scheduler_begin_slice(play->scheduler);
        int call_count = 0;
        while (call_count < COLLIDERS_PER_SLICE && list->next < list->count) {
            call_count += reconcile(play, cell, list->next++);
        }
        has_time = cellar_scheduler_end_slice(play->scheduler, "add colliders");
    }
    list->end = list->next > list->end ? list->next : list->end;
    return has_time;
}

bool cellar_colliders_remove(cellar_play *play, uint32_t cell) {
    cellar_colliders *list = play->generation->cells[cell].colliders;
    if (list == NULL) {
        return true;
    }
    bool has_time = true;
    while (has_time && list->end > 0) {
        cellar_scheduler_begin_slice(play->scheduler);
        int call_count = 0;
        while (call_count < COLLIDERS_PER_SLICE && list->end > 0) {
            call_count += take_away(play, &list->slots[--list->end]);
        }
        has_time = cellar_scheduler_end_slice(play->scheduler, "remove colliders");
    }
    list->next = list->next < list->end ? list->next : list->end;
    if (list->end == 0) {
        free_list(play->generation, cell);
    }
    return has_time;
}

static void follow_cell(cellar_play *play, uint32_t cell) {
    cellar_colliders *list = play->generation->cells[cell].colliders;
    if (list == NULL || list->placement_revision == play->placement_revision) {
        return;
    }
    cellar_scheduler_begin_slice(play->scheduler);
    for (uint32_t i = 0; i < list->end; i++) {
        if (i < list->next || list->slots[i].is_added) {
            reconcile(play, cell, i);
        }
    }
    list->placement_revision = play->placement_revision;
    cellar_scheduler_end_slice(play->scheduler, "move colliders");
}

void cellar_colliders_follow(cellar_play *play) {
    const cellar_cell_list *engaged = &play->generation->engaged;
    for (uint32_t i = 0; i < engaged->count; i++) {
        follow_cell(play, engaged->cells[i]);
    }
}

/* A grid's blob does not say where it lies. */
bool cellar_colliders_are_alike(const cellar_generation *generation, uint32_t cell,
                                const cellar_generation *before, uint32_t old_cell) {
    const double *now = generation->catalog.manifest.cells[cell].origin;
    const double *then = before->catalog.manifest.cells[old_cell].origin;
    return before->cells[old_cell].colliders == NULL ||
           (now[0] == then[0] && now[1] == then[1] && now[2] == then[2]);
}

void cellar_colliders_pass_on(cellar_generation *generation, uint32_t cell,
                              cellar_generation *before, uint32_t old_cell) {
    generation->cells[cell].colliders = before->cells[old_cell].colliders;
    before->cells[old_cell].colliders = NULL;
}
