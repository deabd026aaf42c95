#include "cook/world/edit/save.h"

#include "cook/world/edit/files.h"
#include "cook/world/edit/rewrite.h"

#include <string.h>

GQuark cellar_save_error_quark(void) {
    return g_quark_from_static_string("cellar-save-error");
}

typedef struct target {
    char *name;
    char *path;
    cellar_hash hash;   /* When it was loaded. */
    GPtrArray *changes; /* Of cellar_row_change. */
    GArray *lines;      /* Of cellar_line_change, which point into those. */
    GBytes *new_bytes;
    bool is_written;
} target;

struct cellar_save {
    /* The first is world.json: a row must not arrive before the asset that it names. */
    GPtrArray *targets;
    GPtrArray *assets;
    cellar_authored *after;
};

void cellar_row_change_free(cellar_row_change *change) {
    cellar_row_free(change->saved);
    cellar_row_free(change->edited);
    g_free(change);
}

static void free_target(gpointer data) {
    target *file = data;
    g_clear_pointer(&file->new_bytes, g_bytes_unref);
    g_array_unref(file->lines);
    g_ptr_array_unref(file->changes);
    g_free(file->name);
    g_free(file->path);
    g_free(file);
}

static target *add_target(cellar_save *save, const char *name, const char *path, cellar_hash hash) {
    target *file = g_new(target, 1);
    *file = (target){
        .name = g_strdup(name),
        .path = g_strdup(path),
        .hash = hash,
        .changes = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_row_change_free),
        .lines = g_array_new(FALSE, FALSE, sizeof(cellar_line_change)),
    };
    g_ptr_array_add(save->targets, file);
    return file;
}

cellar_save *cellar_save_new(const cellar_authored *authored) {
    cellar_save *save = g_new0(cellar_save, 1);
    save->targets = g_ptr_array_new_with_free_func(free_target);
    save->assets = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_path_get_basename(cellar_authored_path(authored));
    add_target(save, name, cellar_authored_path(authored), cellar_authored_hash(authored));
    return save;
}

void cellar_save_free(cellar_save *save) {
    g_clear_pointer(&save->after, cellar_authored_free);
    g_ptr_array_unref(save->assets);
    g_ptr_array_unref(save->targets);
    g_free(save);
}

static target *find_target(cellar_save *save, const cellar_authored *authored, const char *name) {
    for (guint i = 1; i < save->targets->len; i++) {
        if (strcmp(((target *)save->targets->pdata[i])->name, name) == 0) {
            return save->targets->pdata[i];
        }
    }
    cellar_hash hash;
    const char *path = cellar_authored_file(authored, name, &hash);
    return path != NULL ? add_target(save, name, path, hash) : NULL;
}

static bool is_dynamic(const cellar_source_world *world, const cellar_row *row) {
    const uint32_t asset =
        row != NULL ? cellar_source_world_find_asset(world, row->asset) : CELLAR_WORLD_NO_ASSET;
    return asset != CELLAR_WORLD_NO_ASSET && world->assets[asset].dynamic;
}

bool cellar_save_add_change(cellar_save *save, const cellar_authored *authored,
                            const cellar_row_change *change, GError **error) {
    const char *name = change->saved != NULL ? change->saved->file : change->edited->file;
    target *file = find_target(save, authored, name);
    if (file == NULL) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                    "%s: it is no longer one of the world's files; bring it back, or delete the "
                    "placements that were to go into it",
                    name);
        return false;
    }

    cellar_row_change *copy = g_new(cellar_row_change, 1);
    *copy = (cellar_row_change){change->entity, cellar_row_copy(change->saved),
                                cellar_row_copy(change->edited), false};
    g_ptr_array_add(file->changes, copy);
    const cellar_line_change line = {cellar_authored_line(authored, change->entity), copy->saved,
                                     copy->edited,
                                     is_dynamic(cellar_authored_world(authored), copy->edited)};
    g_array_append_val(file->lines, line);
    return true;
}

void cellar_save_add_asset(cellar_save *save, const char *name, const char *path) {
    for (guint i = 0; i < save->assets->len; i += 2) {
        if (strcmp(save->assets->pdata[i], name) == 0) {
            return;
        }
    }
    g_ptr_array_add(save->assets, g_strdup(name));
    g_ptr_array_add(save->assets, g_strdup(path));
}

static GBytes *read_unchanged(const target *file, GError **error) {
    cellar_hash hash;
    g_autoptr(GBytes) bytes = cellar_text_file_read(file->path, file->name, &hash, error);
    if (bytes != NULL && !cellar_hash_equal(hash, file->hash)) {
        g_set_error(error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CHANGED_OUTSIDE,
                    "%s: another program has changed it, so it was not overwritten; save again to "
                    "keep both that change and yours",
                    file->name);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

static bool prepare(const cellar_save *save, target *file, GError **error) {
    if (file->lines->len == 0 && save->assets->len == 0) {
        return true;
    }
    g_autoptr(GBytes) bytes = read_unchanged(file, error);
    if (bytes == NULL) {
        return false;
    }
    file->new_bytes = file->lines->len > 0
                          ? cellar_rewrite_placements(bytes, file->name, file->lines, error)
                          : cellar_rewrite_assets(bytes, file->name, save->assets, error);
    return file->new_bytes != NULL;
}

/* Preparing a large file takes long enough for another program to save in between. */
static bool write_target(target *file, GError **error) {
    if (file->new_bytes == NULL) {
        return true;
    }
    g_autoptr(GBytes) bytes = read_unchanged(file, error);
    file->is_written =
        bytes != NULL && cellar_text_file_replace(file->path, file->name, file->new_bytes, error);
    return file->is_written;
}

static bool write_targets(cellar_save *save, GError **error) {
    bool is_saved = true;
    for (guint i = 0; i < save->targets->len && is_saved; i++) {
        target *file = save->targets->pdata[i];
        is_saved = prepare(save, file, error) &&
                   (file->new_bytes == NULL ||
                    cellar_text_file_check_writable(file->path, file->name, error));
    }
    for (guint i = 0; i < save->targets->len && is_saved; i++) {
        is_saved = write_target(save->targets->pdata[i], error);
    }
    return is_saved;
}

bool cellar_save_run(cellar_save *save, GError **error) {
    /* Rows that were written and cannot be read back would still count as unsaved. */
    const target *world_file = save->targets->pdata[0];
    if (!cellar_authored_check(world_file->path, error)) {
        return false;
    }

    const bool is_written = write_targets(save, error);
    save->after = cellar_authored_load(world_file->path, is_written ? error : NULL);
    return is_written && save->after != NULL;
}

GHashTable *cellar_save_render(cellar_save *save, GError **error) {
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < save->targets->len; i++) {
        target *file = save->targets->pdata[i];
        if (!prepare(save, file, error)) {
            return NULL;
        }
        if (file->new_bytes != NULL) {
            g_hash_table_insert(files, g_strdup(file->path), g_steal_pointer(&file->new_bytes));
        }
    }
    return g_steal_pointer(&files);
}

GPtrArray *cellar_save_list_written(const cellar_save *save) {
    GPtrArray *written = g_ptr_array_new();
    for (guint i = 0; i < save->targets->len; i++) {
        const target *file = save->targets->pdata[i];
        if (file->is_written) {
            g_ptr_array_extend(written, file->changes, NULL, NULL);
        }
    }
    return written;
}

cellar_authored *cellar_save_take_authored(cellar_save *save) {
    return g_steal_pointer(&save->after);
}
