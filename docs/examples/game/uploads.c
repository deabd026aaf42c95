#include "uploads.h"

#include <epoxy/gl.h>
#include <stdlib.h>

typedef struct vertex {
    float position[3];
    float normal[3];
    float uv[2];
    float color[4];
} vertex;

static vertex *unpack_vertices(const cellar_mesh_upload *mesh) {
    vertex *vertices = malloc(mesh->vertex_count * sizeof(vertex));
    if (vertices == NULL) {
        return NULL;
    }

    /* What the mesh lacks keeps these values. */
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (vertex){.color = {1, 1, 1, 1}};
    }
    cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_POSITION, vertices->position, sizeof(vertex));
    cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_NORMAL, vertices->normal, sizeof(vertex));
    cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_UV0, vertices->uv, sizeof(vertex));
    cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_COLOR, vertices->color, sizeof(vertex));
    return vertices;
}

static void describe_attribute(GLuint location, GLint count, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offset);
}

cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh, cellar_handle *handle) {
    (void)user;
    vertex *vertices = unpack_vertices(mesh);
    if (vertices == NULL) {
        return CELLAR_ANSWER_REFUSED;
    }

    GLuint array = 0;
    GLuint buffers[2];
    glGenVertexArrays(1, &array);
    glGenBuffers(2, buffers);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof(vertex)), vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint16_t)),
                 mesh->indices, GL_STATIC_DRAW);
    describe_attribute(0, 3, offsetof(vertex, position));
    describe_attribute(1, 3, offsetof(vertex, normal));
    describe_attribute(2, 2, offsetof(vertex, uv));
    describe_attribute(3, 4, offsetof(vertex, color));
    free(vertices);

    /* OpenGL keeps deleted buffers for as long as a vertex array holds them. */
    glBindVertexArray(0);
    glDeleteBuffers(2, buffers);
    *handle = array;
    return CELLAR_ANSWER_DONE;
}

cellar_answer release_mesh(void *user, const cellar_release *release) {
    (void)user;
    const GLuint array = (GLuint)release->handle;
    glDeleteVertexArrays(1, &array);
    return CELLAR_ANSWER_DONE;
}

static GLenum format_of(const cellar_texture_upload *texture) {
    const bool srgb = texture->srgb;
    switch (texture->pixels) {
    case CELLAR_PIXELS_BC1:
        return srgb ? GL_COMPRESSED_SRGB_S3TC_DXT1_EXT : GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    case CELLAR_PIXELS_BC3:
        return srgb ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT : GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case CELLAR_PIXELS_BC5:
        return GL_COMPRESSED_RG_RGTC2;
    default:
        return srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    }
}

static void upload_slice(const cellar_texture_upload *texture, const cellar_texture_slice *slice) {
    const GLint mip = (GLint)slice->mip;
    const GLint top = (GLint)slice->first_row;
    const GLsizei width = (GLsizei)slice->width;
    const GLsizei rows = (GLsizei)slice->row_count;
    if (top == 0) {
        glTexImage2D(GL_TEXTURE_2D, mip, (GLint)format_of(texture), width, (GLsizei)slice->height,
                     0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }

    if (texture->pixels == CELLAR_PIXELS_RGBA8) {
        glTexSubImage2D(GL_TEXTURE_2D, mip, 0, top, width, rows, GL_RGBA, GL_UNSIGNED_BYTE,
                        slice->bytes);
    } else {
        glCompressedTexSubImage2D(GL_TEXTURE_2D, mip, 0, top, width, rows, format_of(texture),
                                  (GLsizei)slice->byte_count, slice->bytes);
    }
}

cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                             cellar_handle *handle) {
    (void)user;
    GLuint name = (GLuint)*handle;
    if (texture->first) {
        glGenTextures(1, &name);
        *handle = name;
    }

    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)texture->mip_count - 1);
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        upload_slice(texture,
                     CELLAR_AT(cellar_texture_slice, texture->slices, texture->slice_stride, i));
    }
    return CELLAR_ANSWER_DONE;
}

cellar_answer release_texture(void *user, const cellar_release *release) {
    (void)user;
    const GLuint name = (GLuint)release->handle;
    if (release->last) {
        glDeleteTextures(1, &name);
        return CELLAR_ANSWER_DONE;
    }

    glBindTexture(GL_TEXTURE_2D, name);
    for (GLint mip = 0; mip < (GLint)release->first_mip; mip++) {
        glTexImage2D(GL_TEXTURE_2D, mip, GL_RGBA8, 0, 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    return CELLAR_ANSWER_DONE;
}
