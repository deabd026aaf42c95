/* Everything that a cook looked at or looked for, and how it stood then: what a watch must follow.
 * Threads: any may add and read at once. Those that add accept NULL, for a cook nobody watches. */
#ifndef CELLAR_COOK_STEPS_INPUTS_H
#define CELLAR_COOK_STEPS_INPUTS_H

#include "cook/steps/stamp.h"
#include "cook/world/world.h"

typedef struct cellar_input {
    char *path;    /* Absolute: the file, or the folder at which the pattern starts. */
    char *pattern; /* NULL for a file. */

    cellar_stamp stamp; /* Of the file, or else of one that differs only in letter case. */
    bool is_racy;       /* The file may have changed since, and kept its stamp. */
    uint64_t matches;   /* The pattern's digest. */
} cellar_input;

typedef struct cellar_inputs cellar_inputs;

cellar_inputs *cellar_inputs_new(void);
void cellar_inputs_free(cellar_inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_inputs, cellar_inputs_free)

/* Only between cooks. */
void cellar_inputs_clear(cellar_inputs *inputs);

/* Call it before looking, so that no save can slip in between. The first time counts. */
void cellar_inputs_add_file(cellar_inputs *inputs, const char *path);

/* Adds every file and pattern that the world names. */
void cellar_inputs_add_world(cellar_inputs *inputs, const cellar_source_world *world);

/* For an input that could only be added afterwards, when the disk no longer stood as it was seen.
 */
void cellar_inputs_doubt(cellar_inputs *inputs);
bool cellar_inputs_are_doubted(cellar_inputs *inputs);

/* In the order of their adding, and NULL past the last. It lasts until the inputs are cleared. */
const cellar_input *cellar_inputs_at(cellar_inputs *inputs, size_t index);

/* Whether a file no longer stands as it did. `listings` is from
 * cellar_import_path_listings_new(), and may serve many calls in a row. */
bool cellar_input_is_outdated(const cellar_input *input, GHashTable *listings);

#endif
