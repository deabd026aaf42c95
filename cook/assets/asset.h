/* The world's assets, cooked. */
#ifndef CELLAR_COOK_ASSETS_ASSET_H
#define CELLAR_COOK_ASSETS_ASSET_H

#include "cook/assets/model.h"
#include "cook/collision/collision.h"

typedef struct cellar_asset {
    const cellar_source_asset *source;
    bool is_cooked; /* If not, the report says why and the asset holds nothing. */
    uint64_t placements;

    /* A model, scene or capture. */
    cellar_recipe recipe;
    cellar_cooked_material *materials;
    cellar_model **models; /* As many as the recipe has. */
    cellar_asset_collision collision;

    /* Data: its blobs are the pages. */
    const cellar_product *pages;
    uint64_t data_bytes;
} cellar_asset;

typedef struct cellar_assets {
    cellar_asset *at; /* In the world's order. */
    uint32_t count;
} cellar_assets;

/* In the context, it chooses the assets to cook. One that is not admitted holds nothing, and is no
 * error; any other is released when it is done, or put back to be admitted later.
 * Threads: any may call these at once. */
typedef struct cellar_asset_gate {
    bool (*admit)(void *data, const cellar_source_asset *source);
    void (*release)(void *data, const cellar_asset *asset);
    void (*put_back)(void *data, const cellar_source_asset *source);
    void *data;
} cellar_asset_gate;

/* Cooks every asset, placed or not, and reports each that fails. */
cellar_assets cellar_assets_cook(const cellar_context *context);
void cellar_assets_clear(cellar_assets *assets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_assets, cellar_assets_clear)

/* The paths of the files that it was made from, some perhaps twice. They live as long as it. */
GPtrArray *cellar_asset_list_files(const cellar_asset *asset);

/* Stands for all its products. */
cellar_hash cellar_asset_hash(const cellar_asset *asset);

typedef enum cellar_assets_change {
    CELLAR_ASSETS_SAME,
    /* Only textures differ, and the coarse levels that have their colours. Items and leaves are
     * still good, and so is what they point to; parents are not. */
    CELLAR_ASSETS_REPAINTED,
    CELLAR_ASSETS_REPLACED,
} cellar_assets_change;

/* For two cooks of one world.json. Unless they are REPLACED, `kept` is made to hold what `fresh`
 * did and to belong to the same cook, and `fresh` is left only to be cleared. */
cellar_assets_change cellar_assets_take_over(cellar_assets *kept, cellar_assets *fresh);

#endif
