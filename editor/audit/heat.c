#include "editor/audit/heat.h"

#include "runtime/sim/audit/legend.h"

#include <math.h>

#define NO_BREAK_SPACE "\u00a0"

static const double FADED_ALPHA = 0.35;

/* Of the legend's ramp, on either side of the budget. */
enum { SWATCH_COUNT = 16 };

static uint32_t pack_color(cellar_audit_color color) {
    return (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
}

/* -1 outside the map. */
static int64_t find_index(double position, double min, double tile_m, uint32_t count) {
    const double index = floor((position - min) / tile_m);
    return index >= 0 && index < count ? (int64_t)index : -1;
}

static const cellar_audit_tile *find_tile(const cellar_audit_map *map, cellar_map_point place) {
    const int64_t column = find_index(place.x, map->min_x, map->tile_m, map->columns);
    const int64_t row = find_index(place.y, map->min_z, map->tile_m, map->rows);
    return column >= 0 && row >= 0 ? &map->tiles[row * map->columns + column] : NULL;
}

static cellar_map_point project_corner(const cellar_map_view *view, const cellar_audit_map *map,
                                       uint32_t column, uint32_t row) {
    const double position[3] = {map->min_x + column * map->tile_m, 0,
                                map->min_z + row * map->tile_m};
    return cellar_map_view_project(view, position);
}

static void paint_tiles(const cellar_map_painter *painter, const cellar_audit_map *map) {
    for (uint32_t row = 0; row < map->rows; row++) {
        for (uint32_t column = 0; column < map->columns; column++) {
            const cellar_audit_tile *tile = &map->tiles[row * map->columns + column];
            cellar_map_paint_patch(painter, project_corner(&painter->view, map, column, row),
                                   project_corner(&painter->view, map, column + 1, row + 1),
                                   pack_color(cellar_audit_tile_color(tile)));
        }
    }
}

void cellar_heat_paint(const cellar_map_painter *painter, const cellar_audit *audit,
                       bool is_faded) {
    cairo_push_group(painter->cairo);
    paint_tiles(painter, &audit->map);
    if (audit->route != NULL) {
        cellar_map_paint_route(painter, audit->route);
    }
    cellar_map_paint_cross(painter, audit->worst.position);
    cairo_pop_group_to_source(painter->cairo);
    cairo_paint_with_alpha(painter->cairo, is_faded ? FADED_ALPHA : 1);
}

static void append_swatch(GString *markup, cellar_audit_color color, const char *spaces) {
    g_string_append_printf(markup, "<span background='#%06x' bgalpha='100%%'>%s</span>",
                           pack_color(color), spaces);
}

static void append_ramp(GString *markup, double from_share, double to_share) {
    g_string_append(markup, NO_BREAK_SPACE);
    for (int i = 0; i < SWATCH_COUNT; i++) {
        const double share = from_share + (to_share - from_share) * (i + 0.5) / SWATCH_COUNT;
        append_swatch(markup, cellar_audit_ramp(share), NO_BREAK_SPACE);
    }
    g_string_append_printf(markup, NO_BREAK_SPACE "%.0f%%", 100 * to_share);
}

char *cellar_heat_legend_markup(const cellar_audit *audit, bool is_faded) {
    GString *markup = g_string_new(is_faded ? "<b>Out of date.</b> Share of a budget:\n0"
                                            : "Greatest share of a budget:\n0");
    append_ramp(markup, 0, 1);
    append_ramp(markup, 1, CELLAR_AUDIT_RAMP_END);
    g_string_append(markup, "+\n<b>×</b>" NO_BREAK_SPACE "Worst" NO_BREAK_SPACE "spot   ");
    if (!audit->holds_range) {
        const cellar_audit_tile crowded = {.exceeds_range = true};
        append_swatch(markup, cellar_audit_tile_color(&crowded),
                      NO_BREAK_SPACE NO_BREAK_SPACE NO_BREAK_SPACE NO_BREAK_SPACE);
        g_string_append(markup, " Range does not fit");
    }
    return g_string_free(markup, FALSE);
}

char *cellar_heat_describe(const cellar_audit *audit, cellar_map_point place) {
    const cellar_audit_tile *tile = find_tile(&audit->map, place);
    if (tile == NULL) {
        return NULL;
    }
    return g_strdup_printf("A viewer here asks up to %.0f%% of a budget\nX %.0f, Z %.0f%s",
                           100 * (double)tile->share, place.x, place.y,
                           tile->exceeds_range ? "\n\nMemory cannot hold the range here." : "");
}
