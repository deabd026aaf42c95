/* Keeps a logout or a signal from taking unsaved work unasked. */
#ifndef CELLAR_EDITOR_QUIT_GUARD_H
#define CELLAR_EDITOR_QUIT_GUARD_H

#include "editor/window.h"

/* Holds up a logout while the window has anything unsaved. The first SIGINT or SIGTERM closes the
 * window as its button does, and a second ends the process. It lasts as long as the window. */
void cellar_quit_guard_install(CellarWindow *window);

#endif
