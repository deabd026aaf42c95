/* Builds one .glb file, with float attributes and PNG images. Only cellar_gltf_add_instances()
 * makes it require an extension.
 *
 * Each cellar_gltf_add_*() copies what it is given and returns an index for later calls. All
 * numbers must be finite. The same calls give the same bytes. Threads: one at a time. */
#ifndef CELLAR_COOK_EXPORT_GLTF_WRITER_H
#define CELLAR_COOK_EXPORT_GLTF_WRITER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A .glb states its length in 32 bits. */
#define CELLAR_GLTF_MAX_BYTES UINT32_MAX

typedef struct cellar_gltf cellar_gltf;

/* `max_bytes` is CELLAR_GLTF_MAX_BYTES or less. */
cellar_gltf *cellar_gltf_new(uint32_t max_bytes);
void cellar_gltf_free(cellar_gltf *gltf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_gltf, cellar_gltf_free)

/* RGBA8 with straight alpha, top row first. */
uint32_t cellar_gltf_add_image(cellar_gltf *gltf, const char *name, uint32_t width, uint32_t height,
                               const uint8_t *pixels);

/* The same in two steps, so that many files can use one image. With a `uri` the image is the file
 * that it names, and `png` is not read. */
GBytes *cellar_gltf_encode_png(uint32_t width, uint32_t height, const uint8_t *pixels);
uint32_t cellar_gltf_add_png(cellar_gltf *gltf, const char *name, GBytes *png, const char *uri);

typedef enum cellar_gltf_wrap {
    CELLAR_GLTF_REPEAT,
    CELLAR_GLTF_CLAMP,
    CELLAR_GLTF_MIRROR,
    CELLAR_GLTF_WRAP_COUNT,
} cellar_gltf_wrap;

typedef enum cellar_gltf_slot {
    CELLAR_GLTF_BASE_COLOR,
    CELLAR_GLTF_NORMAL,
    CELLAR_GLTF_METAL_ROUGHNESS,
    CELLAR_GLTF_EMISSIVE,
    CELLAR_GLTF_OCCLUSION,
    CELLAR_GLTF_SLOT_COUNT,
} cellar_gltf_slot;

/* A material's use of an image. */
typedef struct cellar_gltf_map {
    bool is_used;
    uint32_t image;
    uint32_t uv_set;
    cellar_gltf_wrap wrap_u;
    cellar_gltf_wrap wrap_v;
    float offset[2];
    float scale[2];
    float rotation_rad;
} cellar_gltf_map;

/* The image, repeating over the first UVs with no transform. */
cellar_gltf_map cellar_gltf_map_of(uint32_t image);

typedef enum cellar_gltf_alpha {
    CELLAR_GLTF_OPAQUE,
    CELLAR_GLTF_MASK,
    CELLAR_GLTF_BLEND,
} cellar_gltf_alpha;

/* Colours are linear. */
typedef struct cellar_gltf_material {
    const char *name;   /* May be NULL. */
    const char *extras; /* JSON, or NULL. */
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    cellar_gltf_alpha alpha;
    bool is_double_sided;
    bool is_unlit;
    cellar_gltf_map maps[CELLAR_GLTF_SLOT_COUNT];
} cellar_gltf_material;

/* White, opaque, rough and not metal. */
cellar_gltf_material cellar_gltf_plain_material(const char *name);

uint32_t cellar_gltf_add_material(cellar_gltf *gltf, const cellar_gltf_material *material);

/* At least one triangle. Attributes are tightly packed; all but `positions` may be NULL. */
typedef struct cellar_gltf_triangles {
    uint32_t vertex_count;
    uint32_t index_count;
    const float *positions;  /* 3 a vertex. */
    const float *normals;    /* 3, of length 1. */
    const float *tangents;   /* 4: a direction of length 1, and 1 or -1. */
    const float *uvs[2];     /* 2, with the origin at the top left. The second needs the first. */
    const float *colors;     /* 4, linear, from 0 to 1. */
    const uint32_t *indices; /* Front faces run counter-clockwise. */
} cellar_gltf_triangles;

uint32_t cellar_gltf_add_triangles(cellar_gltf *gltf, const cellar_gltf_triangles *triangles);

enum { CELLAR_GLTF_MAX_HARMONICS = 16 };

/* At least one splat, as KHR_gaussian_splatting has them. */
typedef struct cellar_gltf_splats {
    uint32_t count;
    uint32_t degree;
    const float *positions; /* 3 a splat. */
    const float *scales;    /* 3: standard deviations. */
    const float *rotations; /* 4: x, y, z and w, of length 1. */
    const float *opacities; /* 1, from 0 to 1. */
    const float *colors;    /* 3, linear, from 0 to 1: for viewers that draw plain points. */
    /* 3 a splat, for each of (degree + 1) squared coefficients, in the order of 3DGS. */
    const float *harmonics[CELLAR_GLTF_MAX_HARMONICS];
} cellar_gltf_splats;

typedef struct cellar_gltf_array {
    const char *semantic; /* Static. NULL for indices. */
    uint32_t count;
    uint16_t width;
    uint16_t component;
} cellar_gltf_array;

/* What packed bytes hold, in order. The positions come first. */
typedef struct cellar_gltf_layout {
    cellar_gltf_array arrays[5 + CELLAR_GLTF_MAX_HARMONICS];
    uint32_t array_count;
    bool is_splats;
    float min[3]; /* Of the positions. */
    float max[3];
} cellar_gltf_layout;

/* cellar_gltf_add_triangles() in two steps, so that many files can use one buffer. With a `uri` the
 * buffer is the file that it names, and `bytes` is not read. */
GBytes *cellar_gltf_pack_triangles(const cellar_gltf_triangles *triangles, cellar_gltf_layout *out);
GBytes *cellar_gltf_pack_splats(const cellar_gltf_splats *splats, cellar_gltf_layout *out);
uint32_t cellar_gltf_add_packed(cellar_gltf *gltf, const cellar_gltf_layout *layout, GBytes *bytes,
                                const char *uri);

#define CELLAR_GLTF_NO_MATERIAL UINT32_MAX

typedef struct cellar_gltf_primitive {
    uint32_t triangles; /* Or splats, which share no mesh with triangles. */
    uint32_t material;
} cellar_gltf_primitive;

/* `count` is at least 1. Meshes may share triangles. `name` may be NULL. */
uint32_t cellar_gltf_add_mesh(cellar_gltf *gltf, const char *name,
                              const cellar_gltf_primitive *primitives, uint32_t count);

/* Rows; from a mesh's space to the scene's. It may mirror and shear. */
typedef struct cellar_gltf_transform {
    double matrix[3][4];
} cellar_gltf_transform;

/* Places a mesh in the scene. `name` may be NULL, and so may `transform`, for the origin. */
void cellar_gltf_add_node(cellar_gltf *gltf, const char *name, uint32_t mesh,
                          const cellar_gltf_transform *transform);

/* Places it `count` times, in one node of EXT_mesh_gpu_instancing. Transforms that mirror or shear
 * still get nodes of their own. */
void cellar_gltf_add_instances(cellar_gltf *gltf, const char *name, uint32_t mesh,
                               const cellar_gltf_transform *transforms, uint32_t count);

/* Whether the file has passed `max_bytes`: saving will fail, so adding more is wasted. */
bool cellar_gltf_is_too_big(const cellar_gltf *gltf);

/* The whole file, which must not be too big. */
GBytes *cellar_gltf_to_bytes(const cellar_gltf *gltf);

/* Writes beside `path` and renames, so a failure leaves an earlier file as it was. Its message
 * starts with `path`. */
bool cellar_gltf_save(const cellar_gltf *gltf, const char *path, GError **error);

#endif
