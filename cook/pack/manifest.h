/* Describes a graph as a manifest. */
#ifndef CELLAR_COOK_PACK_MANIFEST_H
#define CELLAR_COOK_PACK_MANIFEST_H

#include "cook/pack/tables.h"

/* The last manifest that some tables made whole. */
typedef struct cellar_base {
    GBytes *file;
    cellar_manifest manifest; /* A view of it. */
    uint32_t number;
} cellar_base;

typedef struct cellar_manifest_desc {
    const cellar_graph *graph;
    const cellar_pak_record *paks; /* One for each of the layout's. */
    const char *versions;
    uint32_t number;         /* Above 0, and never used before. */
    const cellar_base *base; /* NULL for new tables. */
    bool may_amend;          /* The output folder keeps the base. */
} cellar_manifest_desc;

/* Fills the tables, for which the paks' records need not be ready. Tables that have made a manifest
 * from the same assets are added to: they spare describing its cells again, and keep what is no
 * longer used. */
void cellar_pack_describe(const cellar_context *context, const cellar_manifest_desc *desc,
                          cellar_tables *tables);

/* Then the bytes of `world.cellar`: a manifest, or an amendment to the base. Fails past a limit. */
GBytes *cellar_pack_manifest(const cellar_context *context, const cellar_manifest_desc *desc,
                             const cellar_tables *tables, GError **error);

#endif
