/* The budgets as live bars with sliders, the presets, and the counts per level. */
#ifndef CELLAR_EDITOR_BUDGETS_BUDGETS_PANEL_H
#define CELLAR_EDITOR_BUDGETS_BUDGETS_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_BUDGETS_PANEL cellar_budgets_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarBudgetsPanel, cellar_budgets_panel, CELLAR, BUDGETS_PANEL, CellarPanel)

#endif
