#include "editor/locations.h"

#include "cook/world/unsaved.h"

#include <cellar.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MANIFEST_NAME[] = "world.cellar";
static const char WORLD_NAME[] = "world.json";
enum { PRIVATE_FOLDER_MODE = 0700, PRIVATE_FILE_MODE = 0600, HASH_DIGITS = 16 };

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The cooked folder that `path` is, or whose manifest it is; NULL for anything else. */
static char *find_cooked_folder(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(name, MANIFEST_NAME)) {
        return g_path_get_dirname(path);
    }

    /* A folder that is named as cooked but lacks its manifest gets the runtime's error for that. */
    const bool looks_cooked = holds(path, MANIFEST_NAME) || g_str_has_suffix(name, ".cooked");
    return looks_cooked && !holds(path, WORLD_NAME) ? g_strdup(path) : NULL;
}

static bool fail_to_make(const char *path, GError **error) {
    const int code = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
                "%s cannot be made: %s; set XDG_CACHE_HOME to a folder that you can write", path,
                g_strerror(code));
    return false;
}

char *cellar_location_cache(void) {
    return g_build_filename(g_get_user_cache_dir(), "cellar-editor", NULL);
}

/* Takes the source's first folder that no editor holds. In a shared one, each cook would remove
 * paks that the other editor is still drawing. The lock ends with its process, however that ends.
 */
static bool claim_output(const char *source, cellar_location *out, GError **error) {
    g_autofree char *parent = cellar_location_cache();
    if (g_mkdir_with_parents(parent, PRIVATE_FOLDER_MODE) != 0) {
        return fail_to_make(parent, error);
    }

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    for (unsigned number = 1;; number++) {
        g_autofree char *stem = g_strdup_printf("%s/%.*s-%u", parent, HASH_DIGITS, hash, number);
        g_autofree char *lock_path = g_strconcat(stem, ".lock", NULL);
        const int fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE_MODE);
        if (fd < 0) {
            return fail_to_make(lock_path, error);
        }

        /* A file system without locks still gets a folder. */
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            out->cooked_path = g_strconcat(stem, ".cooked", NULL);
            out->claim_fd = fd;
            futimens(fd, NULL); /* Pruning goes by this time. */

            /* Those of an earlier session were discarded. */
            g_autofree char *unsaved = cellar_unsaved_folder_beside(out->cooked_path);
            cellar_unsaved_publish(unsaved, NULL, NULL);
            return true;
        }
        close(fd);
    }
}

cellar_location *cellar_location_find(const char *path, GError **error) {
    g_autofree cellar_location *location = g_new0(cellar_location, 1);
    location->cooked_path = cellar_path_is_link(path) ? g_strdup(path) : find_cooked_folder(path);
    location->needs_cook = location->cooked_path == NULL;
    if (location->needs_cook && !claim_output(path, location, error)) {
        return NULL;
    }
    return g_steal_pointer(&location);
}

void cellar_location_free(cellar_location *location) {
    if (location->needs_cook) {
        close(location->claim_fd);
    }
    g_free(location->cooked_path);
    g_free(location);
}
