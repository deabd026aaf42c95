#include "editor/problems/problems_panel.h"

#include "editor/problems/message_list.h"
#include "editor/world_page.h"

struct _CellarProblemsPanel {
    CellarPanel parent_instance;
    GtkStack *pages;
    CellarMessageList *flight_errors;
    CellarMessageList *world_errors;
    CellarMessageList *warnings;
};

G_DEFINE_FINAL_TYPE(CellarProblemsPanel, cellar_problems_panel, CELLAR_TYPE_PANEL)

static void choose_page(CellarProblemsPanel *self, CellarProblems *problems) {
    guint count = 0;
    for (cellar_problem_kind kind = 0; kind < CELLAR_PROBLEM_KIND_COUNT; kind++) {
        count += cellar_problems_count(problems, kind);
    }
    gtk_stack_set_visible_child_name(self->pages, count > 0 ? "list" : "empty");
}

static void on_show(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                    gpointer self) {
    cellar_world_page_reveal(self);
}

static void cellar_problems_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {{.name = "show-problems", .activate = on_show}};
    CellarProblemsPanel *self = CELLAR_PROBLEMS_PANEL(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);

    CellarProblems *problems = cellar_workspace_get_problems(workspace);
    CellarMessageList *const lists[CELLAR_PROBLEM_KIND_COUNT] = {
        [CELLAR_PROBLEM_WORLD_ERROR] = self->world_errors,
        [CELLAR_PROBLEM_FLIGHT_ERROR] = self->flight_errors,
        [CELLAR_PROBLEM_WARNING] = self->warnings,
    };
    for (cellar_problem_kind kind = 0; kind < CELLAR_PROBLEM_KIND_COUNT; kind++) {
        cellar_message_list_set_model(lists[kind], cellar_problems_get_list(problems, kind));
    }

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(problems, "changed", G_CALLBACK(choose_page), self, swapped);
    g_signal_connect_object(problems, "flight-failed", G_CALLBACK(cellar_world_page_reveal), self,
                            swapped);
}

static void cellar_problems_panel_class_init(CellarProblemsPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_problems_panel_attach;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);

    gtk_widget_class_set_css_name(widget_class, "problems");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/problems_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarProblemsPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarProblemsPanel, flight_errors);
    gtk_widget_class_bind_template_child(widget_class, CellarProblemsPanel, world_errors);
    gtk_widget_class_bind_template_child(widget_class, CellarProblemsPanel, warnings);
}

static void cellar_problems_panel_init(CellarProblemsPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
