#include "editor/about.h"

void cellar_about_show(GtkWindow *parent) {
    gtk_show_about_dialog(parent, "program-name", "Cellar", "version", CELLAR_VERSION_TEXT,
                          "logo-icon-name", "cellar", "comments",
                          "See why a world streams as it does, and mend it there", "license-type",
                          GTK_LICENSE_MIT_X11, NULL);
}
