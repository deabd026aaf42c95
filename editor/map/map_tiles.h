/* Turns a world's cells into the coloured rectangles of a map. The cost follows the picture, not
 * the world: cells too small to tell apart share one tile. No GTK. */
#ifndef CELLAR_EDITOR_MAP_MAP_TILES_H
#define CELLAR_EDITOR_MAP_MAP_TILES_H

#include "editor/map/map_view.h"
#include "editor/session/readout.h"

#include <glib.h>

typedef enum cellar_map_coloring {
    CELLAR_MAP_BY_LEVEL,
    CELLAR_MAP_BY_STATE,
} cellar_map_coloring;

#define CELLAR_MAP_ALL_LAYERS UINT32_MAX

/* No survey describes more cells than this in one pass. */
enum { CELLAR_MAP_MAX_CELLS = 3000 };

/* In the order in which they are painted. */
typedef enum cellar_tile_style {
    CELLAR_TILE_FILLED,
    CELLAR_TILE_UNLOADED, /* A faint outline, with no colour of its own. */
    CELLAR_TILE_OUTLINED, /* An always-layer's, which would cover all the rest. */
} cellar_tile_style;

typedef struct cellar_map_tile {
    cellar_map_point min; /* In pixels, and possibly far outside the picture. */
    cellar_map_point max;
    cellar_tile_style style;
    uint32_t color;
    cellar_cell_id cell;
} cellar_map_tile;

typedef struct cellar_map_query {
    cellar_map_view view;
    cellar_map_coloring coloring;
    uint32_t layer; /* An index, or CELLAR_MAP_ALL_LAYERS. */
} cellar_map_query;

/* An array of cellar_map_tile, in the order in which to paint them: small cells lie on top. */
GArray *cellar_map_tiles_new(cellar_readout readout, const cellar_map_query *query);

/* The topmost filled tile there, or NULL. */
const cellar_map_tile *cellar_map_tiles_find(const GArray *tiles, cellar_map_point pixel);

/* Shows all that streams. Always-layers count only if there is nothing else: a backdrop may be many
 * times the size of the rest. */
void cellar_map_fit_world(cellar_map_view *view, cellar_readout readout);

/* A height from which one sees the place: the ground if that is known exactly, or else the top of
 * the smallest cell there, or else the bottom of the world. */
double cellar_map_floor_m(const cellar_world *world, cellar_map_point place);

#endif
