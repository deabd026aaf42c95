/* One manifest's blobs, by hash. It keeps its paks open, as many as the process can spare, so they
 * can be read after a cook has removed them. Threads: it never changes, and any may use it. */
#ifndef CELLAR_COOK_SERVE_GENERATION_H
#define CELLAR_COOK_SERVE_GENERATION_H

#include "formats/blob.h"

#include <glib.h>

typedef struct cellar_served_generation cellar_served_generation;

/* `file` is the manifest of `folder`. Open paks are shared with `previous`, which may be NULL. */
cellar_served_generation *cellar_served_generation_new(const char *folder, GBytes *file,
                                                       const cellar_served_generation *previous,
                                                       GError **error);
cellar_served_generation *cellar_served_generation_ref(cellar_served_generation *generation);
void cellar_served_generation_unref(cellar_served_generation *generation);

/* NULL if it has no such blob. */
const cellar_blob_record *cellar_served_generation_find(const cellar_served_generation *generation,
                                                        cellar_hash hash);

/* The stored bytes of one of its blobs, checked against the hash. Blocks. */
GBytes *cellar_served_generation_read(const cellar_served_generation *generation,
                                      const cellar_blob_record *blob, GError **error);

#endif
