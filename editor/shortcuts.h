/* The one table of keys and gestures, which both binds them and lists them. */
#ifndef CELLAR_EDITOR_SHORTCUTS_H
#define CELLAR_EDITOR_SHORTCUTS_H

#include <gtk/gtk.h>

/* The window must have its application. */
void cellar_shortcuts_bind(GtkWindow *window);

/* A window that lists them all, and is destroyed when it is closed. */
GtkWindow *cellar_shortcuts_window_new(GtkWindow *parent);

#endif
