/* What covers the ground: woods, fields, rock and snow. The colour map and the trees both follow
 * it, and so agree. */
#ifndef CELLAR_COOK_SAMPLE_LAND_H
#define CELLAR_COOK_SAMPLE_LAND_H

#include "cook/sample/raster.h"

enum { CELLAR_LAND_TREE_LINE_M = 400 };

typedef struct cellar_land {
    cellar_raster height;
    cellar_raster slope;  /* Rise over run. */
    cellar_raster hollow; /* Positive in gullies and negative on crests, mostly within 1. */
    cellar_raster woods;  /* From 0 to 1. */
    cellar_raster arable; /* From 0 to 1. */
} cellar_land;

typedef struct cellar_parcel {
    bool farmed;
    bool hedged;
    double crop;     /* From 0 to 1, the same all over the parcel. */
    double across_m; /* The position across the furrows. */
    double from_edge_m;
} cellar_parcel;

/* Works out the other rasters from `height`. */
void cellar_land_survey(cellar_land *land);
void cellar_land_clear(cellar_land *land);

cellar_parcel cellar_land_parcel(const cellar_land *land, cellar_xz at);

#endif
