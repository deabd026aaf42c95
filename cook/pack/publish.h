/* A graph becomes the output folder's new generation. */
#ifndef CELLAR_COOK_PACK_PUBLISH_H
#define CELLAR_COOK_PACK_PUBLISH_H

#include "cook/cells/graph.h"
#include "cook/pack/known_paks.h"

typedef struct cellar_destination {
    const char *folder;
    cellar_known_paks *known_paks;
    const char *versions; /* Of the cooker and its libraries. */
} cellar_destination;

/* Tells a generation from any other. */
typedef struct cellar_publication {
    cellar_hash manifest;
    uint64_t bytes; /* With its paks. */
} cellar_publication;

/* Fills `paks`, which is of cellar_pak_record. Faults go to the report. */
bool cellar_publish(const cellar_context *context, const cellar_graph *graph,
                    const cellar_destination *to, cellar_publication *out, GArray *paks);

/* Whether the folder holds that generation, undamaged. If so, it is cleared of what a killed cook
 * has left. */
bool cellar_publication_stands(const cellar_destination *at, const cellar_publication *publication,
                               const GArray *paks);

#endif
