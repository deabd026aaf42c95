/* Describes a graph as a manifest. */
#ifndef CELLAR_COOK_PACK_MANIFEST_H
#define CELLAR_COOK_PACK_MANIFEST_H

#include "cook/pack/tables.h"

typedef struct cellar_manifest_desc {
    const cellar_graph *graph;
    const cellar_pak_record *paks; /* One for each of the layout's. */
    const char *versions;
    uint32_t number; /* Above 0, and never used before. */
} cellar_manifest_desc;

/* The bytes of `world.cellar`. Fails past a limit. Tables that have made a manifest from the same
 * assets are added to: they spare describing its cells again, and keep what is no longer used. */
GBytes *cellar_pack_manifest(const cellar_context *context, const cellar_manifest_desc *desc,
                             cellar_tables *tables, GError **error);

#endif
