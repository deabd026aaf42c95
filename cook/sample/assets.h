/* The sample's asset files. */
#ifndef CELLAR_COOK_SAMPLE_ASSETS_H
#define CELLAR_COOK_SAMPLE_ASSETS_H

#include "cook/sample/clay.h"
#include "cook/sample/staging.h"

/* Writes models/NAME.glb, and lists it in `assets`, the object of that name in world.json. */
bool cellar_assets_write_model(cellar_staging *staging, const cellar_clay *shape, const char *name,
                               json_t *assets, GError **error);

/* The same for every model and sound of the sample. */
bool cellar_assets_write_all(cellar_staging *staging, json_t *assets, GError **error);

#endif
