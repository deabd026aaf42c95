/* The manifest, `world.cellar`: everything about a cooked world except its blobs' bytes.
 *
 *   layer -> cells -> geometries -> parts -> mesh blob, material -> textures -> mip blobs
 *
 * Records point at each other by index. Indices hold within one manifest; across generations a
 * thing is known by its id, and a blob by its hash. */
#ifndef CELLAR_FORMATS_MANIFEST_H
#define CELLAR_FORMATS_MANIFEST_H

#include "formats/blob.h"
#include "formats/pak.h"

#define CELLAR_MANIFEST_NAME "world.cellar"
#define CELLAR_MANIFEST_FILE ((cellar_file_kind){.magic = "CLRW", .version = 1})

enum {
    CELLAR_MANIFEST_SECTION_COUNT = 16,
    CELLAR_MANIFEST_MAX_CELLS = 4 << 20,
    /* A reader refuses a longer file unread. */
    CELLAR_MANIFEST_MAX_BYTES = 2000 << 20,
};

/* Consecutive records; each use says of which array. */
typedef struct cellar_range {
    uint32_t first;
    uint32_t count;
} cellar_range;

typedef struct cellar_bounds {
    double min[3];
    double max[3];
} cellar_bounds;

/* An offset into the manifest's text, at which a terminated UTF-8 string starts. */
typedef uint32_t cellar_text_offset;

enum {
    /* Published ahead of its far levels, which are those of the generation before. */
    CELLAR_WORLD_RECORD_PROVISIONAL = 1 << 0,
};

typedef struct cellar_world_record {
    cellar_bounds bounds; /* Of the authored content. */
    double cell_size_m;
    uint64_t placements;
    cellar_text_offset name;
    cellar_text_offset cooker; /* The versions of the cooker and of its libraries. */
    uint32_t flags;
    uint32_t reserved;
} cellar_world_record;
CELLAR_STORED_SIZE(cellar_world_record, 80);

typedef enum cellar_layer_record_strategy {
    CELLAR_LAYER_RECORD_GRID = 0,
    CELLAR_LAYER_RECORD_ALWAYS = 1, /* The cooker gives it leaves only: each is a root. */
    CELLAR_LAYER_RECORD_ZONE = 2,
    CELLAR_LAYER_RECORD_TRIGGER = 3,
} cellar_layer_record_strategy;

enum {
    CELLAR_LAYER_RECORD_SCENERY = 1 << 0, /* It has no entities. */
    CELLAR_LAYER_RECORD_TERRAIN = 1 << 1,
};

typedef struct cellar_layer_record {
    uint64_t id;          /* cellar_hash_name() of the name. */
    cellar_bounds volume; /* Of a zone. */
    cellar_text_offset name;
    uint32_t strategy; /* cellar_layer_record_strategy */
    uint32_t flags;
    uint32_t root_count;   /* The first of its cells. An empty layer has none. */
    cellar_range cells;    /* In `cells`, straight after those of the layer before. */
    float range_m;         /* 0: the viewer's. */
    float draw_distance_m; /* 0: unlimited. */
} cellar_layer_record;
CELLAR_STORED_SIZE(cellar_layer_record, 88);

enum {
    /* This cell or one below it has a play closure: a search for play blobs may skip the rest. */
    CELLAR_CELL_RECORD_LEADS_TO_PLAY = 1 << 0,
    /* Its geometry is its descendants', merged and with their colours baked in. */
    CELLAR_CELL_RECORD_PROXY = 1 << 1,
};

typedef struct cellar_cell_record {
    uint64_t id;          /* cellar_hash_name() of the name. */
    cellar_bounds bounds; /* Holds what it draws, its entities and its children's bounds. */
    double origin[3];     /* What it draws is relative to this, unless it has a frame. */
    cellar_text_offset name;
    uint32_t frame; /* In `frames`, for a piece of a big asset; else CELLAR_NO_INDEX. */
    uint32_t parent;
    cellar_range children; /* In `cells`, after this one. */
    uint16_t layer;
    uint8_t level;
    uint8_t flags;
    float error_m;      /* 0 for a leaf, and never less than a child's. */
    uint32_t triangles; /* Drawn, counting each instance; skirts apart. */
    uint32_t splats;

    /* A geometry with a model id is drawn at each instance that the draw list has for that id.
     * One without is drawn once, at the cell's frame or origin. */
    uint32_t draw_list;      /* In `blobs`, or CELLAR_NO_INDEX. */
    cellar_range geometries; /* In `indices`, each in `geometries`, by rising model id. */
    /* In `indices`, each in `blobs`, rising: all that drawing needs, the draw list included. Of a
     * texture it has the blobs from the coarsest on, up to a whole mip. It may be empty. */
    cellar_range closure;

    /* The placement of a big asset is an entity of that asset's top cell, which is no leaf. */
    uint32_t play; /* In `blobs`, of kind PLAY or GROUND, or CELLAR_NO_INDEX. */
    uint32_t entities;
    /* Like `closure`: `play`, the data that its entities need, and its collision (collision.h). */
    cellar_range play_closure;
} cellar_cell_record;
CELLAR_STORED_SIZE(cellar_cell_record, 152);

/* Where one placement of a big asset stands. It may mirror. */
typedef struct cellar_frame_record {
    double matrix[3][4]; /* Rows; from the asset's space to the world's. */
    uint64_t entity_id;
} cellar_frame_record;
CELLAR_STORED_SIZE(cellar_frame_record, 104);

/* One level of a model, or a cell's own triangles or splats. */
typedef struct cellar_geometry_record {
    uint64_t model_id;  /* As in draw lists; 0 for a cell's own. */
    cellar_range parts; /* In `parts`. */
    uint32_t asset;     /* In `assets`; CELLAR_NO_INDEX for terrain and proxies. */
    uint32_t triangles;
} cellar_geometry_record;
CELLAR_STORED_SIZE(cellar_geometry_record, 24);

/* A piece of splats is a part for its splats, and straight after it one for each band, from the
 * first up. These have no triangles, and their material is CELLAR_NO_INDEX. */
typedef struct cellar_part_record {
    uint32_t mesh; /* In `blobs`, of kind MESH or TERRAIN, or one of those of splats.h. */
    uint32_t material;
    uint32_t triangles;
} cellar_part_record;
CELLAR_STORED_SIZE(cellar_part_record, 12);

static inline bool cellar_part_is_splats(const cellar_part_record *part) {
    return part->material == CELLAR_NO_INDEX;
}

typedef enum cellar_slot_record_use {
    CELLAR_SLOT_RECORD_BASE_COLOR,
    CELLAR_SLOT_RECORD_NORMAL,
    CELLAR_SLOT_RECORD_METAL_ROUGHNESS,
    CELLAR_SLOT_RECORD_EMISSIVE,
    CELLAR_SLOT_RECORD_OCCLUSION,
    CELLAR_SLOT_RECORD_COUNT,
} cellar_slot_record_use;

typedef enum cellar_slot_record_wrap {
    CELLAR_SLOT_RECORD_REPEAT = 0,
    CELLAR_SLOT_RECORD_CLAMP = 1,
    CELLAR_SLOT_RECORD_MIRROR = 2,
} cellar_slot_record_wrap;

/* A material's use of a texture. The transform is that of glTF's KHR_texture_transform. */
typedef struct cellar_slot_record {
    uint32_t texture; /* In `textures`, or CELLAR_NO_INDEX. */
    uint8_t uv_set;   /* 0 or 1. */
    uint8_t wrap_u;   /* cellar_slot_record_wrap */
    uint8_t wrap_v;
    uint8_t reserved;
    float offset[2];
    float scale[2];
    float rotation_rad;
} cellar_slot_record;
CELLAR_STORED_SIZE(cellar_slot_record, 28);

typedef enum cellar_material_record_alpha {
    CELLAR_MATERIAL_RECORD_OPAQUE = 0,
    CELLAR_MATERIAL_RECORD_MASK = 1,
    CELLAR_MATERIAL_RECORD_BLEND = 2,
} cellar_material_record_alpha;

enum {
    CELLAR_MATERIAL_RECORD_DOUBLE_SIDED = 1 << 0,
    CELLAR_MATERIAL_RECORD_UNLIT = 1 << 1,
    CELLAR_MATERIAL_RECORD_KEPT = 1 << 2, /* Its triangles are baked into no level or proxy. */
};

/* glTF's metallic-roughness material. Factors are linear. */
typedef struct cellar_material_record {
    uint64_t id; /* A hash of all that it holds, its textures' content included. */
    cellar_text_offset name;
    cellar_text_offset extras; /* JSON, or empty. */
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    uint16_t alpha_mode; /* cellar_material_record_alpha */
    uint16_t flags;
    cellar_slot_record slots[CELLAR_SLOT_RECORD_COUNT];
} cellar_material_record;
CELLAR_STORED_SIZE(cellar_material_record, 208);

typedef struct cellar_texture_record {
    uint64_t id; /* A hash of its content. Each of its blobs repeats it. */
    cellar_text_offset name;
    uint32_t width;
    uint32_t height;
    uint8_t format; /* cellar_texel_format */
    uint8_t flags;  /* CELLAR_TEXELS_* */
    uint16_t mip_count;
    cellar_range blobs; /* In `indices`, each in `blobs`: coarsest mips first, bands top down. */
} cellar_texture_record;
CELLAR_STORED_SIZE(cellar_texture_record, 32);

typedef enum cellar_asset_record_kind {
    CELLAR_ASSET_RECORD_MODEL = 0,
    CELLAR_ASSET_RECORD_DATA = 1,
    CELLAR_ASSET_RECORD_SPLATS = 2,
} cellar_asset_record_kind;

enum { CELLAR_ASSET_RECORD_DYNAMIC = 1 << 0 };

typedef struct cellar_asset_record {
    uint64_t id;          /* cellar_hash_name() of the name. Assets are sorted by it. */
    cellar_bounds bounds; /* In its own space. */
    uint64_t triangles;
    uint64_t placements;
    uint64_t data_bytes;
    cellar_text_offset name;
    uint16_t kind; /* cellar_asset_record_kind */
    uint16_t flags;
    cellar_range needs; /* In `indices`, each in `assets`: what it names itself. */
    /* In `indices`, each in `blobs`: its pages in order, or all that its level 0 draws with and
     * its collision shapes. */
    cellar_range blobs;
    cellar_range nodes;    /* In `nodes`: how it is drawn apart from any cell... */
    cellar_range fixtures; /* ...and in `fixtures`: how it collides there. */
} cellar_asset_record;
CELLAR_STORED_SIZE(cellar_asset_record, 120);

/* One of an asset's models in full detail, or one leaf of a big model. */
typedef struct cellar_node_record {
    float matrix[3][4]; /* Rows; from the model's space to the asset's. */
    uint32_t geometry;
    uint32_t reserved;
} cellar_node_record;
CELLAR_STORED_SIZE(cellar_node_record, 56);

/* One of an asset's collision shapes, at one of the places that it has in the asset. */
typedef struct cellar_fixture_record {
    float matrix[3][4]; /* Rows; from the shape's space to the asset's. */
    uint32_t blob;
    uint32_t reserved;
} cellar_fixture_record;
CELLAR_STORED_SIZE(cellar_fixture_record, 56);

/* An entity of a dynamic asset. They are sorted by id. */
typedef struct cellar_dynamic_record {
    uint64_t id;
    uint32_t asset;
    uint32_t cell; /* The leaf that it was placed in, which has all its colliders. */
    /* Of a scene's entity: which of the asset's nodes it is, whose model it draws in its own space.
     * CELLAR_NO_INDEX: it draws them all. Past the last node, it draws nothing. */
    uint32_t node;
    float reach_m;      /* Of a scene's entity: along no axis does its model go farther. */
    double position[3]; /* These two: where it was placed, as in its play blob. */
    float linear[3][3];
    uint32_t reserved;
} cellar_dynamic_record;
CELLAR_STORED_SIZE(cellar_dynamic_record, 88);

/* A view of the arrays. It owns nothing. */
typedef struct cellar_manifest {
    cellar_hash checksum; /* Names the generation. Set by reading. */
    const cellar_world_record *world;
    const cellar_layer_record *layers;
    const cellar_cell_record *cells;
    const cellar_frame_record *frames;
    const cellar_geometry_record *geometries;
    const cellar_part_record *parts;
    const cellar_material_record *materials;
    const cellar_texture_record *textures;
    const cellar_asset_record *assets;
    const cellar_node_record *nodes;
    const cellar_fixture_record *fixtures;
    const cellar_dynamic_record *dynamics;
    const cellar_blob_record *blobs; /* By pak, then by offset. */
    const cellar_pak_record *paks;
    const uint32_t *indices;
    const char *text;
    uint32_t layer_count;
    uint32_t cell_count;
    uint32_t frame_count;
    uint32_t geometry_count;
    uint32_t part_count;
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t asset_count;
    uint32_t node_count;
    uint32_t fixture_count;
    uint32_t dynamic_count;
    uint32_t blob_count;
    uint32_t pak_count;
    uint32_t index_count;
    uint32_t text_bytes;
} cellar_manifest;

void cellar_manifest_list_sections(const cellar_manifest *manifest,
                                   cellar_section out[CELLAR_MANIFEST_SECTION_COUNT]);

size_t cellar_manifest_size(const cellar_manifest *manifest);

/* `out` holds cellar_manifest_size() bytes. */
void cellar_manifest_write(const cellar_manifest *manifest, void *out);

/* Makes *out a view of `bytes`, which it may rearrange and which must outlive it. After success
 * every index, range and text is inside its array, every number is finite, the cells form trees
 * whose levels fall, and each closure has its cell's draw list and meshes. */
cellar_format_status cellar_manifest_read(void *bytes, size_t size, cellar_manifest *out);

/* The two halves of cellar_manifest_read(): it checks the file's frame, and then the records. */
cellar_format_status cellar_manifest_view(void *bytes, size_t size, cellar_manifest *out);
bool cellar_manifest_is_sound(const cellar_manifest *manifest);

/* Whether all that the cells of `earlier` point to is in `manifest` too, at the same indices. */
bool cellar_manifest_extends(const cellar_manifest *manifest, const cellar_manifest *earlier);

/* For a manifest, checked or not, that extends a sound one. A cell's *twin* there has its id, and
 * draws and plays the same. Fills `twins`, by cell, with CELLAR_NO_INDEX where it finds none. */
void cellar_manifest_find_twins(const cellar_manifest *manifest, const cellar_manifest *earlier,
                                uint32_t *twins);

/* The verdict of cellar_manifest_is_sound(), sooner: it need not follow the lists of a cell that
 * has a twin. `twins` may be NULL. */
bool cellar_manifest_is_sound_given(const cellar_manifest *manifest, const uint32_t *twins);

/* The same again, but it tells a strategy, kind or mode of a later cooker's from damage. */
cellar_format_status cellar_manifest_check(const cellar_manifest *manifest, const uint32_t *twins);

/* The asset's index, or CELLAR_NO_INDEX. */
uint32_t cellar_manifest_find_asset(const cellar_manifest *manifest, uint64_t id);

/* The entity's index in `dynamics`, or CELLAR_NO_INDEX. */
uint32_t cellar_manifest_find_dynamic(const cellar_manifest *manifest, uint64_t id);

/* Which of the cell's geometries draws a model, or CELLAR_NO_INDEX. */
uint32_t cellar_manifest_find_geometry(const cellar_manifest *manifest,
                                       const cellar_cell_record *cell, uint64_t model_id);

/* The id of a part's material; 0 for splats. */
uint64_t cellar_manifest_material_id(const cellar_manifest *manifest,
                                     const cellar_part_record *part);

/* The highest band that any of the asset's splats have. */
uint32_t cellar_manifest_asset_degree(const cellar_manifest *manifest, uint32_t asset);

/* The splats in one instance of a geometry, and in all of an asset's nodes. */
uint64_t cellar_manifest_geometry_splats(const cellar_manifest *manifest, uint32_t geometry);
uint64_t cellar_manifest_asset_splats(const cellar_manifest *manifest, uint32_t asset);

bool cellar_manifest_closure_has(const cellar_manifest *manifest, cellar_range closure,
                                 uint32_t blob);

#endif
