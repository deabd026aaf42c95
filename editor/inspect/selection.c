#include "editor/inspect/selection.h"

#include <string.h>

struct _CellarSelection {
    GObject parent_instance;
    bool is_set;
    cellar_selected selected;
};

G_DEFINE_FINAL_TYPE(CellarSelection, cellar_selection, G_TYPE_OBJECT)

enum { SIGNAL_CHOSEN, SIGNAL_CHANGED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

CellarSelection *cellar_selection_new(void) {
    return g_object_new(CELLAR_TYPE_SELECTION, NULL);
}

void cellar_selection_set(CellarSelection *self, const cellar_selected *selected) {
    if (selected == NULL && !self->is_set) {
        return;
    }
    self->is_set = selected != NULL;
    if (selected != NULL) {
        self->selected = *selected;
        g_signal_emit(self, signals[SIGNAL_CHOSEN], 0);
    }
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

void cellar_selection_set_cell(CellarSelection *self, const cellar_cell_info *cell) {
    cellar_selected selected = {.cell_name_id = cell->name_id};
    memcpy(selected.bounds_min, cell->bounds_min, sizeof(selected.bounds_min));
    memcpy(selected.bounds_max, cell->bounds_max, sizeof(selected.bounds_max));
    cellar_selection_set(self, &selected);
}

static bool is_same_place(const cellar_selected *a, const cellar_selected *b) {
    for (int axis = 0; axis < 3; axis++) {
        if (a->bounds_min[axis] != b->bounds_min[axis] ||
            a->bounds_max[axis] != b->bounds_max[axis]) {
            return false;
        }
    }
    return a->cell_name_id == b->cell_name_id;
}

void cellar_selection_revise(CellarSelection *self, const cellar_selected *selected) {
    g_return_if_fail(self->is_set && selected->entity == self->selected.entity);
    if (!is_same_place(&self->selected, selected)) {
        self->selected = *selected;
        g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
    }
}

const cellar_selected *cellar_selection_get(CellarSelection *self) {
    return self->is_set ? &self->selected : NULL;
}

static void cellar_selection_class_init(CellarSelectionClass *class G_GNUC_UNUSED) {
    const GType type = CELLAR_TYPE_SELECTION;
    signals[SIGNAL_CHOSEN] =
        g_signal_new("chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_CHANGED] =
        g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void cellar_selection_init(CellarSelection *self G_GNUC_UNUSED) {
}
