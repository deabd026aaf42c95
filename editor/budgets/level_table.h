/* What is drawn, loading and held at each level. */
#ifndef CELLAR_EDITOR_BUDGETS_LEVEL_TABLE_H
#define CELLAR_EDITOR_BUDGETS_LEVEL_TABLE_H

#include "editor/session/readout.h"

#include <gtk/gtk.h>

#define CELLAR_TYPE_LEVEL_TABLE cellar_level_table_get_type()
G_DECLARE_FINAL_TYPE(CellarLevelTable, cellar_level_table, CELLAR, LEVEL_TABLE, GtkGrid)

/* As in the legend, the always-layers have a row of their own, and count toward no level. */
void cellar_level_table_show(CellarLevelTable *self, cellar_readout readout);

#endif
