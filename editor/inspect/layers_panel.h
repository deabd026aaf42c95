/* The world's layers, to show, hide and trigger.
 *
 * Actions: win.hide-layer and win.trigger-layer ((sb): a name, and whether to). */
#ifndef CELLAR_EDITOR_INSPECT_LAYERS_PANEL_H
#define CELLAR_EDITOR_INSPECT_LAYERS_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_LAYERS_PANEL cellar_layers_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarLayersPanel, cellar_layers_panel, CELLAR, LAYERS_PANEL, CellarPanel)

#endif
