/* The import step: a model's file as a recipe, and as a scene for the steps that must run. */
#ifndef CELLAR_COOK_ASSETS_MODEL_FILE_H
#define CELLAR_COOK_ASSETS_MODEL_FILE_H

#include "cook/assets/recipe.h"
#include "cook/steps/context.h"

typedef struct cellar_model_file cellar_model_file;

/* Reports the file's warnings. It imports the file only if no recipe is known for these bytes.
 * One that outweighs the context's allowance gives CELLAR_IMPORT_ERROR_OVER_ALLOWANCE. */
cellar_model_file *cellar_model_file_open(const cellar_context *context,
                                          const cellar_source_asset *asset, GError **error);

/* Frees the scene. The recipe lives on with the steps. */
void cellar_model_file_close(cellar_model_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_model_file, cellar_model_file_close)

const cellar_recipe *cellar_model_file_recipe(const cellar_model_file *file);

/* Stands for the bytes that were read and for how they were read, wherever they lie. */
cellar_hash cellar_model_file_hash(const cellar_model_file *file);

/* Appends the paths of the files that were read to make the recipe. They live as long as it. */
void cellar_recipe_list_files(const cellar_recipe *recipe, GPtrArray *paths);

/* The scene that the recipe was made from. Threads: any may call this at once. */
const cellar_scene *cellar_model_file_scene(cellar_model_file *file, GError **error);

#endif
