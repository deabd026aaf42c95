/* The lists that a .glb is made of, shared by the files that fill them. Items are kept as the text
 * that will be written, because a tree of a million JSON nodes would be ten times as large. */
#ifndef CELLAR_COOK_EXPORT_GLTF_DOCUMENT_H
#define CELLAR_COOK_EXPORT_GLTF_DOCUMENT_H

#include "cook/export/gltf_writer.h"

#include <jansson.h>

typedef enum cellar_gltf_list {
    CELLAR_GLTF_LIST_ROOTS,
    CELLAR_GLTF_LIST_NODES,
    CELLAR_GLTF_LIST_MESHES,
    CELLAR_GLTF_LIST_MATERIALS,
    CELLAR_GLTF_LIST_TEXTURES,
    CELLAR_GLTF_LIST_SAMPLERS,
    CELLAR_GLTF_LIST_IMAGES,
    CELLAR_GLTF_LIST_ACCESSORS,
    CELLAR_GLTF_LIST_VIEWS,
    CELLAR_GLTF_LIST_EXTENSIONS,
    CELLAR_GLTF_LIST_REQUIRED_EXTENSIONS,
    CELLAR_GLTF_LIST_LINKED_BUFFERS, /* They follow the file's own, which is buffer 0. */
    CELLAR_GLTF_LIST_COUNT,
} cellar_gltf_list;

typedef enum cellar_gltf_target {
    CELLAR_GLTF_TARGET_NONE = 0,
    CELLAR_GLTF_TARGET_VERTICES = 34962,
    CELLAR_GLTF_TARGET_INDICES = 34963,
} cellar_gltf_target;

struct cellar_gltf {
    uint32_t max_bytes;
    GString *lists[CELLAR_GLTF_LIST_COUNT]; /* Items with commas between them. */
    uint32_t counts[CELLAR_GLTF_LIST_COUNT];
    GHashTable *shared_items; /* From a list's key and an item's text to the item's index. */
    GPtrArray *views;         /* GBytes */
    uint64_t binary_bytes;
    json_t *primitives; /* For each set of triangles, a primitive without its material. */
};

/* Both release `item` and return its index. The second reuses an equal item. */
uint32_t cellar_gltf_append(cellar_gltf *gltf, cellar_gltf_list list, json_t *item);
uint32_t cellar_gltf_share(cellar_gltf *gltf, cellar_gltf_list list, json_t *item);

/* Takes `bytes` over, and returns the buffer view's index. */
uint32_t cellar_gltf_add_view(cellar_gltf *gltf, GBytes *bytes, cellar_gltf_target target);

/* A view of a buffer in another file, which is `buffer_bytes` long. */
uint32_t cellar_gltf_link_view(cellar_gltf *gltf, const char *uri, size_t buffer_bytes,
                               size_t offset, size_t size, cellar_gltf_target target);

/* Stores floats that belong to no vertex, and returns their accessor's index. */
uint32_t cellar_gltf_add_floats(cellar_gltf *gltf, const float *values, uint32_t count,
                                uint16_t width);

/* Gives `item` an extension, and takes `fields` over. */
void cellar_gltf_extend(cellar_gltf *gltf, json_t *item, const char *extension, json_t *fields);

/* The bytes that bring `size` to glTF's alignment. */
size_t cellar_gltf_padding(uint64_t size);

/* Does nothing for a NULL or empty name. */
void cellar_gltf_set_name(json_t *item, const char *name);

#endif
