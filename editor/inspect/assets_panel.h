/* The world's assets, heaviest first. Choosing one inspects it, activating one goes to it, and a
 * row can be dragged as its name. */
#ifndef CELLAR_EDITOR_INSPECT_ASSETS_PANEL_H
#define CELLAR_EDITOR_INSPECT_ASSETS_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_ASSETS_PANEL cellar_assets_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarAssetsPanel, cellar_assets_panel, CELLAR, ASSETS_PANEL, CellarPanel)

#endif
