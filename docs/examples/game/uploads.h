/* The host's callbacks that put meshes and textures on the GPU. A handle is an OpenGL name. */
#ifndef HAMLET_UPLOADS_H
#define HAMLET_UPLOADS_H

#include <cellar.h>

/* A mesh is a vertex array that has position, normal, UV and colour at locations 0 to 3. */
cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh, cellar_handle *handle);
cellar_answer release_mesh(void *user, const cellar_release *release);

cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                             cellar_handle *handle);
cellar_answer release_texture(void *user, const cellar_release *release);

#endif
