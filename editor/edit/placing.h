/* Puts models into the world: by a drop on the viewport, win.add-model and win.place-asset. */
#ifndef CELLAR_EDITOR_EDIT_PLACING_H
#define CELLAR_EDITOR_EDIT_PLACING_H

#include "editor/widgets/panel.h"

/* It works for as long as the panel lasts. */
void cellar_placing_install(CellarPanel *panel);

#endif
