/* The scene that a reader is building. Here the rules that hold for every format are applied, and
 * what is added is copied into the job's store. Errors go to the job. */
#ifndef CELLAR_COOK_IMPORT_SCENE_DRAFT_H
#define CELLAR_COOK_IMPORT_SCENE_DRAFT_H

#include "cook/import/job.h"

#include <jansson.h>

typedef struct cellar_scene_draft_primitive {
    cellar_scene_primitive shape;
    const double *exact_positions; /* If not NULL, it replaces the shape's positions. */
} cellar_scene_draft_primitive;

/* A stored mesh, and where its origin lies in the space in which it was authored. */
typedef struct cellar_scene_draft_mesh {
    uint32_t index; /* CELLAR_SCENE_NONE if it had no triangles. */
    double origin[3];
} cellar_scene_draft_mesh;

typedef struct cellar_scene_draft_node {
    uint32_t parent; /* An earlier node, or CELLAR_SCENE_NONE. */
    char *name;
    cellar_scene_matrix matrix; /* To the parent's space; once added, to the scene's. */
    cellar_scene_draft_mesh mesh;
    GArray *instances;  /* Of cellar_scene_matrix, inside `matrix`, for the mesh alone; or NULL. */
    json_t *properties; /* An object, or NULL. */
    bool is_light;
    bool is_marker; /* The file gives it no children and no other purpose. */
} cellar_scene_draft_node;

typedef struct cellar_scene_draft {
    cellar_import_job *job;
    GArray *meshes;    /* Of cellar_scene_mesh, as stored. */
    GArray *materials; /* Of cellar_scene_material, as stored. */
    GArray *images;    /* Of cellar_scene_image, as stored. */
    GArray *nodes;     /* Of cellar_scene_draft_node. */
    uint64_t instance_count;
    uint32_t default_material;
    GHashTable *indices;     /* From what identifies a mesh or an image to its index. */
    GHashTable *image_names; /* From a texture's path to the name that first led to it. */
} cellar_scene_draft;

cellar_scene_draft *cellar_scene_draft_new(cellar_import_job *job);
void cellar_scene_draft_free(cellar_scene_draft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_scene_draft, cellar_scene_draft_free)

/* Stores a name of any encoding as UTF-8. */
const char *cellar_scene_draft_put_name(cellar_scene_draft *draft, const char *name);

/* The index that `key` was first given, which is `next_index` if the key is new. */
uint32_t cellar_scene_draft_intern(cellar_scene_draft *draft, const char *key, uint32_t next_index);

/* The path of a texture's file, which the caller frees, or NULL after a warning. */
char *cellar_scene_draft_find_image(cellar_scene_draft *draft, const char *name);

/* Both return the image's index. */
uint32_t cellar_scene_draft_add_image_file(cellar_scene_draft *draft, const char *name);
uint32_t cellar_scene_draft_add_image_bytes(cellar_scene_draft *draft, const char *name,
                                            const void *bytes, size_t size);

/* White, rough, opaque, not metal, and with no textures. */
cellar_scene_material cellar_scene_draft_plain_material(void);
uint32_t cellar_scene_draft_add_material(cellar_scene_draft *draft,
                                         const cellar_scene_material *material);
uint32_t cellar_scene_draft_default_material(cellar_scene_draft *draft);

/* Each primitive has at least one triangle. */
cellar_scene_draft_mesh cellar_scene_draft_add_mesh(cellar_scene_draft *draft, const char *name,
                                                    const cellar_scene_draft_primitive *primitives,
                                                    uint32_t count);

/* Takes over the node's name, instances and properties, and returns its index. */
uint32_t cellar_scene_draft_add_node(cellar_scene_draft *draft, cellar_scene_draft_node node);

/* Whether a node may lie that deep, the roots being at 0; if not, the job fails. */
bool cellar_scene_draft_allows_depth(cellar_scene_draft *draft, uint32_t depth);

/* Makes room for more nodes or instances; if there is none, the job fails. */
bool cellar_scene_draft_reserve_nodes(cellar_scene_draft *draft, uint64_t count);

/* Completes the store. */
void cellar_scene_draft_finish(cellar_scene_draft *draft);

#endif
