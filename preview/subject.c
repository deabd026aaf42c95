#include "preview/subject.h"

#include "preview/vector.h"

#include <glib.h>
#include <string.h>

/* A leaf this many times as wide as that of the typical splat holds strays. */
static const double STRAY_WIDTHS = 8;

typedef struct leaf {
    double min[3];
    double max[3];
    double width_m;
    uint64_t splats;
} leaf;

/* Among placements of all sizes, a wide leaf says nothing. */
static bool is_captured_place(const cellar_world *world) {
    uint64_t splats = 0;
    cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
    for (uint32_t i = 0; cellar_world_asset(world, i, &asset) == CELLAR_OK; i++) {
        if (asset.kind == CELLAR_ASSET_MODEL || asset.placement_count > 1) {
            return false;
        }
        splats += asset.splats * asset.placement_count;
    }
    return splats > 0;
}

static bool add_leaf(void *leaves, const cellar_cell_info *cell) {
    if (cell->child_count == 0) {
        leaf added = {
            .width_m = cellar_dvec_distance(cell->bounds_min, cell->bounds_max),
            .splats = cell->splats,
        };
        memcpy(added.min, cell->bounds_min, sizeof(added.min));
        memcpy(added.max, cell->bounds_max, sizeof(added.max));
        g_array_append_val(leaves, added);
    }
    return true;
}

static int compare_widths(gconstpointer first, gconstpointer second) {
    const double a = ((const leaf *)first)->width_m;
    const double b = ((const leaf *)second)->width_m;
    return (a > b) - (a < b);
}

/* The median by splats, of leaves in order of width. */
static double find_typical_width_m(const GArray *leaves) {
    uint64_t total = 0;
    for (guint i = 0; i < leaves->len; i++) {
        total += g_array_index(leaves, leaf, i).splats;
    }
    uint64_t passed = 0;
    for (guint i = 0; i < leaves->len; i++) {
        passed += g_array_index(leaves, leaf, i).splats;
        if (2 * passed >= total) {
            return g_array_index(leaves, leaf, i).width_m;
        }
    }
    return INFINITY;
}

cellar_world_info cellar_subject_describe(const cellar_world *world) {
    cellar_world_info whole = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &whole);
    if (!is_captured_place(world)) {
        return whole;
    }

    g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(leaf));
    cellar_world_visit(world, add_leaf, leaves);
    g_array_sort(leaves, compare_widths);
    const double widest_m = STRAY_WIDTHS * find_typical_width_m(leaves);

    cellar_world_info core = whole;
    for (int axis = 0; axis < 3; axis++) {
        core.bounds_min[axis] = INFINITY;
        core.bounds_max[axis] = -INFINITY;
    }
    bool has_strays = false;
    for (guint i = 0; i < leaves->len; i++) {
        const leaf *next = &g_array_index(leaves, leaf, i);
        if (next->splats > 0 && next->width_m > widest_m) {
            has_strays = true;
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            core.bounds_min[axis] = fmin(core.bounds_min[axis], next->min[axis]);
            core.bounds_max[axis] = fmax(core.bounds_max[axis], next->max[axis]);
        }
    }
    return has_strays ? core : whole;
}
