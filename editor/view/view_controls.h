/* The header bar's buttons for what is seen.
 *
 * Actions: win.overlay (a name that cellar_overlay_parse() knows) and win.force-level (-1 for
 * none); and the switches win.show-wireframe, win.show-zones, win.show-ranges, win.show-collision,
 * win.freeze, win.fog, win.fade and win.flash. The last three start off where the desktop has
 * turned animations off. */
#ifndef CELLAR_EDITOR_VIEW_VIEW_CONTROLS_H
#define CELLAR_EDITOR_VIEW_VIEW_CONTROLS_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_VIEW_CONTROLS cellar_view_controls_get_type()
G_DECLARE_FINAL_TYPE(CellarViewControls, cellar_view_controls, CELLAR, VIEW_CONTROLS, CellarPanel)

#endif
