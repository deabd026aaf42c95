/* The pointer on a map. A click goes there, and a drag adds or moves the second viewer, or moves
 * the camera if it starts on that. With another button, Shift or Ctrl, a click selects the cell and
 * a drag pans. The wheel zooms. */
#ifndef CELLAR_EDITOR_MAP_MAP_POINTER_H
#define CELLAR_EDITOR_MAP_MAP_POINTER_H

#include "editor/map/map_area.h"

void cellar_map_pointer_install(CellarMapArea *area);

#endif
