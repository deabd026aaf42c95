/* A streamed texture, which holds only the mips that have arrived. Every call needs the GL context
 * to be current. */
#ifndef CELLAR_PREVIEW_GPU_TEXTURE_H
#define CELLAR_PREVIEW_GPU_TEXTURE_H

#include <cellar.h>

/* The callbacks of a cellar_host. They do not use `user`. */
cellar_answer cellar_gpu_texture_upload(void *user, const cellar_texture_upload *upload,
                                        cellar_handle *handle);
cellar_answer cellar_gpu_texture_release(void *user, const cellar_release *release);

/* Binds it to the active unit, limited to its whole mips, of which there must be one. */
void cellar_gpu_texture_bind(const cellar_draw_texture *texture);

#endif
