/* Paths with wildcards. `*` and `?` match within a name, and a part `**`
 * matches any depth of folders. They pass over hidden files and office programs' lock files.
 * Letter case and Unicode form do not matter. */
#ifndef CELLAR_COOK_WORLD_PATTERN_H
#define CELLAR_COOK_WORLD_PATTERN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The caller owns these arrays, which must free their strings with g_free(). Any may be NULL. */
typedef struct cellar_pattern_result {
    GPtrArray *files;      /* The matches, spelled like the pattern, in no order. */
    GPtrArray *folders;    /* Absolute: every folder whose content decided the result. */
    GPtrArray *unreadable; /* Folders that exist but could not be listed. */
    uint64_t digest;       /* Stands for the files and the unreadable folders, in whatever order. */
} cellar_pattern_result;

bool cellar_pattern_has_wildcard(const char *pattern);

/* The same text for all names that differ only in letter case or Unicode form. The caller frees it.
 */
char *cellar_pattern_fold(const char *name);

/* Whether one part of a pattern, between its slashes, matches the name. */
bool cellar_pattern_part_matches(const char *part, const char *name);

/* The absolute `path` as the disk spells it, which the caller frees. Windows and macOS overlook
 * letter case, and macOS stores an accent apart from its letter. A part that no entry fits, or that
 * several do, stays as it is. */
char *cellar_pattern_respell(const char *path);

/* Adds to `result`. The pattern has forward slashes, and is absolute or relative to `folder`. */
void cellar_pattern_expand(const char *folder, const char *pattern, cellar_pattern_result *result);

#endif
