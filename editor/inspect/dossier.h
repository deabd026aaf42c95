/* What the inspector says of a cell, a placement or an asset: the runtime's answers, in words. It
 * holds copies, and makes no widget. */
#ifndef CELLAR_EDITOR_INSPECT_DOSSIER_H
#define CELLAR_EDITOR_INSPECT_DOSSIER_H

#include "editor/inspect/usage.h"

/* A fact, or a link to another subject. */
typedef struct cellar_dossier_line {
    char *name;
    char *value;
    const char *action; /* Of a link; it takes `target`. */
    uint64_t target;
} cellar_dossier_line;

typedef struct cellar_dossier_section {
    const char *title;
    GArray *lines; /* cellar_dossier_line */
    guint omitted_count;
} cellar_dossier_section;

typedef struct cellar_dossier {
    char *title;
    char *subtitle;
    char *why;        /* May be NULL. */
    GArray *sections; /* cellar_dossier_section; none is empty. */
} cellar_dossier;

/* `cell` may be 0, and `entity` too. No section has more than `limit` links. */
cellar_dossier *cellar_dossier_of_selection(const cellar_world *world, cellar_cell_id cell,
                                            uint64_t entity, guint limit);

/* `uses` is NULL while they are looked for. */
cellar_dossier *cellar_dossier_of_asset(const cellar_world *world, uint64_t asset_id,
                                        const cellar_uses *uses, guint limit);

void cellar_dossier_free(cellar_dossier *dossier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_dossier, cellar_dossier_free)

#endif
