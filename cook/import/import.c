#define _GNU_SOURCE
#include "cook/import/import.h"

#include "cook/import/gltf/draco.h"
#include "cook/import/import_limits.h"
#include "cook/import/paths.h"
#include "cook/import/read.h"
#include "cook/import/store.h"
#include "cook/import/workers.h"

#include <assimp/version.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

GQuark cellar_import_error_quark(void) {
    return g_quark_from_static_string("cellar-import-error");
}

static bool is_readable(const char *path) {
    GStatBuf status;
    return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && g_access(path, R_OK) == 0 &&
           (uint64_t)status.st_size <= CELLAR_IMPORT_MAX_FILE_BYTES;
}

static bool has_hash(const char *path, cellar_hash hash) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return is_readable(path) && g_file_get_contents(path, &bytes, &size, NULL) &&
           cellar_hash_equal(cellar_hash_bytes(bytes, size), hash);
}

static bool has_match(const char *path) {
    g_autoptr(GHashTable) listings = cellar_import_path_listings_new();
    g_autofree char *match = cellar_import_path_match(listings, path);
    return match != NULL;
}

bool cellar_import_file_is_current(const cellar_import_file *file) {
    switch (file->state) {
    case CELLAR_IMPORT_FILE_READ:
        return has_hash(file->path, file->hash);
    case CELLAR_IMPORT_FILE_FOUND:
        return g_file_test(file->path, G_FILE_TEST_IS_REGULAR);
    case CELLAR_IMPORT_FILE_ABSENT:
        return !is_readable(file->path);
    case CELLAR_IMPORT_FILE_UNMATCHED:
        return !has_match(file->path);
    }
    return false;
}

char *cellar_import_library_versions(void) {
    return g_strdup_printf("assimp %u.%u.%u-%x, draco %s", aiGetVersionMajor(), aiGetVersionMinor(),
                           aiGetVersionPatch(), aiGetVersionRevision(), cellar_draco_version());
}

static cellar_scene *import_into(const char *path, const cellar_import_options *options,
                                 int store_fd, cellar_journal *journal) {
    if (options->workers != NULL) {
        cellar_import_read_in_worker(path, options, store_fd, journal);
    } else {
        cellar_import_read(path, store_fd, options->thread_count, cellar_journal_add, journal);
    }
    if (journal->error != NULL) {
        return NULL;
    }

    cellar_scene *scene = cellar_import_store_open_scene(store_fd);
    if (scene == NULL) {
        journal->error = g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_SYSTEM,
                                     "%s: the importer's result cannot be used; check that there "
                                     "is memory to spare",
                                     path);
    }
    return scene;
}

static cellar_scene *import(const char *path, const cellar_import_options *options,
                            cellar_journal *journal) {
    if (g_cancellable_set_error_if_cancelled(options->cancellable, &journal->error)) {
        g_prefix_error(&journal->error, "%s: ", path);
        return NULL;
    }
    const int store_fd = memfd_create("cellar-scene", MFD_CLOEXEC);
    if (store_fd < 0) {
        journal->error = g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_SYSTEM,
                                     "%s: its importer cannot start: %s", path, g_strerror(errno));
        return NULL;
    }
    cellar_scene *scene = import_into(path, options, store_fd, journal);
    close(store_fd);
    return scene;
}

cellar_scene *cellar_import_scene(const char *path, const cellar_import_options *options,
                                  GPtrArray **files, GError **error) {
    static const cellar_import_options DEFAULTS = {0};
    g_autoptr(cellar_journal) journal = cellar_journal_new();
    cellar_scene *scene = import(path, options != NULL ? options : &DEFAULTS, journal);
    if (files != NULL) {
        *files = g_ptr_array_ref(journal->files);
    }
    if (scene == NULL) {
        g_propagate_error(error, g_steal_pointer(&journal->error));
    }
    return scene;
}
