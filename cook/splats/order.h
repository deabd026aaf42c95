#ifndef CELLAR_COOK_SPLATS_ORDER_H
#define CELLAR_COOK_SPLATS_ORDER_H

#include "cook/splats/cloud.h"

/* Along a Hilbert curve, so that neighbours in the list are neighbours in space. */
void cellar_spots_sort(cellar_spots spots);

#endif
