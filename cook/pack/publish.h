/* Makes graphs the output folder's generations. A final one is packed from nothing, so its bytes
 * depend on the graph alone. A provisional one only adds to the last, and is stored as an
 * amendment to it if it can be, which is far quicker. */
#ifndef CELLAR_COOK_PACK_PUBLISH_H
#define CELLAR_COOK_PACK_PUBLISH_H

#include "cook/cells/graph.h"

typedef struct cellar_publisher cellar_publisher;

/* Both are borrowed. `versions` are those of the cooker and its libraries. */
cellar_publisher *cellar_publisher_new(const char *folder, const char *versions);
void cellar_publisher_free(cellar_publisher *publisher);

/* Tells a generation from any other. */
typedef struct cellar_publication {
    cellar_hash manifest;
    uint64_t bytes; /* With its paks. */
} cellar_publication;

/* Adds to `paks`, which is of cellar_pak_record. Faults go to the report. All the graphs of one
 * publisher come from one carryover. */
bool cellar_publish(cellar_publisher *publisher, const cellar_context *context,
                    const cellar_graph *graph, cellar_publication *out, GArray *paks);

/* Whether the folder holds that generation, undamaged. If so, it is cleared of what a killed cook
 * has left. */
bool cellar_publisher_confirm(cellar_publisher *publisher, const cellar_publication *publication,
                              const GArray *paks);

#endif
