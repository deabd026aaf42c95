#include "runtime/host/colliders.h"

#include "runtime/host/attachment.h"
#include "runtime/host/sites.h"

#include <string.h>

/* Few enough to end on time, and enough that reading the clock does not show. */
enum { COLLIDERS_PER_SLICE = 8 };

typedef struct slot {
    cellar_handle handle;
    uint32_t stamp; /* Of the transform that the host was last given. */
    bool is_added;
    bool is_dynamic;
} slot;

/* Of all that can change a collider's place. */
typedef struct revision {
    uint64_t placement;
    uint64_t overrides;
} revision;

/* Its size is cellar_colliders_bytes(): the sites' tables follow the slots. */
typedef struct cellar_cell_colliders {
    cellar_sites sites;
    revision followed;
    uint32_t next; /* Those before it have had their turn. */
    uint32_t end;  /* None from here on is added. */
    slot slots[];  /* By site. */
} cellar_cell_colliders;

uint32_t cellar_colliders_bytes(const cellar_catalog *catalog, uint32_t cell) {
    const cellar_site_limits limits = cellar_sites_measure(catalog, cell);
    if (limits.site_count == 0) {
        return 0;
    }
    return (uint32_t)(sizeof(cellar_cell_colliders) + limits.site_count * sizeof(slot)) +
           limits.table_bytes;
}

static uint32_t list_bytes(const cellar_generation *generation, uint32_t cell) {
    return generation->catalog.cells[cell].collider_bytes;
}

static bool make_list(cellar_generation *generation, uint32_t cell) {
    cellar_residency *residency = generation->residency;
    const uint32_t bytes = list_bytes(generation, cell);
    if (!cellar_residency_has_room(residency, bytes)) {
        return false;
    }
    cellar_cell_colliders *list = cellar_allocate(residency->allocator, bytes);
    if (list == NULL) {
        return false;
    }

    residency->promised_bytes -= bytes;
    cellar_residency_charge(residency, CELLAR_ACCOUNT_DATA, bytes);
    memset(list, 0, bytes);
    const uint32_t slot_count = cellar_sites_measure(&generation->catalog, cell).site_count;
    list->sites = cellar_sites_make(generation, cell, list->slots + slot_count);
    generation->cells[cell].colliders = list;
    return true;
}

static void free_list(cellar_generation *generation, uint32_t cell) {
    cellar_residency *residency = generation->residency;
    const uint32_t bytes = list_bytes(generation, cell);
    cellar_free(residency->allocator, generation->cells[cell].colliders, bytes);
    cellar_residency_refund(residency, CELLAR_ACCOUNT_DATA, bytes);
    residency->promised_bytes += bytes;
    generation->cells[cell].colliders = NULL;
}

static revision read_revision(const cellar_play *play) {
    return (revision){play->placement_revision, play->generation->overrides.change_count};
}

/* False if the host should not have it at present. */
static bool describe(const cellar_play *play, uint32_t cell, uint32_t index, cellar_collider *out) {
    const cellar_generation *generation = play->generation;
    const cellar_site_list list = {&generation->cells[cell].colliders->sites, generation, cell};
    if (!cellar_sites_describe(&list, index, out)) {
        return false;
    }
    const cellar_override_state *state =
        out->dynamic ? cellar_overrides_find(&generation->overrides, out->entity) : NULL;
    if (state != NULL && (state->flags & CELLAR_OVERRIDE_HIDDEN) != 0) {
        return false;
    }
    if (state != NULL && (state->flags & CELLAR_OVERRIDE_MOVED) != 0) {
        cellar_attachment_follow(state->record, state->transform, out->transform);
    }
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
    cellar_collider collider = {0};
    const bool is_wanted = describe(play, cell, index, &collider);
    held->is_dynamic = collider.dynamic;
    if (!is_wanted) {
        return take_away(play, held);
    }
    const uint32_t stamp =
        (uint32_t)cellar_hash_bytes(collider.transform, sizeof(collider.transform)).low;
    if (held->is_added && held->stamp == stamp) {
        return false;
    }

    const cellar_host *host = play->scheduler->host;
    if (held->is_added && host->move_collider != NULL) {
        host->move_collider(host->user, &collider, held->handle);
    } else {
        take_away(play, held);
        held->handle = 0;
        held->is_added = true;
        play->collider_count++;
        if (host->add_collider != NULL) {
            host->add_collider(host->user, &collider, &held->handle);
        }
    }
    held->stamp = stamp;
    return true;
}

bool cellar_colliders_are_in(const cellar_generation *generation, uint32_t cell) {
    const cellar_cell_colliders *list = generation->cells[cell].colliders;
    return list != NULL ? list->next == list->sites.count : list_bytes(generation, cell) == 0;
}

bool cellar_colliders_are_gone(const cellar_generation *generation, uint32_t cell) {
    return generation->cells[cell].colliders == NULL;
}

bool cellar_colliders_add_cell(cellar_play *play, uint32_t cell) {
    cellar_generation *generation = play->generation;
    if (cellar_colliders_are_in(generation, cell) ||
        (generation->cells[cell].colliders == NULL && !make_list(generation, cell))) {
        return true;
    }

    cellar_cell_colliders *list = generation->cells[cell].colliders;
    if (list->end == 0) {
        list->followed = read_revision(play);
    }
    bool has_time = true;
    while (has_time && list->next < list->sites.count) {
        cellar_scheduler_begin_slice(play->scheduler);
        int call_count = 0;
        while (call_count < COLLIDERS_PER_SLICE && list->next < list->sites.count) {
            call_count += reconcile(play, cell, list->next++);
        }
        has_time = cellar_scheduler_end_slice(play->scheduler, "add colliders");
    }
    list->end = list->next > list->end ? list->next : list->end;
    return has_time;
}

bool cellar_colliders_remove_cell(cellar_play *play, uint32_t cell) {
    cellar_cell_colliders *list = play->generation->cells[cell].colliders;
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
    const cellar_generation *generation = play->generation;
    cellar_cell_colliders *list = generation->cells[cell].colliders;
    if (list == NULL) {
        return;
    }
    const revision now = read_revision(play);
    const bool has_world_moved = list->followed.placement != now.placement;
    const bool may_be_overridden = list->followed.overrides != now.overrides &&
                                   cellar_overrides_of_cell(&generation->overrides, cell) != NULL;
    list->followed = now;
    if (!has_world_moved && !may_be_overridden) {
        return;
    }

    cellar_scheduler_begin_slice(play->scheduler);
    for (uint32_t i = 0; i < list->end; i++) {
        const slot *held = &list->slots[i];
        if ((i < list->next || held->is_added) && (has_world_moved || held->is_dynamic)) {
            reconcile(play, cell, i);
        }
    }
    cellar_scheduler_end_slice(play->scheduler, "move colliders");
}

void cellar_colliders_follow(cellar_play *play) {
    const cellar_cell_list *engaged = &play->generation->engaged;
    for (uint32_t i = 0; i < engaged->count; i++) {
        follow_cell(play, engaged->cells[i]);
    }
}

bool cellar_colliders_are_alike(const cellar_generation *generation, uint32_t cell,
                                const cellar_generation *before, uint32_t old_cell) {
    return before->cells[old_cell].colliders == NULL ||
           cellar_sites_stand_alike(generation, cell, before, old_cell);
}

void cellar_colliders_pass_on(cellar_generation *generation, uint32_t cell,
                              cellar_generation *before, uint32_t old_cell) {
    generation->cells[cell].colliders = before->cells[old_cell].colliders;
    before->cells[old_cell].colliders = NULL;
}

static void carry_slot(void *user, uint32_t index, uint32_t old_index) {
    cellar_cell_colliders **pair = user;
    cellar_cell_colliders *list = pair[0];
    slot *old = &pair[1]->slots[old_index];
    if (old->is_added && !list->slots[index].is_added) {
        list->slots[index] = *old;
        list->end = index < list->end ? list->end : index + 1;
        list->followed = pair[1]->followed;
        old->is_added = false;
    }
}

static void carry_into(cellar_generation *generation, uint32_t cell,
                       const cellar_generation *before) {
    for (uint32_t i = 0; i < before->engaged.count; i++) {
        const uint32_t old_cell = before->engaged.cells[i];
        cellar_cell_colliders *pair[2] = {generation->cells[cell].colliders,
                                          before->cells[old_cell].colliders};
        if (pair[1] != NULL) {
            const cellar_site_list now = {&pair[0]->sites, generation, cell};
            const cellar_site_list then = {&pair[1]->sites, before, old_cell};
            cellar_sites_match(&now, &then, carry_slot, pair);
        }
    }
}

void cellar_colliders_carry(cellar_generation *generation, cellar_generation *before) {
    const cellar_plan *plan = generation->plan;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        if (cellar_plan_activates(&plan->plays[i]) && list_bytes(generation, cell) > 0 &&
            generation->cells[cell].colliders == NULL &&
            cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            cellar_cell_engage(generation, cell);
            if (make_list(generation, cell)) {
                carry_into(generation, cell, before);
            }
        }
    }
}
