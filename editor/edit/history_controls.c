#include "editor/edit/history_controls.h"

#include "editor/edit/editing.h"
#include "editor/edit/save_dialogs.h"

struct _CellarHistoryControls {
    CellarPanel parent_instance;
    GtkWidget *save;
    GtkWidget *undo;
    GtkWidget *redo;
};

G_DEFINE_FINAL_TYPE(CellarHistoryControls, cellar_history_controls, CELLAR_TYPE_PANEL)

static void on_save(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                    gpointer self) {
    cellar_editing_finish_typing(self);
    CellarDocument *document = cellar_editing_get_document(self);
    if (cellar_document_has_unsaved(document)) {
        cellar_document_save(document);
    } else {
        cellar_workspace_announce(cellar_panel_get_workspace(self), "Nothing to save");
    }
}

static void step(CellarHistoryControls *self, uint64_t (*take_step)(cellar_edits *edits)) {
    CellarDocument *document = cellar_editing_get_document(self);
    cellar_edits *edits = cellar_document_get_edits(document);
    const uint32_t earlier_clashes = cellar_edits_count_clashes(edits);
    const uint64_t entity = take_step(edits);
    cellar_document_commit(document);
    cellar_editing_select(self, entity);
    if (cellar_edits_count_clashes(edits) > earlier_clashes) {
        cellar_workspace_announce(cellar_panel_get_workspace(self),
                                  "That row has changed outside since. Saving asks which to keep.");
    }
}

static void on_undo(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                    gpointer self) {
    step(self, cellar_edits_undo);
}

static void on_redo(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                    gpointer self) {
    step(self, cellar_edits_redo);
}

static void show_step(GtkWidget *button, const char *verb, const char *label) {
    g_autofree char *text = g_strjoin(" ", verb, label, NULL);
    gtk_widget_set_tooltip_text(button, text);
}

static void show_unsaved(CellarHistoryControls *self, const cellar_edits *edits) {
    g_autoptr(GPtrArray) unsaved = cellar_edits_list_unsaved(edits);
    /* Only the button: the key must still reach what is being typed into a field. */
    gtk_widget_set_sensitive(self->save, unsaved->len > 0);
    if (unsaved->len == 0) {
        gtk_widget_remove_css_class(self->save, "suggested-action");
        gtk_widget_set_tooltip_text(self->save, "Everything Is Saved");
        return;
    }
    g_autofree char *text =
        g_strdup_printf("Save %u Changed Placement%s", unsaved->len, unsaved->len == 1 ? "" : "s");
    gtk_widget_add_css_class(self->save, "suggested-action");
    gtk_widget_set_tooltip_text(self->save, text);
}

static void show_document(CellarHistoryControls *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarDocument *document = cellar_editing_get_document(self);
    const cellar_edits *edits = cellar_document_get_edits(document);
    const bool is_ready = edits != NULL && cellar_document_get_trial(document) == NULL;
    const char *undo = is_ready ? cellar_edits_undo_label(edits) : NULL;
    const char *redo = is_ready ? cellar_edits_redo_label(edits) : NULL;

    gtk_widget_set_visible(GTK_WIDGET(self), edits != NULL);
    cellar_workspace_enable_action(workspace, "save", edits != NULL);
    cellar_workspace_enable_action(workspace, "undo", undo != NULL);
    cellar_workspace_enable_action(workspace, "redo", redo != NULL);
    if (is_ready) {
        show_step(self->undo, "Undo", undo);
        show_step(self->redo, "Redo", redo);
        show_unsaved(self, edits);
    }
}

static void cellar_history_controls_attach(CellarPanel *self, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "save", .activate = on_save},
        {.name = "undo", .activate = on_undo},
        {.name = "redo", .activate = on_redo},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    CellarDocument *document = cellar_workspace_get_document(workspace);
    g_signal_connect_object(document, "changed", G_CALLBACK(show_document), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "remark", G_CALLBACK(cellar_workspace_announce), workspace,
                            G_CONNECT_SWAPPED);
    cellar_save_dialogs_install(self);
    show_document(CELLAR_HISTORY_CONTROLS(self));
}

static void cellar_history_controls_class_init(CellarHistoryControlsClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_history_controls_attach;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/history_controls.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarHistoryControls, save);
    gtk_widget_class_bind_template_child(widget_class, CellarHistoryControls, undo);
    gtk_widget_class_bind_template_child(widget_class, CellarHistoryControls, redo);
}

static void cellar_history_controls_init(CellarHistoryControls *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
