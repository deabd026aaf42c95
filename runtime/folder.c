/* The default source: local files. Each read opens and closes its file, which costs little beside
 * the read, caps open files at one a worker, and sees a repaired or replaced pak at once. */
#include "runtime/memory.h"
#include "runtime/os/os.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PATH_BYTES = 4096 };

typedef struct folder_source {
    cellar_source source;
    cellar_allocator allocator;
    size_t bytes;
    char path[];
} folder_source;

static cellar_result open_file(const folder_source *folder, const char *name, cellar_os_file *file,
                               uint64_t *byte_count) {
    char path[MAX_PATH_BYTES];
    const int length = snprintf(path, sizeof(path), "%s/%s", folder->path, name);
    if (length < 0 || (size_t)length >= sizeof(path)) {
        return CELLAR_ERROR_IO;
    }
    return cellar_os_file_open(path, file, byte_count);
}

static cellar_result measure_file(void *user, const char *name, uint64_t *byte_count) {
    cellar_os_file file = 0;
    const cellar_result result = open_file(user, name, &file, byte_count);
    if (result == CELLAR_OK) {
        cellar_os_file_close(file);
    }
    return result;
}

static cellar_result read_file(void *user, const cellar_read *read) {
    cellar_os_file file = 0;
    uint64_t file_bytes = 0;
    cellar_result result = open_file(user, read->file, &file, &file_bytes);
    if (result == CELLAR_OK) {
        result = cellar_os_file_read(file, read->offset, read->byte_count, read->destination);
        cellar_os_file_close(file);
    }
    return result;
}

cellar_source *cellar_folder_open(const char *path, const cellar_allocator *allocator) {
    if (path == NULL) {
        return NULL;
    }
    const cellar_allocator chosen = cellar_allocator_choose(allocator);
    const size_t path_bytes = strlen(path) + 1;
    folder_source *folder = cellar_allocate(&chosen, sizeof(*folder) + path_bytes);
    if (folder == NULL) {
        return NULL;
    }

    folder->source =
        CELLAR_STRUCT(cellar_source, .user = folder, .measure = measure_file, .read = read_file);
    folder->allocator = chosen;
    folder->bytes = sizeof(*folder) + path_bytes;
    memcpy(folder->path, path, path_bytes);
    return &folder->source;
}

void cellar_folder_close(cellar_source *folder) {
    if (folder != NULL) {
        folder_source *whole = folder->user;
        const cellar_allocator allocator = whole->allocator;
        cellar_free(&allocator, whole, whole->bytes);
    }
}
