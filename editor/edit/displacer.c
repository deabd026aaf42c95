#include "editor/edit/displacer.h"

#include "editor/edit/editing.h"

static const char KEY[] = "cellar-displacer";

typedef struct displacer {
    cellar_row *cooked; /* The selected row as the drawn generation has it; or NULL. */
    uint32_t generation;
    bool displaces;
} displacer;

static void free_displacer(gpointer data) {
    displacer *self = data;
    cellar_row_free(self->cooked);
    g_free(self);
}

static bool have_one_pose(const cellar_row *a, const cellar_row *b) {
    cellar_row posed = *a;
    posed.pose = b->pose;
    return cellar_row_equal(a, &posed);
}

/* The runtime draws no markers, so nothing else would move the box around one. */
static void carry_selection(CellarPanel *panel, const cellar_row *row) {
    CellarSelection *selection = cellar_workspace_get_selection(cellar_panel_get_workspace(panel));
    const cellar_selected selected = cellar_editing_stand_in(row);
    cellar_selection_revise(selection, &selected);
}

static void follow(CellarPanel *panel) {
    displacer *self = g_object_get_data(G_OBJECT(panel), KEY);
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(panel);
    if (row == NULL || self->cooked == NULL || row->entity != self->cooked->entity) {
        cellar_edits *edits = cellar_document_get_edits(cellar_editing_get_document(panel));
        cellar_row_free(self->cooked);
        self->cooked = row != NULL ? cellar_edits_get(edits, row->entity) : NULL;
    }

    const bool displaced = self->displaces;
    self->displaces = self->cooked != NULL && !have_one_pose(self->cooked, row);
    if (self->displaces) {
        double change[12];
        cellar_gizmo_change_between(self->cooked, row, change);
        cellar_viewport_displace(cellar_panel_get_viewport(panel), row->entity, change);
    } else if (displaced) {
        cellar_viewport_displace(cellar_panel_get_viewport(panel), 0, NULL);
    }
    if (row != NULL && row->asset[0] == '\0') {
        carry_selection(panel, row);
    }
}

/* A generation that lacks the very last edit is followed by one that has it. */
static void take_as_cooked(CellarPanel *panel) {
    displacer *self = g_object_get_data(G_OBJECT(panel), KEY);
    g_clear_pointer(&self->cooked, cellar_row_free);
    follow(panel);
}

static void on_advanced(CellarPanel *panel) {
    displacer *self = g_object_get_data(G_OBJECT(panel), KEY);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(cellar_workspace_get_world(cellar_panel_get_workspace(panel)), &info);
    if (info.generation != self->generation) {
        self->generation = info.generation;
        take_as_cooked(panel);
    }
}

void cellar_displacer_install(CellarPanel *panel) {
    g_object_set_data_full(G_OBJECT(panel), KEY, g_new0(displacer, 1), free_displacer);
    cellar_editing_follow(panel, G_CALLBACK(follow));
    cellar_panel_follow(panel, "advanced", G_CALLBACK(on_advanced));
    g_signal_connect_object(cellar_editing_get_document(panel), "loaded",
                            G_CALLBACK(take_as_cooked), panel, G_CONNECT_SWAPPED);
}
