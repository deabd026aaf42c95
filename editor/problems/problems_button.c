#include "editor/problems/problems_button.h"

#include <adwaita.h>

struct _CellarProblemsButton {
    CellarPanel parent_instance;
    AdwButtonContent *content;
};

G_DEFINE_FINAL_TYPE(CellarProblemsButton, cellar_problems_button, CELLAR_TYPE_PANEL)

static void show_count(CellarProblemsButton *self, CellarProblems *problems) {
    const guint error_count = cellar_problems_count(problems, CELLAR_PROBLEM_WORLD_ERROR) +
                              cellar_problems_count(problems, CELLAR_PROBLEM_FLIGHT_ERROR);
    const bool has_errors = error_count > 0;
    const guint count =
        has_errors ? error_count : cellar_problems_count(problems, CELLAR_PROBLEM_WARNING);

    g_autofree char *text =
        g_strdup_printf("%u %s%s", count, has_errors ? "Error" : "Warning", count == 1 ? "" : "s");
    const char *classes[] = {has_errors ? "error" : "warning", NULL};
    adw_button_content_set_label(self->content, text);
    gtk_widget_set_css_classes(GTK_WIDGET(self->content), classes);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void cellar_problems_button_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    CellarProblems *problems = cellar_workspace_get_problems(workspace);
    g_signal_connect_object(problems, "changed", G_CALLBACK(show_count), panel, G_CONNECT_SWAPPED);
    show_count(CELLAR_PROBLEMS_BUTTON(panel), problems);
}

static void cellar_problems_button_class_init(CellarProblemsButtonClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_problems_button_attach;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/problems_button.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarProblemsButton, content);
}

static void cellar_problems_button_init(CellarProblemsButton *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
