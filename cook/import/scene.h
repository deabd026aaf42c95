/* A model file as the cooker sees it, whatever its format.
 *
 * A scene is read-only, so any thread may use it. Every pointer in it lives as long as the scene,
 * every index is in range, every number is finite, and all text is UTF-8 apart from paths. */
#ifndef CELLAR_COOK_IMPORT_SCENE_H
#define CELLAR_COOK_IMPORT_SCENE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In place of the index of a mesh or an image. */
#define CELLAR_SCENE_NONE UINT32_MAX

/* Triangles of one material, anticlockwise from the front. Vertices are as the file has them: not
 * welded, and not all need be used. Triangles may have no area. */
typedef struct cellar_scene_primitive {
    uint32_t material;
    uint32_t vertex_count;
    uint32_t triangle_count; /* At least 1. */
    const uint32_t *indices; /* 3 a triangle. */
    const float *positions;  /* 3 a vertex. */

    /* Each of these is NULL where the file has none. */
    const float *normals;  /* 3 a vertex, of any length, even zero. */
    const float *tangents; /* 4 a vertex: the direction, and the bitangent's sign as in glTF. */
    const float *uvs[2];   /* 2 a vertex, with the origin at the image's top left. */
    const float *colors;   /* 4 a vertex: linear RGBA. */
} cellar_scene_primitive;

/* No two meshes of a scene are identical. One that lies far from its
 * origin has been moved near it, and its nodes' matrices move it back. */
typedef struct cellar_scene_mesh {
    const char *name;
    const cellar_scene_primitive *primitives;
    uint32_t primitive_count; /* At least 1. */
    float min[3];             /* Of all its positions. */
    float max[3];
} cellar_scene_mesh;

/* Row-major, with the translation in the last column. It may mirror, shear or flatten. */
typedef struct cellar_scene_matrix {
    double m[3][4];
} cellar_scene_matrix;

typedef enum cellar_scene_role {
    CELLAR_SCENE_ROLE_MESH,      /* Has a mesh to draw. */
    CELLAR_SCENE_ROLE_COLLISION, /* Has a mesh that is never drawn. */
    CELLAR_SCENE_ROLE_LIGHT,     /* Described by its `light_…` properties. */
    CELLAR_SCENE_ROLE_EMPTY,     /* A marker: no mesh, light or children. */
} cellar_scene_role;

/* A hand-made coarser version of a node's mesh. */
typedef struct cellar_scene_lod {
    uint32_t mesh;
    cellar_scene_matrix matrix; /* To the scene's space, not to the node's. */
} cellar_scene_lod;

typedef struct cellar_scene_property {
    const char *key;
    const char *value;
} cellar_scene_property;

typedef struct cellar_scene_node {
    const char *id; /* Unique in the scene, and not empty. */
    cellar_scene_role role;
    uint32_t mesh; /* CELLAR_SCENE_NONE for a light or an empty. */
    /* To the scene's space, with the file's own units and axes applied. */
    cellar_scene_matrix matrix;
    const cellar_scene_lod *lods;            /* Ever coarser. */
    const cellar_scene_property *properties; /* Sorted by key, which is unique. */
    uint32_t lod_count;
    uint32_t property_count;
    uint32_t owner;     /* Of collision: the node that it is for, or CELLAR_SCENE_NONE. */
    uint32_t is_convex; /* Of collision: it stands for its hull. */
} cellar_scene_node;

typedef enum cellar_scene_slot {
    CELLAR_SCENE_SLOT_BASE_COLOR,
    CELLAR_SCENE_SLOT_NORMAL,
    CELLAR_SCENE_SLOT_METALLIC_ROUGHNESS, /* Roughness in green, metal in blue. */
    CELLAR_SCENE_SLOT_EMISSIVE,
    CELLAR_SCENE_SLOT_OCCLUSION,
    CELLAR_SCENE_SLOT_COUNT,
} cellar_scene_slot;

typedef enum cellar_scene_wrap {
    CELLAR_SCENE_WRAP_REPEAT,
    CELLAR_SCENE_WRAP_CLAMP,
    CELLAR_SCENE_WRAP_MIRROR,
} cellar_scene_wrap;

/* The transform is that of KHR_texture_transform, and has not been applied to the meshes:
 *   u' = offset[0] + scale[0] u cos r + scale[1] v sin r
 *   v' = offset[1] - scale[0] u sin r + scale[1] v cos r */
typedef struct cellar_scene_texture {
    uint32_t image;  /* CELLAR_SCENE_NONE for an unused slot. */
    uint32_t uv_set; /* 0 or 1. A primitive may lack that set. */
    cellar_scene_wrap wrap_s;
    cellar_scene_wrap wrap_t;
    float offset[2];
    float rotation_radians;
    float scale[2];
} cellar_scene_texture;

typedef enum cellar_scene_alpha {
    CELLAR_SCENE_ALPHA_OPAQUE,
    CELLAR_SCENE_ALPHA_MASK,
    CELLAR_SCENE_ALPHA_BLEND,
} cellar_scene_alpha;

/* glTF's metal/roughness model. Colours are linear. */
typedef struct cellar_scene_material {
    const char *name;
    const char *extras; /* JSON, or "" for none. */
    float base_color[4];
    float metallic;
    float roughness;
    float emissive[3]; /* May be above 1. */
    float normal_scale;
    float occlusion_strength;
    cellar_scene_alpha alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool unlit;
    cellar_scene_texture textures[CELLAR_SCENE_SLOT_COUNT];
} cellar_scene_material;

/* Still encoded, and not checked. With neither `path` nor `bytes` it is missing, and the scene has
 * a warning that says so. */
typedef struct cellar_scene_image {
    const char *name; /* For messages. */
    const char *path; /* Absolute. The file was found, but not read. */
    const uint8_t *bytes;
    uint64_t size; /* Of `bytes`. */
} cellar_scene_image;

/* It has at least one node, but may hold nothing to draw. */
typedef struct cellar_scene {
    const cellar_scene_mesh *meshes;
    const cellar_scene_node *nodes; /* In the file's order, depth first. */
    const cellar_scene_material *materials;
    const cellar_scene_image *images;
    const char *const *warnings; /* Each starts with the model's path, as it was given. */
    uint32_t mesh_count;
    uint32_t node_count;
    uint32_t material_count;
    uint32_t image_count;
    uint32_t warning_count;
} cellar_scene;

void cellar_scene_free(cellar_scene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_scene, cellar_scene_free)

#endif
