/* A card over the viewport: what the overlay's colours mean, with the cells and triangles that
 * each stands for, and whether streaming is frozen or a level forced. */
#ifndef CELLAR_EDITOR_VIEW_LEGEND_H
#define CELLAR_EDITOR_VIEW_LEGEND_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_LEGEND cellar_legend_get_type()
G_DECLARE_FINAL_TYPE(CellarLegend, cellar_legend, CELLAR, LEGEND, CellarPanel)

#endif
