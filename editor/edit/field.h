/* An entry whose text counts when Enter is pressed or the focus leaves it, if it was changed. */
#ifndef CELLAR_EDITOR_EDIT_FIELD_H
#define CELLAR_EDITOR_EDIT_FIELD_H

#include <gtk/gtk.h>
#include <stdbool.h>

/* Returns false to refuse the text, which stays in the entry and is marked as wrong. */
typedef bool cellar_field_func(gpointer owner, GtkEntry *entry, const char *text);

/* `owner` must outlive the entry. */
void cellar_field_bind(GtkEntry *entry, cellar_field_func *take, gpointer owner);

/* Has the text of the field with the focus count now, if that field is inside `container`. */
void cellar_field_submit_within(GtkWidget *container);

/* Shows a value. What is being typed stays, unless the value is a new one or `replaces` is set. */
void cellar_field_show(GtkEntry *entry, const char *text, bool replaces);

#endif
