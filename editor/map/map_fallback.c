#include "editor/map/map_fallback.h"

#include "editor/map/map_panel.h"

struct _CellarMapFallback {
    CellarPanel parent_instance;
    GtkBox *content;
    GtkWidget *notice;
    GtkLabel *heading;
    GtkLabel *cause;
    GtkWidget *retry;
};

G_DEFINE_FINAL_TYPE(CellarMapFallback, cellar_map_fallback, CELLAR_TYPE_PANEL)

static void show_trouble(CellarMapFallback *self, const char *trouble, bool can_retry) {
    gtk_widget_set_visible(self->retry, can_retry);
    if (can_retry) {
        gtk_label_set_label(self->heading,
                            "Drawing failed: the world streams, and is shown as a map");
        gtk_label_set_label(self->cause, trouble);
        return;
    }
    gtk_label_set_label(self->heading,
                        "No usable OpenGL: the world streams, and is shown as a map");
    g_autofree char *text = g_strdup_printf(
        "To see it in 3D, install an OpenGL 3.3 driver, such as Mesa's. (%s)", trouble);
    gtk_label_set_label(self->cause, text);
}

static void on_retry(CellarMapFallback *self) {
    cellar_session_retry_gl(cellar_workspace_get_session(cellar_panel_get_workspace(self)));
}

static void follow_news(CellarMapFallback *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarSession *session = cellar_workspace_get_session(workspace);
    const char *trouble = session != NULL ? cellar_session_get_gl_trouble(session) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self),
                           trouble != NULL || cellar_workspace_has_game_alone(workspace));
    gtk_widget_set_visible(self->notice, trouble != NULL);
    if (trouble != NULL) {
        show_trouble(self, trouble, cellar_session_can_retry_gl(session));
    }
}

static void cellar_map_fallback_attach(CellarPanel *panel,
                                       CellarWorkspace *workspace G_GNUC_UNUSED) {
    CellarPanel *map = cellar_panel_new(CELLAR_TYPE_MAP_PANEL, cellar_panel_get_viewport(panel));
    gtk_box_append(CELLAR_MAP_FALLBACK(panel)->content, GTK_WIDGET(map));
    cellar_panel_follow(panel, "news", G_CALLBACK(follow_news));
    cellar_panel_follow(panel, "game-changed", G_CALLBACK(follow_news));
}

static void cellar_map_fallback_class_init(CellarMapFallbackClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_map_fallback_attach;
    gtk_widget_class_set_css_name(widget_class, "mapfallback");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/map_fallback.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarMapFallback, content);
    gtk_widget_class_bind_template_child(widget_class, CellarMapFallback, notice);
    gtk_widget_class_bind_template_child(widget_class, CellarMapFallback, cause);
    gtk_widget_class_bind_template_child(widget_class, CellarMapFallback, heading);
    gtk_widget_class_bind_template_child(widget_class, CellarMapFallback, retry);
    gtk_widget_class_bind_template_callback(widget_class, on_retry);
}

static void cellar_map_fallback_init(CellarMapFallback *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
