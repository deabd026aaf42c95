#include "editor/problems/cook_status.h"

#include "editor/problems/message_list.h"

struct _CellarCookStatus {
    CellarPanel parent_instance;
    GtkWidget *cooking;
    GtkProgressBar *progress;
    GtkWidget *trouble;
    GtkLabel *advice;
    GtkWidget *restart;
    CellarMessageList *errors;
};

G_DEFINE_FINAL_TYPE(CellarCookStatus, cellar_cook_status, CELLAR_TYPE_PANEL)

static void show_news(CellarCookStatus *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarSession *session = cellar_workspace_get_session(workspace);
    if (session == NULL) {
        cellar_workspace_enable_action(workspace, "recook", false);
        return;
    }

    const cellar_cook_activity activity = cellar_session_get_activity(session);
    gtk_widget_set_visible(self->cooking, activity.state == CELLAR_COOK_BUSY);
    gtk_progress_bar_set_fraction(self->progress, activity.fraction);

    GListModel *errors = cellar_problems_get_list(cellar_workspace_get_problems(workspace),
                                                  CELLAR_PROBLEM_WORLD_ERROR);
    const bool stopped = activity.state == CELLAR_COOK_STOPPED;
    gtk_widget_set_visible(self->trouble, g_list_model_get_n_items(errors) > 0);
    gtk_widget_set_visible(self->restart, stopped);
    cellar_workspace_enable_action(workspace, "recook", stopped);
    gtk_label_set_label(self->advice,
                        stopped ? "Saves are no longer followed" : "Showing the last good world");
}

static char *describe_arrival(const cellar_arrival *arrival) {
    switch (arrival->cause) {
    case CELLAR_ARRIVAL_SAVE:
        return g_strdup_printf("On screen %.2f s after the save", arrival->delay_s);
    case CELLAR_ARRIVAL_FAR_LEVELS:
        return g_strdup_printf("Far levels on screen %.2f s after the save", arrival->delay_s);
    default:
        return g_strdup("Showing the latest cook");
    }
}

static void show_arrival(CellarCookStatus *self, const cellar_arrival *arrival) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    if (!cellar_document_caused(cellar_workspace_get_document(workspace), arrival)) {
        g_autofree char *text = describe_arrival(arrival);
        cellar_workspace_announce(workspace, text);
    }
}

static void on_recook(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer self) {
    cellar_session_restart_cook(cellar_workspace_get_session(cellar_panel_get_workspace(self)));
}

static void cellar_cook_status_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {{.name = "recook", .activate = on_recook}};
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), panel);
    cellar_panel_follow(panel, "news", G_CALLBACK(show_news));
    cellar_panel_follow(panel, "arrived", G_CALLBACK(show_arrival));

    CellarCookStatus *self = CELLAR_COOK_STATUS(panel);
    CellarProblems *problems = cellar_workspace_get_problems(workspace);
    cellar_message_list_set_model(self->errors,
                                  cellar_problems_get_list(problems, CELLAR_PROBLEM_WORLD_ERROR));
    g_signal_connect_object(problems, "changed", G_CALLBACK(show_news), self, G_CONNECT_SWAPPED);
    show_news(self);
}

static void cellar_cook_status_class_init(CellarCookStatusClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_cook_status_attach;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);

    gtk_widget_class_set_css_name(widget_class, "cookstatus");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/cook_status.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, cooking);
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, progress);
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, trouble);
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, advice);
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, restart);
    gtk_widget_class_bind_template_child(widget_class, CellarCookStatus, errors);
}

static void cellar_cook_status_init(CellarCookStatus *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
