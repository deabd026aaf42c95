/* A streamed piece of a splat capture, or a band of its harmonics, in a GL buffer as it came.
 *
 * It is counted, because an order of splats is drawn until the next has been sorted, and must keep
 * what the world has released meanwhile. Every call needs the GL context to be current. */
#ifndef CELLAR_PREVIEW_GPU_SPLATS_H
#define CELLAR_PREVIEW_GPU_SPLATS_H

#include <cellar.h>
#include <epoxy/gl.h>

/* The part of a record's layout that sorting and picking read; see cellar_splat_upload. */
enum {
    CELLAR_GPU_SPLAT_WORDS = 5,
    CELLAR_GPU_SPLAT_POSITION_SHIFT = 12,
    CELLAR_GPU_SPLAT_SCALE_SHIFT = 2,
    CELLAR_GPU_SPLAT_SCALE_CODES = 1024,
};

/* It never changes, so any thread may read it. */
typedef struct cellar_gpu_splats {
    GLuint buffer;
    cellar_splat_upload upload; /* Its bytes are a copy; a band's are NULL. */
    float center[3];            /* Of the box around the splats' centres. */
    float half_size[3];
    float largest_scale;
} cellar_gpu_splats;

/* The callbacks of a cellar_host. They do not use `user`. */
cellar_answer cellar_gpu_splats_upload(void *user, const cellar_splat_upload *upload,
                                       cellar_handle *handle);
cellar_answer cellar_gpu_splats_release(void *user, const cellar_release *release);

cellar_gpu_splats *cellar_gpu_splats_ref(cellar_handle handle);
void cellar_gpu_splats_unref(cellar_gpu_splats *splats);

static inline cellar_gpu_splats *cellar_gpu_splats_of(cellar_handle handle) {
    return (cellar_gpu_splats *)(uintptr_t)handle;
}

static inline const uint32_t *cellar_gpu_splats_record(const cellar_gpu_splats *splats,
                                                       uint32_t index) {
    return (const uint32_t *)splats->upload.bytes + (size_t)index * CELLAR_GPU_SPLAT_WORDS;
}

/* In steps from the piece's position_min. */
static inline float cellar_gpu_splat_steps(const uint32_t *record, int axis) {
    return (float)(int32_t)(record[axis] >> CELLAR_GPU_SPLAT_POSITION_SHIFT);
}

/* The code of the largest of a record's three scales. */
static inline uint32_t cellar_gpu_splat_size_code(const uint32_t *record) {
    uint32_t largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t code =
            (record[axis] >> CELLAR_GPU_SPLAT_SCALE_SHIFT) % CELLAR_GPU_SPLAT_SCALE_CODES;
        largest = code > largest ? code : largest;
    }
    return largest;
}

float cellar_gpu_splats_scale(const cellar_gpu_splats *splats, uint32_t code);

#endif
