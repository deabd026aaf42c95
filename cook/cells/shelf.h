/* Finished subtrees, kept for the next cook by what they were made from. Threads: any may take and
 * put at once. */
#ifndef CELLAR_COOK_CELLS_SHELF_H
#define CELLAR_COOK_CELLS_SHELF_H

#include "cook/cells/cell.h"

typedef struct cellar_shelf cellar_shelf;

cellar_shelf *cellar_shelf_new(void);
void cellar_shelf_free(cellar_shelf *shelf);

/* A new reference, or NULL. */
cellar_cell *cellar_shelf_take(cellar_shelf *shelf, cellar_hash made_from);

/* Adds a reference to a cell that will change no more. A provisional one is passed over. */
void cellar_shelf_put(cellar_shelf *shelf, cellar_hash made_from, cellar_cell *cell);

/* Lets go of the cells that are not marked as current. */
void cellar_shelf_sweep(cellar_shelf *shelf, uint32_t current_mark);

void cellar_shelf_drop_parents(cellar_shelf *shelf);
void cellar_shelf_empty(cellar_shelf *shelf);

#endif
