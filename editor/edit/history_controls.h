/* Buttons and actions to save, undo and redo. */
#ifndef CELLAR_EDITOR_EDIT_HISTORY_CONTROLS_H
#define CELLAR_EDITOR_EDIT_HISTORY_CONTROLS_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_HISTORY_CONTROLS cellar_history_controls_get_type()
G_DECLARE_FINAL_TYPE(CellarHistoryControls, cellar_history_controls, CELLAR, HISTORY_CONTROLS,
                     CellarPanel)

#endif
