/* Which solids an asset has, and with which of its nodes each stands. */
#ifndef CELLAR_COOK_COLLISION_PLAN_H
#define CELLAR_COOK_COLLISION_PLAN_H

#include "cook/assets/model.h"
#include "cook/collision/solid.h"

/* Of uint32_t: for each node of the recipe, its first solid or CELLAR_NO_INDEX. */
#define CELLAR_NODE_SOLIDS_TAG "NODE"
/* Of uint32_t: the solids that belong to no node. */
#define CELLAR_LOOSE_SOLIDS_TAG "LOOS"

typedef struct cellar_collision_plan {
    const cellar_source_asset *asset;
    const cellar_recipe *recipe;
    cellar_model *const *models;
    const cellar_scene *scene; /* Of the collision file, if the asset names one. */
    double cell_size_m;
} cellar_collision_plan;

/* Fails if the collision reaches past the world's limit. */
bool cellar_collision_plan_write(const cellar_collision_plan *plan, cellar_draft *draft,
                                 GError **error);

#endif
