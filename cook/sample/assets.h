/* The sample's asset files. */
#ifndef CELLAR_COOK_SAMPLE_ASSETS_H
#define CELLAR_COOK_SAMPLE_ASSETS_H

#include "cook/sample/draft.h"
#include "cook/sample/shape.h"

/* Writes models/NAME.glb, and lists it in `assets`, the object of that name in world.json. */
bool cellar_assets_write_model(cellar_draft *draft, const cellar_shape *shape, const char *name,
                               json_t *assets, GError **error);

/* The same for every model and sound of the sample. */
bool cellar_assets_write_all(cellar_draft *draft, json_t *assets, GError **error);

#endif
