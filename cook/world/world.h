/* An authored world: what world.json says, checked, with its patterns expanded.
 * A world is read-only once made, so threads may share it. It owns all that it points to. */
#ifndef CELLAR_COOK_WORLD_WORLD_H
#define CELLAR_COOK_WORLD_WORLD_H

#include "cook/world/report.h"

#define CELLAR_WORLD_FILE_NAME "world.json"
#define CELLAR_WORLD_DEFAULT_CELL_SIZE_M 128.0
#define CELLAR_WORLD_MIN_CELL_SIZE_M 0.01
#define CELLAR_WORLD_MAX_CELL_SIZE_M 1e6
#define CELLAR_WORLD_MAX_COORDINATE_M 1e7
#define CELLAR_WORLD_MIN_SCALE 1e-9
#define CELLAR_WORLD_MAX_SCALE 1e9
#define CELLAR_WORLD_NO_ASSET UINT32_MAX

enum {
    CELLAR_WORLD_VERSION = 1,
    CELLAR_WORLD_MAX_JSON_BYTES = 64 << 20,
    CELLAR_WORLD_MAX_ASSETS = 1000000,
    CELLAR_WORLD_MAX_LAYERS = 4096,
    CELLAR_WORLD_MAX_NAME_BYTES = 1024,
    CELLAR_WORLD_MAX_TERRAIN_SAMPLES = 32769, /* Along one side. */
};

/* A file that the world names. Both are NULL where it names none. */
typedef struct cellar_source_file {
    const char *name; /* For messages: relative to world.json, with forward slashes. */
    const char *path; /* For opening: absolute. */
} cellar_source_file;

typedef enum cellar_source_kind {
    CELLAR_SOURCE_MODEL,
    CELLAR_SOURCE_SPLATS,
    CELLAR_SOURCE_DATA,
} cellar_source_kind;

typedef enum cellar_source_up {
    CELLAR_SOURCE_UP_DEFAULT, /* Only in requests: a world holds what it turned out to be. */
    CELLAR_SOURCE_UP_Y,
    CELLAR_SOURCE_UP_MINUS_Y,
    CELLAR_SOURCE_UP_Z,
} cellar_source_up;

typedef enum cellar_source_collision {
    CELLAR_SOURCE_COLLISION_NODES, /* The model's own collision nodes, if it has any. */
    CELLAR_SOURCE_COLLISION_NONE,
    CELLAR_SOURCE_COLLISION_MESH,
    CELLAR_SOURCE_COLLISION_CONVEX,
    CELLAR_SOURCE_COLLISION_FILE,
} cellar_source_collision;

/* Which side of a box a capture's splats are kept on. */
typedef enum cellar_source_crop {
    CELLAR_SOURCE_CROP_NONE,
    CELLAR_SOURCE_CROP_INSIDE,
    CELLAR_SOURCE_CROP_OUTSIDE,
} cellar_source_crop;

typedef struct cellar_source_asset {
    const char *name;
    uint64_t id;             /* cellar_hash_name() of the name. */
    cellar_source_file file; /* NULL in an asset whose "source" was reported as wrong. */
    cellar_source_kind kind;
    cellar_source_up up;
    double scale;
    cellar_source_collision collision;
    cellar_source_file collision_file;
    bool dynamic;
    bool scene;
    const uint32_t *needs; /* Indices of assets, ascending. They never form a cycle. */
    uint32_t need_count;
    cellar_source_crop crop;
    double crop_min[3]; /* After `up` and `scale`. */
    double crop_max[3];
} cellar_source_asset;

typedef enum cellar_source_stream {
    CELLAR_SOURCE_STREAM_GRID,
    CELLAR_SOURCE_STREAM_ALWAYS,
    CELLAR_SOURCE_STREAM_ZONE,
    CELLAR_SOURCE_STREAM_TRIGGER,
} cellar_source_stream;

typedef struct cellar_source_layer {
    const char *name;
    uint64_t id; /* cellar_hash_name() of the name. */
    cellar_source_stream stream;
    double volume_min[3]; /* Of a zone. */
    double volume_max[3];
    bool entities;
    double range_m;                  /* 0: the viewer's. */
    double draw_distance_m;          /* 0: no limit. */
    const cellar_source_file *files; /* Of placements, sorted by name. None is in two layers. */
    uint32_t file_count;
} cellar_source_layer;

typedef struct cellar_source_terrain {
    cellar_source_file heightmap;
    cellar_source_file colormap;
    double size_m[2]; /* Along X and Z. */
    double origin_m[2];
    double height_m[2];  /* Of the lowest and highest possible value; unused for .hgt. */
    uint32_t samples[2]; /* Columns and rows; 0 when not given. */
} cellar_source_terrain;

/* An entry of a layer's "placements", with or without wildcards. */
typedef struct cellar_source_pattern {
    const char *text; /* With forward slashes. */
    uint64_t matches; /* The digest of its expansion. */
} cellar_source_pattern;

typedef struct cellar_source_world {
    const char *name;
    double cell_size_m;
    const cellar_source_terrain *terrain; /* NULL without one, or when it was reported as wrong. */
    const cellar_source_asset *assets;    /* Sorted by the bytes of their names. */
    uint32_t asset_count;
    const cellar_source_layer *layers; /* As listed. */
    uint32_t layer_count;
    const char *const *kept_materials; /* Names, in which `*` and `?` are wildcards. */
    uint32_t kept_material_count;

    /* The world of one model: its only asset stands once at the origin, in its only layer. */
    bool single_file;

    const char *folder;                    /* Absolute: where names and patterns start. */
    const cellar_source_pattern *patterns; /* Of all layers. */
    uint32_t pattern_count;
} cellar_source_world;

/* Reads the bytes of the world.json at `path`, and lists the folders that its layers name. Assets
 * and terrain files are left for their readers to find missing.
 *
 * Every fault goes to `report`. The result is NULL only when nothing could be understood; otherwise
 * it is consistent and holds all that was usable, so that the caller can look for further errors
 * before it fails on those in the report. */
cellar_source_world *cellar_source_world_parse(const void *bytes, size_t size, const char *path,
                                               cellar_report *report);

/* Whether `source` names a world.json or its folder, and not one model. */
bool cellar_source_is_world(const char *source);

/* The world of one model, scene or splat file. A scale of 0 means 1. `collision` is NULL, or
 * a word or a path that cellar_source_collision_parse() takes. */
cellar_source_world *cellar_source_world_of_file(const char *path, cellar_source_up up,
                                                 double scale, const char *collision);

void cellar_source_world_free(cellar_source_world *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_source_world, cellar_source_world_free)

/* The asset's index, or CELLAR_WORLD_NO_ASSET. */
uint32_t cellar_source_world_find_asset(const cellar_source_world *world, const char *name);

/* The assets' names in order, ending with NULL. */
const char *const *cellar_source_world_asset_names(const cellar_source_world *world);

/* Reads "none", "mesh", "convex", or a file's name, which is known by its dot. */
bool cellar_source_collision_parse(const char *text, cellar_source_collision *collision);

/* Reads "y", "-y" or "z". */
bool cellar_source_up_parse(const char *text, cellar_source_up *up);

/* The asset's `up` and `scale` as a row-major 3x3 matrix, to apply to its file's own points. */
void cellar_source_asset_matrix(const cellar_source_asset *asset, double matrix[9]);

#endif
