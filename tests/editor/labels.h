/* What a screen reader would find in a window. */
#ifndef CELLAR_TESTS_EDITOR_LABELS_H
#define CELLAR_TESTS_EDITOR_LABELS_H

#include <gtk/gtk.h>

/* A line for each control under `root`, shown or not, that has no name. The caller frees it. */
char *labels_list_missing(GtkWidget *root);

#endif
