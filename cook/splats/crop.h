/* Which of a capture's splats an asset keeps. */
#ifndef CELLAR_COOK_SPLATS_CROP_H
#define CELLAR_COOK_SPLATS_CROP_H

#include "cook/splats/cloud.h"

/* Shortens the list to what the asset's "crop" keeps. Fails if that is nothing, or reaches past
 * the world's limit. Without a crop, adds a text to `warnings` if strays blow up the bounds. */
bool cellar_spots_crop(cellar_spots *spots, const cellar_source_asset *asset, GPtrArray *warnings,
                       GError **error);

#endif
