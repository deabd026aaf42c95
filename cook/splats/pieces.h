/* Turns a cloud into blobs, and back. */
#ifndef CELLAR_COOK_SPLATS_PIECES_H
#define CELLAR_COOK_SPLATS_PIECES_H

#include "cook/lod/encode.h"
#include "cook/splats/cloud.h"
#include "cook/steps/product.h"

/* It has at most CELLAR_SPLATS_MAX_COUNT. Each blob is a cellar_piece with no paint or triangles.
 */
cellar_encoded cellar_cloud_encode(const cellar_cloud *cloud);

/* Some of a product's pieces, without their harmonics and smears. */
cellar_cloud *cellar_cloud_decode(const cellar_product *product, cellar_range pieces,
                                  GError **error);

#endif
