/* The step that gives an asset its collision, and that collision as cells use it. */
#ifndef CELLAR_COOK_COLLISION_COLLISION_H
#define CELLAR_COOK_COLLISION_COLLISION_H

#include "cook/collision/plan.h"

/* All zero for an asset that has none. It lives on with the steps. */
typedef struct cellar_asset_collision {
    const cellar_product *product;
    cellar_recipe file_recipe; /* Of the collision file, if the asset names one. */
    const cellar_solid *solids;
    const uint32_t *node_solids;
    const uint32_t *loose; /* In `solids`: those that stand in the asset's space, with no node. */
    uint32_t loose_count;
} cellar_asset_collision;

bool cellar_asset_collision_cook(const cellar_context *context, const cellar_source_asset *asset,
                                 cellar_model_file *file, cellar_model *const *models,
                                 cellar_asset_collision *out, GError **error);

/* A capture has no surface, so only a collision file gives it any. */
bool cellar_capture_collision_cook(const cellar_context *context, const cellar_source_asset *asset,
                                   const cellar_recipe *recipe, cellar_model *const *models,
                                   cellar_asset_collision *out, GError **error);

/* The solid of one of the recipe's nodes, or NULL. That of a big model is the first of an array,
 * with one for each branch. */
const cellar_solid *cellar_asset_collision_of_node(const cellar_asset_collision *collision,
                                                   size_t node);

#endif
