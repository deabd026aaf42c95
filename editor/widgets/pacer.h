/* A list view makes and lays out widgets for 200 rows at once, which takes several frames' time.
 * This model stands between a view and its items, and lets them through a few in each frame, and
 * only while the view is on the screen. For a moment after a big change, it still has old items. */
#ifndef CELLAR_EDITOR_WIDGETS_PACER_H
#define CELLAR_EDITOR_WIDGETS_PACER_H

#include <gtk/gtk.h>

#define CELLAR_TYPE_PACER cellar_pacer_get_type()
G_DECLARE_FINAL_TYPE(CellarPacer, cellar_pacer, CELLAR, PACER, GObject)

/* It keeps `source`, but not `view`. */
GListModel *cellar_pacer_new(GListModel *source, GtkListView *view, guint rows_per_frame);

#endif
