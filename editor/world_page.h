/* The window's page for a world or a game that streams: the viewport with its toasts, and docks
 * around it.
 *
 * Actions: win.show-left, win.show-right and win.show-bottom. */
#ifndef CELLAR_EDITOR_WORLD_PAGE_H
#define CELLAR_EDITOR_WORLD_PAGE_H

#include "editor/preferences.h"
#include "editor/widgets/panel.h"

#define CELLAR_TYPE_WORLD_PAGE cellar_world_page_get_type()
G_DECLARE_FINAL_TYPE(CellarWorldPage, cellar_world_page, CELLAR, WORLD_PAGE, GtkWidget)

CellarWorldPage *cellar_world_page_new(CellarWorkspace *workspace);

CellarViewport *cellar_world_page_get_viewport(CellarWorldPage *self);

/* Lays a panel over the viewport. */
void cellar_world_page_float(CellarWorldPage *self, CellarPanel *panel);

/* Puts a panel across the top. */
void cellar_world_page_top(CellarWorldPage *self, CellarPanel *panel);

/* Says that a floating or docked panel is of no use to a game alone. It is then put away, as are
 * the viewport and a dock that has nothing else. */
void cellar_world_page_tie_to_world(CellarWorldPage *self, CellarPanel *panel);

/* A dock gets tabs with its second panel. */
void cellar_world_page_dock(CellarWorldPage *self, CellarPanel *panel, cellar_dock dock,
                            const char *title);

/* Set it once all panels are docked: that is what shows a dock. */
cellar_dock_layout cellar_world_page_get_layout(CellarWorldPage *self, cellar_dock dock);
void cellar_world_page_set_layout(CellarWorldPage *self, cellar_dock dock,
                                  cellar_dock_layout layout);

/* Shows the dock that holds this panel, with the panel in front. */
void cellar_world_page_reveal(CellarPanel *panel);

#endif
