/* The window's actions that change the budgets of the attached game, or else of the session:
 *   set-budget (name, value), budget-preset (name; its state is the preset in force, or ""),
 *   fill-budgets (a toggle), stream-again. */
#ifndef CELLAR_EDITOR_BUDGETS_BUDGET_ACTIONS_H
#define CELLAR_EDITOR_BUDGETS_BUDGET_ACTIONS_H

#include "editor/budgets/budgets.h"
#include "editor/session/workspace.h"

void cellar_budget_actions_install(CellarWorkspace *workspace);

/* False if there are none to read. */
bool cellar_budgets_read(CellarWorkspace *workspace, double values[CELLAR_BUDGET_COUNT]);

#endif
