/* The open world's placements with their unsaved edits. It reads and writes on a worker, hands
 * unsaved files to the session's cook so that they are drawn, and follows changes made outside.
 * Main thread only.
 *
 * Signals:
 *   changed: anything that the functions below tell.
 *   loaded: before `changed`, when the files were read anew, so that rows may differ unasked.
 *   remark (const char *text): something that the user should hear.
 *   saved (const GError *error): a save has ended; `error` is NULL if all was written. */
#ifndef CELLAR_EDITOR_EDIT_DOCUMENT_H
#define CELLAR_EDITOR_EDIT_DOCUMENT_H

#include "cook/world/edit/edits.h"
#include "editor/session/session.h"

#define CELLAR_TYPE_DOCUMENT cellar_document_get_type()
G_DECLARE_FINAL_TYPE(CellarDocument, cellar_document, CELLAR, DOCUMENT, GObject)

CellarDocument *cellar_document_new(void);

/* Drops all edits. The session is borrowed until the next call, and may be NULL. */
void cellar_document_set_session(CellarDocument *self, CellarSession *session);

/* NULL while nothing can be edited; the refusal then says why. After changing the edits, call
 * cellar_document_commit(). */
cellar_edits *cellar_document_get_edits(CellarDocument *self);
const char *cellar_document_get_refusal(CellarDocument *self);
void cellar_document_commit(CellarDocument *self);

/* Whether there are edits, or may be once the placements have been read. */
bool cellar_document_is_editable(CellarDocument *self);

/* A row as it would be if a drag ended now. It is copied, and is no edit. NULL ends the trial. */
void cellar_document_set_trial(CellarDocument *self, const cellar_row *row);
const cellar_row *cellar_document_get_trial(CellarDocument *self);

/* A copy of the entity's trial or else its row; NULL if it has none. */
cellar_row *cellar_document_copy_row(CellarDocument *self, uint64_t entity);

bool cellar_document_has_unsaved(CellarDocument *self);

/* Needs edits. Ends with `saved`, perhaps before it returns. */
void cellar_document_save(CellarDocument *self);

/* Whether that generation was cooked for an unsaved edit, and not for a saved file. */
bool cellar_document_caused(CellarDocument *self, const cellar_arrival *arrival);

#endif
