/* The picture of the map: the workspace's cells, viewers, route and selection, from above. */
#ifndef CELLAR_EDITOR_MAP_MAP_AREA_H
#define CELLAR_EDITOR_MAP_MAP_AREA_H

#include "editor/map/map_tiles.h"
#include "editor/session/workspace.h"

#define CELLAR_TYPE_MAP_AREA cellar_map_area_get_type()
G_DECLARE_FINAL_TYPE(CellarMapArea, cellar_map_area, CELLAR, MAP_AREA, GtkDrawingArea)

/* Once, before it is shown. */
void cellar_map_area_attach(CellarMapArea *self, CellarWorkspace *workspace);
CellarWorkspace *cellar_map_area_get_workspace(CellarMapArea *self);

/* Has the cells looked at again when it is next drawn. */
void cellar_map_area_refresh(CellarMapArea *self);

void cellar_map_area_set_coloring(CellarMapArea *self, cellar_map_coloring coloring);

/* Shows the audit's heat map in place of the cells, if there is one. */
void cellar_map_area_set_heat(CellarMapArea *self, bool shows_heat);

/* Whether the heat map is of other budgets, layers or cells than those in use. */
bool cellar_map_area_is_heat_stale(CellarMapArea *self);

void cellar_map_area_set_layer(CellarMapArea *self, uint32_t layer);

/* It keeps the whole world in view, whatever its size, from a fit until a view is set. While
 * a game's viewer is followed, it keeps that in the middle instead. */
void cellar_map_area_fit(CellarMapArea *self);
cellar_map_view cellar_map_area_get_view(CellarMapArea *self);
void cellar_map_area_set_view(CellarMapArea *self, const cellar_map_view *view);

/* The cell that is painted there. False if there is none. */
bool cellar_map_area_find_cell(CellarMapArea *self, cellar_map_point pixel, cellar_cell_info *out);

#endif
