/* The actions that open and save flights, and their dialogs:
 *   win.open-flight, win.save-route, win.save-trace: these ask for a file;
 *   win.open-flight-path, win.save-route-path, win.save-trace-path: these take one, as bytes. */
#ifndef CELLAR_EDITOR_FLIGHT_FILES_H
#define CELLAR_EDITOR_FLIGHT_FILES_H

#include "editor/viewport.h"

void cellar_flight_files_install(CellarViewport *viewport);

#endif
