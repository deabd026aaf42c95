#include "runtime/host/play.h"

#include "runtime/host/colliders.h"

#include <stdlib.h>
#include <string.h>

/* Few enough to end on time, and enough that reading the clock does not show. */
enum { ENTITIES_PER_SLICE = 8 };

cellar_content *cellar_play_content(const cellar_generation *generation, uint32_t cell) {
    const uint32_t blob = generation->catalog.manifest.cells[cell].play;
    if (blob == CELLAR_NO_INDEX || generation->resources[blob]->blob->kind != CELLAR_BLOB_PLAY) {
        return NULL;
    }
    return generation->resources[blob]->content;
}

/* In a dry run only the manifest knows. */
static uint32_t count_entities(const cellar_generation *generation, uint32_t cell) {
    const cellar_content *content = cellar_play_content(generation, cell);
    if (content == NULL) {
        return 0;
    }
    const uint32_t listed = generation->catalog.manifest.cells[cell].entities;
    const bool is_stand_in = content->play.entities == NULL;
    return is_stand_in && listed < content->play.entity_count ? listed : content->play.entity_count;
}

static cellar_entity describe_entity(const cellar_play *play, uint32_t cell,
                                     const cellar_play_view *view, uint32_t index) {
    const cellar_generation *generation = play->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    static const cellar_entity_record STAND_IN = {0};
    const cellar_entity_record *record =
        view->entities != NULL ? &view->entities[index] : &STAND_IN;
    const uint32_t asset = cellar_manifest_find_asset(manifest, record->asset_id);
    cellar_entity entity = {
        .size = sizeof(entity),
        .layer = manifest->cells[cell].layer,
        .id = record->id,
        .name = view->text + record->name,
        .asset_id = record->asset_id,
        .asset_name = asset != CELLAR_NO_INDEX ? manifest->text + manifest->assets[asset].name : "",
        .cell = cellar_cell_id_of(generation, cell),
        .property_count = record->property_count,
        .properties = view->text + record->properties,
    };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            entity.transform[4 * row + column] = record->linear[row][column];
        }
        entity.transform[4 * row + 3] = record->position[row];
    }
    entity.dynamic = cellar_manifest_find_dynamic(manifest, record->id) != CELLAR_NO_INDEX;
    const cellar_override_state *state = cellar_overrides_find(&generation->overrides, record->id);
    if (state != NULL && (state->flags & CELLAR_OVERRIDE_MOVED) != 0) {
        memcpy(entity.transform, state->transform, sizeof(entity.transform));
    }
    cellar_placement_transform_out(play->placement, entity.transform);
    return entity;
}

static bool is_hidden(const cellar_play *play, const cellar_play_view *view, uint32_t index) {
    const cellar_override_state *state =
        view->entities != NULL
            ? cellar_overrides_find(&play->generation->overrides, view->entities[index].id)
            : NULL;
    return state != NULL && (state->flags & CELLAR_OVERRIDE_HIDDEN) != 0;
}

static bool offer(const cellar_play *play, uint32_t cell, const cellar_content *content,
                  uint32_t index) {
    const cellar_host *host = play->scheduler->host;
    if (is_hidden(play, &content->play, index)) {
        return false;
    }
    if (host->activate == NULL) {
        return true;
    }
    const cellar_entity entity = describe_entity(play, cell, &content->play, index);
    return host->activate(host->user, &entity);
}

/* This and withdraw_last() return whether the entity was the host's business. */
static bool offer_next(cellar_play *play, uint32_t cell, cellar_content *content) {
    cellar_cell_status *status = &play->generation->cells[cell];
    const uint32_t index = status->offered_count++;
    const cellar_entity_mark mark = cellar_content_mark(content, index);
    bool is_active = mark == CELLAR_MARK_CARRIED_ACTIVE;
    if (mark == CELLAR_MARK_NONE && offer(play, cell, content, index)) {
        is_active = true;
        status->active_count++;
        play->active_count++;
    }
    cellar_content_set_mark(content, index, is_active ? CELLAR_MARK_ACTIVE : CELLAR_MARK_NONE);
    if (status->offered_count >= status->carried_end) {
        status->carried_end = 0;
    }
    return mark == CELLAR_MARK_NONE;
}

static void withdraw(cellar_play *play, uint32_t cell, const cellar_content *content,
                     uint32_t index) {
    play->generation->cells[cell].active_count--;
    play->active_count--;
    const cellar_host *host = play->scheduler->host;
    if (host->deactivate != NULL) {
        const cellar_entity entity = describe_entity(play, cell, &content->play, index);
        host->deactivate(host->user, &entity);
    }
}

static uint32_t count_to_withdraw(const cellar_cell_status *status) {
    return status->carried_end > 0 ? status->carried_end : status->offered_count;
}

/* Two generations' cells may share a play blob, so each touches only its own kind of mark. */
static bool withdraw_last(cellar_play *play, uint32_t cell, cellar_content *content) {
    cellar_cell_status *status = &play->generation->cells[cell];
    const bool is_carried = status->carried_end > 0;
    const uint32_t index = is_carried ? --status->carried_end : --status->offered_count;
    if (status->carried_end == status->offered_count) {
        status->carried_end = 0;
    }
    const cellar_entity_mark mark = cellar_content_mark(content, index);
    if (is_carried != (mark >= CELLAR_MARK_CARRIED_ACTIVE)) {
        return false;
    }
    cellar_content_set_mark(content, index, CELLAR_MARK_NONE);
    if (mark != CELLAR_MARK_ACTIVE && mark != CELLAR_MARK_CARRIED_ACTIVE) {
        return false;
    }
    withdraw(play, cell, content, index);
    return true;
}

static bool has_reached(const cellar_cell_status *status, uint32_t goal) {
    return goal > 0 ? status->offered_count == goal : count_to_withdraw(status) == 0;
}

/* Offers or withdraws entities until `goal` are offered. Returns whether time is left. */
static bool work_towards(cellar_play *play, uint32_t cell, uint32_t goal) {
    cellar_content *content = cellar_play_content(play->generation, cell);
    const cellar_cell_status *status = &play->generation->cells[cell];
    const bool is_activating = status->offered_count < goal;
    bool has_time = true;
    while (has_time && !has_reached(status, goal)) {
        cellar_scheduler_begin_slice(play->scheduler);
        int call_count = 0;
        while (call_count < ENTITIES_PER_SLICE && !has_reached(status, goal)) {
            call_count += (is_activating ? offer_next : withdraw_last)(play, cell, content);
        }
        has_time = cellar_scheduler_end_slice(
            play->scheduler, is_activating ? "activate entities" : "deactivate entities");
    }
    return has_time;
}

/* The entities go first, so that none is left standing on nothing. Returns whether time is left. */
static bool withdraw_all(cellar_play *play, uint32_t cell) {
    return work_towards(play, cell, 0) && cellar_colliders_remove_cell(play, cell);
}

void cellar_play_deactivate(cellar_play *play) {
    cellar_generation *generation = play->generation;
    cellar_cell_list *engaged = &generation->engaged;
    bool has_time = true;
    uint32_t kept = 0;
    play->is_leaving = false;
    for (uint32_t i = 0; i < engaged->count; i++) {
        const uint32_t cell = engaged->cells[i];
        cellar_cell_status *status = &generation->cells[cell];
        const bool stays = cellar_plan_activates(cellar_plan_find_play(generation->plan, cell));
        if (!stays) {
            status->active = false;
            has_time = has_time && withdraw_all(play, cell);
        }
        if (stays || count_to_withdraw(status) > 0 ||
            !cellar_colliders_are_gone(generation, cell)) {
            engaged->cells[kept++] = cell;
            play->is_leaving |= !stays;
        } else {
            status->engaged = false;
            cellar_cell_let_go(generation, cell, CELLAR_SIDE_PLAY);
        }
    }
    engaged->count = kept;
}

static bool is_due_in_zone(const cellar_generation *generation, const cellar_plan_play *entry) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    return entry->need == CELLAR_PLAY_REQUIRED &&
           manifest->layers[manifest->cells[entry->cell].layer].strategy ==
               CELLAR_LAYER_RECORD_ZONE;
}

static void activate(cellar_play *play, bool zones_only) {
    cellar_generation *generation = play->generation;
    const cellar_plan *plan = generation->plan;
    const bool is_lockstep = play->settings->lockstep;
    bool has_time = !(is_lockstep && play->is_leaving) && !play->awaits_leavers;
    for (uint32_t i = 0; has_time && i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        cellar_cell_status *status = &generation->cells[cell];
        if (status->active || !cellar_plan_activates(&plan->plays[i]) ||
            (zones_only && !is_due_in_zone(generation, &plan->plays[i]))) {
            continue;
        }
        if (!cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            has_time = !is_lockstep;
            continue;
        }

        cellar_cell_engage(generation, cell);
        has_time = cellar_colliders_add_cell(play, cell);
        if (!cellar_colliders_are_in(generation, cell)) {
            has_time = has_time && !is_lockstep;
            continue;
        }
        const uint32_t entity_count = count_entities(generation, cell);
        has_time = has_time && work_towards(play, cell, entity_count);
        status->active = status->offered_count == entity_count;
    }
}

void cellar_play_activate(cellar_play *play) {
    activate(play, false);
}

void cellar_play_activate_zones(cellar_play *play) {
    if (!play->settings->lockstep && !play->is_renewing) {
        activate(play, true);
    }
}

bool cellar_play_add_colliders(cellar_play *play) {
    cellar_generation *generation = play->generation;
    const cellar_plan *plan = generation->plan;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        if (cellar_plan_activates(&plan->plays[i]) && !cellar_colliders_are_in(generation, cell) &&
            cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            cellar_cell_engage(generation, cell);
            if (!cellar_colliders_add_cell(play, cell)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_id_with_entity(const void *id, const void *entity) {
    const uint64_t a = *(const uint64_t *)id;
    const uint64_t b = ((const cellar_entity_record *)entity)->id;
    return (a > b) - (a < b);
}

/* Deactivates or activates one entity of a cell that has been offered. Returns whether time is
 * left. */
static bool tell_news(cellar_play *play, const cellar_override_state *state) {
    const uint32_t cell = state->record->cell;
    cellar_cell_status *status = &play->generation->cells[cell];
    cellar_content *content =
        status->offered_count > 0 ? cellar_play_content(play->generation, cell) : NULL;
    if (content == NULL || content->play.entities == NULL) {
        return true;
    }
    const cellar_entity_record *found =
        bsearch(&state->record->id, content->play.entities, status->offered_count, sizeof(*found),
                compare_id_with_entity);
    if (found == NULL) {
        return true;
    }

    const uint32_t index = (uint32_t)(found - content->play.entities);
    const bool must_leave =
        state->news == CELLAR_NEWS_RENEWAL || is_hidden(play, &content->play, index);
    cellar_scheduler_begin_slice(play->scheduler);
    if (must_leave && cellar_content_mark(content, index) == CELLAR_MARK_ACTIVE) {
        cellar_content_set_mark(content, index, CELLAR_MARK_NONE);
        withdraw(play, cell, content, index);
    }
    if (cellar_content_mark(content, index) == CELLAR_MARK_NONE &&
        offer(play, cell, content, index)) {
        cellar_content_set_mark(content, index, CELLAR_MARK_ACTIVE);
        status->active_count++;
        play->active_count++;
    }
    return cellar_scheduler_end_slice(play->scheduler, "hide and show entities");
}

void cellar_play_follow_overrides(cellar_play *play) {
    cellar_overrides *overrides = &play->generation->overrides;
    if (!overrides->has_news || play->awaits_leavers) {
        return;
    }
    bool has_time = true;
    overrides->has_news = false;
    for (cellar_override_state *state = overrides->first; state != NULL; state = state->next) {
        if (state->news == CELLAR_NEWS_NONE) {
            continue;
        }
        /* The marks of a cell that is still taking over from the generation before are not final.
         */
        if (has_time && play->generation->cells[state->record->cell].carried_end == 0) {
            has_time = tell_news(play, state);
            state->news = CELLAR_NEWS_NONE;
        } else {
            overrides->has_news = true;
        }
    }
}

bool cellar_play_find(const cellar_play *play, uint64_t id, cellar_entity *out) {
    const cellar_generation *generation = play->generation;
    for (uint32_t i = 0; i < generation->engaged.count; i++) {
        const uint32_t cell = generation->engaged.cells[i];
        const cellar_content *content =
            generation->cells[cell].active_count > 0 ? cellar_play_content(generation, cell) : NULL;
        if (content == NULL || content->play.entities == NULL) {
            continue;
        }
        const cellar_play_view *view = &content->play;
        const cellar_entity_record *found = bsearch(&id, view->entities, view->entity_count,
                                                    sizeof(*found), compare_id_with_entity);
        if (found == NULL) {
            continue;
        }
        const uint32_t index = (uint32_t)(found - view->entities);
        const cellar_entity_mark mark = cellar_content_mark(content, index);
        if (mark == CELLAR_MARK_ACTIVE || mark == CELLAR_MARK_CARRIED_ACTIVE) {
            *out = describe_entity(play, cell, view, index);
            return true;
        }
    }
    return false;
}
