#include "preview/gpu_texture.h"

#include <epoxy/gl.h>
#include <glib.h>

typedef struct gpu_texture {
    GLuint name;
    GLenum format;
    uint32_t first_stored_mip; /* It and the coarser ones have storage. */
    uint32_t base_mip;         /* The finest that GL is told to sample. */
} gpu_texture;

static gpu_texture *texture_of(cellar_handle handle) {
    return (gpu_texture *)(uintptr_t)handle;
}

static GLenum gl_format(cellar_pixel_format pixels, bool srgb) {
    switch (pixels) {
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

static gpu_texture *create(const cellar_texture_upload *upload) {
    gpu_texture *texture = g_new0(gpu_texture, 1);
    texture->format = gl_format(upload->pixels, upload->srgb);
    texture->first_stored_mip = upload->mip_count;
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)upload->mip_count - 1);
    return texture;
}

static void destroy(gpu_texture *texture) {
    glDeleteTextures(1, &texture->name);
    g_free(texture);
}

static void resize_mip(const gpu_texture *texture, uint32_t mip, uint32_t width, uint32_t height) {
    glTexImage2D(GL_TEXTURE_2D, (GLint)mip, (GLint)texture->format, (GLsizei)width, (GLsizei)height,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static void store_down_to(gpu_texture *texture, const cellar_texture_upload *upload, uint32_t mip) {
    for (uint32_t level = mip; level < texture->first_stored_mip; level++) {
        resize_mip(texture, level, MAX(upload->width >> level, 1), MAX(upload->height >> level, 1));
    }
    texture->first_stored_mip = MIN(texture->first_stored_mip, mip);
}

static void write_slice(const gpu_texture *texture, cellar_pixel_format pixels,
                        const cellar_texture_slice *slice) {
    const GLint mip = (GLint)slice->mip;
    const GLint top = (GLint)slice->first_row;
    const GLsizei width = (GLsizei)slice->width;
    const GLsizei rows = (GLsizei)MIN(slice->row_count, slice->height - slice->first_row);
    if (pixels == CELLAR_PIXELS_RGBA8) {
        glTexSubImage2D(GL_TEXTURE_2D, mip, 0, top, width, rows, GL_RGBA, GL_UNSIGNED_BYTE,
                        slice->bytes);
    } else {
        glCompressedTexSubImage2D(GL_TEXTURE_2D, mip, 0, top, width, rows, texture->format,
                                  (GLsizei)slice->byte_count, slice->bytes);
    }
}

cellar_answer cellar_gpu_texture_upload(void *user G_GNUC_UNUSED,
                                        const cellar_texture_upload *upload,
                                        cellar_handle *handle) {
    gpu_texture *texture = upload->first ? create(upload) : texture_of(*handle);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    for (uint32_t i = 0; i < upload->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, upload->slices, upload->slice_stride, i);
        store_down_to(texture, upload, slice->mip);
        write_slice(texture, upload->pixels, slice);
    }

    if (glGetError() != GL_NO_ERROR) {
        if (upload->first) {
            destroy(texture);
        }
        return CELLAR_ANSWER_REFUSED;
    }
    *handle = (uintptr_t)texture;
    return CELLAR_ANSWER_DONE;
}

cellar_answer cellar_gpu_texture_release(void *user G_GNUC_UNUSED, const cellar_release *release) {
    gpu_texture *texture = texture_of(release->handle);
    if (release->last) {
        destroy(texture);
        return CELLAR_ANSWER_DONE;
    }

    glBindTexture(GL_TEXTURE_2D, texture->name);
    for (; texture->first_stored_mip < release->first_mip; texture->first_stored_mip++) {
        resize_mip(texture, texture->first_stored_mip, 0, 0);
    }
    return CELLAR_ANSWER_DONE;
}

void cellar_gpu_texture_bind(const cellar_draw_texture *texture) {
    gpu_texture *held = texture_of(texture->handle);
    glBindTexture(GL_TEXTURE_2D, held->name);
    if (held->base_mip != texture->first_mip) {
        held->base_mip = texture->first_mip;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, (GLint)held->base_mip);
    }
}
