#include "editor/world_page.h"

#include <adwaita.h>

enum { TOAST_S = 3 };

struct _CellarWorldPage {
    GtkWidget parent_instance;
    GtkWidget *content;
    GtkOverlay *overlay;
    AdwToastOverlay *toasts;
    GtkNotebook *left;
    GtkNotebook *right;
    GtkNotebook *bottom;

    CellarViewport *viewport;
    AdwToast *toast; /* Until it is dismissed. */
};

G_DEFINE_FINAL_TYPE(CellarWorldPage, cellar_world_page, GTK_TYPE_WIDGET)

static const char *const DOCK_ACTIONS[] = {
    [CELLAR_DOCK_LEFT] = "show-left",
    [CELLAR_DOCK_RIGHT] = "show-right",
    [CELLAR_DOCK_BOTTOM] = "show-bottom",
};

static void forget_toast(CellarWorldPage *self, AdwToast *toast) {
    if (self->toast == toast) {
        g_clear_object(&self->toast);
    }
}

static void dismiss_toast(CellarWorldPage *self) {
    g_autoptr(AdwToast) toast = g_steal_pointer(&self->toast);
    if (toast != NULL) {
        adw_toast_dismiss(toast);
    }
}

/* Left to queue, toasts would announce a burst of saves for a minute. */
static void show_toast(CellarWorldPage *self, const char *text) {
    dismiss_toast(self);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    self->toast = adw_toast_new(markup);
    adw_toast_set_timeout(self->toast, TOAST_S);
    g_signal_connect_object(self->toast, "dismissed", G_CALLBACK(forget_toast), self,
                            G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(self->toasts, g_object_ref(self->toast));
}

CellarWorldPage *cellar_world_page_new(CellarWorkspace *workspace) {
    CellarWorldPage *self = g_object_new(CELLAR_TYPE_WORLD_PAGE, NULL);
    self->viewport = cellar_viewport_new(workspace);
    adw_toast_overlay_set_child(self->toasts, GTK_WIDGET(self->viewport));

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "notice", G_CALLBACK(show_toast), self, swapped);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(dismiss_toast), self, swapped);
    return self;
}

CellarViewport *cellar_world_page_get_viewport(CellarWorldPage *self) {
    return self->viewport;
}

void cellar_world_page_float(CellarWorldPage *self, CellarPanel *panel) {
    gtk_overlay_add_overlay(self->overlay, GTK_WIDGET(panel));
}

void cellar_world_page_dock(CellarWorldPage *self, CellarPanel *panel, cellar_dock dock,
                            const char *title) {
    GtkNotebook *const notebooks[] = {
        [CELLAR_DOCK_LEFT] = self->left,
        [CELLAR_DOCK_RIGHT] = self->right,
        [CELLAR_DOCK_BOTTOM] = self->bottom,
    };
    GtkNotebook *notebook = notebooks[dock];
    const int index = gtk_notebook_append_page(notebook, GTK_WIDGET(panel), gtk_label_new(title));
    g_object_set(gtk_notebook_get_page(notebook, GTK_WIDGET(panel)), "tab-expand", TRUE, NULL);
    gtk_notebook_set_show_tabs(notebook, index > 0);
    if (index > 0) {
        return;
    }

    gtk_widget_set_visible(GTK_WIDGET(notebook), TRUE);
    g_autoptr(GPropertyAction) show =
        g_property_action_new(DOCK_ACTIONS[dock], notebook, "visible");
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(panel));
    g_action_map_add_action(actions, G_ACTION(show));
}

void cellar_world_page_reveal(CellarPanel *panel) {
    GtkWidget *dock = gtk_widget_get_ancestor(GTK_WIDGET(panel), GTK_TYPE_NOTEBOOK);
    g_return_if_fail(dock != NULL);
    GtkNotebook *notebook = GTK_NOTEBOOK(dock);
    gtk_notebook_set_current_page(notebook, gtk_notebook_page_num(notebook, GTK_WIDGET(panel)));
    gtk_widget_set_visible(dock, TRUE);
}

static void cellar_world_page_dispose(GObject *object) {
    CellarWorldPage *self = CELLAR_WORLD_PAGE(object);
    g_clear_object(&self->toast);
    g_clear_pointer(&self->content, gtk_widget_unparent);
    G_OBJECT_CLASS(cellar_world_page_parent_class)->dispose(object);
}

static void cellar_world_page_class_init(CellarWorldPageClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_world_page_dispose;
    gtk_widget_class_set_css_name(widget_class, "worldpage");
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/world_page.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, content);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, overlay);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, toasts);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, left);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, right);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, bottom);
}

static void cellar_world_page_init(CellarWorldPage *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
