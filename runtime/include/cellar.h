/* libcellar: streams a cooked world around any number of viewers, inside a memory budget.
 *
 * Threads. Use a world from one thread at a time; separate worlds share nothing. The host's
 * callbacks run only inside cellar_world_update(), _reset() and _close(), on the caller's thread,
 * and may ask the world questions but not change it. The workers call `build_shape`, a source, an
 * allocator and a provider, which must not call the world: it refuses them, questions too.
 *
 * Growth. Every struct that you fill, or pass to be filled, starts with its size, which its macro
 * sets; in C++, zero it and set `size` yourself. A field left zero takes its default, and one that
 * is `reserved` must stay so. Arrays that the library returns carry a stride: index them with
 * CELLAR_AT(). Later releases add values to the enums that they report, so have a default case.
 *
 * Space. Metres, Y up, right-handed. A transform is 3 rows of 4, row-major: the last column is
 * the translation. World positions are doubles; what is inside a cell is a float in its frame. */
#ifndef CELLAR_H
#define CELLAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CELLAR_BUILDING_SHARED)
#define CELLAR_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CELLAR_API __attribute__((visibility("default")))
#else
#define CELLAR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A pointer to element `index` of an array with a stride. */
#define CELLAR_AT(type, array, stride, index) \
    ((const type *)(const void *)((const char *)(array) + (size_t)(stride) * (size_t)(index)))

/* A struct with its size set, and any fields named: CELLAR_STRUCT(cellar_pose, .flags = 0). */
#define CELLAR_STRUCT(type, ...) ((type){.size = sizeof(type), __VA_ARGS__})
#define CELLAR_EMPTY(type) ((type){.size = sizeof(type)})

#define CELLAR_WORLD_DESC(...) CELLAR_STRUCT(cellar_world_desc, __VA_ARGS__)
#define CELLAR_VIEWER_DESC(...) CELLAR_STRUCT(cellar_viewer_desc, __VA_ARGS__)
#define CELLAR_SETTINGS(...) CELLAR_STRUCT(cellar_settings, __VA_ARGS__)
#define CELLAR_HOST(...) CELLAR_STRUCT(cellar_host, __VA_ARGS__)
#define CELLAR_MOUNT(...) CELLAR_STRUCT(cellar_mount, __VA_ARGS__)
#define CELLAR_LINK_DESC(...) CELLAR_STRUCT(cellar_link_desc, __VA_ARGS__)
#define CELLAR_PORT_DESC(...) CELLAR_STRUCT(cellar_port_desc, __VA_ARGS__)
#define CELLAR_PROVIDER(...) CELLAR_STRUCT(cellar_provider, __VA_ARGS__)
#define CELLAR_POSE(...) CELLAR_STRUCT(cellar_pose, __VA_ARGS__)

typedef struct cellar_world cellar_world;

/* 0 is never a viewer. The id of a removed one is refused, not reused. */
typedef uint64_t cellar_viewer_id;

/* 0 is never a cell. An id holds for one generation of one world. */
typedef uint64_t cellar_cell_id;

/* The host's own name for something that it holds: an index, a GL name or a pointer. */
typedef uint64_t cellar_handle;

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum cellar_result {
    CELLAR_OK = 0,
    CELLAR_ERROR_ARGUMENT,      /* A null, stale, unknown or out-of-range argument. */
    CELLAR_ERROR_MISUSE,        /* A change asked for from a callback or a worker. */
    CELLAR_ERROR_NOT_FOUND,     /* No such file. */
    CELLAR_ERROR_IO,            /* A file could not be read. */
    CELLAR_ERROR_DAMAGED,       /* A file is truncated or corrupt. */
    CELLAR_ERROR_BUDGET,        /* The memory budget cannot hold the world, or an asset. */
    CELLAR_ERROR_OUT_OF_MEMORY, /* The allocator or the system refused. */
    CELLAR_ERROR_TOO_NEW,       /* The world was cooked for a later release of libcellar. */
} cellar_result;

enum { CELLAR_MESSAGE_BYTES = 1024 };

typedef struct cellar_error {
    uint32_t size;
    cellar_result code;
    char message[CELLAR_MESSAGE_BYTES]; /* Names the file, the cause and what to do. */
} cellar_error;

CELLAR_API const char *cellar_version(void);
CELLAR_API const char *cellar_result_text(cellar_result result);

/* The id of the entity, asset or layer with this name, the same in every release: its XXH3-64, with
 * 1 in place of 0. A name that is "#" and 16 hexadecimal digits in lower case spells its id. */
CELLAR_API uint64_t cellar_name_id(const char *name);

/* ---- What the host is given ------------------------------------------------------------------ */

typedef enum cellar_attribute_use {
    CELLAR_ATTRIBUTE_POSITION, /* 3 values. Every mesh has it. */
    CELLAR_ATTRIBUTE_NORMAL,   /* 3 values. */
    CELLAR_ATTRIBUTE_TANGENT,  /* 4 values; the last is the handedness. */
    CELLAR_ATTRIBUTE_UV0,      /* 2 values, from the top left of the picture. */
    CELLAR_ATTRIBUTE_UV1,
    CELLAR_ATTRIBUTE_COLOR, /* 4 values, which multiply the material's base colour. */
} cellar_attribute_use;

typedef enum cellar_component {
    CELLAR_COMPONENT_F32,
    CELLAR_COMPONENT_I8,
    CELLAR_COMPONENT_U8,
    CELLAR_COMPONENT_I16,
    CELLAR_COMPONENT_U16,
    CELLAR_COMPONENT_I32,
    CELLAR_COMPONENT_U32,
} cellar_component;

enum {
    CELLAR_ATTRIBUTE_SRGB = 1, /* The first three values are sRGB; unpacking makes them linear. */
};

/* Value i of vertex v is `component i at (bytes + v * stride)`, times scale[i], plus bias[i]. */
typedef struct cellar_attribute {
    cellar_attribute_use use;
    cellar_component component;
    uint32_t component_count;
    uint32_t flags;
    uint32_t stride;
    const void *bytes;
    double scale[4];
    double bias[4];
} cellar_attribute;

/* One piece of a mesh: an indexed triangle list, counter-clockwise from the front. */
typedef struct cellar_mesh_upload {
    uint32_t size;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t attribute_count;
    uint32_t attribute_stride;
    const cellar_attribute *attributes;
    const uint16_t *indices;
    uint64_t charged_bytes; /* What it counts for in the budget. */
    uint64_t ticket;        /* For cellar_world_finish(). */
} cellar_mesh_upload;

/* NULL if the mesh lacks it. */
CELLAR_API const cellar_attribute *cellar_mesh_attribute(const cellar_mesh_upload *mesh,
                                                         cellar_attribute_use use);

/* Writes an attribute as floats, a vertex every `out_stride` bytes (0: packed). Returns false, and
 * writes nothing, if the mesh lacks it. */
CELLAR_API bool cellar_mesh_unpack(const cellar_mesh_upload *mesh, cellar_attribute_use use,
                                   float *out, size_t out_stride);

enum { CELLAR_MAX_HARMONIC_DEGREE = 3, CELLAR_MAX_PIECE_SPLATS = 65536 };

/* A piece of a Gaussian splat capture, or one band of its spherical harmonics. Each is an object of
 * its own, and they come and go in any order. A splat is five 32-bit words:
 *
 *   word 0, 1, 2   x, y, z: position in bits 31 to 12, and scale in 11 to 2
 *   word 3         red in bits 31 to 22, green in 21 to 12, blue in 11 to 2
 *   word 4         the rotation's three smallest, in order, in those same bits, each
 *                  (code - 511) / 511 / sqrt(2); bits 1 and 0 say which of x, y, z, w is the other
 *   words 0 to 3   in bits 1 and 0, the opacity's eight bits from the lowest up
 *
 * In band b a splat has 2b + 1 coefficients, each a signed byte for red, green and blue. A value is
 * that byte times the record's last byte, which is unsigned, over 256. */
typedef struct cellar_splat_upload {
    uint32_t size;
    uint32_t band; /* 0 for the splats themselves. */
    uint32_t splat_count;
    uint32_t stride; /* 20; in the bands 12, 16 and 24. */
    const void *bytes;
    /* From here to `antialiased`: of band 0. */
    float position_min[3]; /* position = position_min + code * position_step */
    float position_step;
    float log_scale_min; /* scale = exp(log_scale_min + (code - 1) * log_scale_step), or 0 at 0 */
    float log_scale_step;
    float color_min[3]; /* color = color_min + code * color_step */
    float color_step[3];
    uint32_t opaque_code; /* opacity = code / opaque_code; past 1 it doubles every 8 codes */
    bool antialiased;     /* Scale the opacity down as the footprint is widened to a pixel. */
    uint64_t charged_bytes;
    uint64_t ticket;
} cellar_splat_upload;

/* It has no size, because it never grows. */
typedef struct cellar_splat {
    float position[3];
    float scale[3];    /* Standard deviations along its own axes. One may be 0. */
    float rotation[4]; /* x, y, z, w. */
    float color[3];    /* sRGB, before harmonics. It may lie outside 0 to 1. */
    float opacity;     /* A merged splat's may pass 1: clamp alpha after the falloff, not before. */
} cellar_splat;

/* These write `count` splats from `first`, one every `out_stride` bytes (0: packed). The second
 * writes a band's 3 * (2b + 1) values, in the order and signs of 3DGS, for directions in the
 * piece's own space. False, with nothing written, for the other one's band or a range past the end.
 */
CELLAR_API bool cellar_splats_unpack(const cellar_splat_upload *splats, uint32_t first,
                                     uint32_t count, cellar_splat *out, size_t out_stride);
CELLAR_API bool cellar_harmonics_unpack(const cellar_splat_upload *band, uint32_t first,
                                        uint32_t count, float *out, size_t out_stride);

typedef enum cellar_pixel_format {
    CELLAR_PIXELS_RGBA8,
    CELLAR_PIXELS_BC1, /* Opaque. */
    CELLAR_PIXELS_BC3,
    CELLAR_PIXELS_BC5, /* Two channels: a normal's X and Y. */
} cellar_pixel_format;

/* Whole rows of one mip, packed, top first. In a block format `first_row` is a multiple of 4. */
typedef struct cellar_texture_slice {
    uint32_t mip;
    uint32_t width; /* Of the mip. */
    uint32_t height;
    uint32_t first_row;
    uint32_t row_count;
    uint32_t byte_count;
    const void *bytes;
} cellar_texture_slice;

/* A texture arrives from its smallest mips up, as far as it is needed, and a big mip in bands from
 * the top down. It leaves in the opposite order. */
typedef struct cellar_texture_upload {
    uint32_t size;
    cellar_pixel_format pixels;
    bool srgb;
    bool first;     /* Make the texture and set the handle; later calls are given it. */
    uint32_t width; /* Of mip 0. */
    uint32_t height;
    uint32_t mip_count;
    uint32_t slice_count;
    uint32_t slice_stride;
    const cellar_texture_slice *slices;
    uint64_t charged_bytes;
    uint64_t ticket;
} cellar_texture_upload;

/* One page of a data asset. Pages arrive in order, before any entity that needs them. */
typedef struct cellar_data_upload {
    uint32_t size;
    bool first; /* Set the handle; later pages are given it. */
    uint64_t asset_id;
    const char *asset_name;
    uint64_t total_bytes;
    uint64_t offset;
    uint64_t byte_count;
    const void *bytes;
    uint64_t charged_bytes;
    uint64_t ticket;
} cellar_data_upload;

/* Undoes one upload. Nothing in the draw list refers to it any more. */
typedef struct cellar_release {
    uint32_t size;
    bool last;          /* Nothing is left: destroy the object. Always so for meshes, splats. */
    uint32_t first_mip; /* Of a texture that stays: the mips finer than this can be freed. */
    const cellar_texture_upload *remaining; /* With `whole_chains`, and not `last`: what stays. */
    cellar_handle handle;
    uint64_t charged_bytes;
    uint64_t ticket;
} cellar_release;

typedef struct cellar_entity {
    uint32_t size;
    uint32_t layer;
    bool dynamic; /* The game may move or hide it. */
    uint64_t id;
    const char *name;       /* The authored id, or empty. */
    uint64_t asset_id;      /* 0 for a marker. */
    const char *asset_name; /* Empty for a marker. */
    cellar_cell_id cell;
    uint32_t property_count;
    const char *properties; /* Key, value, key, value..., each ended by a zero byte. */
    double transform[12];
} cellar_entity;

/* The value, or NULL. It lives as long as `entity`: until the callback returns. */
CELLAR_API const char *cellar_entity_property(const cellar_entity *entity, const char *key);

typedef enum cellar_shape_kind {
    CELLAR_SHAPE_MESH,    /* Triangles, counter-clockwise from the front. It need not be closed. */
    CELLAR_SHAPE_CONVEX,  /* A solid hull: its corners, and its faces as such triangles. */
    CELLAR_SHAPE_HEIGHTS, /* A leaf of the terrain, with exactly the triangles that it draws. */
} cellar_shape_kind;

/* What things collide with. The host gets it once, however many colliders share it. */
typedef struct cellar_collision_shape {
    uint32_t size;
    cellar_shape_kind kind;
    uint32_t vertex_count; /* These two are set for every kind. */
    uint32_t triangle_count;
    const float *positions;  /* Of a mesh or a hull: 3 a vertex... */
    const uint32_t *indices; /* ...and 3 a triangle. */
    /* Of heights. Column c of row r is at x = c * spacing_m[0], z = r * spacing_m[1], and
     * y = height_offset_m + height_scale_m * samples[r * row_stride + c]. Each quad is split from
     * its corner (c + 1, r) to its corner (c, r + 1). */
    const uint16_t *samples;
    uint32_t columns;
    uint32_t rows;
    uint32_t row_stride;
    double spacing_m[2];
    double height_offset_m;
    double height_scale_m;
    uint64_t allowed_bytes; /* What the budget has set aside for the host's own shape. */
} cellar_collision_shape;

/* Writes any kind as triangles: 3 floats a vertex, and 3 indices a triangle. Either array may be
 * NULL. Returns false if `shape` is. */
CELLAR_API bool cellar_collision_shape_unpack(const cellar_collision_shape *shape, float *positions,
                                              uint32_t *indices);

/* What the host has made of a shape. */
typedef struct cellar_host_shape {
    uint32_t size;
    cellar_handle handle;
    /* What it takes, which the budget is then charged. It starts as `allowed_bytes`. More than that
     * is a failed load: the shape is freed, and an alert says how much it needed. */
    uint64_t bytes;
} cellar_host_shape;

enum {
    CELLAR_DEFAULT_BYTES_PER_SHAPE = 1024,
    CELLAR_DEFAULT_BYTES_PER_TRIANGLE = 96,
    CELLAR_DEFAULT_BYTES_PER_HEIGHT = 8,
    CELLAR_MAX_BYTES_PER_SHAPE = 1 << 20,
    CELLAR_MAX_BYTES_PER_ELEMENT = 1024, /* A triangle or a height. */
};

/* The most that the host's shapes take. Plans count this, as they are made before any shape is. */
typedef struct cellar_shape_allowance {
    uint32_t size;
    uint32_t bytes_per_shape;    /* For each, and beside it... */
    uint32_t bytes_per_triangle; /* ...this for a mesh or a hull, or... */
    uint32_t bytes_per_height;   /* ...this for heights. */
} cellar_shape_allowance;

/* One rigid thing at a place. A scene has one for each of its nodes that collides, and a big model
 * one for each of its leaves. */
typedef struct cellar_collider {
    uint32_t size;
    uint32_t layer;
    bool dynamic; /* Of an entity that the game may move or hide. */
    uint32_t shape_count;
    const cellar_handle *shapes; /* As the host named them. None is freed while it is in use. */
    uint64_t entity;             /* 0 for terrain. */
    double transform[12]; /* From the shapes to the world. Only an entity's mirrors or stretches. */
} cellar_collider;

typedef enum cellar_answer {
    CELLAR_ANSWER_DONE,
    CELLAR_ANSWER_LATER,   /* The bytes stay valid, and charged, until cellar_world_finish(). */
    CELLAR_ANSWER_REFUSED, /* Uploads only. The load fails, and is tried again. */
} cellar_answer;

/* Any callback may be NULL. What a callback is given lives until it returns, except the vertex,
 * index, splat, pixel and data bytes of an upload that it answers with LATER. */
typedef struct cellar_host {
    uint32_t size;
    bool keep_bytes; /* Those bytes stay valid until the release, so the host need not copy them. */
    /* For textures that cannot grow or shrink. Each upload lists all the mips that are in, and
     * comes only when one is complete: make the texture anew from them. It implies `keep_bytes`. */
    bool whole_chains;
    /* For a GPU without block compression: the workers expand every texture to RGBA8. It is charged
     * at that size, which is four or eight times as much. */
    bool rgba_textures;
    void *user;
    cellar_answer (*upload_mesh)(void *user, const cellar_mesh_upload *mesh, cellar_handle *handle);
    cellar_answer (*release_mesh)(void *user, const cellar_release *release);
    cellar_answer (*upload_texture)(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle);
    cellar_answer (*release_texture)(void *user, const cellar_release *release);
    cellar_answer (*upload_data)(void *user, const cellar_data_upload *data, cellar_handle *handle);
    cellar_answer (*release_data)(void *user, const cellar_release *release);
    /* A host that has upload_mesh and not these two reads no splats. */
    cellar_answer (*upload_splats)(void *user, const cellar_splat_upload *splats,
                                   cellar_handle *handle);
    cellar_answer (*release_splats)(void *user, const cellar_release *release);
    /* Return false to pass the entity over: it is then not active, and is not deactivated. One that
     * a recook has changed is deactivated, and then activated; the others are not reported. */
    bool (*activate)(void *user, const cellar_entity *entity);
    void (*deactivate)(void *user, const cellar_entity *entity);
    /* Collision comes with the entities, and just before them. A host that has none of build_shape,
     * upload_shape and add_collider reads none. False is a failed load, which is tried again.
     * build_shape runs ON THE WORKERS, several at once, and must not call the world. upload_shape
     * follows inside an update, with what that made; a host may have either or both. */
    bool (*build_shape)(void *user, const cellar_collision_shape *shape, cellar_host_shape *out);
    bool (*upload_shape)(void *user, const cellar_collision_shape *shape, cellar_host_shape *out);
    /* Once for each shape for which either has returned true, even if it was never used. */
    void (*free_shape)(void *user, cellar_handle shape);
    void (*add_collider)(void *user, const cellar_collider *collider, cellar_handle *handle);
    /* The game has moved its entity, or changed `world_transform`. Without this callback it is
     * removed and added again. That of a hidden entity is removed. */
    void (*move_collider)(void *user, const cellar_collider *collider, cellar_handle handle);
    void (*remove_collider)(void *user, cellar_handle handle);
    const cellar_shape_allowance *shape_allowance; /* Optional. Copied. */
} cellar_host;

/* ---- What can be injected -------------------------------------------------------------------- */

/* Called from any thread. Memory must be aligned for any type; NULL means out of memory. */
typedef struct cellar_allocator {
    uint32_t size;
    void *user;
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory, size_t bytes);
} cellar_allocator;

/* A monotonic clock. It times the frame's update and the host's work, on the caller's thread. */
typedef struct cellar_clock {
    uint32_t size;
    void *user;
    double (*now_s)(void *user);
} cellar_clock;

typedef struct cellar_read {
    uint32_t size;
    const char *file; /* A name inside the cooked folder. */
    uint64_t offset;
    uint64_t byte_count;
    void *destination;
    /* For a source that is `by_hash`, and 0 for a manifest: the XXH3-128 of the blob's bytes, low
     * half first, and its place in the queue. The lowest goes first; it may fall between polls. */
    uint64_t hash[2];
    uint64_t priority;
} cellar_read;

typedef struct cellar_read_status {
    uint32_t size;
    bool queued; /* Waiting its turn, which is no stall. */
    bool ended;
    cellar_result result; /* Once it has ended. */
    uint64_t bytes_done;  /* If this stands still for 2 s, the read is cancelled and begun again. */
} cellar_read_status;

/* Where a world's bytes come from: an archive, a network, a model of a disk. */
typedef struct cellar_source {
    uint32_t size;
    uint32_t window; /* Reads that may be under way at once. Default: 8. */
    bool by_hash;    /* Each read of a pak is exactly one blob, and names it. */
    void *user;
    /* Required. Both block. `read` is called by several workers at once, and reads all or fails. */
    cellar_result (*measure)(void *user, const char *file, uint64_t *byte_count);
    cellar_result (*read)(void *user, const cellar_read *read);
    /* Optional, all three or none: blobs are then read through these, which are called inside the
     * update and must not block. A read's address names it until it has ended or is cancelled. */
    void (*begin)(void *user, const cellar_read *read);
    void (*poll)(void *user, const cellar_read *read, cellar_read_status *status);
    void (*cancel)(void *user, const cellar_read *read);
} cellar_source;

enum { CELLAR_DEFAULT_OPEN_FILES = 32, CELLAR_MAX_MOUNTS = 256 };

/* The local files of a cooked folder, to wrap in a source of your own. It keeps up to
 * CELLAR_DEFAULT_OPEN_FILES open. `allocator` may be NULL. Returns NULL when out of memory. */
CELLAR_API cellar_source *cellar_folder_open(const char *path, const cellar_allocator *allocator);
CELLAR_API void cellar_folder_close(cellar_source *folder);

/* What recording takes from the allocator, once, beside the budget. */
enum { CELLAR_TRACE_MEMORY_BYTES = 64 << 10 };

/* Where a trace goes, for `cellar replay`. `write` is called on the caller's thread, inside any
 * call that changes the world: with the manifests as they are read, and otherwise with a full
 * buffer every few seconds. Append the bytes to a file, or copy them to a thread that does. It
 * must not call the world. Returning false ends the recording, and nothing else. */
typedef struct cellar_trace_sink {
    uint32_t size;
    void *user;
    bool (*write)(void *user, const void *bytes, size_t byte_count);
} cellar_trace_sink;

/* Streams by sizes alone, to see how a world would fare. A pak's reads need fill in nothing, and
 * nothing is decoded: uploads are empty but for `charged_bytes`, entities but for `layer` and
 * `cell`, and there is no ground. All else happens, and is charged, as it would be. */
typedef struct cellar_dry_run {
    uint32_t size;
    void *user;
    /* Optional; called by the workers. Returns NULL, or why the blob at this place would not have
     * decoded, in a text that outlives the world. */
    const char *(*find_damage)(void *user, const char *file, uint64_t offset);
} cellar_dry_run;

#define CELLAR_DEFAULT_LINK_CACHE_BYTES (UINT64_C(4) << 30)
#define CELLAR_DEFAULT_LINK_PATIENCE_S 20.0

/* For a path of the form "cellar://HOST:PORT", which is streamed from `cellar serve` by one more
 * thread, even with `no_workers`. The link is not encrypted. */
typedef struct cellar_link_desc {
    uint32_t size;
    const char *token;      /* The server's, if it has one. Never put in a message or a trace. */
    const char *cache_path; /* A folder that keeps what arrives for later runs. Default: none. */
    uint64_t cache_bytes;   /* Past this, its oldest entries go. */
    /* For how long reads wait for a lost server, and the world is not `settled`. They then fail, as
     * those of a lost disk would, until it is back. */
    double patience_s;
} cellar_link_desc;

/* Whether the path names a server, not a folder. */
CELLAR_API bool cellar_path_is_link(const char *path);

/* The most that a debug port takes from the allocator, beside the budget. Until a watcher comes it
 * is a twentieth of that. */
enum { CELLAR_PORT_MEMORY_BYTES = 6 << 20 };

/* A debug port, for `cellar edit --attach`: watchers see the world, and may change its budgets. It
 * is served by one more thread, even with `no_workers`, for which no update ever waits. It is not
 * encrypted. */
typedef struct cellar_port_desc {
    uint32_t size;
    /* "HOST:PORT"; port 0 picks one. Default: 127.0.0.1:7846, or a free port if that is taken. */
    const char *address;
    const char *token; /* That watchers must know. Any address but loopback needs 16 bytes. */
} cellar_port_desc;

/* A patch or a mod: a cooked folder whose layers replace the earlier ones of the same name, or are
 * added to them. Each layer is drawn with the assets of its own folder. */
typedef struct cellar_mount {
    uint32_t size;
    const char *path;             /* Required. With `source`, just a name. */
    const cellar_source *source;  /* Default: local files, or a link. */
    const cellar_link_desc *link; /* Default: the world's. */
} cellar_mount;

/* ---- Providers: maps that the game makes as it goes ------------------------------------------ */

enum {
    CELLAR_DEFAULT_PROVIDED_CELLS = 4096,
    CELLAR_MAX_PROVIDED_CELLS = 1 << 20,
    CELLAR_MAX_PROVIDED_VERTICES = 65535, /* These three are of one cell. */
    CELLAR_MAX_PROVIDED_TRIANGLES = 80000,
    CELLAR_MAX_PROVIDED_ENTITY_BYTES = 4 << 20, /* 88 an entity, and their text. */
};

/* Cells that are described alike are taken to have the same content. */
typedef struct cellar_provided_cell {
    uint32_t size;
    uint32_t level;       /* Below its parent's, and below 64. Level 0 has no children. */
    int64_t key[3];       /* Yours to choose: with the level it tells the cell from all others. */
    double bounds_min[3]; /* Inside its parent's. */
    double bounds_max[3];
    double origin[3]; /* Its vertices are relative to this. */
    double error_m;   /* At most its parent's. */
    /* What budgets and statistics count. Content that passes one of them is a failed load. */
    uint32_t max_vertices;
    uint32_t max_triangles; /* 0: it has no mesh. */
    uint32_t max_entities;
    uint32_t max_text_bytes; /* Of its entities' names and properties, with their zero bytes. */
} cellar_provided_cell;

typedef struct cellar_provided_vertex {
    uint32_t size;
    float position[3];
    float normal[3]; /* Of any length. Default: up. */
    float uv[2];
    uint8_t color[3]; /* sRGB. */
    uint8_t reserved;
} cellar_provided_vertex;

/* Where a provider's callback puts what it makes. Valid until that callback returns. */
typedef struct cellar_cell_sink cellar_cell_sink;
typedef struct cellar_mesh_sink cellar_mesh_sink;
typedef struct cellar_entity_sink cellar_entity_sink;

/* These copy what they are given. After false, there is no point in giving more: the runtime has
 * noted why, and raises an alert if it is a fault. */
CELLAR_API bool cellar_provide_cell(cellar_cell_sink *sink, const cellar_provided_cell *cell);
CELLAR_API bool cellar_provide_vertex(cellar_mesh_sink *sink, const cellar_provided_vertex *vertex);

/* Of vertices that have been given, counted from 0, counter-clockwise from the front. */
CELLAR_API bool cellar_provide_triangle(cellar_mesh_sink *sink, uint32_t a, uint32_t b, uint32_t c);

/* Takes `id`, which is required, `name`, `asset_id`, `transform` and the properties. */
CELLAR_API bool cellar_provide_entity(cellar_entity_sink *sink, const cellar_entity *entity);

/* The callbacks run on the workers, several at once, and must not call the world. Asked the same,
 * they must answer the same. The map is one grid layer, named "world". */
typedef struct cellar_provider {
    uint32_t size;
    uint32_t max_cells; /* Known at once, the biggest-looking first. Default: 4096. */
    void *user;
    double horizon_m; /* Required. Nothing farther from every viewer is drawn. */
    /* Required. Gives at least the roots that meet the box. */
    void (*list_roots)(void *user, const double min[3], const double max[3],
                       cellar_cell_sink *sink);
    /* Gives all the cells that together replace `parent`; none makes it a leaf. */
    void (*list_children)(void *user, const cellar_provided_cell *parent, cellar_cell_sink *sink);
    /* For cells that state a bound above 0. False is a failed load, which is tried again. */
    bool (*make_mesh)(void *user, const cellar_provided_cell *cell, cellar_mesh_sink *sink);
    bool (*make_entities)(void *user, const cellar_provided_cell *cell, cellar_entity_sink *sink);
} cellar_provider;

/* ---- Opening and updating -------------------------------------------------------------------- */

#define CELLAR_DEFAULT_MEMORY_BYTES (UINT64_C(512) << 20)
#define CELLAR_DEFAULT_TRIANGLES UINT64_C(5000000)
#define CELLAR_DEFAULT_SPLATS UINT64_C(3000000)
#define CELLAR_DEFAULT_PIXEL_ERROR 4.0
#define CELLAR_DEFAULT_RANGE_M 200.0
#define CELLAR_DEFAULT_FOV_DEGREES 60.0
#define CELLAR_DEFAULT_PICTURE_HEIGHT_PX 1080

typedef enum cellar_detail {
    CELLAR_DETAIL_PIXEL_ERROR, /* Refine until no cell's error looks bigger than pixel_error. */
    CELLAR_DETAIL_LEVEL,       /* The coarsest cells of `level` or below. Only memory limits it. */
    CELLAR_DETAIL_RINGS,       /* A cell's width doubles with each doubling of the distance. */
} cellar_detail;

/* The most bands of a capture's spherical harmonics that are read. */
typedef enum cellar_harmonics {
    CELLAR_HARMONICS_ALL,
    CELLAR_HARMONICS_DEGREE_0, /* None. Degree n is this plus n. */
    CELLAR_HARMONICS_DEGREE_1,
    CELLAR_HARMONICS_DEGREE_2,
    CELLAR_HARMONICS_DEGREE_3,
} cellar_harmonics;

/* What can be changed while the world runs. */
typedef struct cellar_settings {
    uint32_t size;
    cellar_detail detail;
    uint64_t memory_bytes; /* Never passed. A lower one binds when its releases have finished. */
    uint64_t triangles;    /* In the cut, before culling; always-layers do not count. */
    uint64_t splats;
    double pixel_error;
    double lod_distance_m; /* RINGS: level 0 reaches this far in the cooked world. Default: 200. */
    double fade_s;         /* How long a replaced cell is listed as fading. Default: not at all. */
    uint32_t level;
    bool square_rings;
    bool frozen; /* Go on streaming for where the viewers were. */
    /* Take the budgets as targets: refine past the pixel error or the rings until one is full. */
    bool fill_budgets;
    /* Activate entities strictly in the order in which they fall due, passing over none. A game
     * that repeats the update, with the same time and poses, until `play_caught_up` then gets the
     * same calls in the same order from any disk. */
    bool lockstep;
    /* Above 1: what is wholly behind a viewer may look this many times coarser. */
    double behind_penalty;
    /* Limits on reading; by default there are none to speak of. One read may pass either. */
    uint64_t bytes_in_flight;
    uint64_t bytes_per_second;
    /* From the cooked world's space to the game's, in which all poses and results then are. It may
     * move, turn and scale evenly. Active entities are not told of a change. Default: the identity.
     */
    double world_transform[12];
    cellar_harmonics harmonics; /* It changes what cells cost, and so min_memory_bytes. */
    uint32_t reserved;
} cellar_settings;

/* When the manifests are looked at, to learn that the world was cooked again. Except with NEVER,
 * they also are after cellar_world_refresh(), and when a pak is missing. */
typedef enum cellar_follow {
    CELLAR_FOLLOW_LOCAL, /* Those of local folders 20 times a second; a link's when pushed. */
    CELLAR_FOLLOW_ALL,   /* Those of your own sources too. */
    CELLAR_FOLLOW_ASKED, /* At no other time: for a shipped game, or a source that is told. */
    CELLAR_FOLLOW_NEVER, /* The first generation is the last. */
} cellar_follow;

typedef struct cellar_world_desc {
    uint32_t size;
    uint32_t worker_count; /* Threads that read and decode. Default: by the number of cores. */
    const char *path; /* Required: a cooked folder or a link, in UTF-8. With `source`, a name. */
    /* From here to `port`, all are optional, and are copied with their texts. What their `user`
     * points to must outlive the world. */
    const cellar_settings *settings;
    const cellar_host *host;
    const cellar_source *source;
    const cellar_allocator *allocator;
    const cellar_clock *clock;
    const cellar_trace_sink *trace;
    const cellar_dry_run *dry_run;
    const cellar_link_desc *link;
    const cellar_port_desc *port; /* Without it, nothing listens. */
    /* Start no thread: reads and decoding happen in cellar_world_work(). With a clock and a source
     * of your own, the same calls then give the same results every time. */
    bool no_workers;
    cellar_follow follow;
    /* For all local folders together. Default: CELLAR_DEFAULT_OPEN_FILES; at most 256. */
    uint32_t max_open_files;
    uint32_t mount_count;
    const cellar_mount *mounts; /* An array, later over earlier. Copied. */
    /* In place of a cooked folder: `path` is then just a name. Copied. It goes with no source,
     * mount, trace or dry run. */
    const cellar_provider *provider;
    uint64_t memory_bytes; /* Short for settings->memory_bytes, which it overrides. */
} cellar_world_desc;

/* Reads the manifest and nothing else. On failure returns NULL and fills `error`, if given. */
CELLAR_API cellar_world *cellar_world_open(const cellar_world_desc *desc, cellar_error *error);

/* Deactivates and releases everything through the host, then frees the world. Unfinished tickets
 * are void. NULL is allowed. */
CELLAR_API void cellar_world_close(cellar_world *world);

/* The same, but the world stays open and streams in again: the answer to a lost GPU device. */
CELLAR_API cellar_result cellar_world_reset(cellar_world *world);

/* Once a frame. `now_s` is the game's clock, and must not go back. It does no I/O and no decoding,
 * and stops calling the host when `budget_ms` is spent, though it always makes some progress. */
CELLAR_API cellar_result cellar_world_update(cellar_world *world, double now_s, double budget_ms);

/* With `no_workers`: does the reads and the decoding that the updates have asked for. */
CELLAR_API cellar_result cellar_world_work(cellar_world *world);

/* Blocks until the workers have something for the next update, at most for `timeout_ms`. Returns
 * at once if they are idle. For loading screens and tools, which have no frame rate to keep. */
CELLAR_API void cellar_world_wait(cellar_world *world, double timeout_ms);

/* Has a worker look at the manifests now. The world is not `settled` until what it finds is drawn
 * or refused. Does nothing with a provider or CELLAR_FOLLOW_NEVER. */
CELLAR_API cellar_result cellar_world_refresh(cellar_world *world);

/* Why the latest cook is not drawn, for as long as that lasts: it does not fit, or is damaged. NULL
 * otherwise. Valid until the next update or poll. */
CELLAR_API const char *cellar_world_refusal(const cellar_world *world);

/* For a host that makes no updates while `settled`: call this from a timer instead, about every
 * 50 ms, and update again when it returns true. It does no I/O, and never blocks. */
CELLAR_API bool cellar_world_poll(cellar_world *world);

/* Hands the trace's sink what has been recorded so far, as closing does. CELLAR_ERROR_IO if the
 * recording has ended early. */
CELLAR_API cellar_result cellar_world_flush_trace(cellar_world *world);

/* "HOST:PORT" of its debug port, for the world's life; NULL if it has none. */
CELLAR_API const char *cellar_world_port_address(const cellar_world *world);

/* Ends an upload or a release that was answered with LATER. A release always succeeds. */
CELLAR_API cellar_result cellar_world_finish(cellar_world *world, uint64_t ticket, bool succeeded);

/* Replaces all the settings, the desc's `memory_bytes` too, so start from cellar_world_settings().
 * A budget below min_memory_bytes is refused, and nothing changes. */
CELLAR_API cellar_result cellar_world_configure(cellar_world *world,
                                                const cellar_settings *settings);
CELLAR_API cellar_result cellar_world_settings(const cellar_world *world, cellar_settings *out);

/* ---- Viewers --------------------------------------------------------------------------------- */

typedef struct cellar_viewer_desc {
    uint32_t size;
    bool blind;         /* Wants entities and ground, and nothing to draw: a server's player. */
    double range_m;     /* Entities are active within it. */
    double fov_degrees; /* Vertical. With the next, it turns metres of error into pixels. */
    uint32_t picture_height_px;
    bool preloads; /* It stands where a teleport will end, so nothing in its range is late. */
    uint8_t reserved[3];
} cellar_viewer_desc;

enum {
    CELLAR_POSE_VELOCITY = 1, /* `velocity` is given. Otherwise it is taken from the movement. */
    CELLAR_POSE_TELEPORT = 2, /* The viewer did not travel here. */
};

typedef struct cellar_pose {
    uint32_t size;
    uint32_t flags;
    double position[3];
    double direction[3]; /* Where it looks; what is ahead loads sooner. May be zero. */
    double velocity[3];  /* Metres a second. */
} cellar_pose;

enum { CELLAR_MAX_VIEWERS = 256 };

/* Returns 0 on failure. `desc` may be NULL. A viewer counts once it has been given a pose. */
CELLAR_API cellar_viewer_id cellar_viewer_add(cellar_world *world, const cellar_viewer_desc *desc);
CELLAR_API cellar_result cellar_viewer_configure(cellar_world *world, cellar_viewer_id viewer,
                                                 const cellar_viewer_desc *desc);
CELLAR_API cellar_result cellar_viewer_move(cellar_world *world, cellar_viewer_id viewer,
                                            const cellar_pose *pose);
CELLAR_API cellar_result cellar_viewer_remove(cellar_world *world, cellar_viewer_id viewer);

/* A viewer as the last plan saw it: while the world is frozen, not where it has been moved to. */
typedef struct cellar_viewer_info {
    uint32_t size;
    bool blind;
    cellar_viewer_id viewer;
    double position[3];
    double predicted[3]; /* Where its velocity will soon put it. The world streams for both. */
    double range_m;
} cellar_viewer_info;

/* Those that have a pose are counted from 0. Past the last, CELLAR_ERROR_ARGUMENT. */
CELLAR_API cellar_result cellar_world_viewer(const cellar_world *world, uint32_t index,
                                             cellar_viewer_info *out);

/* ---- Drawing --------------------------------------------------------------------------------- */

typedef enum cellar_map {
    CELLAR_MAP_BASE_COLOR,
    CELLAR_MAP_NORMAL,
    CELLAR_MAP_METALLIC_ROUGHNESS,
    CELLAR_MAP_EMISSIVE,
    CELLAR_MAP_OCCLUSION,
    CELLAR_MAP_LIMIT = 8,
} cellar_map;

typedef enum cellar_wrap {
    CELLAR_WRAP_REPEAT,
    CELLAR_WRAP_CLAMP,
    CELLAR_WRAP_MIRROR,
} cellar_wrap;

typedef enum cellar_blend {
    CELLAR_BLEND_OPAQUE,
    CELLAR_BLEND_MASK, /* Discard where alpha is below alpha_cutoff. */
    CELLAR_BLEND_ALPHA,
} cellar_blend;

/* Read it at each draw: it changes in place as mips come and go. */
typedef struct cellar_draw_texture {
    cellar_handle handle;
    uint32_t first_mip; /* The finest that is whole. Sample none finer. */
    uint32_t mip_count; /* Equal to first_mip when nothing is there: draw without the map. */
} cellar_draw_texture;

typedef struct cellar_draw_map {
    const cellar_draw_texture *texture;
    uint32_t uv_set;
    float uv_offset[2]; /* These three as in glTF's KHR_texture_transform. */
    float uv_scale[2];
    float uv_rotation_rad;
    cellar_wrap wrap_u;
    cellar_wrap wrap_v;
} cellar_draw_map;

/* glTF's metallic-roughness model, with linear colours. */
typedef struct cellar_draw_material {
    uint32_t size;
    uint32_t index; /* Below cellar_world_info.material_count. */
    const char *name;
    const char *extras; /* JSON, or empty. */
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    cellar_blend blend;
    bool double_sided;
    bool unlit;
    bool kept; /* Drawn as itself at every level. From afar, others become "cellar_baked". */
    const cellar_draw_map *maps[CELLAR_MAP_LIMIT]; /* By cellar_map; NULL where there is none. */
} cellar_draw_material;

typedef struct cellar_draw_instance {
    float transform[12]; /* From the mesh to the cell's frame. It may mirror and stretch. */
    uint64_t entity;     /* 0 for terrain, and where many were merged. */
} cellar_draw_instance;

typedef struct cellar_draw_batch {
    cellar_handle mesh;
    const cellar_draw_material *material; /* Never NULL. */
    uint32_t triangles;                   /* Of one instance. */
    bool mirrored; /* With the frame, its instances mirror: their front faces run clockwise. */
    uint32_t instance_count;
    uint32_t instance_stride;
    const cellar_draw_instance *instances;
} cellar_draw_batch;

/* Sort the splats of all batches together, and draw them after the meshes. */
typedef struct cellar_splat_batch {
    const cellar_draw_instance *instances;
    uint32_t instance_count;
    uint32_t instance_stride;
    uint32_t splat_count; /* Of one instance. */
    uint32_t degree;
    cellar_handle splats;
    cellar_handle bands[CELLAR_MAX_HARMONIC_DEGREE]; /* The first `degree` are set. */
} cellar_splat_batch;

/* A cell's batches and instances do not change for as long as it is listed with one `revision`. */
typedef struct cellar_draw_cell {
    cellar_cell_id id;
    uint32_t level;
    uint32_t layer;
    double bounds_min[3]; /* In the world. */
    double bounds_max[3];
    double frame[12]; /* From the cell to the world. It may turn, mirror and stretch. */
    uint64_t triangles;
    uint64_t splats;
    float opacity; /* 1 in the cut; falls to 0 while fading. */
    bool changed;  /* As in cellar_cell_info. */
    uint32_t batch_count;
    uint32_t batch_stride;
    const cellar_draw_batch *batches;
    uint32_t splat_batch_count;
    uint32_t splat_batch_stride;
    const cellar_splat_batch *splat_batches;
    uint64_t revision; /* 0, unless it has harmonics, or leaves out hidden or moved entities. */
} cellar_draw_cell;

typedef struct cellar_draws {
    uint32_t size;
    uint32_t cell_stride;
    uint32_t cell_count;
    uint32_t fading_count;
    uint32_t moved_count;
    const cellar_draw_cell *cells;  /* The cut: every streamed layer, covered exactly once. */
    const cellar_draw_cell *fading; /* Just replaced. Drawing them is optional. */
    /* The entities that the game has moved, in full detail: draw them like cells. The frame of each
     * is its transform, and its id is 0. They may change at any update, whatever `revision` says.
     */
    const cellar_draw_cell *moved;
    uint64_t revision; /* Changes whenever `cells` or `fading` do. */
} cellar_draws;

/* NULL only for no world, or on a worker. Valid until the next update, reset or close. */
CELLAR_API const cellar_draws *cellar_world_draws(const cellar_world *world);

/* ---- Layers and play ------------------------------------------------------------------------- */

typedef enum cellar_strategy {
    CELLAR_STRATEGY_GRID,
    CELLAR_STRATEGY_ALWAYS,
    CELLAR_STRATEGY_ZONE,
    CELLAR_STRATEGY_TRIGGER,
} cellar_strategy;

typedef struct cellar_layer_info {
    uint32_t size;
    cellar_strategy strategy;
    const char *name;
    double volume_min[3]; /* Of a zone. */
    double volume_max[3];
    double range_m;         /* 0: the viewer's. */
    double draw_distance_m; /* 0: no limit. */
    bool triggered;
    bool hidden;
    bool drawn; /* It is streamed, its roots are in, and it is not hidden. */
    uint32_t cell_count;
} cellar_layer_info;

CELLAR_API cellar_result cellar_world_layer(const cellar_world *world, uint32_t layer,
                                            cellar_layer_info *out);

/* Switches a trigger layer on or off. Any other name is CELLAR_ERROR_ARGUMENT. */
CELLAR_API cellar_result cellar_layer_trigger(cellar_world *world, const char *name, bool on);

/* Leaves any layer out of the draw list. It streams, and its entities stay, as before. */
CELLAR_API cellar_result cellar_layer_hide(cellar_world *world, const char *name, bool hidden);

/* From 0 to 1: how much of the play within `radius_m` is active, with its colliders. It loads
 * nothing: to prepare a teleport, put a viewer that `preloads` there. */
CELLAR_API double cellar_world_ready(const cellar_world *world, const double position[3],
                                     double radius_m);

typedef enum cellar_ground {
    CELLAR_GROUND_NONE,   /* No terrain is known there. */
    CELLAR_GROUND_COARSE, /* From the finest terrain that is resident. */
    CELLAR_GROUND_EXACT,  /* From a play blob: the authored heights. */
} cellar_ground;

/* A world whose `world_transform` tilts it has no ground. */
CELLAR_API cellar_ground cellar_world_ground(const cellar_world *world, double x, double z,
                                             double *height);

/* ---- Things that move, die and are spawned --------------------------------------------------- */

/* These are for the entities of dynamic assets, resident or not; any other id is
 * CELLAR_ERROR_ARGUMENT. They allocate nothing, and take effect at the next update. An override
 * outlasts resets, and recooks for as long as they have its entity. */

/* A hidden entity is drawn at no level and is not active: it is deactivated, and when it is shown
 * again, activated. */
CELLAR_API cellar_result cellar_entity_hide(cellar_world *world, uint64_t id, bool hidden);

/* Takes it out of every cell's batches and lists it in cellar_draws.moved. Its cell is due near
 * the new place as well as the old. Only move_collider tells of a move, but from now on its
 * cellar_entity has this transform, which must be finite and not flat. */
CELLAR_API cellar_result cellar_entity_move(cellar_world *world, uint64_t id,
                                            const double transform[12]);

/* Back to how it was authored. If it was moved and is active, it is deactivated and activated. */
CELLAR_API cellar_result cellar_entity_reset(cellar_world *world, uint64_t id);

enum { CELLAR_OVERRIDE_HIDDEN = 1, CELLAR_OVERRIDE_MOVED = 2 };

/* It has no pointers and no padding, so a save game may hold it as it is. */
typedef struct cellar_override {
    uint32_t size;
    uint32_t flags;
    uint64_t entity;
    double transform[12]; /* With CELLAR_OVERRIDE_MOVED. */
} cellar_override;

/* Of a dynamic entity. Its flags are 0 if it is as authored. */
CELLAR_API cellar_result cellar_world_find_override(const cellar_world *world, uint64_t id,
                                                    cellar_override *out);

/* Writes up to `capacity` overrides by rising id, and returns how many there are. `stride` is
 * sizeof(cellar_override); `out` may be NULL, to count them. */
CELLAR_API uint32_t cellar_world_overrides(const cellar_world *world, cellar_override *out,
                                           size_t stride, uint32_t capacity);

/* Replaces all the overrides; or, if one is malformed, none. Those of entities that the world no
 * longer has are passed over, and counted in `unknown_count`, which may be NULL. An active entity
 * that this puts elsewhere is deactivated and activated. */
CELLAR_API cellar_result cellar_world_restore(cellar_world *world, const cellar_override *overrides,
                                              size_t stride, uint32_t count,
                                              uint32_t *unknown_count);

/* Loads any asset in full detail, with its needs and its collision, and keeps it until it has been
 * released as often; through resets, and through recooks for as long as they have it. Its meshes
 * and textures come only while some viewer is not blind. CELLAR_ERROR_BUDGET if it does not fit
 * beside the base, the play that is due and the other held assets: detail gives way to it. */
CELLAR_API cellar_result cellar_asset_acquire(cellar_world *world, const char *name);
CELLAR_API cellar_result cellar_asset_release(cellar_world *world, const char *name);

typedef enum cellar_held_state {
    CELLAR_HELD_LOADING,
    CELLAR_HELD_READY,
    CELLAR_HELD_FAILED,      /* It will be tried again. */
    CELLAR_HELD_OVER_BUDGET, /* A lower budget or a recook has left no room; it waits for some. */
} cellar_held_state;

/* Ask at each frame: a recook changes it, and the batches live until the next update or reset. */
typedef struct cellar_held_asset {
    uint32_t size;
    cellar_held_state state; /* Until it is ready it has no batches and no data. */
    uint64_t id;
    uint32_t hold_count;
    uint32_t batch_count;
    uint32_t batch_stride;
    const cellar_draw_batch *batches; /* Their instances are its nodes, in its own space. */
    uint32_t splat_batch_count;
    uint32_t splat_batch_stride;
    const cellar_splat_batch *splat_batches;
    cellar_handle data; /* Of a data asset: what upload_data() called it. */
} cellar_held_asset;

/* CELLAR_ERROR_ARGUMENT unless it is held. */
CELLAR_API cellar_result cellar_asset_held(const cellar_world *world, const char *name,
                                           cellar_held_asset *out);

typedef struct cellar_asset_shape {
    uint32_t size;
    cellar_handle handle; /* As the host named it. One that the asset repeats comes as often. */
    double transform[12]; /* From the shape to the asset's own space. */
} cellar_asset_shape;

/* Writes up to `capacity` of a model's collision shapes, and returns how many there are: 0 unless
 * all are resident. `stride` is sizeof(cellar_asset_shape); `out` may be NULL, to count them. Any
 * update may free them, except while the asset stays CELLAR_HELD_READY in one generation. */
CELLAR_API uint32_t cellar_asset_shapes(const cellar_world *world, uint64_t asset_id,
                                        cellar_asset_shape *out, size_t stride, uint32_t capacity);

/* ---- Looking inside -------------------------------------------------------------------------- */

typedef struct cellar_world_info {
    uint32_t size;
    /* From 1. An update that raises it ends the life of all cell ids, of the indices of layers and
     * materials, and of the texts and materials that the world has lent. Handles stay. */
    uint32_t generation;
    const char *name;
    double bounds_min[3]; /* Of the authored content. */
    double bounds_max[3];
    uint32_t layer_count;
    uint32_t level_count;
    uint32_t cell_count;
    uint32_t material_count;
    uint32_t asset_count;
    uint32_t changed_cell_count;
    bool provisional; /* Published ahead of its far levels: another generation will follow. */
    uint64_t min_memory_bytes;
} cellar_world_info;

CELLAR_API cellar_result cellar_world_describe(const cellar_world *world, cellar_world_info *out);

typedef enum cellar_cell_state {
    CELLAR_CELL_UNLOADED,
    CELLAR_CELL_LOADING,
    CELLAR_CELL_RESIDENT,
    CELLAR_CELL_UNLOAD_PENDING, /* No longer planned, but still drawn or fading. */
    CELLAR_CELL_FAILED,         /* It will be tried again. */
} cellar_cell_state;

/* Why a cell is, or is not, replaced by its children. */
typedef enum cellar_reason {
    CELLAR_REASON_NOT_PLANNED, /* An ancestor is enough, or its layer is not streamed. */
    CELLAR_REASON_LEAF,        /* There is nothing finer. */
    CELLAR_REASON_FINE_ENOUGH,
    CELLAR_REASON_MEMORY, /* This and the next two: that budget cannot hold its children. */
    CELLAR_REASON_TRIANGLES,
    CELLAR_REASON_SPLATS,
    CELLAR_REASON_WAITING, /* Its children are planned, and not all are in. */
    CELLAR_REASON_REFINED,
} cellar_reason;

enum { CELLAR_CELL_NAME_BYTES = 160 };

typedef struct cellar_cell_info {
    uint32_t size;
    uint32_t level;
    cellar_cell_id id;
    cellar_cell_id parent; /* 0 for a root. */
    uint32_t child_count;
    uint32_t layer;
    uint64_t name_id; /* cellar_name_id() of its whole name: the same in every generation. */
    char name[CELLAR_CELL_NAME_BYTES];
    double bounds_min[3];
    double bounds_max[3];
    double error_m;
    double error_px;         /* As `viewer` sees it; 0 when not planned. */
    cellar_viewer_id viewer; /* The one that asks the most of it. */
    uint64_t triangles;
    uint64_t splats;
    uint64_t bytes;      /* Of all that it needs to be drawn, shared or not. */
    uint64_t sole_bytes; /* The part of `bytes` that no other cell needs. */
    cellar_cell_state state;
    cellar_reason reason;
    uint32_t entity_count;
    uint32_t active_entity_count;
    bool drawn;
    bool has_play; /* It holds entities or ground. */
    bool active;   /* All of that is in, and the host has been told. */
    bool due;      /* It should be active. That depends on poses and time, and never on the disk. */
    bool changed;  /* The cook before had no such cell, or it drew or played something else. */
    bool proxy;    /* It draws what is below it merged into one mesh, with no entities. */
    double distance_m;          /* From the nearest viewer that sees, if it is planned. */
    cellar_cell_id waiting_for; /* With CELLAR_REASON_WAITING: a child that is not in. */
} cellar_cell_info;

CELLAR_API cellar_result cellar_world_cell(const cellar_world *world, cellar_cell_id cell,
                                           cellar_cell_info *out);

/* A sentence that names the viewer, error, budget or load which has the cell drawn, or another in
 * its place. It is cut to fit; CELLAR_MESSAGE_BYTES are enough. */
CELLAR_API cellar_result cellar_world_why(const cellar_world *world, cellar_cell_id cell,
                                          char *text, size_t text_bytes);

/* Walks the trees, parents first. Return true to be shown the cell's children: stopping at
 * CELLAR_CELL_UNLOADED visits just what is streaming. */
typedef bool cellar_cell_visitor(void *user, const cellar_cell_info *cell);
CELLAR_API void cellar_world_visit(const cellar_world *world, cellar_cell_visitor *visit,
                                   void *user);

typedef struct cellar_stats {
    uint32_t size;
    bool has_picture;    /* The whole world is drawn at some level. */
    bool settled;        /* Nothing more will happen until something changes: frames may stop. */
    bool coarse;         /* Some cell is drawn coarser than planned. */
    bool late;           /* A viewer is in range of a cell that is not active. */
    bool over_budget;    /* A budget is limiting detail or play. */
    bool play_ready;     /* Every viewer's range is active, as far as budget and failures allow. */
    bool play_caught_up; /* Exactly the entities that are due have been offered to the host. */
    bool reloading;      /* A new manifest is being looked for on request, or taken in. */
    uint64_t frame;      /* Updates so far. */
    uint64_t memory_bytes; /* Counted against the budget: the sum of the next five. */
    uint64_t fixed_bytes;  /* The manifest. */
    uint64_t mesh_bytes;   /* With the draw lists. */
    uint64_t texture_bytes;
    uint64_t data_bytes;      /* With the play blobs. */
    uint64_t in_flight_bytes; /* Being read, decoded or uploaded. */
    uint64_t cached_bytes;    /* The part of memory_bytes that nothing wants at present. */
    uint64_t splat_bytes;     /* With their harmonics: a part of mesh_bytes. */
    uint64_t shape_bytes;     /* What the host's collision shapes take: a part of data_bytes. */
    uint64_t memory_peak_bytes;
    uint64_t triangles; /* In the draw list, always-layers included. */
    uint64_t splats;
    uint64_t bytes_read;
    uint64_t loads;   /* Of blobs. */
    uint64_t reloads; /* Loads of a blob that had been loaded before. */
    uint64_t failures;
    uint64_t active_entities;
    uint64_t colliders;
    uint32_t cells_drawn;
    uint32_t cells_planned; /* With their ancestors. */
    uint32_t cells_loading;
    uint32_t blobs_pending;
    double update_ms;        /* Of the last update, by the world's clock. */
    double clear_distance_m; /* Within it all is drawn as planned, for fog. May be infinite. */
} cellar_stats;

CELLAR_API cellar_result cellar_world_stats(const cellar_world *world, cellar_stats *out);

typedef struct cellar_level_stats {
    uint32_t size;
    uint32_t cells_planned; /* The sum of the next two. */
    uint32_t cells_resident;
    uint32_t cells_loading;
    uint32_t cells_drawn;
    uint64_t triangles; /* Drawn. */
    uint64_t splats;
    uint64_t bytes; /* That its resident cells need to be drawn, and share with no other. */
} cellar_level_stats;

/* `level` is below cellar_world_info.level_count. */
CELLAR_API cellar_result cellar_world_level(const cellar_world *world, uint32_t level,
                                            cellar_level_stats *out);

typedef enum cellar_alert_kind {
    CELLAR_ALERT_HITCH,
    CELLAR_ALERT_SLOW_JOB,
    CELLAR_ALERT_STALL,
    CELLAR_ALERT_LOAD_FAILED,
    CELLAR_ALERT_LATE,
    CELLAR_ALERT_OVER_BUDGET,
    CELLAR_ALERT_THRASH,
    CELLAR_ALERT_GROWTH,
    CELLAR_ALERT_LINK_LOST,
} cellar_alert_kind;

/* A lasting condition is one alert, not one a frame. */
typedef struct cellar_alert {
    uint32_t size;
    cellar_alert_kind kind;
    uint64_t frame;
    cellar_cell_id cell; /* 0 if it is about no one cell. */
    double figure;       /* What was measured: milliseconds, metres, bytes or a count. */
    char message[CELLAR_MESSAGE_BYTES]; /* With the figure and a remedy. */
} cellar_alert;

/* Takes the oldest alert; false if there is none. Only the latest 64 are kept. */
CELLAR_API bool cellar_world_next_alert(cellar_world *world, cellar_alert *out);

/* "hitch", "load_failed" and so on. */
CELLAR_API const char *cellar_alert_name(cellar_alert_kind kind);

/* ---- Assets, and what needs what ------------------------------------------------------------- */

typedef enum cellar_asset_kind {
    CELLAR_ASSET_MODEL,
    CELLAR_ASSET_DATA,
    CELLAR_ASSET_SPLATS,
} cellar_asset_kind;

/* Where several mounted folders have an asset of one name, it describes the last one's. */
typedef struct cellar_asset_info {
    uint32_t size;
    cellar_asset_kind kind;
    uint64_t id; /* cellar_name_id() of its name. */
    const char *name;
    bool dynamic;
    uint32_t harmonic_degree; /* That it was cooked with. `bytes` count the bands that are read. */
    double bounds_min[3];     /* In its own space. */
    double bounds_max[3];
    uint64_t triangles;
    uint64_t splats;
    uint64_t placement_count;
    uint64_t bytes;          /* In memory at full detail, shared or not, without its needs. */
    uint64_t texture_bytes;  /* A part of `bytes`... */
    uint64_t resident_bytes; /* ...and the part that is in memory now. */
} cellar_asset_info;

/* `index` is below cellar_world_info.asset_count, and holds for one generation. */
CELLAR_API cellar_result cellar_world_asset(const cellar_world *world, uint32_t index,
                                            cellar_asset_info *out);
CELLAR_API cellar_result cellar_world_find_asset(const cellar_world *world, uint64_t asset_id,
                                                 cellar_asset_info *out);

/* The cell with this cellar_cell_info.name_id, or 0. It looks through them all: keep the answer
 * until the next generation. */
CELLAR_API cellar_cell_id cellar_world_find_cell(const cellar_world *world, uint64_t name_id);

/* Fails unless the entity is active. Its texts live until the next update, reset or close. */
CELLAR_API cellar_result cellar_world_find_entity(const cellar_world *world, uint64_t id,
                                                  cellar_entity *out);

/* The next five write up to `capacity` ids, and return how many there are: 0 for an unknown cell or
 * asset. `out` may be NULL, to count them. */

CELLAR_API uint32_t cellar_cell_children(const cellar_world *world, cellar_cell_id cell,
                                         cellar_cell_id *out, uint32_t capacity);

/* The models that a cell draws, and the data that its entities need. A proxy draws no models. */
CELLAR_API uint32_t cellar_cell_assets(const cellar_world *world, cellar_cell_id cell,
                                       uint64_t *out, uint32_t capacity);

/* The entities that a resident cell draws with an asset. One of several models comes as often. */
CELLAR_API uint32_t cellar_cell_entities(const cellar_world *world, cellar_cell_id cell,
                                         uint64_t asset_id, uint64_t *out, uint32_t capacity);

/* The assets that this one names as its `needs`; and those that name it. */
CELLAR_API uint32_t cellar_asset_needs(const cellar_world *world, uint64_t asset_id, uint64_t *out,
                                       uint32_t capacity);
CELLAR_API uint32_t cellar_asset_users(const cellar_world *world, uint64_t asset_id, uint64_t *out,
                                       uint32_t capacity);

/* The reverse of cellar_cell_assets(), in steps of any size. It looks at `cell_count` cells from
 * `first_cell`, which counts from 0 to cellar_world_info.cell_count, and returns how many of them
 * need the asset. `out` has room for `cell_count`, or is NULL. */
CELLAR_API uint32_t cellar_asset_cells(const cellar_world *world, uint64_t asset_id,
                                       uint32_t first_cell, cellar_cell_id *out,
                                       uint32_t cell_count);

#ifdef __cplusplus
}
#endif

#endif
