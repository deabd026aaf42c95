/* A flight around the home district, for `cellar fly --route`. */
#ifndef CELLAR_COOK_SAMPLE_TOUR_H
#define CELLAR_COOK_SAMPLE_TOUR_H

#include "cook/sample/draft.h"
#include "cook/sample/raster.h"

/* Writes route.csv. */
bool cellar_tour_write(cellar_draft *draft, const cellar_raster *heights, GError **error);

#endif
