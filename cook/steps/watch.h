/* Cooks, and cooks again whenever something that the last cook looked at has changed.
 * Threads: it runs in the default main context, and each cook on a thread of its own. */
#ifndef CELLAR_COOK_STEPS_WATCH_H
#define CELLAR_COOK_STEPS_WATCH_H

#include "cook/steps/inputs.h"

#include <gio/gio.h>

enum { CELLAR_WATCH_MAX_CHANGED = 16 };

/* Why a cook runs. */
typedef struct cellar_watch_cause {
    int64_t saved_us; /* On the monotonic clock: when the last save was noticed. 0 at the start. */
    GStrv changed;    /* The first few of the absolute paths and patterns. Never NULL. */
} cellar_watch_cause;

/* The strings are copied. */
typedef struct cellar_watch_desc {
    cellar_inputs *inputs; /* Borrowed. The watch clears it before each cook, which fills it. */
    const char *product;   /* A file that a cook writes, and must write again if it is deleted. */
    const char *cache;     /* A folder whose files are no source, though a pattern may reach it. */

    /* Called on the cook's thread. Returns whether it wrote the product. */
    bool (*cook)(void *user, const cellar_watch_cause *cause, GCancellable *cancellable);
    /* Called after each cook but one that wrote nothing and that a newer save has overtaken. */
    void (*report)(void *user, const cellar_watch_cause *cause);
    void (*warn)(void *user, const char *message);
    void *user;
} cellar_watch_desc;

typedef struct cellar_watch cellar_watch;

/* The first cook starts when the main context runs. */
cellar_watch *cellar_watch_new(const cellar_watch_desc *desc);

/* Cancels the cook under way and waits for it. Not from within a callback. */
void cellar_watch_free(cellar_watch *watch);

#endif
