/* What the runtime and the viewport report, live. */
#ifndef CELLAR_EDITOR_FIGURES_PANEL_H
#define CELLAR_EDITOR_FIGURES_PANEL_H

#include "editor/panel.h"

#define CELLAR_TYPE_FIGURES_PANEL cellar_figures_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarFiguresPanel, cellar_figures_panel, CELLAR, FIGURES_PANEL, CellarPanel)

#endif
