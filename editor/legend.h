/* The overlay's colours, with the cells and triangles that each stands for. */
#ifndef CELLAR_EDITOR_LEGEND_H
#define CELLAR_EDITOR_LEGEND_H

#include "preview/overlay.h"

#include <gtk/gtk.h>

#define CELLAR_TYPE_LEGEND cellar_legend_get_type()
G_DECLARE_FINAL_TYPE(CellarLegend, cellar_legend, CELLAR, LEGEND, GtkWidget)

/* Counts by state for the residency overlay, and by level for any other. */
void cellar_legend_refresh(CellarLegend *self, const cellar_world *world, cellar_overlay overlay);

#endif
