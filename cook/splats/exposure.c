#include "cook/splats/exposure.h"

#include "cook/splats/moments.h"

#include <stdlib.h>

enum { SIDE = 48, UP = 1 };

/* In square pixels: with it every splat meets some pixel's centre. */
static const float BLUR = 0.3f;

/* Few are ever seen from below. */
static const float SHARE_FROM_BELOW = 0.2f;

/* A group of hidden splats needs a mean too. */
static const float LEAST_EXPOSURE = 0.01f;

/* A splat as it is seen along an axis, in pixels. */
typedef struct footprint {
    float depth;
    uint32_t index;
    float centre[2];
    float variance[2];
    float across;
    float opacity;
} footprint;

typedef struct sightings {
    float *seen; /* For each splat, like the next. */
    float *drawn;
} sightings;

static footprint project(const cellar_cloud *cloud, uint32_t index, int axis,
                         const cellar_bounds *bounds) {
    const cellar_splat_values *splat = &cloud->splats[index];
    const cellar_covariance covariance = cellar_splat_covariance(splat);
    const double pixels = SIDE / cellar_bounds_extent(bounds);
    footprint print = {.depth = splat->position[axis],
                       .index = index,
                       .across = (float)(covariance.across[axis] * pixels * pixels)};
    for (int i = 0; i < 2; i++) {
        const int other = (axis + 1 + i) % 3;
        print.centre[i] = (float)((splat->position[other] - bounds->min[other]) * pixels);
        print.variance[i] = (float)(covariance.diagonal[other] * pixels * pixels) + BLUR;
    }

    const float mixed = print.across * print.across;
    const float sharp = (print.variance[0] - BLUR) * (print.variance[1] - BLUR) - mixed;
    const float blurred = print.variance[0] * print.variance[1] - mixed;
    print.opacity = splat->opacity * sqrtf(fmaxf(sharp, 0) / blurred);
    return print;
}

static int compare_depths(const void *a, const void *b) {
    const footprint *first = a;
    const footprint *second = b;
    if (first->depth != second->depth) {
        return first->depth < second->depth ? -1 : 1;
    }
    return (first->index > second->index) - (first->index < second->index);
}

/* `light` is what is left in each pixel behind the splats drawn so far. */
static void draw(const footprint *print, float share, float light[SIDE][SIDE], sightings sums) {
    int first[2];
    int last[2];
    for (int i = 0; i < 2; i++) {
        const float reach = CELLAR_SPLAT_SIGMAS * sqrtf(print->variance[i]);
        first[i] = (int)CLAMP(print->centre[i] - reach, 0, SIDE - 1);
        last[i] = (int)CLAMP(print->centre[i] + reach, 0, SIDE - 1);
    }

    const float area = print->variance[0] * print->variance[1] - print->across * print->across;
    for (int row = first[1]; row <= last[1]; row++) {
        for (int column = first[0]; column <= last[0]; column++) {
            const float x = (float)column + 0.5f - print->centre[0];
            const float y = (float)row + 0.5f - print->centre[1];
            const float squared =
                x * x * print->variance[1] + y * y * print->variance[0] - 2 * x * y * print->across;
            /* Near enough to a Gaussian, and the same in every C library. */
            const float root = MAX(1 - squared / (8 * area), 0);
            const float alpha = MIN(print->opacity * root * root * root * root, 1);
            sums.seen[print->index] += share * alpha * light[row][column];
            sums.drawn[print->index] += share * alpha;
            light[row][column] *= 1 - alpha;
        }
    }
}

static void look(const footprint *prints, uint32_t count, bool is_from_high_side, float share,
                 sightings sums) {
    float light[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        light[i / SIDE][i % SIDE] = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        draw(&prints[is_from_high_side ? count - 1 - i : i], share, light, sums);
    }
}

void cellar_cloud_expose(cellar_cloud *cloud) {
    const cellar_bounds bounds = cellar_cloud_bounds(cloud);
    g_autofree footprint *prints = g_new(footprint, cloud->count);
    g_autofree float *drawn = g_new0(float, cloud->count);
    const sightings sums = {g_new0(float, cloud->count), drawn};
    for (int axis = 0; axis < 3 && cellar_bounds_extent(&bounds) > 0; axis++) {
        for (uint32_t i = 0; i < cloud->count; i++) {
            prints[i] = project(cloud, i, axis, &bounds);
        }
        qsort(prints, cloud->count, sizeof(*prints), compare_depths);
        look(prints, cloud->count, true, 1, sums);
        look(prints, cloud->count, false, axis == UP ? SHARE_FROM_BELOW : 1, sums);
    }

    cloud->exposures = sums.seen;
    for (uint32_t i = 0; i < cloud->count; i++) {
        cloud->exposures[i] = drawn[i] > 0 ? MAX(sums.seen[i] / drawn[i], LEAST_EXPOSURE) : 1;
    }
}
