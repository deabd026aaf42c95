/* A cooked world's figures, from its manifest alone. docs/commands.md lists the fields. */
#ifndef CELLAR_COOK_INSPECT_DESCRIBE_H
#define CELLAR_COOK_INSPECT_DESCRIBE_H

#include "cook/inspect/cooked.h"

#include <jansson.h>

/* The totals, with lists of `levels`, `layers` and `assets`. The caller owns the object. */
json_t *cellar_describe_world(const cellar_cooked *cooked);

/* Every cell, parents before their children. The caller owns the list. */
json_t *cellar_describe_cells(const cellar_manifest *manifest);

#endif
