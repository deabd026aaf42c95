#ifndef CELLAR_EDITOR_ABOUT_H
#define CELLAR_EDITOR_ABOUT_H

#include <gtk/gtk.h>

/* Shows the editor's version and licence. */
void cellar_about_show(GtkWindow *parent);

#endif
