/* What the readers of the splat formats share. Each decodes batches of splats in its file's own
 * axes; checking them and turning them upright happens here. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_READING_H
#define CELLAR_COOK_IMPORT_SPLATS_READING_H

#include "cook/geometry/harmonics.h"
#include "cook/import/splats/capture.h"

enum {
    CELLAR_CAPTURE_MAX_SPLATS = 1 << 28,
    /* More splats than this need a byte each. Real files take ten; the rest are bombs. */
    CELLAR_CAPTURE_MAX_IMPLIED_SPLATS = 1 << 22,
    /* A batch stays in the processor's cache from the read to the last check. */
    CELLAR_CAPTURE_BATCH_SPLATS = 1024,
};

typedef struct cellar_capture_reading {
    const cellar_capture_desc *desc;
    const char *name;
    int fd;
    uint64_t size;
    cellar_capture *capture;
    /* The file says that it is stored Y down, though files of its format are taken as Y up. */
    bool upside_down;
} cellar_capture_reading;

typedef struct cellar_capture_batch {
    uint32_t first; /* A multiple of CELLAR_CAPTURE_BATCH_SPLATS. */
    uint32_t count;
    uint32_t coefficients; /* How many to keep of each channel, which may be fewer than it has. */
    cellar_splat_values *splats;
    /* cellar_capture_harmonics_stride() for each splat; channel c of coefficient k is at 3k + c. */
    float *harmonics;
} cellar_capture_batch;

/* Sets every value, NaN or not. Rotations may have any length. Called on any thread. */
typedef bool (*cellar_capture_decode_func)(const void *data, const cellar_capture_batch *batch,
                                           GError **error);

/* Both set "NAME: text" and return false. The first adds the remedy for a damaged file. */
bool cellar_capture_fail_damaged(const cellar_capture_reading *reading, GError **error,
                                 const char *format, ...) G_GNUC_PRINTF(3, 4);
bool cellar_capture_fail(const cellar_capture_reading *reading, cellar_cook_error code,
                         GError **error, const char *format, ...) G_GNUC_PRINTF(4, 5);

void cellar_capture_warn(const cellar_capture_reading *reading, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Refuses no splats, too many, and more than `stored_bytes` can plausibly hold. */
bool cellar_capture_check_count(const cellar_capture_reading *reading, uint64_t count,
                                uint64_t stored_bytes, GError **error);

/* For a size that a file gives, which must not be 0. The caller frees it with g_free(). */
void *cellar_capture_allocate(const cellar_capture_reading *reading, uint64_t size, GError **error);

/* Refuses a range that the file does not hold. */
bool cellar_capture_read_at(const cellar_capture_reading *reading, void *bytes, size_t size,
                            uint64_t offset, GError **error);

/* On the caller's threads, if it lent any. */
void cellar_capture_for_each(const cellar_capture_reading *reading, size_t count,
                             cellar_job_func func, void *data);

/* Makes the capture's splats, of a count that was checked. `degree` is the file's. */
bool cellar_capture_fill(const cellar_capture_reading *reading, uint32_t count, uint32_t degree,
                         cellar_capture_decode_func decode, const void *data, GError **error);

/* A unit quaternion from its three smaller components, each within a root of a half of zero.
 * `largest` counts in w, x, y, z where `w_first`, and otherwise in x, y, z, w. */
void cellar_capture_complete_rotation(const float smaller[3], uint32_t largest, bool w_first,
                                      float rotation[4]);

#endif
