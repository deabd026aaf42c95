#include "runtime/generation/carry.h"

#include "runtime/host/play.h"

#include <string.h>

/* One cell's entities. */
typedef struct roster {
    cellar_generation *generation;
    const cellar_cell_record *record;
    cellar_content *content; /* NULL if it has none to compare. */
    uint32_t cell;
} roster;

bool cellar_carry_is_pending(const cellar_generation *generation) {
    for (uint32_t i = 0; i < generation->engaged.count; i++) {
        if (generation->cells[generation->engaged.cells[i]].carried_end > 0) {
            return true;
        }
    }
    return false;
}

static roster make_roster(cellar_generation *generation, uint32_t cell) {
    cellar_content *content = cellar_play_content(generation, cell);
    const bool has_entities = content != NULL && content->play.entities != NULL;
    return (roster){generation, &generation->catalog.manifest.cells[cell],
                    has_entities ? content : NULL, cell};
}

static uint64_t layer_id(const roster *self) {
    return self->generation->catalog.manifest.layers[self->record->layer].id;
}

/* A cell's bounds hold its entities, so cells that lie apart have none in common. */
static bool may_share_entities(const roster *now, const roster *then) {
    bool do_meet = true;
    for (int axis = 0; axis < 3; axis++) {
        do_meet = do_meet && now->record->bounds.min[axis] <= then->record->bounds.max[axis] &&
                  then->record->bounds.min[axis] <= now->record->bounds.max[axis];
    }
    return layer_id(now) == layer_id(then) && (do_meet || now->record->id == then->record->id);
}

static bool are_texts_equal(const char *a, const char *b, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (strcmp(a, b) != 0) {
            return false;
        }
        const size_t bytes = strlen(a) + 1;
        a += bytes;
        b += bytes;
    }
    return true;
}

static bool are_equal(const roster *now, const cellar_entity_record *entity, const roster *then,
                      const cellar_entity_record *old) {
    const char *text = now->content->play.text;
    const char *old_text = then->content->play.text;
    const bool has_lost_override =
        cellar_overrides_find(&then->generation->overrides, old->id) != NULL &&
        cellar_overrides_find(&now->generation->overrides, old->id) == NULL;
    /* Its id, its asset and its transform come before its name. */
    return !has_lost_override && memcmp(entity, old, offsetof(cellar_entity_record, name)) == 0 &&
           entity->property_count == old->property_count &&
           are_texts_equal(text + entity->name, old_text + old->name, 1) &&
           are_texts_equal(text + entity->properties, old_text + old->properties,
                           2 * (uint64_t)entity->property_count) &&
           cellar_catalog_data_digest(&now->generation->catalog, entity->asset_id) ==
               cellar_catalog_data_digest(&then->generation->catalog, entity->asset_id);
}

static void carry_one(const roster *now, uint32_t index, const roster *then, uint32_t old_index) {
    const cellar_entity_mark mark = cellar_content_mark(then->content, old_index);
    const bool is_same_place = now->content == then->content && index == old_index;
    const bool is_free = is_same_place
                             ? mark <= CELLAR_MARK_ACTIVE
                             : cellar_content_mark(now->content, index) == CELLAR_MARK_NONE;
    if (!is_free) {
        return;
    }

    cellar_cell_status *status = &now->generation->cells[now->cell];
    const bool is_active = mark == CELLAR_MARK_ACTIVE;
    if (is_active) {
        cellar_content_set_mark(then->content, old_index, CELLAR_MARK_NONE);
        then->generation->cells[then->cell].active_count--;
        status->active_count++;
    }
    cellar_content_set_mark(now->content, index,
                            is_active ? CELLAR_MARK_CARRIED_ACTIVE : CELLAR_MARK_CARRIED_PASSED);
    status->carried_end = index < status->carried_end ? status->carried_end : index + 1;
    cellar_cell_engage(now->generation, now->cell);
}

/* Both lists are by rising id. */
static void carry_between(const roster *now, const roster *then) {
    const cellar_play_view *view = &now->content->play;
    const uint32_t old_count = then->generation->cells[then->cell].offered_count;
    uint32_t index = 0;
    for (uint32_t old_index = 0; old_index < old_count; old_index++) {
        const cellar_entity_record *old = &then->content->play.entities[old_index];
        while (index < view->entity_count && view->entities[index].id < old->id) {
            index++;
        }
        if (index < view->entity_count && are_equal(now, &view->entities[index], then, old)) {
            carry_one(now, index, then, old_index);
        }
    }
}

static void carry_into(const roster *now, cellar_generation *before) {
    for (uint32_t i = 0; i < before->engaged.count; i++) {
        const uint32_t cell = before->engaged.cells[i];
        if (before->cells[cell].offered_count > 0) {
            const roster then = make_roster(before, cell);
            if (then.content != NULL && may_share_entities(now, &then)) {
                carry_between(now, &then);
            }
        }
    }
}

void cellar_carry_entities(cellar_generation *generation, cellar_generation *before) {
    const cellar_plan *plan = generation->plan;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        if (cellar_plan_activates(&plan->plays[i]) && !generation->cells[cell].engaged &&
            cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            const roster now = make_roster(generation, cell);
            if (now.content != NULL) {
                carry_into(&now, before);
            }
        }
    }
}
