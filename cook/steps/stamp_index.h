/* The hashes that files had under their stamps, as in git's index. It only spares reading: losing
 * it, or any part of it, changes no result. Threads: any may find and add at once. */
#ifndef CELLAR_COOK_STEPS_STAMP_INDEX_H
#define CELLAR_COOK_STEPS_STAMP_INDEX_H

#include "cook/steps/stamp.h"
#include "formats/hash.h"

#include <glib.h>

typedef struct cellar_stamp_index cellar_stamp_index;

/* Starts from what `file` holds, if that is whole. With NULL it lives in memory alone. */
cellar_stamp_index *cellar_stamp_index_open(const char *file);
void cellar_stamp_index_free(cellar_stamp_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_stamp_index, cellar_stamp_index_free)

bool cellar_stamp_index_find(cellar_stamp_index *index, const char *path, const cellar_stamp *stamp,
                             cellar_hash *hash);

/* The stamp must have been settled when it was taken, before the bytes were read. */
void cellar_stamp_index_add(cellar_stamp_index *index, const char *path, const cellar_stamp *stamp,
                            cellar_hash hash);

/* Writes the file, if anything was added and if it can. */
void cellar_stamp_index_save(cellar_stamp_index *index);

#endif
