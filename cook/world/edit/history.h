/* What can be undone and redone: each step has a row before and after. */
#ifndef CELLAR_COOK_WORLD_EDIT_HISTORY_H
#define CELLAR_COOK_WORLD_EDIT_HISTORY_H

#include "cook/world/edit/row.h"

typedef struct cellar_edit_history_step {
    const char *label; /* Static. */
    uint64_t entity;
    cellar_row *before; /* Either may be NULL. */
    cellar_row *after;
} cellar_edit_history_step;

typedef struct cellar_edit_history {
    GArray *steps;
    guint done; /* The rest have been undone. */
} cellar_edit_history;

cellar_edit_history cellar_edit_history_make(void);
void cellar_edit_history_clear(cellar_edit_history *history);

/* Takes the step's rows, and forgets what could be redone. */
void cellar_edit_history_add(cellar_edit_history *history, cellar_edit_history_step step);

/* NULL if there is none. */
const cellar_edit_history_step *cellar_edit_history_last_done(const cellar_edit_history *history);
const cellar_edit_history_step *cellar_edit_history_next_undone(const cellar_edit_history *history);

bool cellar_edit_history_mentions(const cellar_edit_history *history, uint64_t entity);

/* Puts copies of `read_back` wherever a step has `written`: the same row, in its file's form. */
void cellar_edit_history_respell(cellar_edit_history *history, const cellar_row *written,
                                 const cellar_row *read_back);

#endif
