/* Steps that the editing tools share, each of which joins the document and the selection. */
#ifndef CELLAR_EDITOR_EDIT_EDITING_H
#define CELLAR_EDITOR_EDIT_EDITING_H

#include "editor/edit/gizmo.h"
#include "editor/widgets/panel.h"

/* These take any kind of panel. */
CellarDocument *cellar_editing_get_document(gpointer panel);
cellar_screen cellar_editing_get_screen(gpointer panel);

/* Calls `handler(panel)` whenever the document or the selection changes. */
void cellar_editing_follow(gpointer panel, GCallback handler);

/* A copy of the selected placement's row, with any drag under way; or NULL. */
cellar_row *cellar_editing_copy_selected(gpointer panel);

/* A small box at the row's position, for what is not drawn. */
cellar_selected cellar_editing_stand_in(const cellar_row *row);

/* Empties the selection if the entity has no row. */
void cellar_editing_select(gpointer panel, uint64_t entity);

/* Makes a changed copy of a row one step of the history, unless nothing differs. */
bool cellar_editing_set(gpointer panel, const cellar_row *row, GError **error);

/* Its id, or else its asset's name. Borrowed from the row. */
const char *cellar_editing_name_of(const cellar_row *row);

/* Takes the focus from any field, which then gives up what was typed into it. */
void cellar_editing_finish_typing(gpointer panel);

#endif
