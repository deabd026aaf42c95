/* Writes changed rows into their files. All else in a file stays as it is, to the byte. */
#ifndef CELLAR_COOK_WORLD_EDIT_SAVE_H
#define CELLAR_COOK_WORLD_EDIT_SAVE_H

#include "cook/world/edit/authored.h"

#define CELLAR_SAVE_ERROR (cellar_save_error_quark())
GQuark cellar_save_error_quark(void);

typedef enum cellar_save_error {
    CELLAR_SAVE_ERROR_CHANGED_OUTSIDE, /* Since it was loaded. */
    CELLAR_SAVE_ERROR_CLASH,
} cellar_save_error;

typedef struct cellar_row_change {
    uint64_t entity;
    cellar_row *saved;  /* NULL if the files have no such row. */
    cellar_row *edited; /* NULL if it is deleted. */
    bool clashes;
} cellar_row_change;

void cellar_row_change_free(cellar_row_change *change);

typedef struct cellar_save cellar_save;

cellar_save *cellar_save_new(const cellar_authored *authored);
void cellar_save_free(cellar_save *save);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_save, cellar_save_free)

/* Both copy. The first fails if the row's file is no longer one of the world's. */
bool cellar_save_add_change(cellar_save *save, const cellar_authored *authored,
                            const cellar_row_change *change, GError **error);
void cellar_save_add_asset(cellar_save *save, const char *name, const char *path);

/* Writes nothing unless the world loads, and every file is as it was loaded and can take its
 * changes; then replaces each atomically. Either way it loads the world again, and fails if it
 * cannot. Threads: it shares nothing, so any may run it. */
bool cellar_save_run(cellar_save *save, GError **error);

/* Instead of that: what it would write, from each file's absolute path to its GBytes. */
GHashTable *cellar_save_render(cellar_save *save, GError **error);

/* Of cellar_row_change: those whose files were written. The caller owns the array. */
GPtrArray *cellar_save_list_written(const cellar_save *save);

/* The world as cellar_save_run() left it, which the caller then owns. NULL if it is unreadable. */
cellar_authored *cellar_save_take_authored(cellar_save *save);

#endif
