/* Packs maps that older formats keep apart into the pictures of a glTF material.
 *
 * The caller owns each result, which is as wide and as high as the larger of its sources. A source
 * that is NULL counts as white; one of the two must be given. Threads: nothing is shared. */
#ifndef CELLAR_COOK_IMAGE_CHANNELS_H
#define CELLAR_COOK_IMAGE_CHANNELS_H

#include "cook/image/image.h"

/* The opacity is that picture's alpha if it has any, and else its brightness. */
cellar_image *cellar_image_merge_opacity(const cellar_image *color, const cellar_image *opacity);

/* Roughness in green, and metal in blue. */
cellar_image *cellar_image_merge_finish(const cellar_image *roughness, const cellar_image *metal);

#endif
