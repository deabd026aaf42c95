/* A world's placements files as they were at one moment, with every row found by its entity. */
#ifndef CELLAR_COOK_WORLD_EDIT_AUTHORED_H
#define CELLAR_COOK_WORLD_EDIT_AUTHORED_H

#include "cook/world/edit/row.h"
#include "cook/world/world.h"
#include "formats/hash.h"

/* Threads: use one from one thread at a time. */
typedef struct cellar_authored cellar_authored;

/* Slow for a large world. `source` is a world.json or its folder. Faulty rows are left out: the
 * cook reports those. */
cellar_authored *cellar_authored_load(const char *source, GError **error);
void cellar_authored_free(cellar_authored *authored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_authored, cellar_authored_free)

/* Whether loading would succeed. It reads no placements. */
bool cellar_authored_check(const char *source, GError **error);

const cellar_source_world *cellar_authored_world(const cellar_authored *authored);

/* The absolute path of its world.json. */
const char *cellar_authored_path(const cellar_authored *authored);

/* A copy, or NULL: terrain and the nodes of a placed scene have no row. */
cellar_row *cellar_authored_find(cellar_authored *authored, uint64_t entity);

typedef struct cellar_marker {
    uint64_t entity;
    double position[3];
} cellar_marker;

/* Of cellar_marker: the rows that have no asset. Borrowed. */
const GArray *cellar_authored_markers(const cellar_authored *authored);

/* The name of the file that a new row at this place belongs in: that of a grid layer whose rows lie
 * nearest. NULL if no grid layer has a file. */
const char *cellar_authored_file_near(const cellar_authored *authored, const double position[3]);

/* The line on which the row starts, or 0. */
uint32_t cellar_authored_line(const cellar_authored *authored, uint64_t entity);

/* The hash that its world.json had. */
cellar_hash cellar_authored_hash(const cellar_authored *authored);

/* Stands for the bytes of world.json and of every placements file: as they were loaded, and as they
 * are now. The second reads them all, but is far quicker than loading. */
cellar_hash cellar_authored_digest(const cellar_authored *authored);
cellar_hash cellar_authored_digest_now(const char *source);

/* The path of a placements file, and the hash that it had; NULL if the world has no such file. */
const char *cellar_authored_file(const cellar_authored *authored, const char *name,
                                 cellar_hash *hash);

/* Whether a row of an earlier load is missing from a file that has errors, so that it may be back
 * once they are mended. False for NULL. */
bool cellar_authored_hides(const cellar_authored *authored, const cellar_row *row);

#endif
