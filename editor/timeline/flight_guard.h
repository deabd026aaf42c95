/* Asks before a recording that was never saved is lost: to another flight, or with its world. */
#ifndef CELLAR_EDITOR_TIMELINE_FLIGHT_GUARD_H
#define CELLAR_EDITOR_TIMELINE_FLIGHT_GUARD_H

#include "editor/view/viewport.h"

void cellar_flight_guard_install(CellarViewport *viewport);

/* For an action that is about to replace the take. If true, it must return at once: it is activated
 * again, with `value`, should the user discard the recording. */
bool cellar_flight_guard_holds(CellarViewport *viewport, GSimpleAction *action, GVariant *value);

#endif
