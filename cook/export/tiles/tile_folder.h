/* The files of a tileset: NAME.json, and all the rest in the folder NAME.tiles beside it. Those are
 * named by a hash of their bytes, so an earlier export stays whole until NAME.json is replaced. */
#ifndef CELLAR_COOK_EXPORT_TILES_TILE_FOLDER_H
#define CELLAR_COOK_EXPORT_TILES_TILE_FOLDER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum cellar_tile_file {
    CELLAR_TILE_FILE_CONTENT,
    CELLAR_TILE_FILE_BUFFER,
    CELLAR_TILE_FILE_IMAGE,
    CELLAR_TILE_FILE_TILESET,
    CELLAR_TILE_FILE_COUNT,
} cellar_tile_file;

typedef struct cellar_tile_folder cellar_tile_folder;

/* `path` ends in ".json". It refuses to replace what is no tileset, and waits for any other export
 * to the same place. */
cellar_tile_folder *cellar_tile_folder_open(const char *path, GError **error);

/* Unless it was published, removes the files that were added. */
void cellar_tile_folder_close(cellar_tile_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_tile_folder, cellar_tile_folder_close)

/* Returns the file's name, which is its URI from the others in the folder. Threads: any at once. */
char *cellar_tile_folder_add(cellar_tile_folder *folder, cellar_tile_file kind, GBytes *bytes,
                             GError **error);

/* What goes before such a name to make its URI from NAME.json. */
const char *cellar_tile_folder_prefix(const cellar_tile_folder *folder);

/* Writes NAME.json, and then removes what earlier exports left. */
bool cellar_tile_folder_publish(cellar_tile_folder *folder, GBytes *tileset, GError **error);

/* Of the files so far. */
uint64_t cellar_tile_folder_bytes(const cellar_tile_folder *folder);

#endif
