#include "runtime/play.h"

#include <limits.h>

/* Few enough to end on time, and enough that reading the clock does not show. */
enum { ENTITIES_PER_SLICE = 8 };

/* NULL for a cell without entities. */
static cellar_content *play_content(const cellar_generation *generation, uint32_t cell) {
    const uint32_t blob = generation->catalog.manifest.cells[cell].play;
    if (blob == CELLAR_NO_INDEX || generation->resources[blob]->blob->kind != CELLAR_BLOB_PLAY) {
        return NULL;
    }
    return generation->resources[blob]->content;
}

/* In a dry run only the manifest knows. */
static uint32_t count_entities(const cellar_generation *generation, uint32_t cell) {
    const cellar_content *content = play_content(generation, cell);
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
    cellar_placement_transform_out(play->placement, entity.transform);
    return entity;
}

static void offer_next(cellar_play *play, uint32_t cell, cellar_content *content) {
    const cellar_host *host = play->scheduler->host;
    const uint32_t index = play->generation->cells[cell].offered_count++;
    if (host->activate != NULL) {
        const cellar_entity entity = describe_entity(play, cell, &content->play, index);
        if (!host->activate(host->user, &entity)) {
            return;
        }
    }
    content->accepted[index / CHAR_BIT] |= (uint8_t)(1U << index % CHAR_BIT);
    play->active_count++;
}

static void withdraw_last(cellar_play *play, uint32_t cell, cellar_content *content) {
    const cellar_host *host = play->scheduler->host;
    const uint32_t index = --play->generation->cells[cell].offered_count;
    const uint8_t bit = (uint8_t)(1U << index % CHAR_BIT);
    if ((content->accepted[index / CHAR_BIT] & bit) == 0) {
        return;
    }
    content->accepted[index / CHAR_BIT] &= (uint8_t)~bit;
    play->active_count--;
    if (host->deactivate != NULL) {
        const cellar_entity entity = describe_entity(play, cell, &content->play, index);
        host->deactivate(host->user, &entity);
    }
}

/* Offers or withdraws entities until `goal` are offered. Returns whether time is left. */
static bool work_towards(cellar_play *play, uint32_t cell, uint32_t goal) {
    cellar_content *content = play_content(play->generation, cell);
    const cellar_cell_status *status = &play->generation->cells[cell];
    const bool is_activating = status->offered_count < goal;
    bool has_time = true;
    while (has_time && status->offered_count != goal) {
        cellar_scheduler_begin_slice(play->scheduler);
        for (int i = 0; i < ENTITIES_PER_SLICE && status->offered_count != goal; i++) {
            (is_activating ? offer_next : withdraw_last)(play, cell, content);
        }
        has_time = cellar_scheduler_end_slice(
            play->scheduler, is_activating ? "activate entities" : "deactivate entities");
    }
    return has_time;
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
            has_time = has_time && work_towards(play, cell, 0);
        }
        if (stays || status->offered_count > 0) {
            engaged->cells[kept++] = cell;
            play->is_leaving |= !stays;
        } else {
            status->engaged = false;
            cellar_cell_let_go(generation, cell, CELLAR_SIDE_PLAY);
        }
    }
    engaged->count = kept;
}

void cellar_play_activate(cellar_play *play) {
    cellar_generation *generation = play->generation;
    const cellar_plan *plan = generation->plan;
    const bool is_lockstep = play->settings->lockstep;
    bool has_time = !(is_lockstep && play->is_leaving);
    for (uint32_t i = 0; has_time && i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        cellar_cell_status *status = &generation->cells[cell];
        if (status->active || !cellar_plan_activates(&plan->plays[i])) {
            continue;
        }
        if (!cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            has_time = !is_lockstep;
            continue;
        }

        if (!status->engaged) {
            status->engaged = true;
            generation->engaged.cells[generation->engaged.count++] = cell;
            cellar_cell_hold(generation, cell, CELLAR_SIDE_PLAY, 0);
        }
        const uint32_t entity_count = count_entities(generation, cell);
        has_time = work_towards(play, cell, entity_count);
        status->active = status->offered_count == entity_count;
    }
}
