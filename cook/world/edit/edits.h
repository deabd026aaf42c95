/* Changes to a world's placements, until they are saved; and their history, which outlives a save.
 * A row is known by its entity, which no edit changes. Threads: use from one at a time. Nothing
 * here is slow: loading and cellar_save_run() are, and belong on another thread. */
#ifndef CELLAR_COOK_WORLD_EDIT_EDITS_H
#define CELLAR_COOK_WORLD_EDIT_EDITS_H

#include "cook/world/edit/save.h"

typedef struct cellar_edits cellar_edits;

/* Takes `authored`. */
cellar_edits *cellar_edits_new(cellar_authored *authored);
void cellar_edits_free(cellar_edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_edits, cellar_edits_free)

cellar_authored *cellar_edits_authored(const cellar_edits *edits);

/* A copy of the row as edited; NULL if there is none, or it was deleted. */
cellar_row *cellar_edits_get(cellar_edits *edits, uint64_t entity);

/* Each of the next four is one step of the history. */

/* Takes the pose and the properties of a changed copy. Fails on values that a cook would refuse. */
bool cellar_edits_set(cellar_edits *edits, const cellar_row *row, GError **error);

bool cellar_edits_delete(cellar_edits *edits, uint64_t entity, GError **error);

/* These return the new row's entity, or 0. It gets an id, such as "pine-2". */
uint64_t cellar_edits_duplicate(cellar_edits *edits, uint64_t entity, GError **error);
uint64_t cellar_edits_place(cellar_edits *edits, const char *asset, const double position[3],
                            GError **error);

/* The name of the asset that the model file is. If the world has none, one is added to world.json
 * when a row that uses it is saved; the file stays where it is. The name is borrowed. */
const char *cellar_edits_adopt_model(cellar_edits *edits, const char *path, GError **error);

/* What would be undone or redone, such as "Move"; or NULL. */
const char *cellar_edits_undo_label(const cellar_edits *edits);
const char *cellar_edits_redo_label(const cellar_edits *edits);

/* Return the entity that it was about, or 0 if there was no step. The edit `clashes` if its
 * row has been changed outside since the step. */
uint64_t cellar_edits_undo(cellar_edits *edits);
uint64_t cellar_edits_redo(cellar_edits *edits);

/* Of cellar_row_change, by entity: the rows that differ from the files. The caller owns the array;
 * its elements are good until the next change. */
GPtrArray *cellar_edits_list_unsaved(const cellar_edits *edits);
bool cellar_edits_has_unsaved(const cellar_edits *edits);

/* Takes a newer `authored`, and keeps the unsaved edits on top of it. One whose row was changed
 * outside as well `clashes`, and holds up saving until it is resolved. One whose row is
 * hidden by its file's errors waits as it is, and holds up saving until they are mended. */
void cellar_edits_rebase(cellar_edits *edits, cellar_authored *authored);
uint32_t cellar_edits_count_clashes(const cellar_edits *edits);

/* Giving an edit up is a step of the history, so even that loses nothing. */
void cellar_edits_resolve_clashes(cellar_edits *edits, bool keep_mine);

/* The unsaved edits, copied for cellar_save_run(). Fails while any clashes. */
cellar_save *cellar_edits_begin_save(const cellar_edits *edits, GError **error);

/* The same for cellar_save_render(), without the edits that could not be saved. */
cellar_save *cellar_edits_begin_preview(const cellar_edits *edits);

/* After cellar_save_run(), whether or not it succeeded: takes the save, and rebases on the files as
 * they are now. Edits may be made in between. After CELLAR_SAVE_ERROR_CHANGED_OUTSIDE, saving again
 * keeps both the outside change and the edits, unless some now clash. */
void cellar_edits_end_save(cellar_edits *edits, cellar_save *save);

#endif
