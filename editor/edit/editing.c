#include "editor/edit/editing.h"

/* Half the width of the box that stands for a placement until its model is drawn. */
static const double STAND_IN_M = 0.5;

CellarDocument *cellar_editing_get_document(gpointer panel) {
    return cellar_workspace_get_document(cellar_panel_get_workspace(panel));
}

static CellarSelection *selection_of(gpointer panel) {
    return cellar_workspace_get_selection(cellar_panel_get_workspace(panel));
}

cellar_screen cellar_editing_get_screen(gpointer panel) {
    GtkWidget *viewport = GTK_WIDGET(cellar_panel_get_viewport(panel));
    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(cellar_panel_get_workspace(panel));
    return (cellar_screen){
        .camera = cellar_viewpoint_get_camera(viewpoint),
        .width = MAX(gtk_widget_get_width(viewport), 1),
        .height = MAX(gtk_widget_get_height(viewport), 1),
    };
}

void cellar_editing_follow(gpointer panel, GCallback handler) {
    g_signal_connect_object(cellar_editing_get_document(panel), "changed", handler, panel,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(selection_of(panel), "changed", handler, panel, G_CONNECT_SWAPPED);
}

cellar_row *cellar_editing_copy_selected(gpointer panel) {
    const cellar_selected *selected = cellar_selection_get(selection_of(panel));
    if (selected == NULL) {
        return NULL;
    }
    return cellar_document_copy_row(cellar_editing_get_document(panel), selected->entity);
}

cellar_selected cellar_editing_stand_in(const cellar_row *row) {
    cellar_selected selected = {.entity = row->entity};
    for (int axis = 0; axis < 3; axis++) {
        selected.bounds_min[axis] = row->pose.position[axis] - STAND_IN_M;
        selected.bounds_max[axis] = row->pose.position[axis] + STAND_IN_M;
    }
    return selected;
}

void cellar_editing_select(gpointer panel, uint64_t entity) {
    g_autoptr(cellar_row) row =
        cellar_document_copy_row(cellar_editing_get_document(panel), entity);
    if (row == NULL) {
        cellar_selection_set(selection_of(panel), NULL);
        return;
    }
    const cellar_selected *old = cellar_selection_get(selection_of(panel));
    if (old != NULL && old->entity == entity) {
        return;
    }

    const cellar_selected selected = cellar_editing_stand_in(row);
    cellar_selection_set(selection_of(panel), &selected);
}

bool cellar_editing_set(gpointer panel, const cellar_row *row, GError **error) {
    CellarDocument *document = cellar_editing_get_document(panel);
    cellar_edits *edits = cellar_document_get_edits(document);
    g_autoptr(cellar_row) old = cellar_edits_get(edits, row->entity);
    if (cellar_row_equal(old, row)) {
        return true;
    }
    if (!cellar_edits_set(edits, row, error)) {
        return false;
    }
    cellar_document_commit(document);
    return true;
}

void cellar_editing_finish_typing(gpointer panel) {
    gtk_widget_grab_focus(GTK_WIDGET(cellar_panel_get_viewport(panel)));
}

const char *cellar_editing_name_of(const cellar_row *row) {
    /* An id that begins with '#' only pins a row's identity. */
    const bool has_name = row->id[0] != '\0' && row->id[0] != '#';
    return has_name || row->asset[0] == '\0' ? row->id : row->asset;
}
