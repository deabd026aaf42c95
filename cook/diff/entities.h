/* Which entities two cooks of a world differ in. */
#ifndef CELLAR_COOK_DIFF_ENTITIES_H
#define CELLAR_COOK_DIFF_ENTITIES_H

#include "cook/inspect/cooked.h"

#include <jansson.h>

/* The `entities` object of docs/commands.md, which the caller owns. Only the play blobs that differ
 * are read; NULL if one of those is damaged. */
json_t *cellar_diff_entities(const cellar_cooked *before, const cellar_cooked *after,
                             GError **error);

#endif
