/* The actions that open and save flights, and their dialogs:
 *   win.open-flight, win.save-route, win.save-trace, win.save-audit-route: these ask for a file;
 *   the same with "-path" after them: these take one, as bytes. */
#ifndef CELLAR_EDITOR_TIMELINE_FLIGHT_FILES_H
#define CELLAR_EDITOR_TIMELINE_FLIGHT_FILES_H

#include "editor/view/viewport.h"

void cellar_flight_files_install(CellarViewport *viewport);

#endif
