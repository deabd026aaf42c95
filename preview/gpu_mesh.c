#include "preview/gpu_mesh.h"

#include <glib.h>
#include <math.h>

/* How an attribute is kept on the GPU. Colours are linear there, which takes more than a byte. */
typedef struct stream_format {
    cellar_attribute_use use;
    GLuint location;
    GLint components;
    GLenum type;
    GLsizei stride;
} stream_format;

static const stream_format STREAMS[] = {
    {CELLAR_ATTRIBUTE_POSITION, CELLAR_LOCATION_POSITION, 3, GL_FLOAT, 12},
    {CELLAR_ATTRIBUTE_NORMAL, CELLAR_LOCATION_NORMAL, 4, GL_BYTE, 4},
    {CELLAR_ATTRIBUTE_UV0, CELLAR_LOCATION_UV0, 2, GL_FLOAT, 8},
    {CELLAR_ATTRIBUTE_UV1, CELLAR_LOCATION_UV1, 2, GL_FLOAT, 8},
    {CELLAR_ATTRIBUTE_COLOR, CELLAR_LOCATION_COLOR, 4, GL_UNSIGNED_SHORT, 8},
};

static size_t stream_bytes(const cellar_mesh_upload *upload, const stream_format *format) {
    if (cellar_mesh_attribute(upload, format->use) == NULL) {
        return 0;
    }
    return (size_t)format->stride * upload->vertex_count;
}

static void write_stream(const cellar_mesh_upload *upload, const stream_format *format, void *out) {
    const size_t float_stride = (size_t)format->components * sizeof(float);
    if (format->type == GL_FLOAT) {
        cellar_mesh_unpack(upload, format->use, out, float_stride);
        return;
    }

    const size_t count = (size_t)format->components * upload->vertex_count;
    g_autofree float *values = g_new0(float, count);
    cellar_mesh_unpack(upload, format->use, values, float_stride);
    for (size_t i = 0; i < count; i++) {
        if (format->type == GL_BYTE) {
            ((int8_t *)out)[i] = (int8_t)lrintf(CLAMP(values[i], -1, 1) * INT8_MAX);
        } else {
            ((uint16_t *)out)[i] = (uint16_t)lrintf(CLAMP(values[i], 0, 1) * UINT16_MAX);
        }
    }
}

static void measure(cellar_gpu_mesh *mesh, const float *positions, uint32_t vertex_count) {
    for (int axis = 0; axis < 3; axis++) {
        float low = positions[axis];
        float high = low;
        for (size_t vertex = 1; vertex < vertex_count; vertex++) {
            low = MIN(low, positions[vertex * 3 + axis]);
            high = MAX(high, positions[vertex * 3 + axis]);
        }
        mesh->center[axis] = (low + high) / 2;
        mesh->half_size[axis] = (high - low) / 2;
    }
}

/* The streams lie one after another in one buffer, positions first. */
static void upload_vertices(cellar_gpu_mesh *mesh, const cellar_mesh_upload *upload) {
    size_t total_bytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(STREAMS); i++) {
        total_bytes += stream_bytes(upload, &STREAMS[i]);
    }
    if (total_bytes == 0) {
        return;
    }

    g_autofree void *bytes = g_malloc(total_bytes);
    size_t offset = 0;
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
    for (size_t i = 0; i < G_N_ELEMENTS(STREAMS); i++) {
        const stream_format *format = &STREAMS[i];
        if (stream_bytes(upload, format) > 0) {
            write_stream(upload, format, (uint8_t *)bytes + offset);
            mesh->streams |= 1U << format->location;
            glEnableVertexAttribArray(format->location);
            glVertexAttribPointer(format->location, format->components, format->type,
                                  format->type != GL_FLOAT, format->stride, (const void *)offset);
            offset += stream_bytes(upload, format);
        }
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)total_bytes, bytes, GL_STATIC_DRAW);
    measure(mesh, bytes, upload->vertex_count);
}

static void destroy(cellar_gpu_mesh *mesh) {
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(1, &mesh->vertices);
    glDeleteBuffers(1, &mesh->indices);
    g_free(mesh);
}

cellar_answer cellar_gpu_mesh_upload(void *user G_GNUC_UNUSED, const cellar_mesh_upload *upload,
                                     cellar_handle *handle) {
    cellar_gpu_mesh *mesh = g_new0(cellar_gpu_mesh, 1);
    mesh->index_count = (GLsizei)upload->index_count;
    mesh->has_normals = cellar_mesh_attribute(upload, CELLAR_ATTRIBUTE_NORMAL) != NULL;
    glGenVertexArrays(1, &mesh->vertex_array);
    glGenBuffers(1, &mesh->vertices);
    glGenBuffers(1, &mesh->indices);

    glBindVertexArray(mesh->vertex_array);
    upload_vertices(mesh, upload);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(upload->index_count * sizeof(uint16_t)),
                 upload->indices, GL_STATIC_DRAW);
    for (GLuint location = CELLAR_LOCATION_TINT; location < CELLAR_LOCATION_COUNT; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribDivisor(location, 1);
    }
    glBindVertexArray(0);

    if (glGetError() != GL_NO_ERROR) {
        destroy(mesh);
        return CELLAR_ANSWER_REFUSED;
    }
    *handle = (uintptr_t)mesh;
    return CELLAR_ANSWER_DONE;
}

cellar_answer cellar_gpu_mesh_release(void *user G_GNUC_UNUSED, const cellar_release *release) {
    destroy(cellar_gpu_mesh_of(release->handle));
    return CELLAR_ANSWER_DONE;
}
