/* What one cook leaves in memory for the next. A watching cook goes through the same code as any
 * other, and finds most of its work here. */
#ifndef CELLAR_COOK_CELLS_CARRYOVER_H
#define CELLAR_COOK_CELLS_CARRYOVER_H

#include "cook/cells/shelf.h"
#include "cook/partition/sheets.h"

/* Cells point to items, items to assets, and all of them to the steps' products. */
typedef struct cellar_carryover {
    cellar_hash world_hash;
    cellar_assets assets;
    uint32_t assets_edition; /* Rises whenever they are replaced. */
    cellar_sheets *sheets;
    cellar_shelf *shelf;

    cellar_hash terrain_made_from;
    cellar_cell *terrain; /* May be NULL. */
    cellar_report *terrain_report;

    uint32_t mark;
} cellar_carryover;

cellar_carryover *cellar_carryover_new(void);
void cellar_carryover_free(cellar_carryover *kept);

/* Cooks the assets, and drops all that their changes outdate. Faults go to the report. False if
 * the cook was cancelled. With `reads_ahead` the placements are parsed meanwhile, which keeps a
 * core busy while models wait for a texture or an importer. */
bool cellar_carryover_refresh_assets(cellar_carryover *kept, const cellar_context *context,
                                     bool reads_ahead);

/* Whether the placements and the terrain were made from the bytes that the sources now stand for,
 * and not from a save that came in between. */
bool cellar_carryover_is_current(const cellar_carryover *kept, const cellar_context *context);

/* The terrain's tree, which stays the carryover's; or NULL, with the reason in the report. */
cellar_cell *cellar_carryover_terrain(cellar_carryover *kept, const cellar_context *context,
                                      const char *layer_name);

/* Once the trees under `roots` have been published: frees the cells and the products that they do
 * not use, and counts nothing as newly built any more. */
void cellar_carryover_settle(cellar_carryover *kept, cellar_steps *steps, const GPtrArray *roots);

#endif
