#include "cook/world/edit/edits.h"

#include "cook/world/edit/history.h"
#include "cook/world/edit/newcomers.h"

#include <math.h>
#include <string.h>

struct cellar_edits {
    cellar_authored *authored;
    GHashTable *unsaved; /* Of cellar_row_change, which starts with its key. */
    GHashTable *newcomers;
    cellar_edit_history history;
};

cellar_edits *cellar_edits_new(cellar_authored *authored) {
    cellar_edits *edits = g_new(cellar_edits, 1);
    *edits = (cellar_edits){
        .authored = authored,
        .unsaved = g_hash_table_new_full(g_int64_hash, g_int64_equal,
                                         (GDestroyNotify)cellar_row_change_free, NULL),
        .newcomers = cellar_newcomers_new(),
        .history = cellar_edit_history_make(),
    };
    return edits;
}

void cellar_edits_free(cellar_edits *edits) {
    cellar_edit_history_clear(&edits->history);
    g_hash_table_unref(edits->newcomers);
    g_hash_table_unref(edits->unsaved);
    cellar_authored_free(edits->authored);
    g_free(edits);
}

cellar_authored *cellar_edits_authored(const cellar_edits *edits) {
    return edits->authored;
}

cellar_row *cellar_edits_get(cellar_edits *edits, uint64_t entity) {
    const cellar_row_change *change = g_hash_table_lookup(edits->unsaved, &entity);
    return change != NULL ? cellar_row_copy(change->edited)
                          : cellar_authored_find(edits->authored, entity);
}

/* Makes `row`, which may be NULL, what the entity now is. */
static void apply(cellar_edits *edits, uint64_t entity, const cellar_row *row) {
    cellar_row_change *change = g_hash_table_lookup(edits->unsaved, &entity);
    if (change == NULL) {
        change = g_new0(cellar_row_change, 1);
        change->entity = entity;
        change->saved = cellar_authored_find(edits->authored, entity);
        g_hash_table_add(edits->unsaved, change);
    }
    cellar_row_free(change->edited);
    change->edited = cellar_row_copy(row);
    if (cellar_row_equal(change->saved, change->edited)) {
        g_hash_table_remove(edits->unsaved, &entity);
    }
}

static void take_step(cellar_edits *edits, const char *label, uint64_t entity,
                      const cellar_row *row) {
    const cellar_edit_history_step step = {label, entity, cellar_edits_get(edits, entity),
                                           cellar_row_copy(row)};
    apply(edits, entity, step.after);
    cellar_edit_history_add(&edits->history, step);
}

static bool refuse(GError **error, const char *message) {
    g_set_error_literal(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, message);
    return false;
}

static cellar_row *get_existing(cellar_edits *edits, uint64_t entity, GError **error) {
    cellar_row *row = cellar_edits_get(edits, entity);
    if (row == NULL) {
        refuse(error, "no row of the world's placements files is this; it may have been deleted, "
                      "or be part of a scene's file");
    }
    return row;
}

static bool check_pose(const cellar_row_pose *pose, GError **error) {
    for (int i = 0; i < 3; i++) {
        const double scale = fabs(pose->scale[i]);
        if (!(fabs(pose->position[i]) <= CELLAR_WORLD_MAX_COORDINATE_M)) {
            return refuse(error, "that is past the limit of 10,000 km from the origin");
        }
        if (!(scale >= CELLAR_WORLD_MIN_SCALE && scale <= CELLAR_WORLD_MAX_SCALE)) {
            return refuse(error, "the size of a scale must be from 1e-9 to 1e9");
        }
        if (!isfinite(pose->degrees[i])) {
            return refuse(error, "an angle must be a number of degrees");
        }
    }
    return true;
}

static const char *label_of(const cellar_row_pose *was, const cellar_row_pose *now) {
    for (int column = 0; column < CELLAR_COLUMN_SCALE; column++) {
        if (cellar_row_pose_value(was, column) == cellar_row_pose_value(now, column)) {
            continue;
        }
        if (column < CELLAR_COLUMN_YAW) {
            return "Move";
        }
        return column < CELLAR_COLUMN_SX ? "Turn" : "Scale";
    }
    return "Edit Properties";
}

bool cellar_edits_set(cellar_edits *edits, const cellar_row *row, GError **error) {
    g_autoptr(cellar_row) edited = get_existing(edits, row->entity, error);
    if (edited == NULL || !check_pose(&row->pose, error)) {
        return false;
    }
    if (cellar_row_equal(edited, row)) {
        return true;
    }
    const char *label = label_of(&edited->pose, &row->pose);
    edited->pose = row->pose;
    g_ptr_array_unref(edited->properties);
    edited->properties = g_ptr_array_ref(row->properties);
    take_step(edits, label, row->entity, edited);
    return true;
}

bool cellar_edits_delete(cellar_edits *edits, uint64_t entity, GError **error) {
    g_autoptr(cellar_row) row = get_existing(edits, entity, error);
    if (row != NULL) {
        take_step(edits, "Delete", entity, NULL);
    }
    return row != NULL;
}

/* "pine-7" gives "pine". */
static char *without_number(const char *name) {
    const char *dash = strrchr(name, '-');
    const bool is_numbered = dash != NULL && dash != name && dash[1] != '\0' &&
                             dash[1 + strspn(dash + 1, "0123456789")] == '\0';
    return is_numbered ? g_strndup(name, (gsize)(dash - name)) : g_strdup(name);
}

/* An id that the history has is taken too, or undoing would meet two rows with it. */
static uint64_t add_row(cellar_edits *edits, const char *label, cellar_row *row) {
    g_autofree char *stem = row->id[0] != '\0' ? without_number(row->id) : g_strdup(row->asset);
    guint number = row->id[0] != '\0' ? 2 : 1;
    do {
        g_free(row->id);
        row->id = g_strdup_printf("%s-%u", stem, number++);
        row->entity = cellar_hash_name(row->id, strlen(row->id));
    } while (cellar_authored_line(edits->authored, row->entity) != 0 ||
             cellar_edit_history_mentions(&edits->history, row->entity));
    take_step(edits, label, row->entity, row);
    return row->entity;
}

uint64_t cellar_edits_duplicate(cellar_edits *edits, uint64_t entity, GError **error) {
    g_autoptr(cellar_row) row = get_existing(edits, entity, error);
    return row != NULL ? add_row(edits, "Duplicate", row) : 0;
}

static bool world_has_asset(const cellar_edits *edits, const char *name) {
    return cellar_source_world_find_asset(cellar_authored_world(edits->authored), name) !=
           CELLAR_WORLD_NO_ASSET;
}

uint64_t cellar_edits_place(cellar_edits *edits, const char *asset, const double position[3],
                            GError **error) {
    if (!world_has_asset(edits, asset) && !g_hash_table_contains(edits->newcomers, asset)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "the world has no asset named \"%s\"; place its model file instead", asset);
        return 0;
    }
    const char *file = cellar_authored_file_near(edits->authored, position);
    g_autoptr(cellar_row) row = cellar_row_new(file, "", asset);
    memcpy(row->pose.position, position, sizeof(row->pose.position));
    if (!check_pose(&row->pose, error)) {
        return 0;
    }
    if (file == NULL) {
        refuse(error, "no grid layer has a placements file to put it in; give world.json a layer "
                      "with a CSV file that starts with the line \"asset,x,y,z\"");
        return 0;
    }
    return add_row(edits, "Place", row);
}

const char *cellar_edits_adopt_model(cellar_edits *edits, const char *path, GError **error) {
    return cellar_newcomers_adopt(edits->newcomers, edits->authored, path, error);
}

const char *cellar_edits_undo_label(const cellar_edits *edits) {
    const cellar_edit_history_step *step = cellar_edit_history_last_done(&edits->history);
    return step != NULL ? step->label : NULL;
}

const char *cellar_edits_redo_label(const cellar_edits *edits) {
    const cellar_edit_history_step *step = cellar_edit_history_next_undone(&edits->history);
    return step != NULL ? step->label : NULL;
}

/* A step holds whole rows, so it would silently revert what another program has changed since. */
static void retrace(cellar_edits *edits, uint64_t entity, const cellar_row *from,
                    const cellar_row *to) {
    g_autoptr(cellar_row) current = cellar_edits_get(edits, entity);
    apply(edits, entity, to);
    cellar_row_change *change = g_hash_table_lookup(edits->unsaved, &entity);
    if (change != NULL && !cellar_row_equal(current, from)) {
        change->clashes = true;
    }
}

uint64_t cellar_edits_undo(cellar_edits *edits) {
    const cellar_edit_history_step *step = cellar_edit_history_last_done(&edits->history);
    if (step == NULL) {
        return 0;
    }
    edits->history.done--;
    retrace(edits, step->entity, step->after, step->before);
    return step->entity;
}

uint64_t cellar_edits_redo(cellar_edits *edits) {
    const cellar_edit_history_step *step = cellar_edit_history_next_undone(&edits->history);
    if (step == NULL) {
        return 0;
    }
    edits->history.done++;
    retrace(edits, step->entity, step->before, step->after);
    return step->entity;
}

static gint compare_changes(gconstpointer a, gconstpointer b) {
    const uint64_t first = (*(const cellar_row_change *const *)a)->entity;
    const uint64_t second = (*(const cellar_row_change *const *)b)->entity;
    return (first > second) - (first < second);
}

GPtrArray *cellar_edits_list_unsaved(const cellar_edits *edits) {
    guint count = 0;
    g_autofree gpointer *keys = g_hash_table_get_keys_as_array(edits->unsaved, &count);
    GPtrArray *changes = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(changes, keys[i]);
    }
    g_ptr_array_sort(changes, compare_changes);
    return changes;
}

bool cellar_edits_has_unsaved(const cellar_edits *edits) {
    return g_hash_table_size(edits->unsaved) > 0;
}

static gboolean rebase_change(gpointer key, gpointer value, gpointer authored) {
    cellar_row_change *change = key;
    (void)value;
    if (cellar_authored_hides(authored, change->saved)) {
        return FALSE;
    }
    g_autoptr(cellar_row) before = change->saved;
    change->saved = cellar_authored_find(authored, change->entity);
    change->clashes = change->clashes || !cellar_row_equal(before, change->saved);
    return cellar_row_equal(change->saved, change->edited);
}

void cellar_edits_rebase(cellar_edits *edits, cellar_authored *authored) {
    cellar_authored_free(edits->authored);
    edits->authored = authored;
    g_hash_table_foreach_remove(edits->unsaved, rebase_change, authored);
}

uint32_t cellar_edits_count_clashes(const cellar_edits *edits) {
    g_autoptr(GPtrArray) changes = cellar_edits_list_unsaved(edits);
    uint32_t count = 0;
    for (guint i = 0; i < changes->len; i++) {
        count += ((const cellar_row_change *)changes->pdata[i])->clashes;
    }
    return count;
}

void cellar_edits_resolve_clashes(cellar_edits *edits, bool keep_mine) {
    g_autoptr(GPtrArray) changes = cellar_edits_list_unsaved(edits);
    for (guint i = 0; i < changes->len; i++) {
        cellar_row_change *change = changes->pdata[i];
        const bool gives_up = change->clashes && !keep_mine;
        change->clashes = false;
        if (gives_up) {
            take_step(edits, "Take the File's Version", change->entity, change->saved);
        }
    }
}

static bool add_to_save(const cellar_edits *edits, const cellar_row_change *change,
                        cellar_save *save, GError **error) {
    const cellar_row *row = change->edited != NULL ? change->edited : change->saved;
    const char *name = row->id[0] != '\0' ? row->id : row->asset;
    if (cellar_authored_hides(edits->authored, change->saved)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: its errors hide the row of \"%s\"; mend them, and save again",
                    change->saved->file, name);
        return false;
    }
    if (change->clashes) {
        g_set_error(error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CLASH,
                    "%s: another program has changed \"%s\" too; choose which version to keep",
                    row->file, name);
        return false;
    }
    if (!cellar_save_add_change(save, edits->authored, change, error)) {
        return false;
    }
    const char *path = g_hash_table_lookup(edits->newcomers, row->asset);
    if (path != NULL && !world_has_asset(edits, row->asset)) {
        cellar_save_add_asset(save, row->asset, path);
    }
    return true;
}

cellar_save *cellar_edits_begin_save(const cellar_edits *edits, GError **error) {
    g_autoptr(cellar_save) save = cellar_save_new(edits->authored);
    g_autoptr(GPtrArray) changes = cellar_edits_list_unsaved(edits);
    for (guint i = 0; i < changes->len; i++) {
        if (!add_to_save(edits, changes->pdata[i], save, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&save);
}

cellar_save *cellar_edits_begin_preview(const cellar_edits *edits) {
    cellar_save *save = cellar_save_new(edits->authored);
    g_autoptr(GPtrArray) changes = cellar_edits_list_unsaved(edits);
    for (guint i = 0; i < changes->len; i++) {
        add_to_save(edits, changes->pdata[i], save, NULL);
    }
    return save;
}

void cellar_edits_end_save(cellar_edits *edits, cellar_save *save) {
    g_autoptr(cellar_save) owned = save;
    cellar_authored *authored = cellar_save_take_authored(owned);
    if (authored == NULL) {
        return;
    }

    /* A written row may read back in another form, so it is not left to compare equal. */
    g_autoptr(GPtrArray) written = cellar_save_list_written(owned);
    g_autoptr(GPtrArray) latest = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_row_free);
    for (guint i = 0; i < written->len; i++) {
        const cellar_row_change *change = written->pdata[i];
        g_ptr_array_add(latest, cellar_edits_get(edits, change->entity));
        g_hash_table_remove(edits->unsaved, &change->entity);
    }
    cellar_edits_rebase(edits, authored);
    for (guint i = 0; i < written->len; i++) {
        const cellar_row_change *change = written->pdata[i];
        if (!cellar_row_equal(latest->pdata[i], change->edited)) {
            apply(edits, change->entity, latest->pdata[i]);
        }
        g_autoptr(cellar_row) read_back = cellar_authored_find(authored, change->entity);
        if (change->edited != NULL && read_back != NULL) {
            cellar_edit_history_respell(&edits->history, change->edited, read_back);
        }
    }
}
