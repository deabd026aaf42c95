/* Some splats of one level, in memory. */
#ifndef CELLAR_COOK_SPLATS_CLOUD_H
#define CELLAR_COOK_SPLATS_CLOUD_H

#include "cook/geometry/space.h"
#include "cook/import/splats/capture.h"

/* A splat is drawn, and bounded, out to this many standard deviations. */
#define CELLAR_SPLAT_SIGMAS 3.0f

typedef struct cellar_cloud {
    cellar_splat_values *splats;
    uint8_t *bands; /* As in a capture. */
    /* Of a small merged cloud, else NULL: CELLAR_HARMONICS_MAX_VALUES a splat, which `bands`
     * rounds. */
    float *unrounded;
    /* For each splat, the mean square of the distances by which merging has moved the authored
     * splats that it stands for. */
    float *smears;
    float *exposures; /* For each splat, the share of it that shows. NULL if that is unknown. */
    uint32_t count;
    uint32_t degree;
    uint32_t flags;
} cellar_cloud;

/* Where a splat is, for sorting and cutting without moving the splat itself. */
typedef struct cellar_spot {
    float position[3];
    float reach; /* Along its longest axis. */
    uint32_t index;
} cellar_spot;

typedef struct cellar_spots {
    cellar_spot *at;
    uint32_t count;
} cellar_spots;

/* Its arrays are left for the caller to fill. */
cellar_cloud *cellar_cloud_new(uint32_t count, uint32_t degree, uint32_t flags);
void cellar_cloud_free(cellar_cloud *cloud);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cloud, cellar_cloud_free)

/* It borrows the capture's arrays, and has no smears. */
cellar_cloud cellar_cloud_of_capture(const cellar_capture *capture);

/* A copy of the splats that the spots name, in their order. */
cellar_cloud *cellar_cloud_select(const cellar_cloud *cloud, cellar_spots spots);

/* One for each splat. Free `at` with g_free(). */
cellar_spots cellar_cloud_spots(const cellar_cloud *cloud);

/* Of all that is drawn. */
cellar_bounds cellar_cloud_bounds(const cellar_cloud *cloud);

/* How far, in its own units, nearly all of its splats have moved what they stand for. */
float cellar_cloud_error(const cellar_cloud *cloud);

static inline cellar_spot cellar_spot_of(const cellar_splat_values *splat, uint32_t index) {
    const float longest = MAX(MAX(splat->scale[0], splat->scale[1]), splat->scale[2]);
    return (cellar_spot){{splat->position[0], splat->position[1], splat->position[2]},
                         CELLAR_SPLAT_SIGMAS * longest,
                         index};
}

/* Of their positions alone. */
cellar_bounds cellar_spots_bounds(cellar_spots spots);

#endif
