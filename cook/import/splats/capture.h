/* Reads a file of Gaussian splats, of any format, into memory. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_CAPTURE_H
#define CELLAR_COOK_IMPORT_SPLATS_CAPTURE_H

#include "cook/steps/jobs.h"
#include "cook/world/world.h"
#include "formats/splats.h"

#include <gio/gio.h>

/* In the asset's space: `up` and `scale` are applied, to the harmonics too. Every value is finite,
 * rotations have length 1, and opacities lie from 0 to 1. */
typedef struct cellar_capture {
    cellar_splat_values *splats; /* In the file's order. */
    uint8_t *bands; /* A row for each splat, as in cook/splats/bands.h. NULL at degree 0. */
    uint32_t count; /* At least 1. */
    uint32_t degree;
    uint32_t flags;      /* CELLAR_SPLATS_ANTIALIASED */
    GPtrArray *warnings; /* Of texts that do not name the file, such as how many were dropped. */
} cellar_capture;

static inline uint32_t cellar_capture_harmonics_stride(uint32_t degree) {
    return 3 * ((degree + 1) * (degree + 1) - 1);
}

typedef struct cellar_capture_desc {
    cellar_source_file file;
    cellar_source_up up;
    double scale;
    cellar_jobs *jobs;         /* May be NULL. The result is the same on any number of threads. */
    GCancellable *cancellable; /* May be NULL. */
} cellar_capture_desc;

/* On failure it is NULL, and the error's message starts with the file's name. */
cellar_capture *cellar_capture_read(const cellar_capture_desc *desc, GError **error);
void cellar_capture_free(cellar_capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_capture, cellar_capture_free)

/* The absolute paths of the other files that reading this one would open, whether or not they
 * exist: a loose SOG's images. It reads little, and leaves faults for cellar_capture_read() to
 * find. The caller frees the array, which is never NULL and frees its texts. */
GPtrArray *cellar_capture_list_side_files(const char *path);

#endif
