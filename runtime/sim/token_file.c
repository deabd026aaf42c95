#include "runtime/sim/token_file.h"

#include "formats/access.h"
#include "formats/link.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { MAX_FILE_BYTES = 2 * CELLAR_LINK_MAX_TOKEN_BYTES }; /* With room for white space. */

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static char *refuse(GError **error, const char *path, const char *cause) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s: %s; a token file is one line of UTF-8 text, the same at both ends: %s", name,
                cause, CELLAR_ACCESS_MAKE_A_TOKEN);
    return NULL;
}

static char *take_token(const char *path, char *text, size_t size, GError **error) {
    if (size > MAX_FILE_BYTES) {
        return refuse(error, path, "it is too long for a token");
    }
    if (!g_utf8_validate_len(text, size, NULL)) {
        return refuse(error, path, "it is binary, or in another encoding such as UTF-16");
    }

    const size_t mark_bytes = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *token = g_strstrip(text + mark_bytes);
    if (token[0] == '\0') {
        return refuse(error, path, "it is empty");
    }
    if (strpbrk(token, "\r\n") != NULL) {
        return refuse(error, path, "it has several lines");
    }
    if (strlen(token) > CELLAR_LINK_MAX_TOKEN_BYTES) {
        return refuse(error, path, "it is too long for a token");
    }
    return g_strdup(token);
}

char *cellar_token_file_read(const char *path, GError **error) {
    FILE *file = g_fopen(path, "rb");
    if (file == NULL) {
        return refuse(error, path, g_strerror(errno));
    }
    /* One byte tells a file that is too long, and one ends the text. */
    char text[MAX_FILE_BYTES + 2] = {0};
    const size_t size = fread(text, 1, MAX_FILE_BYTES + 1, file);
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure != 0) {
        return refuse(error, path, g_strerror(failure));
    }
    return take_token(path, text, size, error);
}
