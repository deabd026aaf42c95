/* Asks before unsaved edits are lost, and explains a save that could not be made. */
#ifndef CELLAR_EDITOR_EDIT_SAVE_DIALOGS_H
#define CELLAR_EDITOR_EDIT_SAVE_DIALOGS_H

#include "editor/widgets/panel.h"

/* It works for as long as the panel lasts. */
void cellar_save_dialogs_install(CellarPanel *panel);

#endif
