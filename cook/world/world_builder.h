/* A world while it is being read; for this folder alone. */
#ifndef CELLAR_COOK_WORLD_WORLD_BUILDER_H
#define CELLAR_COOK_WORLD_WORLD_BUILDER_H

#include "cook/world/json_fields.h"
#include "cook/world/world.h"

#define CELLAR_COORDINATE_RANGE \
    ((cellar_number_range){-CELLAR_WORLD_MAX_COORDINATE_M, CELLAR_WORLD_MAX_COORDINATE_M})

typedef struct cellar_builder {
    cellar_source_world world; /* First, so that a world's address is its builder's. */
    const char *folder;        /* Absolute. */
    GPtrArray *blocks;         /* All that the world points to. */
    GPtrArray *asset_names;    /* Ends with NULL. */
    GHashTable *asset_indices; /* From name to index + 1. */
} cellar_builder;

/* These return memory that lives as long as the world. */
void *cellar_builder_allocate(cellar_builder *builder, size_t count, size_t item_bytes);
const char *cellar_builder_copy(cellar_builder *builder, const char *text);
cellar_source_file cellar_builder_name_file(cellar_builder *builder, const char *written_path);

/* Makes the assets, whose names are sorted, the world's. */
void cellar_builder_set_assets(cellar_builder *builder, cellar_source_asset *assets,
                               uint32_t count);

/* Reports a name that is too long or that no CSV cell could match, on the line of `key`. */
bool cellar_builder_check_name(const cellar_fields *fields, const char *key, const char *name);

/* Reads the "min" and "max" that the object must have. False if it reported a fault. */
bool cellar_builder_read_box(const cellar_fields *box, double min[3], double max[3]);

/* One part of world.json each; `top` is its outermost object. */
void cellar_builder_read_assets(cellar_builder *builder, const cellar_fields *top);
void cellar_builder_read_layers(cellar_builder *builder, const cellar_fields *top);
void cellar_builder_read_terrain(cellar_builder *builder, const cellar_fields *top);

#endif
