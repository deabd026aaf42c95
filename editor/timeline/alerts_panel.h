/* The alerts of the timeline as a list. A click on one goes to it. */
#ifndef CELLAR_EDITOR_TIMELINE_ALERTS_PANEL_H
#define CELLAR_EDITOR_TIMELINE_ALERTS_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_ALERTS_PANEL cellar_alerts_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarAlertsPanel, cellar_alerts_panel, CELLAR, ALERTS_PANEL, CellarPanel)

#endif
