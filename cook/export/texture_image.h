/* A cooked texture, back as pixels. */
#ifndef CELLAR_COOK_EXPORT_TEXTURE_IMAGE_H
#define CELLAR_COOK_EXPORT_TEXTURE_IMAGE_H

#include "cook/image/image.h"
#include "cook/inspect/cooked.h"

/* The finest mip in its first `blob_count` blobs. A normal map gets its Z back. */
cellar_image *cellar_texture_image(const cellar_cooked *cooked, uint32_t texture,
                                   uint32_t blob_count, GError **error);

#endif
