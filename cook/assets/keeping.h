/* Which materials stay draws of their own at every level: those that world.json lists, and those
 * with the extra `cellar_keep`. */
#ifndef CELLAR_COOK_ASSETS_KEEPING_H
#define CELLAR_COOK_ASSETS_KEEPING_H

#include "cook/assets/asset.h"

/* Warns of an extra that says neither yes nor no. */
bool cellar_keeping_is_asked(const cellar_context *context, const cellar_source_asset *asset,
                             const cellar_cooked_material *material);

/* Warns of each listed name that fits no material. */
void cellar_keeping_check_names(const cellar_context *context, const cellar_assets *assets);

#endif
