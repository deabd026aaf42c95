/* One row of the layers' list. Its buttons fire the actions of editor/inspect/layers_panel.h. */
#ifndef CELLAR_EDITOR_INSPECT_LAYER_ROW_H
#define CELLAR_EDITOR_INSPECT_LAYER_ROW_H

#include <cellar.h>
#include <gtk/gtk.h>

#define CELLAR_TYPE_LAYER_ROW cellar_layer_row_get_type()
G_DECLARE_FINAL_TYPE(CellarLayerRow, cellar_layer_row, CELLAR, LAYER_ROW, GtkBox)

void cellar_layer_row_show(CellarLayerRow *self, const cellar_layer_info *layer);

#endif
