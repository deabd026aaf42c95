/* What the game has done to one generation's dynamic entities. Each has its place from the start,
 * so an override never allocates and is never refused. All is in the cooked world's space. */
#ifndef CELLAR_RUNTIME_PLAN_OVERRIDES_H
#define CELLAR_RUNTIME_PLAN_OVERRIDES_H

#include "runtime/catalog/catalog.h"
#include "runtime/placement.h"

enum { CELLAR_OVERRIDES_FILTER_WORDS = 64 };

/* What the host has yet to hear about an entity, if its cell is active. */
typedef enum cellar_override_news {
    CELLAR_NEWS_NONE,
    CELLAR_NEWS_PRESENCE, /* It was hidden or shown. */
    CELLAR_NEWS_RENEWAL,  /* It is somewhere else, and the host did not put it there. */
} cellar_override_news;

typedef struct cellar_override_state {
    double transform[CELLAR_TRANSFORM_VALUES]; /* These two count while it is moved. */
    cellar_bounds bounds;
    const cellar_dynamic_record *record;        /* NULL until it is first overridden. */
    struct cellar_override_state *next;         /* Of those that have a record... */
    struct cellar_override_state *next_in_cell; /* ...and of those with its cell. */
    uint8_t flags;                              /* CELLAR_OVERRIDE_* */
    uint8_t news;                               /* cellar_override_news */
    bool is_restored;                           /* Scratch, for cellar_world_restore(). */
} cellar_override_state;

typedef struct cellar_overrides {
    const cellar_manifest *manifest;
    cellar_override_state *states; /* As the manifest's dynamics. */
    cellar_override_state *first;
    cellar_override_state **first_in_cell; /* NULL in a world with nothing dynamic. */
    /* A bit for the low bits of each id that was ever overridden: most are ruled out unsought. */
    uint64_t filter[CELLAR_OVERRIDES_FILTER_WORDS];
    uint64_t change_count;
    uint64_t edition; /* Rises when an entity leaves the cells' batches, or returns to them. */
    bool has_news;
} cellar_overrides;

void cellar_overrides_init(cellar_overrides *overrides, const cellar_manifest *manifest,
                           cellar_arena *arena);

/* NULL if the entity is as it was authored. */
const cellar_override_state *cellar_overrides_find(const cellar_overrides *overrides, uint64_t id);

/* The first of the cell's entities that were ever overridden, or NULL. */
const cellar_override_state *cellar_overrides_of_cell(const cellar_overrides *overrides,
                                                      uint32_t cell);

/* Moved, and not hidden. */
bool cellar_override_is_abroad(const cellar_override_state *state);

/* Of the manifest's dynamic `index`. `transform` counts only with CELLAR_OVERRIDE_MOVED; `renews`
 * says that a change of place would be news to the host. Returns whether anything changed. */
bool cellar_overrides_set(cellar_overrides *overrides, uint32_t index, uint32_t flags,
                          const double transform[CELLAR_TRANSFORM_VALUES], bool renews);

/* Makes them those of `before`, as far as this manifest has their entities. */
void cellar_overrides_inherit(cellar_overrides *overrides, const cellar_overrides *before);

/* Whether `heir` lacks an overridden entity of this cell. */
bool cellar_overrides_are_lost(const cellar_overrides *overrides, uint32_t cell,
                               const cellar_manifest *heir);

#endif
