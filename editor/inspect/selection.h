/* What the user has chosen in the world. It holds ids that outlast a reload, and is emptied when
 * the world closes.
 *
 * Signals:
 *   chosen: something was chosen, perhaps again.
 *   changed: that, or it was emptied, or what it holds has moved or passed to another cell. */
#ifndef CELLAR_EDITOR_INSPECT_SELECTION_H
#define CELLAR_EDITOR_INSPECT_SELECTION_H

#include <cellar.h>
#include <glib-object.h>

typedef struct cellar_selected {
    uint64_t entity;       /* 0 for a whole cell. */
    uint64_t cell_name_id; /* With an entity, the cell that last drew it; 0 if that is not known. */
    double bounds_min[3];
    double bounds_max[3];
} cellar_selected;

#define CELLAR_TYPE_SELECTION cellar_selection_get_type()
G_DECLARE_FINAL_TYPE(CellarSelection, cellar_selection, CELLAR, SELECTION, GObject)

CellarSelection *cellar_selection_new(void);

/* NULL empties it. */
void cellar_selection_set(CellarSelection *self, const cellar_selected *selected);
void cellar_selection_set_cell(CellarSelection *self, const cellar_cell_info *cell);

/* Says where the same thing is now. */
void cellar_selection_revise(CellarSelection *self, const cellar_selected *selected);

/* NULL while it is empty. Valid until it changes. */
const cellar_selected *cellar_selection_get(CellarSelection *self);

#endif
