/* Has the selected model drawn where its row now puts it, during a drag and until the cook has
 * caught up. */
#ifndef CELLAR_EDITOR_EDIT_DISPLACER_H
#define CELLAR_EDITOR_EDIT_DISPLACER_H

#include "editor/widgets/panel.h"

/* It works for as long as the panel lasts. */
void cellar_displacer_install(CellarPanel *panel);

#endif
