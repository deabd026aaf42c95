#include "cook/splats/cloud.h"

#include "cook/geometry/percentile.h"
#include "cook/splats/bands.h"
#include "cook/splats/moments.h"
#include "cook/steps/memory.h"

#include <string.h>

enum { SPLATS_AHEAD = 16 };

/* The rest are mostly faint, since merging moves a splat the farther the less it shows. */
static const double SHARE_WITHIN_ERROR = 0.9;

cellar_cloud *cellar_cloud_new(uint32_t count, uint32_t degree, uint32_t flags) {
    cellar_cloud *cloud = g_new(cellar_cloud, 1);
    *cloud = (cellar_cloud){
        .splats = g_new(cellar_splat_values, count),
        .bands = g_malloc_n(count, cellar_bands_row_bytes(degree)),
        .smears = g_new(float, count),
        .count = count,
        .degree = degree,
        .flags = flags,
    };
    return cloud;
}

void cellar_cloud_free(cellar_cloud *cloud) {
    g_free(cloud->splats);
    g_free(cloud->bands);
    g_free(cloud->unrounded);
    g_free(cloud->smears);
    g_free(cloud->exposures);
    g_free(cloud);
}

cellar_cloud cellar_cloud_of_capture(const cellar_capture *capture) {
    return (cellar_cloud){
        .splats = capture->splats,
        .bands = capture->bands,
        .count = capture->count,
        .degree = capture->degree,
        .flags = capture->flags,
    };
}

/* Neighbours in space may lie anywhere in a file. A row spans two cache lines at most. */
static inline void select_rows(const void *rows, size_t row_bytes, cellar_spots spots, void *out) {
    const uint8_t *from = rows;
    for (uint32_t i = 0; i < spots.count; i++) {
        if (i + SPLATS_AHEAD < spots.count) {
            const uint8_t *coming = from + spots.at[i + SPLATS_AHEAD].index * row_bytes;
            __builtin_prefetch(coming);
            __builtin_prefetch(coming + row_bytes - 1);
        }
        memcpy((uint8_t *)out + i * row_bytes, from + spots.at[i].index * row_bytes, row_bytes);
    }
}

cellar_cloud *cellar_cloud_select(const cellar_cloud *cloud, cellar_spots spots) {
    cellar_cloud *part = cellar_cloud_new(spots.count, cloud->degree, cloud->flags);
    select_rows(cloud->splats, sizeof(*cloud->splats), spots, part->splats);
    if (cloud->degree > 0) {
        select_rows(cloud->bands, cellar_bands_row_bytes(cloud->degree), spots, part->bands);
    }
    for (uint32_t i = 0; i < spots.count; i++) {
        part->smears[i] = cloud->smears != NULL ? cloud->smears[spots.at[i].index] : 0;
    }
    return part;
}

cellar_spots cellar_cloud_spots(const cellar_cloud *cloud) {
    const cellar_spots spots = {g_new(cellar_spot, cloud->count), cloud->count};
    cellar_memory_prepare(spots.at, spots.count * sizeof(*spots.at));
    for (uint32_t i = 0; i < cloud->count; i++) {
        spots.at[i] = cellar_spot_of(&cloud->splats[i], i);
    }
    return spots;
}

static bool may_reach_past(const cellar_bounds *bounds, cellar_spot spot) {
    bool may = false;
    for (int axis = 0; axis < 3; axis++) {
        may |= spot.position[axis] - spot.reach < bounds->min[axis];
        may |= spot.position[axis] + spot.reach > bounds->max[axis];
    }
    return may;
}

cellar_bounds cellar_cloud_bounds(const cellar_cloud *cloud) {
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < cloud->count; i++) {
        const cellar_splat_values *splat = &cloud->splats[i];
        if (!may_reach_past(&bounds, cellar_spot_of(splat, i))) {
            continue;
        }
        const cellar_covariance covariance = cellar_splat_covariance(splat);
        for (int axis = 0; axis < 3; axis++) {
            const double reach = CELLAR_SPLAT_SIGMAS * sqrtf(covariance.diagonal[axis]);
            bounds.min[axis] = MIN(bounds.min[axis], splat->position[axis] - reach);
            bounds.max[axis] = MAX(bounds.max[axis], splat->position[axis] + reach);
        }
    }
    return bounds;
}

float cellar_cloud_error(const cellar_cloud *cloud) {
    g_autofree float *smears = g_new(float, cloud->count);
    uint32_t merged_count = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        smears[merged_count] = cloud->smears[i];
        merged_count += cloud->smears[i] > 0;
    }
    if (merged_count == 0) {
        return 0;
    }
    return CELLAR_SPLAT_SIGMAS * sqrtf(cellar_percentile(smears, merged_count, SHARE_WITHIN_ERROR));
}

cellar_bounds cellar_spots_bounds(cellar_spots spots) {
    float min[3] = {INFINITY, INFINITY, INFINITY};
    float max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < spots.count; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = MIN(min[axis], spots.at[i].position[axis]);
            max[axis] = MAX(max[axis], spots.at[i].position[axis]);
        }
    }
    return (cellar_bounds){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}
