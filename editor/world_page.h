/* The window's page for a world that streams: the viewport with its toasts, and docks around it.
 *
 * Actions: win.show-left, win.show-right and win.show-bottom, for each dock that has a panel. */
#ifndef CELLAR_EDITOR_WORLD_PAGE_H
#define CELLAR_EDITOR_WORLD_PAGE_H

#include "editor/panel.h"

typedef enum cellar_dock {
    CELLAR_DOCK_LEFT,
    CELLAR_DOCK_RIGHT,
    CELLAR_DOCK_BOTTOM,
} cellar_dock;

#define CELLAR_TYPE_WORLD_PAGE cellar_world_page_get_type()
G_DECLARE_FINAL_TYPE(CellarWorldPage, cellar_world_page, CELLAR, WORLD_PAGE, GtkWidget)

CellarWorldPage *cellar_world_page_new(CellarWorkspace *workspace);

CellarViewport *cellar_world_page_get_viewport(CellarWorldPage *self);

/* Lays a panel over the viewport. */
void cellar_world_page_float(CellarWorldPage *self, CellarPanel *panel);

/* A dock appears with its first panel, and gets tabs with its second. */
void cellar_world_page_dock(CellarWorldPage *self, CellarPanel *panel, cellar_dock dock,
                            const char *title);

/* Shows the dock that holds this panel, with the panel in front. */
void cellar_world_page_reveal(CellarPanel *panel);

#endif
