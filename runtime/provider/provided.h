/* Content that a game's provider makes, in the room that its cell's bounds have paid for.
 * Safe on any thread. */
#ifndef CELLAR_RUNTIME_PROVIDER_PROVIDED_H
#define CELLAR_RUNTIME_PROVIDER_PROVIDED_H

#include "runtime/load/content.h"

/* The record that stands for a cell's mesh (CELLAR_BLOB_MESH) or entities (CELLAR_BLOB_PLAY).
 * Cells that are described alike get the same hash. */
cellar_blob_record cellar_provided_blob(const cellar_provided_cell *cell, cellar_blob_kind kind);

/* Whether those records would stay within a blob's limits. */
bool cellar_provided_is_within_limits(const cellar_provided_cell *cell);

/* Like cellar_content_decode(). */
cellar_content *cellar_provided_make(const cellar_provider *provider,
                                     const cellar_provided_cell *cell,
                                     const cellar_blob_record *blob,
                                     const cellar_allocator *allocator, const char **problem);

#endif
