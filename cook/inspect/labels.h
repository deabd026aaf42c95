/* The words and figures in which tools describe a cooked world, the same in every locale. */
#ifndef CELLAR_COOK_INSPECT_LABELS_H
#define CELLAR_COOK_INSPECT_LABELS_H

#include "formats/manifest.h"

#include <jansson.h>

/* As world.json spells them. */
const char *cellar_label_strategy(const cellar_layer_record *layer);
const char *cellar_label_asset_kind(const cellar_asset_record *asset);

/* The caller frees each of the rest. */

/* "1,234,567" */
char *cellar_label_number(uint64_t number);

/* "1 cell", "1,200 cells" */
char *cellar_label_count(uint64_t count, const char *noun);

/* A user's text on one line of a terminal: valid UTF-8 with no control characters. */
char *cellar_label_printable(const char *text);

/* A user's text as a JSON string, with whatever is not UTF-8 replaced. */
json_t *cellar_label_json(const char *text);

#endif
