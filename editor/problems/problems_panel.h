/* Lists the errors and warnings. */
#ifndef CELLAR_EDITOR_PROBLEMS_PROBLEMS_PANEL_H
#define CELLAR_EDITOR_PROBLEMS_PROBLEMS_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_PROBLEMS_PANEL cellar_problems_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarProblemsPanel, cellar_problems_panel, CELLAR, PROBLEMS_PANEL,
                     CellarPanel)

#endif
