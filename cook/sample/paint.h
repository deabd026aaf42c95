/* The colour of the bare land, before roads and shade are laid over it. */
#ifndef CELLAR_COOK_SAMPLE_PAINT_H
#define CELLAR_COOK_SAMPLE_PAINT_H

#include "cook/sample/land.h"

cellar_painting cellar_paint_land(const cellar_land *land);

#endif
