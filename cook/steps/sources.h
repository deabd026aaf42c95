/* The authored files that a cook reads, and their hashes. Threads: any may call these at once. */
#ifndef CELLAR_COOK_STEPS_SOURCES_H
#define CELLAR_COOK_STEPS_SOURCES_H

#include "cook/world/world.h"
#include "formats/hash.h"

/* No file that is read whole may be longer. */
#define CELLAR_SOURCE_MAX_BYTES ((uint64_t)INT32_MAX)

typedef struct cellar_sources cellar_sources;

cellar_sources *cellar_sources_new(void);
void cellar_sources_free(cellar_sources *sources);

/* The hash of the file's bytes, read once a cook. */
bool cellar_sources_hash(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                         GError **error);

/* `hash` may be NULL. */
GBytes *cellar_sources_read(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                            GError **error);

/* For a step whose key holds `hash`: fails if the file has other bytes by now. */
GBytes *cellar_sources_read_as(cellar_sources *sources, cellar_source_file file, cellar_hash hash,
                               GError **error);

void cellar_sources_set_changed_error(GError **error, const char *name);

#endif
