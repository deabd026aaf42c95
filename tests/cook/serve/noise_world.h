/* A cooked folder with no cells, whose blobs are noise of a chosen size. */
#ifndef CELLAR_TESTS_COOK_SERVE_NOISE_WORLD_H
#define CELLAR_TESTS_COOK_SERVE_NOISE_WORLD_H

#include "formats/hash.h"

#include <glib.h>

/* Writes one pak and then the manifest. Returns the blobs' hashes, as an array of cellar_hash. */
GArray *noise_world_write(const char *folder, uint32_t seed, uint32_t blob_count,
                          uint32_t blob_bytes);

/* Of the one pak that is there. The caller frees it. */
char *noise_world_pak_path(const char *folder);

#endif
