/* Tells a capture's format by its first bytes, and hands it to that format's reader. */
#include "cook/import/splats/capture.h"

#include "cook/import/splats/readers.h"
#include "cook/import/splats/sog_meta.h"
#include "cook/steps/io.h"
#include "cook/world/asset_kind.h"

#include <unistd.h>

enum { START_BYTES = 32 };

static const struct {
    const char *magic;
    bool (*read)(cellar_capture_reading *reading, GError **error);
} FORMATS[] = {
    {"ply\n", cellar_capture_read_ply},
    {"ply\r\n", cellar_capture_read_ply},
    {"\x1F\x8B\x08", cellar_capture_read_gzip_spz},
    {"NGSP", cellar_capture_read_zstd_spz},
    {"PK\x03\x04", cellar_capture_read_zipped_sog},
};

static bool read_any(cellar_capture_reading *reading, GError **error) {
    char start[START_BYTES + 1] = {0};
    if (reading->size == 0) {
        return cellar_capture_fail_damaged(reading, error, "the file is empty");
    }
    if (!cellar_capture_read_at(reading, start, MIN(reading->size, START_BYTES), 0, error)) {
        return false;
    }
    if (g_str_has_prefix(start, "version https://git-lfs")) {
        return cellar_capture_fail(reading, CELLAR_COOK_ERROR_BAD_INPUT, error,
                                   "this is only a Git LFS pointer; run `git lfs pull`");
    }

    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (g_str_has_prefix(start, FORMATS[i].magic)) {
            return FORMATS[i].read(reading, error);
        }
    }
    /* These two have no magic. */
    const char *path = reading->desc->file.path;
    if (cellar_path_has_extension(path, "splat")) {
        return cellar_capture_read_records(reading, error);
    }
    if (cellar_path_has_extension(path, "json")) {
        return cellar_capture_read_loose_sog(reading, error);
    }
    return cellar_capture_fail(reading, CELLAR_COOK_ERROR_UNSUPPORTED, error,
                               "it does not start as a PLY, SPZ or SOG file does, so it is damaged "
                               "or of another format; export the capture as PLY");
}

cellar_capture *cellar_capture_read(const cellar_capture_desc *desc, GError **error) {
    size_t size = 0;
    const int fd = cellar_io_open_file(desc->file.path, desc->file.name, &size, error);
    if (fd < 0) {
        return NULL;
    }

    g_autoptr(cellar_capture) capture = g_new0(cellar_capture, 1);
    capture->warnings = g_ptr_array_new_with_free_func(g_free);
    cellar_capture_reading reading = {
        .desc = desc, .name = desc->file.name, .fd = fd, .size = size, .capture = capture};
    const bool read = read_any(&reading, error);
    close(fd);
    return read ? g_steal_pointer(&capture) : NULL;
}

void cellar_capture_free(cellar_capture *capture) {
    if (capture == NULL) {
        return;
    }
    g_free(capture->splats);
    g_free(capture->bands);
    g_ptr_array_unref(capture->warnings);
    g_free(capture);
}

GPtrArray *cellar_capture_list_side_files(const char *path) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (!cellar_path_has_extension(path, "json")) {
        return paths;
    }

    const cellar_capture_reading reading = {.name = path};
    g_autoptr(GBytes) text = cellar_io_read_file(path, path, CELLAR_SOG_MAX_META_BYTES, NULL);
    g_auto(cellar_sog_meta) meta = {0};
    if (text != NULL && cellar_sog_meta_parse(&reading, text, &meta, NULL)) {
        for (uint32_t i = 0; i < meta.image_count; i++) {
            g_ptr_array_add(paths, cellar_sog_image_path(path, meta.image_names[i]));
        }
    }
    return paths;
}
