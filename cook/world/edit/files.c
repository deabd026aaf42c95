#include "cook/world/edit/files.h"

#include "cook/world/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PERMISSION_BITS = 0777, WRITE_BITS = 0222 };

static bool fail(GError **error, const char *name, const char *cause, const char *remedy) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED, "%s: %s; %s", name, cause,
                remedy);
    return false;
}

GBytes *cellar_text_file_read(const char *path, const char *name, cellar_hash *hash,
                              GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        fail(error, name, g_strerror(errno), "check the path");
        return NULL;
    }
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > CELLAR_TEXT_MAX_BYTES) {
        fail(error, name, "it is no text file of at most 1 GiB", "name another, or split it");
        return NULL;
    }

    char *bytes = NULL;
    gsize size = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &bytes, &size, &cause)) {
        fail(error, name, cause->message, "check its permissions");
        return NULL;
    }
    *hash = cellar_hash_bytes(bytes, size);
    return g_bytes_new_take(bytes, size);
}

bool cellar_text_file_check_writable(const char *path, const char *name, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !(status.st_mode & WRITE_BITS) || g_access(path, W_OK) != 0) {
        return fail(error, name, "it is read-only",
                    "check it out or make it writable, and save again");
    }
    return true;
}

bool cellar_text_file_replace(const char *path, const char *name, GBytes *bytes, GError **error) {
    g_autofree char *target = realpath(path, NULL);
    GStatBuf status;
    if (target == NULL || g_stat(target, &status) != 0) {
        return fail(error, name, g_strerror(errno), "check the path");
    }

    const int mode = (int)(status.st_mode & PERMISSION_BITS);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(
            target, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, &cause)) {
        return fail(error, name, cause->message, "it is as it was, so mend that and save again");
    }
    /* The umask has had its say in the new file. */
    g_chmod(target, mode);
    return true;
}
