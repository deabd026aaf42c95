/* Paints a map with Cairo, from plain data: it never asks a world. */
#ifndef CELLAR_EDITOR_MAP_MAP_PAINTER_H
#define CELLAR_EDITOR_MAP_MAP_PAINTER_H

#include "editor/map/map_tiles.h"
#include "runtime/sim/route.h"

#include <pango/pangocairo.h>

/* Like no level or state, so that they stand out on any cell. */
enum {
    CELLAR_MAP_CAMERA_COLOR = 0x1c53d8,
    CELLAR_MAP_VIEWER_COLOR = 0xc4107a,
    CELLAR_MAP_ROUTE_COLOR = 0x3d1a78,
    CELLAR_MAP_SELECTION_COLOR = 0xff7800,
};

typedef struct cellar_map_painter {
    cairo_t *cairo;
    cellar_map_view view;
    PangoLayout *layout;
    uint32_t paper_color;
    uint32_t ink_color;
} cellar_map_painter;

void cellar_map_paint_paper(const cellar_map_painter *painter);

/* An array of cellar_map_tile. */
void cellar_map_paint_tiles(const cellar_map_painter *painter, const GArray *tiles);

/* A rectangle in pixels, which leaves no seam beside its neighbours. */
void cellar_map_paint_patch(const cellar_map_painter *painter, cellar_map_point min,
                            cellar_map_point max, uint32_t color);

void cellar_map_paint_cross(const cellar_map_painter *painter, const double position[3]);
void cellar_map_paint_route(const cellar_map_painter *painter, const cellar_route *route);
void cellar_map_paint_selection(const cellar_map_painter *painter, const double min[3],
                                const double max[3]);

void cellar_map_paint_range(const cellar_map_painter *painter, const cellar_viewer_info *viewer,
                            uint32_t color);

/* A dot, and where it looks. One that is outside the picture is shown at its edge. */
void cellar_map_paint_viewer(const cellar_map_painter *painter, const cellar_pose *pose,
                             uint32_t color);

/* The scale bar and north. */
void cellar_map_paint_bearings(const cellar_map_painter *painter);

/* Where cellar_map_paint_viewer() puts its dot. */
cellar_map_point cellar_map_viewer_pixel(const cellar_map_view *view, const double position[3]);

#endif
