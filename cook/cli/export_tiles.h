/* `cellar export -o DIR/tileset.json`. */
#ifndef CELLAR_COOK_CLI_EXPORT_TILES_H
#define CELLAR_COOK_CLI_EXPORT_TILES_H

#include <glib.h>
#include <stdbool.h>

/* As they were typed. */
typedef struct cellar_tiles_options {
    char *globe;
    char *anchor;
    gboolean gpu_instancing;
} cellar_tiles_options;

void cellar_tiles_options_clear(cellar_tiles_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_tiles_options, cellar_tiles_options_clear)

/* Whether the file's name, which may be NULL, or an option asks for 3D Tiles. */
bool cellar_tiles_are_meant(const char *path, const cellar_tiles_options *options);

/* Returns the exit status. `has_cut` says that options chose a part of the world. */
int cellar_tiles_command(const char *folder, const char *path, const cellar_tiles_options *options,
                         bool has_cut);

#endif
