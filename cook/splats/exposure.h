/* How much of each splat can be seen from outside. Many captures are dark inside, and a far level
 * that mixed in what is hidden would be darker than they look. */
#ifndef CELLAR_COOK_SPLATS_EXPOSURE_H
#define CELLAR_COOK_SPLATS_EXPOSURE_H

#include "cook/splats/cloud.h"

/* Sets the cloud's exposures. It draws every splat six times, so it is for small clouds. */
void cellar_cloud_expose(cellar_cloud *cloud);

#endif
