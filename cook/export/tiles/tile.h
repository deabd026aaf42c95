/* A tile of a tileset with those below it, and their JSON. */
#ifndef CELLAR_COOK_EXPORT_TILES_TILE_H
#define CELLAR_COOK_EXPORT_TILES_TILE_H

#include "formats/manifest.h"

#include <glib.h>
#include <jansson.h>

typedef struct cellar_tile {
    cellar_bounds bounds; /* In the world's Y-up space. Empty if nothing here or below is drawn. */
    double error_m;
    char *content;       /* A file in the tiles' folder, or NULL. */
    json_t *more;        /* Further fields of its JSON, or NULL. */
    GPtrArray *children; /* cellar_tile */
    uint32_t count;      /* Of itself and all below it. */
} cellar_tile;

cellar_tile *cellar_tile_new(double error_m);
void cellar_tile_free(cellar_tile *tile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_tile, cellar_tile_free)

/* Takes `child` over, or drops it if it draws nothing. The parent's bounds grow to hold it, and its
 * error to stay above the child's. */
void cellar_tile_adopt(cellar_tile *tile, cellar_tile *child);

/* A bounding volume: a Z-up box around Y-up bounds. */
json_t *cellar_tile_volume(const cellar_bounds *bounds);

/* The text of a tileset with this root. `prefix` goes before the names of files. */
GBytes *cellar_tile_to_tileset(const cellar_tile *root, double error_m, const char *prefix);

#endif
