#include "cook/import/splats/zip_archive.h"

#include <minizip/unzip.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = 1024,
    MAX_DEFLATE_RATIO = 1032,
    FLAG_ENCRYPTED = 1 << 0,
};

struct cellar_zip_archive {
    const cellar_capture_reading *reading;
    unzFile zip;
};

cellar_zip_archive *cellar_zip_archive_open(const cellar_capture_reading *reading, GError **error) {
    unzFile zip = unzOpen64(reading->desc->file.path);
    if (zip == NULL) {
        cellar_capture_fail_damaged(reading, error, "its zip archive is cut short or damaged");
        return NULL;
    }
    cellar_zip_archive *archive = g_new(cellar_zip_archive, 1);
    *archive = (cellar_zip_archive){reading, zip};
    return archive;
}

void cellar_zip_archive_free(cellar_zip_archive *archive) {
    unzClose(archive->zip);
    g_free(archive);
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool go_to_file(unzFile zip, const char *name, unz_file_info64 *info) {
    for (int status = unzGoToFirstFile(zip); status == UNZ_OK; status = unzGoToNextFile(zip)) {
        char path[MAX_NAME_BYTES + 1] = {0};
        if (unzGetCurrentFileInfo64(zip, info, path, MAX_NAME_BYTES, NULL, 0, NULL, 0) == UNZ_OK &&
            g_str_equal(last_part(path), last_part(name))) {
            return true;
        }
    }
    return false;
}

static bool unpack_file(unzFile zip, void *bytes, uint32_t size) {
    if (unzOpenCurrentFile(zip) != UNZ_OK) {
        return false;
    }
    const bool is_whole = unzReadCurrentFile(zip, bytes, size) == (int)size;
    /* Closing compares the checksum. */
    return unzCloseCurrentFile(zip) == UNZ_OK && is_whole;
}

GBytes *cellar_zip_archive_read(cellar_zip_archive *archive, const char *name, uint32_t max_bytes,
                                GError **error) {
    const cellar_capture_reading *reading = archive->reading;
    unz_file_info64 info;
    if (!go_to_file(archive->zip, name, &info)) {
        cellar_capture_fail_damaged(reading, error, "its zip archive has no %s", name);
        return NULL;
    }
    const uint64_t size = info.uncompressed_size;
    if (size > max_bytes || size / MAX_DEFLATE_RATIO > reading->size) {
        cellar_capture_fail_damaged(reading, error, "its %s claims an absurd size", name);
        return NULL;
    }

    g_autofree void *bytes = cellar_capture_allocate(reading, size + 1, error);
    if (bytes == NULL) {
        return NULL;
    }
    if ((info.flag & FLAG_ENCRYPTED) != 0 || !unpack_file(archive->zip, bytes, (uint32_t)size)) {
        cellar_capture_fail_damaged(reading, error,
                                    "its %s is damaged, encrypted or packed in a rare way", name);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}
