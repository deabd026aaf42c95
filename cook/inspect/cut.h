/* Cuts: sets of cells that cover layers exactly once. A cut is a GArray of uint32_t, each in the
 * manifest's `cells`, rising. */
#ifndef CELLAR_COOK_INSPECT_CUT_H
#define CELLAR_COOK_INSPECT_CUT_H

#include "formats/manifest.h"

#include <glib.h>

/* One more than the highest cell's level; an empty world has level 0 alone. */
uint32_t cellar_cut_level_count(const cellar_manifest *manifest);

/* The coarsest cells of `level` or below, in all layers. */
GArray *cellar_cut_at_level(const cellar_manifest *manifest, uint32_t level);

/* The cells whose ids are among the keys of `ids`, which are uint64_t. */
GArray *cellar_cut_of_ids(const cellar_manifest *manifest, GHashTable *ids);

/* The cells that `list` names, one a line, by name or by id as "0x" and hexadecimal digits.
 * `source` names the list in errors. */
GArray *cellar_cut_of_list(const cellar_manifest *manifest, const char *list, const char *source,
                           GError **error);

/* For each of the manifest's blobs, whether drawing the cut needs it. The caller frees it. */
bool *cellar_cut_blobs(const cellar_manifest *manifest, const GArray *cut);

typedef struct cellar_cut_totals {
    uint64_t cells;
    uint64_t triangles;
    uint64_t splats;
    uint64_t bytes; /* Decoded, each blob once: what the cut costs in memory. */
    double error_m; /* The greatest. */
} cellar_cut_totals;

cellar_cut_totals cellar_cut_measure(const cellar_manifest *manifest, const GArray *cut);

/* The decoded size of the blobs that `list`, a range of `indices`, names. */
uint64_t cellar_closure_bytes(const cellar_manifest *manifest, cellar_range list);

#endif
