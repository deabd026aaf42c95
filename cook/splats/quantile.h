#ifndef CELLAR_COOK_SPLATS_QUANTILE_H
#define CELLAR_COOK_SPLATS_QUANTILE_H

#include <stdint.h>

/* The value that this share of them lie below. It reorders them; there must be at least one. */
float cellar_quantile(float *values, uint32_t count, double share);

#endif
