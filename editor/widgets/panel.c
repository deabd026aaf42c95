#include "editor/widgets/panel.h"

/* Figures that changed with every frame could not be read, and would cost a layout each. */
enum { REFRESH_MS = 200 };

typedef struct {
    CellarViewport *viewport;
    CellarWorkspace *workspace;
    guint refresh_id;
} CellarPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(CellarPanel, cellar_panel, GTK_TYPE_WIDGET)

static CellarPanelPrivate *private_of(gpointer panel) {
    return cellar_panel_get_instance_private(CELLAR_PANEL(panel));
}

static void refresh(CellarPanel *self) {
    if (!gtk_widget_get_mapped(GTK_WIDGET(self))) {
        return;
    }

    const CellarPanelClass *class = CELLAR_PANEL_GET_CLASS(self);
    const cellar_world *world = cellar_workspace_get_world(private_of(self)->workspace);
    const cellar_readout readout = cellar_workspace_get_readout(private_of(self)->workspace);
    if (class->refresh != NULL && world != NULL) {
        class->refresh(self, world);
    }
    if (class->read != NULL && !cellar_readout_is_empty(readout)) {
        class->read(self, readout);
    }
}

static gboolean on_refresh_due(gpointer self) {
    private_of(self)->refresh_id = 0;
    refresh(self);
    return G_SOURCE_REMOVE;
}

static void on_advanced(CellarPanel *self) {
    if (private_of(self)->refresh_id == 0) {
        private_of(self)->refresh_id = g_timeout_add(REFRESH_MS, on_refresh_due, self);
    }
}

CellarPanel *cellar_panel_new(GType type, CellarViewport *viewport) {
    CellarPanel *self = g_object_new(type, NULL);
    const CellarPanelClass *class = CELLAR_PANEL_GET_CLASS(self);
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    private_of(self)->viewport = g_object_ref(viewport);
    private_of(self)->workspace = g_object_ref(workspace);

    if (class->attach != NULL) {
        class->attach(self, workspace);
    }
    if (class->read != NULL) {
        cellar_panel_follow(self, "reported", G_CALLBACK(on_advanced));
        cellar_panel_follow(self, "game-changed", G_CALLBACK(on_advanced));
        cellar_panel_follow(self, "subject-changed", G_CALLBACK(on_advanced));
    }
    if (class->refresh != NULL || class->read != NULL) {
        cellar_panel_follow(self, "advanced", G_CALLBACK(on_advanced));
        g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    }
    return self;
}

CellarWorkspace *cellar_panel_get_workspace(gpointer panel) {
    return private_of(panel)->workspace;
}

CellarViewport *cellar_panel_get_viewport(gpointer panel) {
    return private_of(panel)->viewport;
}

void cellar_panel_follow(gpointer panel, const char *signal, GCallback handler) {
    g_signal_connect_object(private_of(panel)->workspace, signal, handler, panel,
                            G_CONNECT_SWAPPED);
}

static void cellar_panel_dispose(GObject *object) {
    GtkWidget *widget = GTK_WIDGET(object);
    while (gtk_widget_get_first_child(widget) != NULL) {
        gtk_widget_unparent(gtk_widget_get_first_child(widget));
    }
    g_clear_handle_id(&private_of(object)->refresh_id, g_source_remove);
    g_clear_object(&private_of(object)->viewport);
    g_clear_object(&private_of(object)->workspace);
    G_OBJECT_CLASS(cellar_panel_parent_class)->dispose(object);
}

static void cellar_panel_class_init(CellarPanelClass *class) {
    G_OBJECT_CLASS(class)->dispose = cellar_panel_dispose;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void cellar_panel_init(CellarPanel *self G_GNUC_UNUSED) {
}
