/* The base of a self-contained widget that editor/parts.c gives a place in the window. Its children
 * fill it, and go when it does. */
#ifndef CELLAR_EDITOR_WIDGETS_PANEL_H
#define CELLAR_EDITOR_WIDGETS_PANEL_H

#include "editor/view/viewport.h"

#define CELLAR_TYPE_PANEL cellar_panel_get_type()
G_DECLARE_DERIVABLE_TYPE(CellarPanel, cellar_panel, CELLAR, PANEL, GtkWidget)

/* All functions are optional. */
struct _CellarPanelClass {
    GtkWidgetClass parent_class;

    /* Called once, before any world is open: the place to add actions and follow signals. */
    void (*attach)(CellarPanel *self, CellarWorkspace *workspace);

    /* Called when it comes on screen, and then at a readable rate while the world is updated. */
    void (*refresh)(CellarPanel *self, const cellar_world *world);

    /* The same, for a panel that shows an attached game in the world's place. It is not empty. */
    void (*read)(CellarPanel *self, cellar_readout readout);
};

CellarPanel *cellar_panel_new(GType type, CellarViewport *viewport);

/* These take any kind of panel. */
CellarWorkspace *cellar_panel_get_workspace(gpointer panel);
CellarViewport *cellar_panel_get_viewport(gpointer panel);

/* Calls `handler(panel, the signal's arguments...)` for a signal of the workspace. */
void cellar_panel_follow(gpointer panel, const char *signal, GCallback handler);

#endif
