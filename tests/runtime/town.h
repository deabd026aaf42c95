/* A small cooked world with a bit of everything that the runtime streams. */
#ifndef CELLAR_TESTS_RUNTIME_TOWN_H
#define CELLAR_TESTS_RUNTIME_TOWN_H

#include "tests/support/support.h"

/* Hills from -TOWN_HALF_M to TOWN_HALF_M, with a textured hut every TOWN_STEP_M. The hut at the
 * origin has the id "inn" and the property keeper=Ada. Huts need a data asset of two pages. The
 * always-layer, the zone around x = 50 and the trigger layer "fair" hold 2, 4 and 8 boxes. */
enum { TOWN_HALF_M = 512, TOWN_STEP_M = 32, TOWN_DATA_BYTES = 5 << 20 };

/* Cooks it into a test folder, and returns the cooked folder. */
const char *town_cook(void);

/* The same, with huts that collide as meshes and boxes that collide as hulls. */
const char *town_cook_solid(void);

/* The authored height at a whole multiple of 4 m. */
double town_height(double x, double z);

#endif
