/* Ways to part a list of spots. Each reorders the list. */
#ifndef CELLAR_COOK_SPLATS_DIVIDE_H
#define CELLAR_COOK_SPLATS_DIVIDE_H

#include "cook/splats/cloud.h"

/* A box around the bulk of them, with as much room again on every side. What it leaves out are
 * strays: floaters and sky. */
cellar_bounds cellar_spots_find_core(cellar_spots spots);

/* Moves to the front those that lie in the box and reach no farther than it is long, and counts
 * them. */
uint32_t cellar_spots_gather(cellar_spots spots, const cellar_bounds *box);

/* Across the longest side of their bulk. Returns the size of the first half. Of two or more, each
 * half gets some. */
uint32_t cellar_spots_halve(cellar_spots spots);

#endif
