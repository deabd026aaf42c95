/* The authored files that a cook reads, and their hashes. Threads: any may call these at once. */
#ifndef CELLAR_COOK_STEPS_SOURCES_H
#define CELLAR_COOK_STEPS_SOURCES_H

#include "cook/steps/inputs.h"
#include "cook/steps/jobs.h"
#include "cook/world/world.h"
#include "formats/hash.h"

/* No file that is read whole may be longer. */
#define CELLAR_SOURCE_MAX_BYTES ((uint64_t)INT32_MAX)

typedef struct cellar_sources cellar_sources;

/* The hashes of the world at `source` are kept in `cache_folder`, unless that is NULL. Every file
 * that is asked for is added to `inputs`, which is borrowed and may be NULL. */
cellar_sources *cellar_sources_new(const char *cache_folder, const char *source,
                                   cellar_inputs *inputs);
void cellar_sources_free(cellar_sources *sources);

/* From now on, prefers the files in this folder (see cook/world/unsaved.h), which is borrowed. */
void cellar_sources_prefer_unsaved(cellar_sources *sources, const char *folder);

/* Around each cook, while no other thread uses the sources. */
void cellar_sources_begin_cook(cellar_sources *sources);
void cellar_sources_end_cook(cellar_sources *sources);

/* For what a cook learns of the disk in other ways than by these functions. May be NULL. */
cellar_inputs *cellar_sources_inputs(const cellar_sources *sources);

/* The hash of the file's bytes, which stays the same throughout a cook. A file is not read if its
 * stamp had settled when it was last hashed, and is still the same. */
bool cellar_sources_hash(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                         GError **error);

/* As the file stands now, for a step that has read it by other means and must know which bytes. */
bool cellar_sources_hash_anew(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                              GError **error);

/* `hash` may be NULL. */
GBytes *cellar_sources_read(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                            GError **error);

/* The same on all threads, for a large file that they would otherwise wait for. */
GBytes *cellar_sources_read_on(cellar_sources *sources, cellar_jobs *jobs, cellar_source_file file,
                               cellar_hash *hash, GError **error);

/* The same, with a lower limit. */
GBytes *cellar_sources_read_at_most(cellar_sources *sources, cellar_source_file file,
                                    uint64_t max_bytes, cellar_hash *hash, GError **error);

/* For a step whose key holds `hash`: fails if the file has other bytes by now. */
GBytes *cellar_sources_read_as(cellar_sources *sources, cellar_source_file file, cellar_hash hash,
                               GError **error);

/* For a fault that a cook could patch over. In a watch, a file that was sound in an earlier cook
 * and is damaged now is a broken save, which must not replace the last good world. */
void cellar_sources_mark_sound(cellar_sources *sources, const char *path);
bool cellar_sources_was_sound(cellar_sources *sources, const char *path);

void cellar_sources_set_changed_error(GError **error, const char *name);

#endif
