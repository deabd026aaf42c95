/* Adds up what a plan costs, counting a shared blob once. */
#ifndef CELLAR_RUNTIME_PLAN_TALLY_H
#define CELLAR_RUNTIME_PLAN_TALLY_H

#include "runtime/catalog/catalog.h"

typedef struct cellar_tally {
    const cellar_catalog *catalog;
    uint32_t *marks; /* By blob: the addition that counted it. */
    uint32_t first_mark;
    uint32_t last_mark;
    uint64_t bytes;
    bool exact;

    /* These may be set after an exact beginning: a second limit, on all but some blobs. */
    const bool *is_paid; /* By blob. */
    uint64_t unpaid_limit_bytes;
    uint64_t paid_bytes; /* The part of `bytes` that it leaves out. */
} cellar_tally;

void cellar_tally_init(cellar_tally *tally, const cellar_catalog *catalog, cellar_arena *arena);

/* Starts from nothing. A tally that is not exact takes every shared blob as needed and looks at no
 * closure: it is an upper bound that costs one addition a cell. */
void cellar_tally_begin(cellar_tally *tally, bool exact);

/* Adds one side of all the cells; or, if that would pass the limit, of none, and returns false. */
bool cellar_tally_add(cellar_tally *tally, cellar_range cells, cellar_side side,
                      uint64_t limit_bytes);

#endif
