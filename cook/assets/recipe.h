/* What an imported scene means as an asset: which models it has, and where they stand. A recipe is
 * small and names its triangles by hash, so a cook that has it need not open the file again. */
#ifndef CELLAR_COOK_ASSETS_RECIPE_H
#define CELLAR_COOK_ASSETS_RECIPE_H

#include "cook/geometry/space.h"
#include "cook/import/scene.h"
#include "cook/steps/product.h"
#include "cook/world/world.h"

/* Names, paths and properties are offsets for cellar_product_text(). */

typedef struct cellar_recipe_image {
    cellar_hash embedded; /* Of its bytes, if they are inside the model's file. */
    uint32_t is_embedded;
    uint32_t name;
    uint32_t path; /* Empty if it is embedded or missing. */
    uint32_t reserved;
} cellar_recipe_image;

/* One of a model's materials. */
typedef struct cellar_recipe_paint {
    uint32_t material;
    uint32_t channels;
} cellar_recipe_paint;

/* One of the scene's primitives, as part of a model. */
typedef struct cellar_recipe_part {
    cellar_affine matrix;
    uint32_t mesh;
    uint32_t primitive;
    uint32_t paint;
    uint32_t level; /* Above 0 for a hand-made level. Parts are sorted by it. */
} cellar_recipe_part;

typedef struct cellar_recipe_model {
    cellar_hash triangles; /* Stands for all that its parts hold. */
    uint64_t id;
    double scale; /* The greatest at which the file's own nodes use it. */
    cellar_range parts;
    cellar_range paints;
    int32_t lattice_log2;
    uint32_t hand_made_count;
} cellar_recipe_model;

/* For a scene asset each is an entity; otherwise they are drawn together as one. */
typedef struct cellar_recipe_node {
    cellar_affine matrix; /* To the asset's space, with its `scale` and `up` applied. */
    uint32_t model;       /* Or CELLAR_NO_INDEX. */
    uint32_t id;
    uint32_t properties; /* As cellar_placement_properties() has them. */
    uint32_t properties_bytes;
} cellar_recipe_node;

typedef struct cellar_recipe {
    const cellar_product *product;
    const cellar_recipe_image *images;
    const cellar_material_record *materials; /* A slot's `texture` is in `images`. */
    const cellar_recipe_paint *paints;
    const cellar_recipe_part *parts;
    const cellar_recipe_model *models;
    const cellar_recipe_node *nodes;
    uint32_t material_count;
    uint32_t model_count;
    uint32_t node_count;
    uint32_t collision_node_count; /* Of the scene. They are not among `nodes`. */
} cellar_recipe;

#define CELLAR_RECIPE_IMAGES_TAG "IMAG"
#define CELLAR_RECIPE_MATERIALS_TAG "MATL"

/* Fails if the scene is past a limit. */
bool cellar_recipe_write(const cellar_scene *scene, const cellar_source_asset *asset,
                         cellar_draft *draft, GError **error);

/* The images and materials alone: the part of the above that concerns looks. */
void cellar_recipe_write_looks(const cellar_scene *scene, cellar_draft *draft);

/* For an asset that is one model at its origin, and has no scene. */
void cellar_recipe_write_lone_model(const cellar_source_asset *asset, cellar_draft *draft);

cellar_recipe cellar_recipe_read(const cellar_product *product);

#endif
