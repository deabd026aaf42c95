/* The bytes of an authored file with changes made to it, in its own encoding and manner. */
#ifndef CELLAR_COOK_WORLD_EDIT_REWRITE_H
#define CELLAR_COOK_WORLD_EDIT_REWRITE_H

#include "cook/world/edit/row.h"

typedef struct cellar_line_change {
    uint32_t line; /* Of `saved`; 0 without one. */
    const cellar_row *saved;
    const cellar_row *edited; /* NULL to delete it. */
    bool needs_id;
} cellar_line_change;

/* `changes` is of cellar_line_change. New rows go at the end. */
GBytes *cellar_rewrite_placements(GBytes *file, const char *name, const GArray *changes,
                                  GError **error);

/* Adds to a world.json's "assets". `assets` holds name, path, name, path. */
GBytes *cellar_rewrite_assets(GBytes *file, const char *name, const GPtrArray *assets,
                              GError **error);

#endif
