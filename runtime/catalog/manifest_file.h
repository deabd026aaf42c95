/* Reads the bytes of an origin's manifest, whether its `world.cellar` is that or an amendment. */
#ifndef CELLAR_RUNTIME_CATALOG_MANIFEST_FILE_H
#define CELLAR_RUNTIME_CATALOG_MANIFEST_FILE_H

#include "runtime/load/origins.h"

typedef struct cellar_manifest_file {
    void *bytes; /* Unchecked. */
    size_t size;
    const char *problem; /* After a failure, if there is more to say than its result. */
} cellar_manifest_file;

/* The bytes are all that it leaves in `arena`. */
cellar_result cellar_manifest_file_read(const cellar_origin *origin, cellar_arena *arena,
                                        cellar_manifest_file *out);

#endif
