#include "cook/partition/region.h"

#include "cook/lod/limits.h"

#include <inttypes.h>

enum {
    FINEST_SPLIT = 64, /* No cell is narrower than the cell size over this. */
    /* With these a leaf's blobs stay within their limit. */
    MAX_CROWDED_ITEMS = 16384,
    MAX_CROWDED_TEXT_BYTES = 2 << 20,
    ID_BITS = 63,
};

/* Wider than any world, so that a quadrant starts as one region. */
static const double QUADRANT_M = 4 * CELLAR_WORLD_MAX_COORDINATE_M;

/* Cells lower than this keep their origin at Y = 0. */
static const double ORIGIN_STEP_M = 1024;

void cellar_region_clear(cellar_region *region) {
    g_clear_pointer(&region->strands, g_array_unref);
}

static bool is_too_much(const cellar_census *census) {
    return census->items > CELLAR_CELL_MAX_PLACEMENTS ||
           (census->drawn > 1 && census->triangles > CELLAR_CELL_MAX_TRIANGLES) ||
           (census->captures > 1 && census->splats > CELLAR_CELL_MAX_SPLATS);
}

static bool is_on_one_line(const cellar_bounds *anchors, int axis, double size_m) {
    return cellar_grid_line(anchors->min[axis], size_m) ==
           cellar_grid_line(anchors->max[axis], size_m);
}

/* Takes the strands. */
static cellar_region with_strands(cellar_region place, GArray *strands) {
    place.strands = strands;
    place.census = cellar_strands_census(strands);
    return place;
}

/* `first` is the place of the north-west quarter. */
static uint32_t quarter(const GArray *strands, cellar_region first, cellar_region *out) {
    uint32_t count = 0;
    GArray *rows[2];
    cellar_strands_part(strands, (cellar_divide){2, first.width_m, first.z + 1, 0}, rows);
    for (int row = 0; row < 2; row++) {
        GArray *columns[2];
        cellar_strands_part(rows[row], (cellar_divide){0, first.width_m, first.x + 1, 0}, columns);
        g_array_unref(rows[row]);
        for (int column = 0; column < 2; column++) {
            cellar_region part = with_strands(first, columns[column]);
            part.x += column;
            part.z += row;
            if (part.census.items > 0) {
                out[count++] = part;
            } else {
                cellar_region_clear(&part);
            }
        }
    }
    return count;
}

uint32_t cellar_region_roots(const GArray *strands, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]) {
    double width_m = cell_size_m;
    while (width_m < QUADRANT_M) {
        width_m *= 2;
    }
    const cellar_region first = {.width_m = width_m, .x = -1, .z = -1, .id_prefix = 1};
    return quarter(strands, first, out);
}

/* At the coarsest plane of the grid that has items on both sides. */
static uint32_t split_along_y(const cellar_region *region, const cellar_bounds *anchors,
                              cellar_region *out) {
    double height_m = region->width_m;
    while (height_m < QUADRANT_M && !is_on_one_line(anchors, 1, 2 * height_m)) {
        height_m *= 2;
    }

    const int64_t high_line = cellar_grid_line(anchors->max[1], height_m);
    GArray *halves[2];
    cellar_strands_part(region->strands, (cellar_divide){1, height_m, high_line, 0}, halves);
    for (int i = 0; i < 2; i++) {
        out[i] = with_strands(*region, halves[i]);
        out[i].height_m = height_m;
        out[i].y = high_line - 1 + i;
    }
    return 2;
}

static bool overflows_a_blob(const cellar_region *region) {
    size_t text_bytes = 0;
    for (guint i = 0; i < region->strands->len; i++) {
        const cellar_items items = g_array_index(region->strands, cellar_strand, i).items;
        for (size_t k = 0; k < items.count; k++) {
            text_bytes += cellar_item_text_bound(cellar_items_fetch(items, k));
        }
    }
    return region->census.items > MAX_CROWDED_ITEMS || text_bytes > MAX_CROWDED_TEXT_BYTES;
}

static uint32_t split_by_id(cellar_region *region, cellar_region *out) {
    for (int depth = (int)g_bit_storage(region->id_prefix) - 1; depth < ID_BITS; depth++) {
        const cellar_divide by = {.axis = -1, .id_bit = UINT64_C(1) << (ID_BITS - depth)};
        GArray *halves[2];
        cellar_strands_part(region->strands, by, halves);
        if (halves[0]->len > 0 && halves[1]->len > 0) {
            for (int i = 0; i < 2; i++) {
                out[i] = with_strands(*region, halves[i]);
                out[i].id_prefix = 2 * region->id_prefix + (uint64_t)i;
            }
            return 2;
        }
        region->id_prefix = 2 * region->id_prefix + (halves[0]->len == 0);
        g_array_unref(halves[0]);
        g_array_unref(halves[1]);
    }
    return 0;
}

uint32_t cellar_region_split(cellar_region *region, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]) {
    const cellar_bounds *anchors = &region->census.anchors;
    const double narrowest_m =
        is_too_much(&region->census) ? cell_size_m / FINEST_SPLIT : cell_size_m;

    for (;;) {
        const bool may_narrow = region->width_m > narrowest_m;
        /* A cell that need not split for any other reason may be twice as tall as it is wide. */
        if (cellar_bounds_size(anchors, 1) > (may_narrow ? 1 : 2) * region->width_m) {
            return split_along_y(region, anchors, out);
        }
        if (!may_narrow) {
            return overflows_a_blob(region) ? split_by_id(region, out) : 0;
        }

        cellar_region half = *region;
        half.width_m /= 2;
        if (!is_on_one_line(anchors, 0, half.width_m) ||
            !is_on_one_line(anchors, 2, half.width_m)) {
            half.x *= 2;
            half.z *= 2;
            return quarter(region->strands, half, out);
        }
        half.x = cellar_grid_line(anchors->min[0], half.width_m);
        half.z = cellar_grid_line(anchors->min[2], half.width_m);
        *region = half;
    }
}

char *cellar_region_name(const cellar_region *region, const char *layer_name) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    GString *name = g_string_new(layer_name);
    g_string_append_printf(name, "/%sm/%" PRId64 ",%" PRId64,
                           g_ascii_formatd(number, sizeof(number), "%.10g", region->width_m),
                           region->x, region->z);
    if (region->height_m >= QUADRANT_M) {
        g_string_append(name, region->y < 0 ? "/below" : "/above");
    } else if (region->height_m > 0) {
        g_string_append_printf(name, "/y%sm/%" PRId64,
                               g_ascii_formatd(number, sizeof(number), "%.10g", region->height_m),
                               region->y);
    }
    if (region->id_prefix > 1) {
        g_string_append_printf(name, "/part%" PRIu64, region->id_prefix);
    }
    return g_string_free(name, FALSE);
}

void cellar_region_origin(const cellar_region *region, double origin[3]) {
    const double lowest_m = region->census.anchors.min[1];
    origin[0] = (double)region->x * region->width_m;
    origin[1] = (double)(int64_t)(lowest_m / ORIGIN_STEP_M) * ORIGIN_STEP_M;
    origin[2] = (double)region->z * region->width_m;
}
