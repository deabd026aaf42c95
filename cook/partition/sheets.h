/* The world's placements files, parsed and turned into items. They are kept from one cook to the
 * next, so that a save costs the files that it changed. */
#ifndef CELLAR_COOK_PARTITION_SHEETS_H
#define CELLAR_COOK_PARTITION_SHEETS_H

#include "cook/partition/extent.h"
#include "cook/partition/strand.h"

typedef struct cellar_sheet {
    cellar_hash content;
    cellar_placements *file;
    cellar_report *file_report;

    /* The rest is set by cellar_sheets_gather(). */
    cellar_hash numbering; /* Of its identical rows, which other files have a say in. */
    cellar_item *storage;
    cellar_strand strand; /* Its edition is 0 until then. It may be empty. */
    cellar_report *item_report;
    cellar_extent extent;
    uint64_t placements;
    uint32_t marker_line; /* Of the first marker, empty or light; 0 if it has none. */
    uint64_t branches;    /* The cells of its big models, their tops apart. */
    GHashTable *uses;     /* From an asset to the count of its placements. */
} cellar_sheet;

typedef struct cellar_sheets cellar_sheets;

cellar_sheets *cellar_sheets_new(void);
void cellar_sheets_free(cellar_sheets *sheets);

/* For when world.json has changed. */
void cellar_sheets_forget_files(cellar_sheets *sheets);

/* For when the assets that the items point to are gone. */
void cellar_sheets_forget_items(cellar_sheets *sheets);

/* Brings the sheets up to date with the context's world, and reports the faults of all. False
 * if the cook was cancelled. */
bool cellar_sheets_read(cellar_sheets *sheets, const cellar_context *context);

/* Then gives each its items, and sets each asset's count of placements. Those of an asset that
 * failed are left out. False if a layer is past a limit, or the cook was cancelled. */
bool cellar_sheets_gather(cellar_sheets *sheets, const cellar_context *context,
                          cellar_assets *assets);

/* Whether each was parsed from the bytes that the sources stand for in this cook. */
bool cellar_sheets_are_current(const cellar_sheets *sheets, const cellar_context *context);

/* Of cellar_sheet, for one of the world's layers. The caller owns the array. */
GPtrArray *cellar_sheets_of_layer(const cellar_sheets *sheets, uint32_t layer);

/* Of cellar_strand, for those of its sheets that have items. The caller owns the array. */
GArray *cellar_sheets_list_strands(const cellar_sheets *sheets, uint32_t layer);

#endif
