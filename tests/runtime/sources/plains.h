/* An endless, flat map from a provider that can be told to misbehave. */
#ifndef CELLAR_TESTS_RUNTIME_SOURCES_PLAINS_H
#define CELLAR_TESTS_RUNTIME_SOURCES_PLAINS_H

#include "tests/support/support.h"

#include <cellar.h>

/* Each leaf has one entity at its corner, named "post", with the property wood=oak. The first
 * vertex of each mesh has the cell's corner as its UV, and the cell's level as its height. */
enum { PLAINS_LEAF_M = 16, PLAINS_ROOT_LEVEL = 4, PLAINS_HORIZON_M = 800 };

/* These befall the cells of level 1, and the entities of the leaves. */
typedef enum plains_fault {
    PLAINS_SOUND,
    PLAINS_EMPTY_MESH,
    PLAINS_MORE_VERTICES,
    PLAINS_MORE_TRIANGLES,
    PLAINS_WILD_INDEX,
    PLAINS_NAN_VERTEX,
    PLAINS_OUTSIDE_PARENT,
    PLAINS_NAN_BOUNDS,
    PLAINS_HUGE_BOUND,
    PLAINS_MORE_ENTITIES,
    PLAINS_MORE_TEXT,
    PLAINS_SAME_IDS,
} plains_fault;

typedef struct plains {
    plains_fault fault;
    int fails_every;       /* Of the calls that make content; 0 for none. */
    GThread *frame_thread; /* While it is set, no callback may run on it. */
    gint made_count;
} plains;

cellar_provider plains_provider(plains *self);

#endif
