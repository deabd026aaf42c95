/* What can be undone and redone: each step has a row before and after. */
#ifndef CELLAR_COOK_WORLD_EDIT_HISTORY_H
#define CELLAR_COOK_WORLD_EDIT_HISTORY_H

#include "cook/world/edit/row.h"

typedef struct cellar_history_step {
    const char *label; /* Static. */
    uint64_t gesture;
    uint64_t entity;
    cellar_row *before; /* Either may be NULL. */
    cellar_row *after;
} cellar_history_step;

typedef struct cellar_history {
    GArray *steps;
    guint done; /* The rest have been undone. */
} cellar_history;

cellar_history cellar_history_make(void);
void cellar_history_clear(cellar_history *history);

/* Takes the step's rows, and forgets what could be redone. It joins the last step if that is of the
 * same row and gesture. */
void cellar_history_add(cellar_history *history, cellar_history_step step);

/* NULL if there is none. */
const cellar_history_step *cellar_history_last_done(const cellar_history *history);
const cellar_history_step *cellar_history_next_undone(const cellar_history *history);

bool cellar_history_mentions(const cellar_history *history, uint64_t entity);

#endif
