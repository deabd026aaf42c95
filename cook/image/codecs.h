/* The decoders behind cellar_image_decode(). Their errors leave the file's name to the caller. */
#ifndef CELLAR_COOK_IMAGE_CODECS_H
#define CELLAR_COOK_IMAGE_CODECS_H

#include "cook/image/image.h"

/* Refuses an empty or oversized picture, before anything is allocated for it. */
bool cellar_image_check_size(int64_t width, int64_t height, uint32_t max_side, GError **error);

/* Sets the error for a file of the format named that cannot be decoded. */
void cellar_image_set_damaged(GError **error, const char *format_name);

bool cellar_png_has_signature(const uint8_t *bytes, size_t size);

/* Checks the size and the checksums. stb_image does not, and would give wrong pixels in silence. */
bool cellar_png_check(const uint8_t *bytes, size_t size, uint32_t max_side, GError **error);

/* For a checked file. NULL if it is of a rarer kind, or faulty: stb_image then decides. */
cellar_image *cellar_png_decode_plain(const uint8_t *bytes, size_t size);

cellar_image *cellar_dds_decode(const uint8_t *bytes, size_t size, GError **error);

#endif
