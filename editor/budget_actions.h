/* The window's actions that change a session's budgets:
 *   set-budget (name, value), budget-preset (name; its state is the preset in force, or ""),
 *   stream-again. */
#ifndef CELLAR_EDITOR_BUDGET_ACTIONS_H
#define CELLAR_EDITOR_BUDGET_ACTIONS_H

#include "editor/budgets.h"
#include "editor/workspace.h"

void cellar_budget_actions_install(CellarWorkspace *workspace);

/* Of a session that is streaming. */
void cellar_budgets_read(CellarSession *session, double values[CELLAR_BUDGET_COUNT]);

#endif
