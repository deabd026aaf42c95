/* What a file is, where the world does not say. */
#ifndef CELLAR_COOK_WORLD_ASSET_KIND_H
#define CELLAR_COOK_WORLD_ASSET_KIND_H

#include "cook/world/world.h"

/* Goes by the extension, and looks into a .ply or .json. An unknown one gives data, and false. */
bool cellar_asset_kind_guess(const char *path, cellar_source_kind *kind);

/* Whether it is the meta.json of a splat capture in the SOG format. */
bool cellar_path_is_sog_meta(const char *path);

/* The up axis of an asset that names none. */
cellar_source_up cellar_asset_kind_up(cellar_source_kind kind, const char *path);

/* `extension` is without its dot, and matches in any letter case. */
bool cellar_path_has_extension(const char *path, const char *extension);

#endif
