/* The window's actions that reach other programs: win.attach-game and win.open-link, which ask for
 * an address, and win.detach. */
#ifndef CELLAR_EDITOR_REMOTE_ACTIONS_H
#define CELLAR_EDITOR_REMOTE_ACTIONS_H

#include "editor/window.h"

void cellar_remote_actions_install(CellarWindow *window);

#endif
