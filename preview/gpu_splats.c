#include "preview/gpu_splats.h"

#include <glib.h>
#include <math.h>

float cellar_gpu_splats_scale(const cellar_gpu_splats *splats, uint32_t code) {
    if (code == 0) {
        return 0;
    }
    return expf(splats->upload.log_scale_min + (float)(code - 1) * splats->upload.log_scale_step);
}

static void measure(cellar_gpu_splats *splats) {
    const cellar_splat_upload *upload = &splats->upload;
    /* A position is the top of its word, so the highest word has the highest. */
    uint32_t highest[3] = {0};
    uint32_t size_code = 0;
    for (uint32_t i = 0; i < upload->splat_count; i++) {
        const uint32_t *record = cellar_gpu_splats_record(splats, i);
        for (int axis = 0; axis < 3; axis++) {
            highest[axis] = MAX(highest[axis], record[axis]);
        }
        const uint32_t code = cellar_gpu_splat_size_code(record);
        size_code = MAX(size_code, code);
    }

    splats->largest_scale = cellar_gpu_splats_scale(splats, size_code);
    for (int axis = 0; axis < 3; axis++) {
        splats->half_size[axis] = cellar_gpu_splat_steps(highest, axis) * upload->position_step / 2;
        splats->center[axis] = upload->position_min[axis] + splats->half_size[axis];
    }
}

cellar_answer cellar_gpu_splats_upload(void *user G_GNUC_UNUSED, const cellar_splat_upload *upload,
                                       cellar_handle *handle) {
    const size_t bytes = (size_t)upload->splat_count * upload->stride;
    cellar_gpu_splats *splats = g_rc_box_new0(cellar_gpu_splats);
    splats->upload = *upload;
    splats->upload.bytes = NULL;
    if (upload->band == 0) {
        splats->upload.bytes = g_memdup2(upload->bytes, bytes);
        measure(splats);
    }

    glGenBuffers(1, &splats->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, splats->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, upload->bytes, GL_STATIC_DRAW);
    if (glGetError() != GL_NO_ERROR) {
        cellar_gpu_splats_unref(splats);
        return CELLAR_ANSWER_REFUSED;
    }
    *handle = (uintptr_t)splats;
    return CELLAR_ANSWER_DONE;
}

cellar_answer cellar_gpu_splats_release(void *user G_GNUC_UNUSED, const cellar_release *release) {
    cellar_gpu_splats_unref(cellar_gpu_splats_of(release->handle));
    return CELLAR_ANSWER_DONE;
}

cellar_gpu_splats *cellar_gpu_splats_ref(cellar_handle handle) {
    return g_rc_box_acquire(cellar_gpu_splats_of(handle));
}

static void destroy(gpointer data) {
    cellar_gpu_splats *splats = data;
    glDeleteBuffers(1, &splats->buffer);
    g_free((void *)splats->upload.bytes);
}

void cellar_gpu_splats_unref(cellar_gpu_splats *splats) {
    g_rc_box_release_full(splats, destroy);
}
