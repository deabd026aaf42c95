#ifndef CELLAR_COOK_GEOMETRY_PERCENTILE_H
#define CELLAR_COOK_GEOMETRY_PERCENTILE_H

#include <stddef.h>

/* The value that `share` of them do not exceed, or 0 if there are none. It reorders them. */
float cellar_percentile(float *values, size_t count, double share);

#endif
