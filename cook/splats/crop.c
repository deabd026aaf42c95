#include "cook/splats/crop.h"

#include "cook/splats/divide.h"

#include <string.h>

/* Strays are worth a warning when the capture is this many times wider for them. */
static const double MAX_WIDTHS_PER_CORE = 10;

static cellar_bounds reach_of(cellar_spots spots) {
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < spots.count; i++) {
        const cellar_spot *spot = &spots.at[i];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = MIN(bounds.min[axis], (double)spot->position[axis] - spot->reach);
            bounds.max[axis] = MAX(bounds.max[axis], (double)spot->position[axis] + spot->reach);
        }
    }
    return bounds;
}

static void append_point(GString *text, const double point[3], double step, bool rounds_up) {
    for (int axis = 0; axis < 3; axis++) {
        const double steps = rounds_up ? ceil(point[axis] / step) : floor(point[axis] / step);
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, axis == 0 ? "[" : ", ");
        g_string_append(text, g_ascii_formatd(number, sizeof(number), "%.10g", steps * step + 0.0));
    }
    g_string_append_c(text, ']');
}

/* As it would stand in world.json, in round numbers. */
static char *spell_crop(const cellar_bounds *box) {
    const double step = pow(10, floor(log10(fmax(cellar_bounds_extent(box), 1e-6))) - 1);
    GString *text = g_string_new("\"crop\": {\"min\": ");
    append_point(text, box->min, step, false);
    g_string_append(text, ", \"max\": ");
    append_point(text, box->max, step, true);
    g_string_append_c(text, '}');
    return g_string_free(text, FALSE);
}

static void warn_of_strays(cellar_spots spots, const cellar_bounds *all, GPtrArray *warnings) {
    const cellar_bounds core = cellar_spots_find_core(spots);
    const double widths = cellar_bounds_extent(all) / cellar_bounds_extent(&core);
    if (!isfinite(widths) || widths <= MAX_WIDTHS_PER_CORE) {
        return;
    }
    const uint32_t strays = spots.count - cellar_spots_gather(spots, &core);
    g_autofree char *crop = spell_crop(&core);
    g_ptr_array_add(warnings,
                    g_strdup_printf("%u of its %u splats lie far from the rest, and make it %.0f m "
                                    "wide; if they are floaters or sky, give the asset %s",
                                    strays, spots.count, ceil(cellar_bounds_extent(all)), crop));
}

static bool apply_crop(cellar_spots *spots, const cellar_source_asset *asset, GError **error) {
    cellar_bounds box;
    memcpy(box.min, asset->crop_min, sizeof(box.min));
    memcpy(box.max, asset->crop_max, sizeof(box.max));
    const uint32_t inside = cellar_spots_gather(*spots, &box);
    const cellar_spots kept = asset->crop == CELLAR_SOURCE_CROP_INSIDE
                                  ? (cellar_spots){spots->at, inside}
                                  : (cellar_spots){spots->at + inside, spots->count - inside};
    if (kept.count > 0) {
        *spots = kept;
        return true;
    }

    const cellar_bounds core = cellar_spots_find_core(*spots);
    g_autofree char *crop = spell_crop(&core);
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                "%s: the crop of \"%s\" keeps none of its %u splats; after \"up\" and \"scale\", "
                "most of them lie inside %s",
                asset->file.name, asset->name, spots->count, crop);
    return false;
}

static bool is_within_world(const cellar_bounds *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(fmax(-bounds->min[axis], bounds->max[axis]) <= CELLAR_WORLD_MAX_COORDINATE_M)) {
            return false;
        }
    }
    return true;
}

static void set_reach_error(cellar_spots spots, const cellar_source_asset *asset, GError **error) {
    const cellar_bounds core = cellar_spots_find_core(spots);
    g_autofree char *crop = is_within_world(&core) ? spell_crop(&core) : NULL;
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                "%s: it reaches past the limit of 10,000 km from its origin; %s%s",
                asset->file.name,
                crop != NULL ? "only a few splats do, so give the asset "
                             : "check its units, or give it a smaller scale",
                crop != NULL ? crop : "");
}

bool cellar_spots_crop(cellar_spots *spots, const cellar_source_asset *asset, GPtrArray *warnings,
                       GError **error) {
    if (asset->crop != CELLAR_SOURCE_CROP_NONE && !apply_crop(spots, asset, error)) {
        return false;
    }
    const cellar_bounds all = reach_of(*spots);
    if (!is_within_world(&all)) {
        set_reach_error(*spots, asset, error);
        return false;
    }
    if (asset->crop == CELLAR_SOURCE_CROP_NONE) {
        warn_of_strays(*spots, &all, warnings);
    }
    return true;
}
