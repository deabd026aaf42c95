#include "cook/inspect/cooked.h"

#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char RESTORE[] = "cook the world again, or restore the file from a good copy";

/* A watch removes a base just after it has replaced the amendment, which is then read again. */
enum { MAX_FETCHES = 16 };

static bool fail(GError **error, const char *path, const char *cause, const char *remedy) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, "%s: %s; %s", path, cause,
                remedy);
    return false;
}

static bool fail_to_read(GError **error, const char *path, int code) {
    if (code == ENOENT) {
        return fail(error, path, "it is missing", RESTORE);
    }
    g_autofree char *cause = g_strdup_printf("it cannot be read (%s)", g_strerror(code));
    return fail(error, path, cause, "check its permissions and its disk");
}

static bool check_status(const char *place, cellar_format_status status, GError **error) {
    if (status == CELLAR_FORMAT_OK) {
        return true;
    }
    const char *remedy =
        status == CELLAR_FORMAT_TOO_NEW ? "update Cellar, or cook with this version" : RESTORE;
    return fail(error, place, cellar_format_status_text(status), remedy);
}

/* Comes before opening, which would wait for ever on a pipe. */
static bool measure(const char *path, uint64_t *size, GError **error) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return fail_to_read(error, path, errno);
    }
    if (!S_ISREG(facts.st_mode)) {
        return fail(error, path, "it is not a plain file", RESTORE);
    }
    *size = (uint64_t)facts.st_size;
    return true;
}

static bool fill(int descriptor, const char *path, uint64_t offset, uint8_t *out, size_t size,
                 GError **error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(descriptor, out + done, size - done, (off_t)(offset + done));
        if (count == 0) {
            return check_status(path, CELLAR_FORMAT_TRUNCATED, error);
        }
        if (count < 0 && errno != EINTR) {
            return fail_to_read(error, path, errno);
        }
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static void *read_range(const char *path, uint64_t offset, size_t size, GError **error) {
    g_autofree uint8_t *bytes = g_try_malloc(MAX(size, 1));
    const int descriptor = bytes == NULL ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail_to_read(error, path, bytes == NULL ? ENOMEM : errno);
        return NULL;
    }
    const bool is_filled = fill(descriptor, path, offset, bytes, size, error);
    close(descriptor);
    return is_filled ? g_steal_pointer(&bytes) : NULL;
}

static bool check_folder(const cellar_cooked *cooked, GError **error) {
    static const char GIVE_THE_OUTPUT[] = "give the folder that `cellar cook` wrote";
    if (!g_file_test(cooked->folder, G_FILE_TEST_EXISTS)) {
        return fail(error, cooked->manifest_path, "there is no such folder", GIVE_THE_OUTPUT);
    }
    if (!g_file_test(cooked->folder, G_FILE_TEST_IS_DIR)) {
        return fail(error, cooked->folder, "it is a file, not a cooked folder", GIVE_THE_OUTPUT);
    }

    g_autofree char *source = g_build_filename(cooked->folder, "world.json", NULL);
    if (!g_file_test(cooked->manifest_path, G_FILE_TEST_EXISTS) &&
        g_file_test(source, G_FILE_TEST_EXISTS)) {
        return fail(error, cooked->manifest_path, "it is missing, and this is an authored world",
                    GIVE_THE_OUTPUT);
    }
    return true;
}

static bool read_as_stored(cellar_cooked *cooked, GError **error) {
    const char *path = cooked->manifest_path;
    uint64_t size = 0;
    if (!measure(path, &size, error)) {
        return false;
    }
    if (size > CELLAR_MANIFEST_MAX_BYTES) {
        return fail(error, path, "it is longer than any manifest", RESTORE);
    }

    cooked->stored_bytes = size;
    cooked->manifest_bytes = (size_t)size;
    cooked->manifest_file = read_range(path, 0, cooked->manifest_bytes, error);
    return cooked->manifest_file != NULL;
}

static bool copy_from_base(void *base, uint64_t offset, size_t size, void *out) {
    memcpy(out, (const uint8_t *)base + offset, size);
    return true;
}

static void *read_base(const char *path, uint64_t wanted_bytes, GError **error) {
    uint64_t size = 0;
    if (!measure(path, &size, error)) {
        return NULL;
    }
    if (size != wanted_bytes || size > CELLAR_MANIFEST_MAX_BYTES) {
        fail(error, path, "it is not the manifest that " CELLAR_MANIFEST_NAME " amends", RESTORE);
        return NULL;
    }
    g_autofree void *bytes = read_range(path, 0, (size_t)size, error);
    if (bytes == NULL ||
        !check_status(path, cellar_sections_check(CELLAR_MANIFEST_FILE, bytes, size), error)) {
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

/* Replaces the amendment that was read by what it stands for. */
static bool make_whole(cellar_cooked *cooked, bool *lacks_base, GError **error) {
    g_autofree void *file = g_steal_pointer(&cooked->manifest_file);
    cellar_amendment amendment;
    const cellar_format_status status =
        cellar_amendment_read(file, cooked->manifest_bytes, &amendment);
    if (!check_status(cooked->manifest_path, status, error)) {
        return false;
    }

    cellar_base_name(amendment.record->base, cooked->base_name);
    g_autofree char *path = g_build_filename(cooked->folder, cooked->base_name, NULL);
    g_autofree void *base = read_base(path, amendment.record->base_bytes, error);
    if (base == NULL) {
        *lacks_base = !g_file_test(path, G_FILE_TEST_EXISTS);
        return false;
    }
    cooked->stored_bytes += amendment.record->base_bytes;
    cooked->manifest_bytes = (size_t)amendment.record->whole.file_bytes;
    cooked->manifest_file = g_malloc(cooked->manifest_bytes);
    return cellar_amendment_apply(&amendment, copy_from_base, base, cooked->manifest_file);
}

static bool read_whole(cellar_cooked *cooked, GError **error) {
    for (int fetch = 1;; fetch++) {
        cooked->base_name[0] = '\0';
        if (!read_as_stored(cooked, error)) {
            return false;
        }
        bool lacks_base = false;
        if (!cellar_is_amendment(cooked->manifest_file, cooked->manifest_bytes) ||
            make_whole(cooked, &lacks_base, error)) {
            return true;
        }
        if (!lacks_base || fetch == MAX_FETCHES) {
            return false;
        }
        g_clear_error(error);
    }
}

static cellar_cooked *new_cooked(const char *folder) {
    cellar_cooked *cooked = g_new0(cellar_cooked, 1);
    cooked->folder = g_strdup(folder);
    cooked->manifest_path = g_build_filename(folder, CELLAR_MANIFEST_NAME, NULL);
    return cooked;
}

GBytes *cellar_cooked_read_manifest_file(const char *folder, GError **error) {
    g_autoptr(cellar_cooked) cooked = new_cooked(folder);
    if (!read_whole(cooked, error)) {
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&cooked->manifest_file), cooked->manifest_bytes);
}

cellar_cooked *cellar_cooked_open(const char *folder, GError **error) {
    g_autoptr(cellar_cooked) cooked = new_cooked(folder);
    if (!check_folder(cooked, error) || !read_whole(cooked, error)) {
        return NULL;
    }
    const cellar_format_status status =
        cellar_manifest_read(cooked->manifest_file, cooked->manifest_bytes, &cooked->manifest);
    return check_status(cooked->manifest_path, status, error) ? g_steal_pointer(&cooked) : NULL;
}

static char *pak_path(const cellar_cooked *cooked, uint32_t pak) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&cooked->manifest.paks[pak], name);
    return g_build_filename(cooked->folder, name, NULL);
}

static bool check_pak_length(const cellar_cooked *cooked, uint32_t pak, GError **error) {
    g_autofree char *path = pak_path(cooked, pak);
    const uint64_t wanted = cooked->manifest.paks[pak].file_bytes;
    uint64_t size = 0;
    if (!measure(path, &size, error)) {
        return false;
    }
    if (size == wanted) {
        return true;
    }
    g_autofree char *cause = g_strdup_printf(
        "%s (%" G_GUINT64_FORMAT " bytes, not %" G_GUINT64_FORMAT ")",
        size < wanted ? cellar_format_status_text(CELLAR_FORMAT_TRUNCATED) : "it is too long", size,
        wanted);
    return fail(error, path, cause, RESTORE);
}

cellar_cooked *cellar_cooked_open_whole(const char *folder, GError **error) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(folder, error);
    for (uint32_t pak = 0; cooked != NULL && pak < cooked->manifest.pak_count; pak++) {
        if (!check_pak_length(cooked, pak, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&cooked);
}

void cellar_cooked_free(cellar_cooked *cooked) {
    g_free(cooked->folder);
    g_free(cooked->manifest_path);
    g_free(cooked->manifest_file);
    g_free(cooked);
}

void *cellar_cooked_read_pak(const cellar_cooked *cooked, uint32_t pak, GError **error) {
    if (!check_pak_length(cooked, pak, error)) {
        return NULL;
    }
    const cellar_pak_record *record = &cooked->manifest.paks[pak];
    const size_t size = (size_t)record->file_bytes;
    g_autofree char *path = pak_path(cooked, pak);
    g_autofree void *bytes = read_range(path, 0, size, error);
    if (bytes == NULL || !check_status(path, cellar_pak_check(record, bytes, size), error)) {
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

bool cellar_cooked_decode_blob(const cellar_cooked *cooked, uint32_t blob, const void *stored,
                               cellar_decoded *out, GError **error) {
    const cellar_blob_record *record = &cooked->manifest.blobs[blob];
    const cellar_format_status status = cellar_decoded_decode(record, stored, out);
    if (status == CELLAR_FORMAT_OK) {
        return true;
    }
    g_autofree char *path = pak_path(cooked, record->pak);
    g_autofree char *place = g_strdup_printf("%s: the %s blob at byte %u", path,
                                             cellar_blob_kind_name(record->kind), record->offset);
    return check_status(place, status, error);
}

bool cellar_cooked_read_blob(const cellar_cooked *cooked, uint32_t blob, cellar_decoded *out,
                             GError **error) {
    const cellar_blob_record *record = &cooked->manifest.blobs[blob];
    g_autofree char *path = pak_path(cooked, record->pak);
    g_autofree void *stored = read_range(path, record->offset, record->stored_bytes, error);
    return stored != NULL && cellar_cooked_decode_blob(cooked, blob, stored, out, error);
}

bool cellar_cooked_contradiction(const cellar_cooked *cooked, GError **error, const char *format,
                                 ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, cooked->manifest_path, cause, "cook the world again, with --no-cache");
}
