/* What can be done at a pixel of the map. What needs a world does nothing without one. */
#ifndef CELLAR_EDITOR_MAP_MAP_COMMANDS_H
#define CELLAR_EDITOR_MAP_MAP_COMMANDS_H

#include "editor/map/map_area.h"

/* Teleports the camera. It keeps its heading, and its height above the ground unless that would
 * leave the place out of range. */
void cellar_map_go_to(CellarMapArea *area, cellar_map_point pixel);

/* Adds the second viewer, or moves it, to stand there. */
void cellar_map_place_viewer(CellarMapArea *area, cellar_map_point pixel);
void cellar_map_remove_viewer(CellarMapArea *area);

/* Selects the cell that is painted there, or nothing. */
void cellar_map_select(CellarMapArea *area, cellar_map_point pixel);

/* These two let go of a game's viewer. */
void cellar_map_show_all(CellarMapArea *area);
void cellar_map_pan(CellarMapArea *area, double right_px, double down_px);

void cellar_map_zoom(CellarMapArea *area, double factor, cellar_map_point pixel);

#endif
