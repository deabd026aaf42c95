#include "editor/map/map_painter.h"

#include "editor/widgets/paint.h"

#include <math.h>

enum { BLACK = 0x000000, WHITE = 0xffffff };

static const double PAPER_TINT = 0.08; /* Level 0 is white, as the paper may be. */
static const double EDGE_ALPHA = 0.4;
static const double GRID_ALPHA = 0.13;
static const double RANGE_ALPHA = 0.14;
static const double SIGHT_ALPHA = 0.55;
static const double PLATE_ALPHA = 0.85;

static const double MIN_EDGED_PX = 5; /* A smaller tile would be all edge. */
static const double DOT_RADIUS_PX = 5;
static const double CROSS_PX = 6;
static const double SIGHT_PX = 24;
static const double SIGHT_RADIANS = 0.6;
static const double MARGIN_PX = 8;
static const double PADDING_PX = 4;
static const double MAX_SCALE_BAR_PX = 80;
static const double NEEDLE_PX = 9;

/* Cairo's coordinates are fixed-point, and wrap around at 8 million. */
static const double REACH_PX = 1e6;

/* More keys than this are thinned, since stroking them would take several frames. */
enum { MAX_ROUTE_KEYS = 1000 };
static const double MIN_ROUTE_STEP_PX = 2;

/* On whole pixels, at least one, and cut off just outside the picture. */
static cairo_rectangle_t to_rectangle(const cellar_map_view *view, cellar_map_point min,
                                      cellar_map_point max) {
    const double left = round(CLAMP(min.x, -MARGIN_PX, view->width_px + MARGIN_PX));
    const double top = round(CLAMP(min.y, -MARGIN_PX, view->height_px + MARGIN_PX));
    const double right = round(CLAMP(max.x, -MARGIN_PX, view->width_px + MARGIN_PX));
    const double bottom = round(CLAMP(max.y, -MARGIN_PX, view->height_px + MARGIN_PX));
    return (cairo_rectangle_t){left, top, fmax(right - left, 1), fmax(bottom - top, 1)};
}

static void stroke_edge(cairo_t *cairo, const cairo_rectangle_t *box) {
    cairo_rectangle(cairo, box->x + 0.5, box->y + 0.5, box->width, box->height);
    cairo_stroke(cairo);
}

static void paint_tile(const cellar_map_painter *painter, const cellar_map_tile *tile) {
    cairo_t *cairo = painter->cairo;
    const cairo_rectangle_t box = to_rectangle(&painter->view, tile->min, tile->max);
    if (tile->style == CELLAR_TILE_UNLOADED) {
        cellar_paint_use(cairo, painter->ink_color, GRID_ALPHA);
        stroke_edge(cairo, &box);
        return;
    }

    cellar_paint_use(cairo, tile->color, 1);
    if (tile->style == CELLAR_TILE_OUTLINED) {
        stroke_edge(cairo, &box);
        return;
    }
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_fill(cairo);
    if (fmin(box.width, box.height) >= MIN_EDGED_PX) {
        cellar_paint_use(cairo, BLACK, EDGE_ALPHA);
        stroke_edge(cairo, &box);
    }
}

void cellar_map_paint_paper(const cellar_map_painter *painter) {
    cellar_paint_use(painter->cairo, painter->paper_color, 1);
    cairo_paint(painter->cairo);
    cellar_paint_use(painter->cairo, painter->ink_color, PAPER_TINT);
    cairo_paint(painter->cairo);
}

void cellar_map_paint_tiles(const cellar_map_painter *painter, const GArray *tiles) {
    cairo_set_line_width(painter->cairo, 1);
    for (guint i = 0; i < tiles->len; i++) {
        paint_tile(painter, &g_array_index(tiles, cellar_map_tile, i));
    }
}

void cellar_map_paint_patch(const cellar_map_painter *painter, cellar_map_point min,
                            cellar_map_point max, uint32_t color) {
    const cairo_rectangle_t box = to_rectangle(&painter->view, min, max);
    cellar_paint_use(painter->cairo, color, 1);
    cairo_rectangle(painter->cairo, box.x, box.y, box.width, box.height);
    cairo_fill(painter->cairo);
}

/* A white rim keeps a line readable on cells of any colour, and on dark paper. */
static void stroke_with_rim(cairo_t *cairo, uint32_t color, double width_px) {
    cellar_paint_use(cairo, WHITE, PLATE_ALPHA);
    cairo_set_line_width(cairo, width_px + 2);
    cairo_stroke_preserve(cairo);
    cellar_paint_use(cairo, color, 1);
    cairo_set_line_width(cairo, width_px);
    cairo_stroke(cairo);
}

void cellar_map_paint_cross(const cellar_map_painter *painter, const double position[3]) {
    const cellar_map_point center = cellar_map_view_project(&painter->view, position);
    if (hypot(center.x, center.y) > REACH_PX) {
        return;
    }
    for (int slope = -1; slope <= 1; slope += 2) {
        cairo_move_to(painter->cairo, center.x - CROSS_PX, center.y - slope * CROSS_PX);
        cairo_line_to(painter->cairo, center.x + CROSS_PX, center.y + slope * CROSS_PX);
    }
    stroke_with_rim(painter->cairo, BLACK, 2);
}

static void trace_keys(const cellar_map_painter *painter, const cellar_route_key *keys,
                       uint32_t count, uint32_t step) {
    cellar_map_point last = {0};
    bool is_broken = true;
    for (uint32_t i = 0; i < count; i++) {
        is_broken = is_broken || keys[i].time_s == keys[i - 1].time_s;
        const bool is_end = i + 1 == count || keys[i + 1].time_s == keys[i].time_s;
        if (!is_broken && !is_end && i % step != 0) {
            continue;
        }

        const cellar_map_point pixel = cellar_map_view_project(&painter->view, keys[i].position);
        if (hypot(pixel.x, pixel.y) > REACH_PX) {
            is_broken = true;
        } else if (is_broken) {
            cairo_move_to(painter->cairo, pixel.x, pixel.y);
            is_broken = false;
            last = pixel;
        } else if (is_end || hypot(pixel.x - last.x, pixel.y - last.y) >= MIN_ROUTE_STEP_PX) {
            cairo_line_to(painter->cairo, pixel.x, pixel.y);
            last = pixel;
        }
    }
}

void cellar_map_paint_route(const cellar_map_painter *painter, const cellar_route *route) {
    const uint32_t viewer_count = cellar_route_viewer_count(route);
    for (uint32_t viewer = 0; viewer < viewer_count; viewer++) {
        uint32_t count = 0;
        const cellar_route_key *keys = cellar_route_keys(route, viewer, &count);
        const uint32_t step = 1 + (uint32_t)((uint64_t)count * viewer_count / MAX_ROUTE_KEYS);
        trace_keys(painter, keys, count, step);
    }
    cairo_set_line_join(painter->cairo, CAIRO_LINE_JOIN_BEVEL);
    stroke_with_rim(painter->cairo, CELLAR_MAP_ROUTE_COLOR, 2);
}

void cellar_map_paint_selection(const cellar_map_painter *painter, const double min[3],
                                const double max[3]) {
    const cellar_map_view *view = &painter->view;
    const cairo_rectangle_t box =
        to_rectangle(view, cellar_map_view_project(view, min), cellar_map_view_project(view, max));
    cairo_rectangle(painter->cairo, box.x - 1, box.y - 1, box.width + 2, box.height + 2);
    stroke_with_rim(painter->cairo, CELLAR_MAP_SELECTION_COLOR, 2);
}

cellar_map_point cellar_map_viewer_pixel(const cellar_map_view *view, const double position[3]) {
    const cellar_map_point pixel = cellar_map_view_project(view, position);
    return (cellar_map_point){
        .x = fmax(fmin(pixel.x, view->width_px - MARGIN_PX), MARGIN_PX),
        .y = fmax(fmin(pixel.y, view->height_px - MARGIN_PX), MARGIN_PX),
    };
}

void cellar_map_paint_range(const cellar_map_painter *painter, const cellar_viewer_info *viewer,
                            uint32_t color) {
    const cellar_map_point center = cellar_map_view_project(&painter->view, viewer->position);
    const double radius_px = viewer->range_m / painter->view.metres_per_px;
    if (hypot(center.x, center.y) + radius_px > REACH_PX) {
        return;
    }
    cairo_new_path(painter->cairo);
    cairo_arc(painter->cairo, center.x, center.y, radius_px, 0, 2 * G_PI);
    cellar_paint_use(painter->cairo, color, RANGE_ALPHA);
    cairo_fill_preserve(painter->cairo);
    stroke_with_rim(painter->cairo, color, 1);
}

static void paint_sight(cairo_t *cairo, cellar_map_point dot, const double direction[3],
                        uint32_t color) {
    if (direction[0] == 0 && direction[2] == 0) {
        return;
    }
    const double angle = atan2(direction[2], direction[0]);
    cairo_move_to(cairo, dot.x, dot.y);
    cairo_arc(cairo, dot.x, dot.y, SIGHT_PX, angle - SIGHT_RADIANS, angle + SIGHT_RADIANS);
    cellar_paint_use(cairo, color, SIGHT_ALPHA);
    cairo_fill(cairo);
}

void cellar_map_paint_viewer(const cellar_map_painter *painter, const cellar_pose *pose,
                             uint32_t color) {
    cairo_t *cairo = painter->cairo;
    const cellar_map_point pixel = cellar_map_view_project(&painter->view, pose->position);
    const cellar_map_point dot = cellar_map_viewer_pixel(&painter->view, pose->position);
    paint_sight(cairo, dot, pose->direction, color);

    /* A hollow dot says that the viewer is beyond the edge. */
    const bool is_inside = dot.x == pixel.x && dot.y == pixel.y;
    cairo_new_path(cairo);
    cairo_arc(cairo, dot.x, dot.y, DOT_RADIUS_PX + 1, 0, 2 * G_PI);
    cellar_paint_use(cairo, is_inside ? color : WHITE, 1);
    cairo_fill_preserve(cairo);
    cellar_paint_use(cairo, is_inside ? WHITE : color, 1);
    cairo_set_line_width(cairo, 2);
    cairo_stroke(cairo);
}

static cellar_map_point set_text(const cellar_map_painter *painter, const char *text) {
    int width = 0;
    int height = 0;
    pango_layout_set_text(painter->layout, text, -1);
    pango_layout_get_pixel_size(painter->layout, &width, &height);
    return (cellar_map_point){width, height};
}

/* Lays a plate of paper around a box, and takes up the ink. */
static void paint_plate(const cellar_map_painter *painter, const cairo_rectangle_t *box) {
    cellar_paint_use(painter->cairo, painter->paper_color, PLATE_ALPHA);
    cairo_rectangle(painter->cairo, box->x - PADDING_PX, box->y - PADDING_PX / 2,
                    box->width + 2 * PADDING_PX, box->height + PADDING_PX);
    cairo_fill(painter->cairo);
    cellar_paint_use(painter->cairo, painter->ink_color, 1);
}

static void paint_scale_bar(const cellar_map_painter *painter) {
    cairo_t *cairo = painter->cairo;
    const double metres = cellar_map_view_scale_bar_m(&painter->view, MAX_SCALE_BAR_PX);
    const double bar_px = round(metres / painter->view.metres_per_px);
    g_autofree char *text =
        metres >= 1000 ? g_strdup_printf("%g km", metres / 1000) : g_strdup_printf("%g m", metres);
    const cellar_map_point size = set_text(painter, text);
    const cairo_rectangle_t box = {MARGIN_PX, painter->view.height_px - MARGIN_PX - size.y,
                                   bar_px + PADDING_PX + size.x, size.y};
    paint_plate(painter, &box);

    const double base = box.y + round(box.height * 2 / 3) + 0.5;
    cairo_move_to(cairo, box.x + 0.5, base - PADDING_PX);
    cairo_rel_line_to(cairo, 0, PADDING_PX);
    cairo_rel_line_to(cairo, bar_px, 0);
    cairo_rel_line_to(cairo, 0, -PADDING_PX);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
    cairo_move_to(cairo, box.x + bar_px + PADDING_PX, box.y);
    pango_cairo_show_layout(cairo, painter->layout);
}

static void paint_north(const cellar_map_painter *painter) {
    cairo_t *cairo = painter->cairo;
    const cellar_map_point size = set_text(painter, "N");
    const cairo_rectangle_t box = {MARGIN_PX, MARGIN_PX, size.x, NEEDLE_PX + size.y};
    paint_plate(painter, &box);

    cairo_move_to(cairo, box.x + box.width / 2, box.y);
    cairo_line_to(cairo, box.x + box.width, box.y + NEEDLE_PX);
    cairo_line_to(cairo, box.x, box.y + NEEDLE_PX);
    cairo_fill(cairo);
    cairo_move_to(cairo, box.x, box.y + NEEDLE_PX);
    pango_cairo_show_layout(cairo, painter->layout);
}

void cellar_map_paint_bearings(const cellar_map_painter *painter) {
    paint_scale_bar(painter);
    paint_north(painter);
}
