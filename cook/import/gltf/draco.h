/* Draco's decoder, which has only a C++ interface. */
#ifndef CELLAR_COOK_IMPORT_GLTF_DRACO_H
#define CELLAR_COOK_IMPORT_GLTF_DRACO_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef struct cellar_draco cellar_draco;

const char *cellar_draco_version(void);

/* NULL if the bytes are not a mesh. */
cellar_draco *cellar_draco_decode(const void *bytes, size_t size);
void cellar_draco_free(cellar_draco *draco);

uint32_t cellar_draco_vertex_count(const cellar_draco *draco);
uint32_t cellar_draco_triangle_count(const cellar_draco *draco);

/* The caller frees these two with g_free(). */
uint32_t *cellar_draco_indices(const cellar_draco *draco);
/* `width` floats a vertex, up to 4. NULL if no attribute has that id and width. */
float *cellar_draco_floats(const cellar_draco *draco, uint32_t unique_id, uint32_t width,
                           bool is_normalized);

G_END_DECLS

#endif
