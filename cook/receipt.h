/* What one cook was made from, and what came of it. With the last one's receipt, a cook sees that
 * it has nothing to do before it parses a placement, and can say what has changed. */
#ifndef CELLAR_COOK_RECEIPT_H
#define CELLAR_COOK_RECEIPT_H

#include "cook/cooker.h"
#include "cook/pack/publish.h"

typedef struct cellar_receipt_summary {
    cellar_hash options;
    cellar_hash world;      /* Of its world.json. */
    cellar_hash all_inputs; /* Zero if the output may not be taken to follow from them. */

    cellar_publication publication;
    uint64_t cells;
    uint64_t levels;
    uint64_t placements;
    uint64_t triangles;
    uint64_t splats;
} cellar_receipt_summary;

typedef struct cellar_receipt {
    cellar_receipt_summary summary;
    GHashTable *files; /* From a path to its cellar_hash, which is zero if it could not be read. */
    GArray *paks;      /* Of cellar_pak_record. */
    GPtrArray *warnings;
} cellar_receipt;

/* With the inputs alone, once the assets have been cooked. */
cellar_receipt *cellar_receipt_begin(const cellar_context *context, const cellar_assets *assets);
void cellar_receipt_free(cellar_receipt *receipt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_receipt, cellar_receipt_free)

/* Whether the file has other bytes in `now`, or is in only one of the two. */
bool cellar_receipt_file_differs(const cellar_receipt *last, const cellar_receipt *now,
                                 const char *path);

/* Takes the outcome's figures and the report's warnings. */
void cellar_receipt_finish(cellar_receipt *receipt, const cellar_cook_outcome *outcome,
                           cellar_report *report);

/* Gives them back, as those of a cook that built nothing. */
void cellar_receipt_recall(const cellar_receipt *receipt, cellar_cook_outcome *outcome);

/* The cache holds one receipt for each source. Loading gives NULL if it has none. */
cellar_receipt *cellar_receipt_load(cellar_store *store, const char *source);
void cellar_receipt_save(const cellar_receipt *receipt, cellar_store *store, const char *source);

#endif
