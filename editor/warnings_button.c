#include "editor/warnings_button.h"

#include "editor/message_list.h"

#include <adwaita.h>

struct _CellarWarningsButton {
    CellarPanel parent_instance;
    AdwButtonContent *warning_count;
    CellarMessageList *warnings;
};

G_DEFINE_FINAL_TYPE(CellarWarningsButton, cellar_warnings_button, CELLAR_TYPE_PANEL)

static void show_news(CellarWarningsButton *self) {
    CellarSession *session = cellar_workspace_get_session(cellar_panel_get_workspace(self));
    GListModel *warnings = session != NULL ? cellar_session_get_warnings(session) : NULL;
    const guint count = warnings != NULL ? g_list_model_get_n_items(warnings) : 0;

    g_autofree char *text = g_strdup_printf("%u %s", count, count == 1 ? "Warning" : "Warnings");
    adw_button_content_set_label(self->warning_count, text);
    cellar_message_list_set_model(self->warnings, warnings);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void cellar_warnings_button_attach(CellarPanel *panel,
                                          CellarWorkspace *workspace G_GNUC_UNUSED) {
    cellar_panel_follow(panel, "news", G_CALLBACK(show_news));
    show_news(CELLAR_WARNINGS_BUTTON(panel));
}

static void cellar_warnings_button_class_init(CellarWarningsButtonClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_warnings_button_attach;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);

    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/warnings_button.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWarningsButton, warning_count);
    gtk_widget_class_bind_template_child(widget_class, CellarWarningsButton, warnings);
}

static void cellar_warnings_button_init(CellarWarningsButton *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
