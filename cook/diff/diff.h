/* What differs between two cooks of a world, and what it weighs to ship. */
#ifndef CELLAR_COOK_DIFF_DIFF_H
#define CELLAR_COOK_DIFF_DIFF_H

#include "cook/inspect/cooked.h"

#include <jansson.h>

/* The report of `cellar diff --json`, which the caller owns; docs/commands.md has its fields. NULL
 * if a blob that it needs is damaged. */
json_t *cellar_diff(const cellar_cooked *before, const cellar_cooked *after, GError **error);

#endif
