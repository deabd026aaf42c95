#include "editor/edit/edit_tools.h"

#include "editor/edit/displacer.h"
#include "editor/edit/editing.h"
#include "editor/edit/placing.h"

struct _CellarEditTools {
    CellarPanel parent_instance;
    GtkWidget *for_selection;
};

G_DEFINE_FINAL_TYPE(CellarEditTools, cellar_edit_tools, CELLAR_TYPE_PANEL)

/* Keys without a modifier count only on the viewport, since fields need them too. */
static const struct {
    guint key;
    const char *action;
    const char *target;
} KEYS[] = {
    {GDK_KEY_1, "gizmo", "move"},
    {GDK_KEY_2, "gizmo", "turn"},
    {GDK_KEY_3, "gizmo", "scale"},
    {GDK_KEY_Delete, "delete", NULL},
};

static void on_duplicate(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer self) {
    cellar_editing_finish_typing(self);
    CellarDocument *document = cellar_editing_get_document(self);
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    g_autoptr(GError) error = NULL;
    const uint64_t entity =
        cellar_edits_duplicate(cellar_document_get_edits(document), row->entity, &error);
    if (entity == 0) {
        cellar_workspace_announce(cellar_panel_get_workspace(self), error->message);
        return;
    }
    cellar_document_commit(document);
    cellar_editing_select(self, entity);

    g_autoptr(cellar_row) copy = cellar_document_copy_row(document, entity);
    g_autofree char *text = g_strdup_printf("%s stands in the same place: drag it away", copy->id);
    cellar_workspace_announce(cellar_panel_get_workspace(self), text);
}

static void on_delete(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer self) {
    CellarDocument *document = cellar_editing_get_document(self);
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    g_autoptr(GError) error = NULL;
    if (!cellar_edits_delete(cellar_document_get_edits(document), row->entity, &error)) {
        cellar_workspace_announce(cellar_panel_get_workspace(self), error->message);
        return;
    }
    cellar_editing_select(self, 0);
    cellar_document_commit(document);
}

static void show_state(CellarEditTools *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarDocument *document = cellar_editing_get_document(self);
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    const bool is_ready = row != NULL && cellar_document_get_trial(document) == NULL;
    cellar_workspace_enable_action(workspace, "duplicate", is_ready);
    cellar_workspace_enable_action(workspace, "delete", is_ready);
    gtk_widget_set_visible(self->for_selection, row != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), cellar_document_get_edits(document) != NULL);
}

static gboolean on_key_pressed(CellarEditTools *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
    if ((modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0) {
        return GDK_EVENT_PROPAGATE;
    }
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(self));
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (KEYS[i].key == key) {
            GVariant *target = KEYS[i].target != NULL ? g_variant_new_string(KEYS[i].target) : NULL;
            g_action_activate(g_action_map_lookup_action(actions, KEYS[i].action), target);
            return GDK_EVENT_STOP;
        }
    }
    return GDK_EVENT_PROPAGATE;
}

static void cellar_edit_tools_attach(CellarPanel *self, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "duplicate", .activate = on_duplicate},
        {.name = "delete", .activate = on_delete},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_name(keys, "edit-keys");
    g_signal_connect_object(keys, "key-pressed", G_CALLBACK(on_key_pressed), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(cellar_panel_get_viewport(self)), keys);

    cellar_placing_install(self);
    cellar_displacer_install(self);
    cellar_editing_follow(self, G_CALLBACK(show_state));
    show_state(CELLAR_EDIT_TOOLS(self));
}

static void cellar_edit_tools_class_init(CellarEditToolsClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_edit_tools_attach;
    gtk_widget_class_set_css_name(widget_class, "edittools");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/edit_tools.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarEditTools, for_selection);
}

static void cellar_edit_tools_init(CellarEditTools *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
