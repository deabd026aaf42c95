/* A flight around the home district, for `cellar fly --route`. */
#ifndef CELLAR_COOK_SAMPLE_TOUR_H
#define CELLAR_COOK_SAMPLE_TOUR_H

#include "cook/sample/raster.h"
#include "cook/sample/staging.h"

/* Writes route.csv. */
bool cellar_tour_write(cellar_staging *staging, const cellar_raster *heights, GError **error);

#endif
