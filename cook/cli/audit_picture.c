#include "cook/cli/audit_picture.h"

#include "cook/cli/canvas.h"
#include "runtime/sim/audit/legend.h"

#include <math.h>

/* In pixels. The plot is square; the legend stands to its right. */
enum {
    PLOT_LEFT = 130,
    PLOT_TOP = 50,
    PLOT_SIDE = 800,
    PLOT_MARGIN = 24,
    LEGEND_LEFT = PLOT_LEFT + PLOT_SIDE + 40,
    LEGEND_TEXT_LEFT = LEGEND_LEFT + 48,
    WIDTH = LEGEND_LEFT + 390,
    HEIGHT = PLOT_TOP + PLOT_SIDE + 80,
    LINE = 28,
    RAMP_HEIGHT = 300,
    SWATCH = 32,
    TICK = 6,
    MIN_TICK_GAP = 130,
    MARK_RADIUS = 11,
    MIN_ARROW = 28,
    ARROW_HEAD = 10,
};

enum { PAPER = 0xffffff, INK = 0x1c1c24, OUTSIDE = 0xe6e6ea };

enum { RAMP_LABELS = 4 };

typedef struct plot {
    cellar_canvas canvas;
    double centre_m[2]; /* X and Z. */
    double px_per_m;
} plot;

static uint32_t pack(cellar_audit_color color) {
    return (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
}

static void project(const plot *self, double x, double z, double out[2]) {
    out[0] = PLOT_LEFT + PLOT_SIDE / 2.0 + (x - self->centre_m[0]) * self->px_per_m;
    out[1] = PLOT_TOP + PLOT_SIDE / 2.0 + (z - self->centre_m[1]) * self->px_per_m;
}

/* A route may start outside the world. */
static void frame_plot(plot *self, const cellar_audit *audit) {
    const cellar_audit_map *map = &audit->map;
    double min[2] = {map->min_x, map->min_z};
    double max[2] = {min[0] + map->columns * map->tile_m, min[1] + map->rows * map->tile_m};
    uint32_t count = 0;
    const cellar_route_key *keys =
        audit->route != NULL ? cellar_route_keys(audit->route, 0, &count) : NULL;
    for (size_t axis = 0; axis < 2; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            min[axis] = fmin(min[axis], keys[i].position[2 * axis]);
            max[axis] = fmax(max[axis], keys[i].position[2 * axis]);
        }
        self->centre_m[axis] = (min[axis] + max[axis]) / 2;
    }
    self->px_per_m = (PLOT_SIDE - 2 * PLOT_MARGIN) / fmax(max[0] - min[0], max[1] - min[1]);
}

static void draw_tiles(plot *self, const cellar_audit_map *map) {
    cellar_canvas_box(&self->canvas, PLOT_LEFT, PLOT_TOP, PLOT_SIDE, PLOT_SIDE, OUTSIDE);
    for (uint32_t row = 0; row < map->rows; row++) {
        for (uint32_t column = 0; column < map->columns; column++) {
            double from[2];
            double to[2];
            project(self, map->min_x + column * map->tile_m, map->min_z + row * map->tile_m, from);
            project(self, map->min_x + (column + 1) * map->tile_m,
                    map->min_z + (row + 1) * map->tile_m, to);
            const cellar_audit_tile *tile = &map->tiles[row * map->columns + column];
            cellar_canvas_box(&self->canvas, round(from[0]), round(from[1]),
                              round(to[0]) - round(from[0]), round(to[1]) - round(from[1]),
                              pack(cellar_audit_tile_color(tile)));
        }
    }
}

/* 1, 2 or 5 times a power of ten. */
static double choose_tick_m(const plot *self) {
    const double least_m = MIN_TICK_GAP / self->px_per_m;
    const double power = pow(10, floor(log10(least_m)));
    const double factors[] = {1, 2, 5, 10};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(factors) && power * factors[i] < least_m) {
        i++;
    }
    return power * factors[i];
}

static void draw_axes(plot *self) {
    cellar_canvas *canvas = &self->canvas;
    const double tick_m = choose_tick_m(self);
    const double bottom = PLOT_TOP + PLOT_SIDE;
    const int reach = PLOT_SIDE / MIN_TICK_GAP;
    for (int i = -reach; i <= reach; i++) {
        const double x = (round(self->centre_m[0] / tick_m) + i) * tick_m;
        const double z = (round(self->centre_m[1] / tick_m) + i) * tick_m;
        double at[2];
        project(self, x, z, at);
        if (at[0] >= PLOT_LEFT && at[0] <= PLOT_LEFT + PLOT_SIDE) {
            cellar_canvas_box(canvas, at[0] - 1, bottom, 2, TICK, INK);
            cellar_canvas_text(canvas, at[0], bottom + 2 * TICK, 0.5, INK, "%.9g", x);
        }
        if (at[1] >= PLOT_TOP && at[1] <= bottom) {
            cellar_canvas_box(canvas, PLOT_LEFT - TICK, at[1] - 1, TICK, 2, INK);
            cellar_canvas_text(canvas, PLOT_LEFT - 2 * TICK, at[1] - CELLAR_CANVAS_TEXT_PX / 2.0, 1,
                               INK, "%.9g", z);
        }
    }
    cellar_canvas_text(canvas, PLOT_LEFT + PLOT_SIDE / 2.0, bottom + 2 * TICK + LINE, 0.5, INK,
                       "x, in metres. North is up.");
    cellar_canvas_text(canvas, PLOT_LEFT - 2 * TICK, PLOT_TOP - LINE, 1, INK, "z");
}

/* Marks are white with a dark edge, so that they show on every colour of the ramp. */
static void draw_ring(cellar_canvas *canvas, const double centre[2]) {
    cellar_canvas_ring(canvas, centre, MARK_RADIUS, 7, INK);
    cellar_canvas_ring(canvas, centre, MARK_RADIUS, 3, PAPER);
}

/* One that goes straight up or down is a dot. One that is too short to see keeps its tip. */
static void draw_arrow(cellar_canvas *canvas, const double from[2], const double tip[2]) {
    const double length = hypot(tip[0] - from[0], tip[1] - from[1]);
    if (length == 0) {
        cellar_canvas_line(canvas, tip, tip, MARK_RADIUS + 4, INK);
        cellar_canvas_line(canvas, tip, tip, MARK_RADIUS, PAPER);
        return;
    }
    const double back[2] = {(from[0] - tip[0]) / length, (from[1] - tip[1]) / length};
    const double drawn = fmax(length, MIN_ARROW);
    const double ends[3][2] = {
        {tip[0] + back[0] * drawn, tip[1] + back[1] * drawn},
        {tip[0] + (back[0] + back[1]) * ARROW_HEAD, tip[1] + (back[1] - back[0]) * ARROW_HEAD},
        {tip[0] + (back[0] - back[1]) * ARROW_HEAD, tip[1] + (back[1] + back[0]) * ARROW_HEAD},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        cellar_canvas_line(canvas, ends[i], tip, 7, INK);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        cellar_canvas_line(canvas, ends[i], tip, 3, PAPER);
    }
}

static double draw_ramp(cellar_canvas *canvas, double top) {
    cellar_canvas_text(canvas, LEGEND_LEFT, top, 0, INK, "Greatest share of a budget");
    top += 1.5 * LINE;
    for (int row = 0; row < RAMP_HEIGHT; row++) {
        const double share = CELLAR_AUDIT_RAMP_END * (1 - (row + 0.5) / RAMP_HEIGHT);
        cellar_canvas_box(canvas, LEGEND_LEFT, top + row, SWATCH, 1,
                          pack(cellar_audit_ramp(share)));
    }
    for (int i = 0; i <= RAMP_LABELS; i++) {
        const double share = CELLAR_AUDIT_RAMP_END * i / RAMP_LABELS;
        const double y = top + RAMP_HEIGHT * (1 - (double)i / RAMP_LABELS);
        const char *remark = share == 1 ? ": above, detail is lost" : "";
        cellar_canvas_box(canvas, LEGEND_LEFT + SWATCH, y - 1, TICK, 2, INK);
        cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, y - CELLAR_CANVAS_TEXT_PX / 2.0, 0, INK,
                           "%.0f%%%s", 100 * share, i == RAMP_LABELS ? " or more" : remark);
    }

    top += RAMP_HEIGHT + 1.5 * LINE;
    const cellar_audit_tile exceeded = {.exceeds_range = true};
    cellar_canvas_box(canvas, LEGEND_LEFT, top - TICK, SWATCH, LINE,
                      pack(cellar_audit_tile_color(&exceeded)));
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top, 0, INK, "Memory cannot hold the range");
    return top + 2 * LINE;
}

static double draw_worst(plot *self, const cellar_audit_spot *worst, double top) {
    cellar_canvas *canvas = &self->canvas;
    double at[2];
    project(self, worst->position[0], worst->position[2], at);
    draw_ring(canvas, at);
    draw_ring(canvas, (double[2]){LEGEND_LEFT + SWATCH / 2.0, top + CELLAR_CANVAS_TEXT_PX / 2.0});
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top, 0, INK, "Worst spot");
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top + LINE, 0, INK, "%.0f%% of the %s",
                       100 * worst->share, cellar_audit_budget_name(worst->budget));
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top + 2 * LINE, 0, INK, "at %.0f, %.0f, %.0f",
                       worst->position[0], worst->position[1], worst->position[2]);
    return top + 4 * LINE;
}

static double draw_route(plot *self, const cellar_audit *audit, double top) {
    cellar_canvas *canvas = &self->canvas;
    uint32_t count = 0;
    const cellar_route_key *keys = cellar_route_keys(audit->route, 0, &count);
    const double *start = keys[0].position;
    const double *end = keys[count - 1].position;
    double from[2];
    double to[2];
    project(self, start[0], start[2], from);
    project(self, end[0], end[2], to);
    draw_arrow(canvas, from, to);

    const bool is_vertical = from[0] == to[0] && from[1] == to[1];
    const double y = top + CELLAR_CANVAS_TEXT_PX / 2.0;
    const double tip[2] = {LEGEND_LEFT + (is_vertical ? SWATCH / 2.0 : SWATCH), y};
    draw_arrow(canvas, is_vertical ? tip : (double[2]){LEGEND_LEFT, y}, tip);
    const char *way = end[1] < start[1] ? ", straight down" : ", straight up";
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top, 0, INK, "Route%s", is_vertical ? way : "");
    cellar_canvas_text(canvas, LEGEND_TEXT_LEFT, top + LINE, 0, INK, "late at %g m/s",
                       audit->route_speed_m_per_s);
    return top + 3 * LINE;
}

GByteArray *cellar_audit_picture_draw(const cellar_audit *audit) {
    plot self = {.canvas = cellar_canvas_new(WIDTH, HEIGHT, PAPER)};
    frame_plot(&self, audit);
    draw_tiles(&self, &audit->map);
    draw_axes(&self);

    double top = draw_ramp(&self.canvas, PLOT_TOP);
    top = draw_worst(&self, &audit->worst, top);
    if (audit->route != NULL) {
        top = draw_route(&self, audit, top);
        cellar_canvas_text(&self.canvas, LEGEND_LEFT, top, 0, INK, "Safe speed: %g m/s",
                           audit->safe_speed_m_per_s);
    } else {
        cellar_canvas_text(&self.canvas, LEGEND_LEFT, top, 0, INK, "Any speed is safe");
    }
    return cellar_canvas_finish(&self.canvas);
}
