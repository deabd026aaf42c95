/* The rows of a placements file. Threads: separate files may be parsed at the same time. */
#ifndef CELLAR_COOK_WORLD_PLACEMENTS_H
#define CELLAR_COOK_WORLD_PLACEMENTS_H

#include "cook/world/pose.h"
#include "cook/world/world.h"
#include "formats/hash.h"

/* 80 bytes with no padding and no pointer. A point p of the asset, after the asset's own matrix,
 * lies at linear * p + position. */
typedef struct cellar_placement {
    uint64_t entity; /* Without an id of its own, final after cellar_placements_identify(). */
    double position[3];
    float linear[9];      /* Row-major: rotation * scale. Never holds a negative zero. */
    uint32_t asset;       /* An index into the world's assets; CELLAR_WORLD_NO_ASSET: a marker. */
    uint32_t line;        /* In the file. It must not reach anything that is cooked. */
    uint32_t text_offset; /* Of its id and properties. Nor must this. */
} cellar_placement;

typedef struct cellar_placements {
    char *name;             /* The file's, for messages. */
    cellar_placement *rows; /* In the file's order. */
    size_t count;
    char *text; /* Read it through the functions below. */
    size_t text_size;
    GArray *renumbered; /* What cellar_placements_identify() changed, so that it can run again. */
} cellar_placements;

/* Never NULL: faulty rows are reported and left out. The result borrows nothing. It depends on the
 * bytes and on the names, kinds and `dynamic` flags of the world's assets. */
cellar_placements *cellar_placements_parse(const void *bytes, size_t size, const char *name,
                                           const cellar_source_world *world, cellar_report *report);

/* The file as a table, for those who need its cells. */
cellar_table *cellar_placements_open_table(const void *bytes, size_t size, const char *name,
                                           cellar_report *report);

/* Whether a column of this name, in lower case, holds a property. */
bool cellar_placements_is_property(const char *name);

/* The entity of the first row with these values and no id. `properties` are as below. */
uint64_t cellar_placement_entity_of(const char *asset, const cellar_row_pose *pose,
                                    const char *properties, size_t properties_size,
                                    GString *scratch);

cellar_placements *cellar_placements_new_empty(const char *name);

/* The world's first asset, once, at the origin. */
cellar_placements *cellar_placements_new_single(const char *name);

void cellar_placements_free(cellar_placements *placements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_placements, cellar_placements_free)

/* The row's `id`, which is empty if it has none. */
const char *cellar_placement_id(const cellar_placements *placements, const cellar_placement *row);

/* "key\0value\0key\0value\0", sorted by key, without empty values. *size may be 0. */
const char *cellar_placement_properties(const cellar_placements *placements,
                                        const cellar_placement *row, size_t *size);

/* Makes entities unique over all the files of a world: reports each id that is used twice, with
 * both places, and numbers identical rows that have no id. Give the files in the world's order.
 * It may be run again after some of them have been replaced. */
void cellar_placements_identify(cellar_placements *const *files, size_t file_count,
                                cellar_report *report);

/* Whether no row of the `fresh` files shares its entity with another of theirs or of `others`. If
 * `others` had nothing to number or report, the above would then find nothing to do, more slowly.
 */
bool cellar_placements_are_distinct(cellar_placements *const *fresh, size_t fresh_count,
                                    cellar_placements *const *others, size_t other_count);

/* Stands for the numbers that the above gave to the file's identical rows. */
cellar_hash cellar_placements_numbering(const cellar_placements *file);

#endif
