/* The file in memory through which a scene passes from the worker to the cook.
 *
 * It holds the scene's own structs, with each pointer replaced by an offset into the file, and ends
 * with the cellar_scene. Source files are loaded into it too, so that an array which already has
 * the right layout, as most of a glTF's have, is never copied again. */
#ifndef CELLAR_COOK_IMPORT_STORE_H
#define CELLAR_COOK_IMPORT_STORE_H

#include "cook/import/scene.h"

typedef struct cellar_import_store cellar_import_store;

/* Writes to the empty file `fd`, which stays the caller's. */
cellar_import_store *cellar_import_store_new(int fd);
void cellar_import_store_free(cellar_import_store *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_import_store, cellar_import_store_free)

/* For loading a large file. */
void cellar_import_store_use_threads(cellar_import_store *store, uint32_t thread_count);

/* Loads up to `max_bytes` of a file. The bytes live as long as the store. NULL sets errno. */
GBytes *cellar_import_store_load(cellar_import_store *store, int source_fd, uint64_t max_bytes);

/* Both return the stand-in for a pointer, never to be followed: NULL for NULL or for no bytes. */
const void *cellar_import_store_put(cellar_import_store *store, const void *bytes, size_t size);
const char *cellar_import_store_put_text(cellar_import_store *store, const char *text);

/* The errno of the first write that failed, or 0. */
int cellar_import_store_failure(const cellar_import_store *store);

/* Ends the file with `scene`, and gives back the memory of loaded files that it does not use. */
void cellar_import_store_finish(cellar_import_store *store, const cellar_scene *scene);

/* Maps a finished file, which may then be closed. NULL if it is not a whole scene. */
cellar_scene *cellar_import_store_open_scene(int fd);

#endif
