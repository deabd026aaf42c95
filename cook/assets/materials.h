/* Cooks the textures that a model's file names, and gives its materials their ids. */
#ifndef CELLAR_COOK_ASSETS_MATERIALS_H
#define CELLAR_COOK_ASSETS_MATERIALS_H

#include "cook/assets/model_file.h"
#include "cook/assets/shape.h"

/* Fills one material for each of the recipe's. An image that cannot be read is a warning and a
 * placeholder; any other failure is reported and gives false. */
bool cellar_materials_cook(const cellar_context *context, const cellar_source_asset *asset,
                           cellar_model_file *file, cellar_cooked_material *out);

#endif
