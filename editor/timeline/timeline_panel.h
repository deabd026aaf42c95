/* The timeline, with the controls that record, open, save and play a flight. */
#ifndef CELLAR_EDITOR_TIMELINE_TIMELINE_PANEL_H
#define CELLAR_EDITOR_TIMELINE_TIMELINE_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_TIMELINE_PANEL cellar_timeline_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarTimelinePanel, cellar_timeline_panel, CELLAR, TIMELINE_PANEL,
                     CellarPanel)

#endif
