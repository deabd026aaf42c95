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

typedef struct census {
    cellar_bounds anchors;
    bool is_too_much;
} census;

static census take_census(cellar_items items) {
    census found = {.anchors = CELLAR_BOUNDS_EMPTY};
    uint64_t triangles = 0;
    size_t drawn = 0;
    for (const cellar_item *item = items.at; item < items.at + items.count; item++) {
        cellar_bounds_add_point(&found.anchors, item->anchor);
        /* A big model's triangles are in its own cells. */
        if (item->model != NULL && item->model->branch_count == 0) {
            triangles += item->model->triangles;
            drawn++;
        }
    }
    found.is_too_much = items.count > CELLAR_CELL_MAX_PLACEMENTS ||
                        (drawn > 1 && triangles > CELLAR_CELL_MAX_TRIANGLES);
    return found;
}

static int64_t line_of(double metres, double size_m) {
    return (int64_t)floor(metres / size_m);
}

static bool is_on_one_line(const cellar_bounds *anchors, int axis, double size_m) {
    return line_of(anchors->min[axis], size_m) == line_of(anchors->max[axis], size_m);
}

/* A yes-or-no question about an item. */
typedef struct divide {
    int axis; /* Or -1 to ask about a bit of its id. */
    double size_m;
    int64_t first_high_line;
    uint64_t id_bit;
} divide;

static bool is_high(const cellar_item *item, const divide *by) {
    if (by->axis < 0) {
        return (item->entity & by->id_bit) != 0;
    }
    return line_of(item->anchor[by->axis], by->size_m) >= by->first_high_line;
}

static void part_items(cellar_items items, divide by, cellar_items out[2]) {
    size_t low = 0;
    size_t high = items.count;
    while (low < high) {
        if (is_high(&items.at[low], &by)) {
            const cellar_item swapped = items.at[--high];
            items.at[high] = items.at[low];
            items.at[low] = swapped;
        } else {
            low++;
        }
    }
    out[0] = (cellar_items){items.at, low};
    out[1] = (cellar_items){items.at + low, items.count - low};
}

/* `first` is the north-west quarter, and holds the items of all four. */
static uint32_t quarter(cellar_region first, cellar_region *out) {
    uint32_t count = 0;
    cellar_items rows[2];
    part_items(first.items, (divide){2, first.width_m, first.z + 1, 0}, rows);
    for (int row = 0; row < 2; row++) {
        cellar_items columns[2];
        part_items(rows[row], (divide){0, first.width_m, first.x + 1, 0}, columns);
        for (int column = 0; column < 2; column++) {
            out[count] = first;
            out[count].x += column;
            out[count].z += row;
            out[count].items = columns[column];
            count += columns[column].count > 0;
        }
    }
    return count;
}

uint32_t cellar_region_roots(cellar_items items, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]) {
    double width_m = cell_size_m;
    while (width_m < QUADRANT_M) {
        width_m *= 2;
    }
    const cellar_region first = {
        .width_m = width_m, .x = -1, .z = -1, .id_prefix = 1, .items = items};
    return items.count > 0 ? quarter(first, out) : 0;
}

/* At the coarsest plane of the grid that has items on both sides. */
static uint32_t split_along_y(const cellar_region *region, const cellar_bounds *anchors,
                              cellar_region *out) {
    double height_m = region->width_m;
    while (height_m < QUADRANT_M && !is_on_one_line(anchors, 1, 2 * height_m)) {
        height_m *= 2;
    }

    const int64_t high_line = line_of(anchors->max[1], height_m);
    cellar_items halves[2];
    part_items(region->items, (divide){1, height_m, high_line, 0}, halves);
    for (int i = 0; i < 2; i++) {
        out[i] = *region;
        out[i].height_m = height_m;
        out[i].y = high_line - 1 + i;
        out[i].items = halves[i];
    }
    return 2;
}

static bool overflows_a_blob(cellar_items items) {
    size_t text_bytes = 0;
    for (size_t i = 0; i < items.count; i++) {
        text_bytes += cellar_item_text_bound(&items.at[i]);
    }
    return items.count > MAX_CROWDED_ITEMS || text_bytes > MAX_CROWDED_TEXT_BYTES;
}

static uint32_t split_by_id(cellar_region *region, cellar_region *out) {
    for (int depth = (int)g_bit_storage(region->id_prefix) - 1; depth < ID_BITS; depth++) {
        cellar_items halves[2];
        part_items(region->items, (divide){.axis = -1, .id_bit = UINT64_C(1) << (ID_BITS - depth)},
                   halves);
        if (halves[0].count == 0 || halves[1].count == 0) {
            region->id_prefix = 2 * region->id_prefix + (halves[0].count == 0);
            continue;
        }
        for (int i = 0; i < 2; i++) {
            out[i] = *region;
            out[i].id_prefix = 2 * region->id_prefix + (uint64_t)i;
            out[i].items = halves[i];
        }
        return 2;
    }
    return 0;
}

uint32_t cellar_region_split(cellar_region *region, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]) {
    const census found = take_census(region->items);
    const cellar_bounds *anchors = &found.anchors;
    const double narrowest_m = found.is_too_much ? cell_size_m / FINEST_SPLIT : cell_size_m;

    for (;;) {
        const bool may_narrow = region->width_m > narrowest_m;
        /* A cell that need not split for any other reason may be twice as tall as it is wide. */
        if (cellar_bounds_size(anchors, 1) > (may_narrow ? 1 : 2) * region->width_m) {
            return split_along_y(region, anchors, out);
        }
        if (!may_narrow) {
            return overflows_a_blob(region->items) ? split_by_id(region, out) : 0;
        }

        cellar_region half = *region;
        half.width_m /= 2;
        if (!is_on_one_line(anchors, 0, half.width_m) ||
            !is_on_one_line(anchors, 2, half.width_m)) {
            half.x *= 2;
            half.z *= 2;
            return quarter(half, out);
        }
        half.x = line_of(anchors->min[0], half.width_m);
        half.z = line_of(anchors->min[2], half.width_m);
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
    double lowest_m = INFINITY;
    for (size_t i = 0; i < region->items.count; i++) {
        lowest_m = MIN(lowest_m, region->items.at[i].anchor[1]);
    }
    origin[0] = (double)region->x * region->width_m;
    origin[1] = (double)(int64_t)(lowest_m / ORIGIN_STEP_M) * ORIGIN_STEP_M;
    origin[2] = (double)region->z * region->width_m;
}
