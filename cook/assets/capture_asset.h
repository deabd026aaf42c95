/* The step that reads a splat capture and gives it all its levels. To cells it is one model. */
#ifndef CELLAR_COOK_ASSETS_CAPTURE_ASSET_H
#define CELLAR_COOK_ASSETS_CAPTURE_ASSET_H

#include "cook/assets/asset.h"

/* Sets the asset's recipe, model and collision, and reports the file's warnings. */
bool cellar_capture_asset_cook(const cellar_context *context, cellar_asset *asset, GError **error);

/* Appends the paths of a capture's side files. They live as long as the recipe. */
void cellar_capture_asset_list_files(const cellar_recipe *recipe, GPtrArray *paths);

#endif
