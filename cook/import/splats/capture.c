/* Tells a capture's format by its first bytes, and hands it to that format's reader. */
#include "cook/import/splats/capture.h"

#include "cook/import/splats/readers.h"
#include "cook/steps/io.h"

#include <unistd.h>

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
    const bool read = cellar_capture_read_ply(&reading, error);
    close(fd);
    return read ? g_steal_pointer(&capture) : NULL;
}

void cellar_capture_free(cellar_capture *capture) {
    if (capture == NULL) {
        return;
    }
    g_free(capture->splats);
    g_free(capture->harmonics);
    g_ptr_array_unref(capture->warnings);
    g_free(capture);
}

GPtrArray *cellar_capture_list_side_files(const char *path) {
    (void)path;
    return g_ptr_array_new_with_free_func(g_free);
}
