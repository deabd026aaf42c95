#include "cook/partition/strand.h"

/* As cellar_items_fetch(), for a short loop that needs no rows. */
static const cellar_item *fetch(cellar_items items, size_t index) {
    enum { ITEMS_AHEAD = 32 };
    if (index + ITEMS_AHEAD < items.count) {
        __builtin_prefetch(items.at[index + ITEMS_AHEAD]);
        __builtin_prefetch(&items.at[index + ITEMS_AHEAD]->kind);
    }
    return items.at[index];
}

cellar_strand cellar_strand_make(cellar_items items, uint64_t edition) {
    cellar_census census = {.anchors = CELLAR_BOUNDS_EMPTY, .items = items.count};
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = fetch(items, i);
        cellar_bounds_add_point(&census.anchors, item->anchor);
        const cellar_model *model = item->kind->model;
        if (model != NULL && model->is_capture) {
            census.splats += model->level_shapes[0]->splats;
            census.captures++;
        } else if (model != NULL && model->branch_count == 0) {
            census.triangles += model->triangles;
            census.drawn++;
        }
    }
    return (cellar_strand){items, edition, census};
}

GArray *cellar_strands_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(cellar_strand));
}

cellar_census cellar_strands_census(const GArray *strands) {
    cellar_census sum = {.anchors = CELLAR_BOUNDS_EMPTY};
    for (guint i = 0; i < strands->len; i++) {
        const cellar_census *part = &g_array_index(strands, cellar_strand, i).census;
        cellar_bounds_add(&sum.anchors, &part->anchors);
        sum.triangles += part->triangles;
        sum.drawn += part->drawn;
        sum.splats += part->splats;
        sum.captures += part->captures;
        sum.items += part->items;
    }
    return sum;
}

static bool is_point_high(const double point[3], const cellar_divide *by) {
    return cellar_grid_line(point[by->axis], by->size_m) >= by->first_high_line;
}

static bool is_high(const cellar_item *item, const cellar_divide *by) {
    return by->axis < 0 ? (item->entity & by->id_bit) != 0 : is_point_high(item->anchor, by);
}

/* Moves the low items to the front, and counts them. */
static size_t move_low_first(cellar_items items, const cellar_divide *by) {
    size_t low = 0;
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = fetch(items, i);
        /* Without a branch, which would be guessed wrong half the time. */
        items.at[i] = items.at[low];
        items.at[low] = item;
        low += !is_high(item, by);
    }
    return low;
}

static void part_strand(const cellar_strand *strand, const cellar_divide *by, GArray *out[2]) {
    const cellar_bounds *anchors = &strand->census.anchors;
    if (by->axis >= 0 && is_point_high(anchors->min, by) == is_point_high(anchors->max, by)) {
        g_array_append_vals(out[is_point_high(anchors->min, by)], strand, 1);
        return;
    }

    const cellar_items items = strand->items;
    const size_t low = move_low_first(items, by);
    const cellar_items halves[2] = {{items.at, low}, {items.at + low, items.count - low}};
    for (int side = 0; side < 2; side++) {
        if (halves[side].count > 0) {
            const cellar_strand half = cellar_strand_make(halves[side], strand->edition);
            g_array_append_val(out[side], half);
        }
    }
}

void cellar_strands_part(const GArray *strands, cellar_divide by, GArray *out[2]) {
    out[0] = cellar_strands_new();
    out[1] = cellar_strands_new();
    for (guint i = 0; i < strands->len; i++) {
        part_strand(&g_array_index(strands, cellar_strand, i), &by, out);
    }
}

cellar_items cellar_strands_list(const GArray *strands) {
    cellar_items all = {.at = g_new(const cellar_item *, cellar_strands_census(strands).items)};
    for (guint i = 0; i < strands->len; i++) {
        cellar_items_append(&all, g_array_index(strands, cellar_strand, i).items);
    }
    return all;
}
