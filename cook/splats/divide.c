#include "cook/splats/divide.h"

#include "cook/geometry/percentile.h"

enum { MAX_SAMPLES = 2048, REACH = 3 };

/* Of the spots along an axis, this share at either end is not of the bulk. */
static const double FRINGE = 0.02;

typedef struct sample {
    float values[REACH + 1][MAX_SAMPLES]; /* Along each axis, and then the reach. */
    uint32_t count;
} sample;

static sample *take_sample(cellar_spots spots) {
    sample *taken = g_new(sample, 1);
    taken->count = MIN(spots.count, MAX_SAMPLES);
    for (uint32_t i = 0; i < taken->count; i++) {
        /* Not at even steps, which a file that lists a grid could keep in step with. */
        const uint32_t jitter = (i * 2654435761u >> 8) % (spots.count / taken->count);
        const cellar_spot *spot = &spots.at[(uint64_t)i * spots.count / taken->count + jitter];
        for (int axis = 0; axis < 3; axis++) {
            taken->values[axis][i] = spot->position[axis];
        }
        taken->values[REACH][i] = spot->reach;
    }
    return taken;
}

static cellar_bounds find_bulk(sample *taken) {
    cellar_bounds bulk;
    for (int axis = 0; axis < 3; axis++) {
        bulk.min[axis] = cellar_percentile(taken->values[axis], taken->count, FRINGE);
        bulk.max[axis] = cellar_percentile(taken->values[axis], taken->count, 1 - FRINGE);
    }
    return bulk;
}

cellar_bounds cellar_spots_find_core(cellar_spots spots) {
    g_autofree sample *taken = take_sample(spots);
    cellar_bounds core = find_bulk(taken);
    const double reach = cellar_percentile(taken->values[REACH], taken->count, 1 - FRINGE);
    const double room = fmax(cellar_bounds_extent(&core), reach);
    for (int axis = 0; axis < 3; axis++) {
        core.min[axis] -= room;
        core.max[axis] += room;
    }
    return core;
}

/* Without a branch, which would often be guessed wrong. */
static void keep_if(bool is_kept, cellar_spots spots, uint32_t index, uint32_t *kept) {
    const cellar_spot spot = spots.at[index];
    spots.at[index] = spots.at[*kept];
    spots.at[*kept] = spot;
    *kept += is_kept;
}

uint32_t cellar_spots_gather(cellar_spots spots, const cellar_bounds *box) {
    const double length = cellar_bounds_extent(box);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < spots.count; i++) {
        const float *at = spots.at[i].position;
        bool is_inside = spots.at[i].reach <= length;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            is_inside = is_inside && at[axis] >= box->min[axis] && at[axis] <= box->max[axis];
        }
        keep_if(is_inside, spots, i, &kept);
    }
    return kept;
}

uint32_t cellar_spots_halve(cellar_spots spots) {
    g_autofree sample *taken = take_sample(spots);
    const cellar_bounds bulk = find_bulk(taken);
    const int axis = cellar_bounds_longest_axis(&bulk);
    const float middle = cellar_percentile(taken->values[axis], taken->count, 0.5);
    uint32_t low = 0;
    for (uint32_t i = 0; i < spots.count; i++) {
        keep_if(spots.at[i].position[axis] < middle, spots, i, &low);
    }

    /* Most of them may lie in one plane, or at one point. */
    const bool is_lopsided = MIN(low, spots.count - low) <= spots.count / 8;
    return is_lopsided ? spots.count / 2 : low;
}
