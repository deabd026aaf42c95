/* A glTF being read, and checked access to its JSON.
 *
 * A value of the wrong kind fails the job with a message that gives its place, and the fallback is
 * returned. An absent item has no JSON, and gives fallbacks for everything. */
#ifndef CELLAR_COOK_IMPORT_GLTF_DOCUMENT_H
#define CELLAR_COOK_IMPORT_GLTF_DOCUMENT_H

#include "cook/import/scene_draft.h"

typedef struct cellar_gltf_source {
    cellar_scene_draft *draft;
    cellar_import_job *job;
    json_t *root;
    GBytes *binary_chunk; /* Of a .glb, or NULL. */

    /* What has been read so far, by its JSON. */
    GHashTable *bytes;   /* Of buffers and views: GBytes. */
    GHashTable *meshes;  /* cellar_scene_draft_mesh. */
    GHashTable *indices; /* Of materials, images and nodes: their indices in the draft. */
} cellar_gltf_source;

/* An object, and the element of a top-level list that it is or lies in. */
typedef struct cellar_gltf_item {
    cellar_gltf_source *gltf;
    json_t *json;
    const char *list; /* NULL outside any. */
    uint32_t index;
} cellar_gltf_item;

cellar_gltf_item cellar_gltf_root(cellar_gltf_source *gltf);

/* Fails the job as damaged, and returns false. */
bool cellar_gltf_fail(cellar_gltf_item item, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool cellar_gltf_failed(cellar_gltf_item item);

bool cellar_gltf_has(cellar_gltf_item item, const char *key);

/* Fails if the item is there and lacks the key. */
bool cellar_gltf_require(cellar_gltf_item item, const char *key);

cellar_gltf_item cellar_gltf_object(cellar_gltf_item item, const char *key);
cellar_gltf_item cellar_gltf_extension(cellar_gltf_item item, const char *name);

/* NULL if there is none. */
json_t *cellar_gltf_array(cellar_gltf_item item, const char *key);

/* The element of `owner`'s `list` whose index is `reference`, a value within `from` or NULL. */
cellar_gltf_item cellar_gltf_element(cellar_gltf_item from, const json_t *reference,
                                     cellar_gltf_item owner, const char *list);

/* The element of a top-level list whose index is under `key`. */
cellar_gltf_item cellar_gltf_follow(cellar_gltf_item item, const char *key, const char *list);

/* Below 2^53, so that a few of them can be added safely. */
uint64_t cellar_gltf_integer(cellar_gltf_item item, const char *key, uint64_t fallback);
float cellar_gltf_float(cellar_gltf_item item, const char *key, float fallback);
bool cellar_gltf_flag(cellar_gltf_item item, const char *key);
const char *cellar_gltf_text(cellar_gltf_item item, const char *key, const char *fallback);

/* The index in `names` of the text under `key`; 0 if there is none. */
size_t cellar_gltf_choice(cellar_gltf_item item, const char *key, const char *const *names,
                          size_t count);

/* These leave `values` alone if the key is absent. There are at most 16. */
void cellar_gltf_doubles(cellar_gltf_item item, const char *key, double *values, size_t count);
void cellar_gltf_floats(cellar_gltf_item item, const char *key, float *values, size_t count);

/* The index in the draft of what was made from an item, or CELLAR_SCENE_NONE. */
uint32_t cellar_gltf_recall(cellar_gltf_item item);
void cellar_gltf_remember(cellar_gltf_item item, uint32_t index);

#endif
