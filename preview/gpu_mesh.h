/* A streamed mesh in GL buffers. Every call needs the GL context to be current. */
#ifndef CELLAR_PREVIEW_GPU_MESH_H
#define CELLAR_PREVIEW_GPU_MESH_H

#include <cellar.h>
#include <epoxy/gl.h>

/* The attribute locations of shaders/mesh.vert.glsl. */
enum {
    CELLAR_LOCATION_POSITION,
    CELLAR_LOCATION_NORMAL,
    CELLAR_LOCATION_UV0,
    CELLAR_LOCATION_UV1,
    CELLAR_LOCATION_COLOR,
    CELLAR_LOCATION_TINT,
    CELLAR_LOCATION_TRANSFORM, /* And the next two: a row each. */
    CELLAR_LOCATION_COUNT = CELLAR_LOCATION_TRANSFORM + 3,
};

typedef struct cellar_gpu_mesh {
    GLuint vertex_array;
    GLuint vertices;
    GLuint indices;
    GLsizei index_count;
    uint32_t streams; /* Bit N: it has the attribute at location N. */
    bool has_normals;
    float center[3]; /* Of its box. */
    float half_size[3];
} cellar_gpu_mesh;

/* The callbacks of a cellar_host. They do not use `user`. */
cellar_answer cellar_gpu_mesh_upload(void *user, const cellar_mesh_upload *upload,
                                     cellar_handle *handle);
cellar_answer cellar_gpu_mesh_release(void *user, const cellar_release *release);

static inline cellar_gpu_mesh *cellar_gpu_mesh_of(cellar_handle handle) {
    return (cellar_gpu_mesh *)(uintptr_t)handle;
}

#endif
