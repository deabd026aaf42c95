/* The shape of the land. The lakes' surface is at height 0. */
#ifndef CELLAR_COOK_SAMPLE_RELIEF_H
#define CELLAR_COOK_SAMPLE_RELIEF_H

#include "cook/sample/raster.h"

/* Heights in metres, with level ground where towns, castles and chapels will stand. */
cellar_raster cellar_relief_make(double size_m);

#endif
