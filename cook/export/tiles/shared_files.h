/* The images, meshes and splats that several tiles use, each made once into a file of its own. */
#ifndef CELLAR_COOK_EXPORT_TILES_SHARED_FILES_H
#define CELLAR_COOK_EXPORT_TILES_SHARED_FILES_H

#include "cook/export/ingredient.h"
#include "cook/export/tiles/tile_folder.h"

typedef struct cellar_shared_files cellar_shared_files;

/* Borrows both. */
cellar_shared_files *cellar_shared_files_new(const cellar_cooked *cooked,
                                             cellar_tile_folder *folder);
void cellar_shared_files_free(cellar_shared_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_shared_files, cellar_shared_files_free)

/* A cellar_find_shared_func for a cellar_shared_files, which owns *out. Threads: any at once. */
bool cellar_shared_files_find(void *user, const cellar_ingredient *ingredient,
                              const cellar_made **out, GError **error);

#endif
