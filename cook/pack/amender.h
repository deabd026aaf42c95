/* Spells a manifest as an amendment to an earlier one, without ever putting it together. */
#ifndef CELLAR_COOK_PACK_AMENDER_H
#define CELLAR_COOK_PACK_AMENDER_H

#include "formats/manifest.h"

#include <glib.h>

/* `base` is a view of `base_file`. NULL if the two differ too much for it to be worth while. */
GBytes *cellar_amend(GBytes *base_file, const cellar_manifest *base,
                     const cellar_manifest *manifest);

#endif
