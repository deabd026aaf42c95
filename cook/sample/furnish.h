/* What stands in a district. Each step takes only the ground that those above it left free. */
#ifndef CELLAR_COOK_SAMPLE_FURNISH_H
#define CELLAR_COOK_SAMPLE_FURNISH_H

#include "cook/sample/site.h"

/* How far the zone of the courtyard reaches from its middle, along each axis. */
enum { CELLAR_COURTYARD_REACH_M = 90 };

/* The lake with its pier and boats, the chapel on its island, and the castle. */
void cellar_furnish_landmarks(cellar_site *site);

/* Roads, streets, squares, churches, houses, and the farms and windmills along the roads. */
void cellar_furnish_towns(cellar_site *site);

/* Woods, hedges, garden trees and boulders. */
void cellar_furnish_nature(cellar_site *site);

#endif
