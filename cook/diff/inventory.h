/* What a cooked world holds, in a form that can be compared with another cook's: by name and by
 * content, since a manifest's indices mean nothing outside it. */
#ifndef CELLAR_COOK_DIFF_INVENTORY_H
#define CELLAR_COOK_DIFF_INVENTORY_H

#include "formats/manifest.h"

#include <glib.h>

typedef enum cellar_inventory_kind {
    CELLAR_INVENTORY_LAYERS,
    CELLAR_INVENTORY_ASSETS,
    CELLAR_INVENTORY_MATERIALS,
    CELLAR_INVENTORY_TEXTURES,
    CELLAR_INVENTORY_CELLS,
    CELLAR_INVENTORY_KIND_COUNT,
} cellar_inventory_kind;

typedef struct cellar_inventory_item {
    const char *name;  /* In the manifest's text. Materials and textures may share one. */
    uint64_t own;      /* A hash of what it holds. */
    uint64_t borrowed; /* Of a cell: a hash of what it takes from assets and from its children. */
} cellar_inventory_item;

/* "layers", "assets" and so on. */
const char *cellar_inventory_kind_name(cellar_inventory_kind kind);

/* A new array of cellar_inventory_item. */
GArray *cellar_inventory_take(cellar_inventory_kind kind, const cellar_manifest *manifest);

/* For each blob of `manifest`, whether `other` lacks it. The caller frees it. */
bool *cellar_inventory_blobs_missing(const cellar_manifest *manifest, const cellar_manifest *other);

#endif
