/* One budget: its figures, a bar of what is used, and a slider that fires win.set-budget. */
#ifndef CELLAR_EDITOR_BUDGETS_BUDGET_ROW_H
#define CELLAR_EDITOR_BUDGETS_BUDGET_ROW_H

#include "editor/budgets/budgets.h"

#include <gtk/gtk.h>

typedef struct cellar_budget_part {
    const char *name; /* Parts that have one are listed under the bar. */
    uint32_t color;   /* 0xRRGGBB */
    double amount;
} cellar_budget_part;

enum { CELLAR_BUDGET_MAX_PARTS = 6 };

#define CELLAR_TYPE_BUDGET_ROW cellar_budget_row_get_type()
G_DECLARE_FINAL_TYPE(CellarBudgetRow, cellar_budget_row, CELLAR, BUDGET_ROW, GtkBox)

CellarBudgetRow *cellar_budget_row_new(cellar_budget budget);

void cellar_budget_row_set_limit(CellarBudgetRow *self, double limit);

/* A row that is never given any has no bar. */
void cellar_budget_row_set_use(CellarBudgetRow *self, const cellar_budget_part *parts,
                               size_t count);

/* Marks it as the budget that holds the world back. */
void cellar_budget_row_set_binding(CellarBudgetRow *self, bool binding);

#endif
