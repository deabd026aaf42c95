/* Describes a graph as a manifest. */
#ifndef CELLAR_COOK_PACK_MANIFEST_H
#define CELLAR_COOK_PACK_MANIFEST_H

#include "cook/pack/layout.h"

/* The bytes of `world.cellar`. `paks` has a record for each of the layout's. Fails past a limit. */
GBytes *cellar_pack_manifest(const cellar_context *context, const cellar_graph *graph,
                             const cellar_layout *layout, const cellar_pak_record *paks,
                             const char *cooker, GError **error);

#endif
