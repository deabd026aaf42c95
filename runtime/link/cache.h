/* A folder of blobs and manifests, each in a file named by its hash. Several processes may share
 * it. Nothing in it is trusted, and nothing is lost if it fails. For one thread at a time. */
#ifndef CELLAR_RUNTIME_LINK_CACHE_H
#define CELLAR_RUNTIME_LINK_CACHE_H

#include "formats/hash.h"
#include "runtime/os/os.h"

typedef struct cellar_blob_cache {
    char folder[CELLAR_MAX_PATH_BYTES]; /* Empty: there is no cache. */
    uint64_t limit_bytes;
    uint64_t bytes; /* As last counted, with what has been stored since. */
    bool is_counted;
} cellar_blob_cache;

/* Makes the folder if need be. False if nothing can be written there. */
bool cellar_blob_cache_open(cellar_blob_cache *cache, const char *folder, uint64_t limit_bytes);

/* False if it is missing or damaged; `destination` may then hold anything. */
bool cellar_blob_cache_load(const cellar_blob_cache *cache, cellar_hash hash, void *destination,
                            size_t size);

/* Removes the oldest entries to keep within the limit, and never a file that is not an entry. */
void cellar_blob_cache_store(cellar_blob_cache *cache, cellar_hash hash, const void *bytes,
                             size_t size);

#endif
