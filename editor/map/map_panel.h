/* The map with its controls and legend. A window may have several, so its actions are its own:
 *   map.coloring ("level" or "state"), map.fit, map.zoom (factor), map.pan (pixels right, down),
 *   map.go and map.place-viewer (both at its middle), map.remove-viewer. */
#ifndef CELLAR_EDITOR_MAP_MAP_PANEL_H
#define CELLAR_EDITOR_MAP_MAP_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_MAP_PANEL cellar_map_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarMapPanel, cellar_map_panel, CELLAR, MAP_PANEL, CellarPanel)

#endif
