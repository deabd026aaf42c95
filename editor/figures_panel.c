#include "editor/figures_panel.h"

#include "editor/message_list.h"
#include "editor/quantity.h"

enum { MAX_ALERTS = 20 };

struct _CellarFiguresPanel {
    CellarPanel parent_instance;
    GtkLabel *memory;
    GtkProgressBar *memory_bar;
    GtkLabel *triangles;
    GtkProgressBar *triangles_bar;
    GtkLabel *activity;
    GtkLabel *loads;
    GtkLabel *entities;
    GtkLabel *update_time;
    GtkLabel *frame_time;
    GtkLabel *position;
    GtkLabel *speed;
    CellarMessageList *alerts;

    GtkStringList *latest_alerts; /* From the newest. */
};

G_DEFINE_FINAL_TYPE(CellarFiguresPanel, cellar_figures_panel, CELLAR_TYPE_PANEL)

G_GNUC_PRINTF(2, 3) static void show(GtkLabel *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gtk_label_set_label(label, text);
}

static void show_budget(GtkLabel *label, GtkProgressBar *bar, char *(*format)(uint64_t),
                        uint64_t used, uint64_t budget) {
    g_autofree char *used_text = format(used);
    g_autofree char *budget_text = format(budget);
    show(label, "%s of %s", used_text, budget_text);
    gtk_progress_bar_set_fraction(bar, (double)used / (double)MAX(budget, 1));
}

static const char *describe_activity(const cellar_stats *stats) {
    if (!stats->has_picture || stats->blobs_pending > 0 || stats->coarse) {
        return "Loading";
    }
    return stats->over_budget ? "Limited by a budget" : "Up to date";
}

static void show_streaming(CellarFiguresPanel *self, const cellar_world *world) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_stats(world, &stats);
    cellar_world_settings(world, &settings);
    show_budget(self->memory, self->memory_bar, cellar_format_size, stats.memory_bytes,
                settings.memory_bytes);
    show_budget(self->triangles, self->triangles_bar, cellar_format_count, stats.triangles,
                settings.triangles);

    g_autofree char *loads = cellar_format_count(stats.loads);
    g_autofree char *bytes_read = cellar_format_size(stats.bytes_read);
    g_autofree char *entities = cellar_format_count(stats.active_entities);
    show(self->activity, "%s", describe_activity(&stats));
    show(self->loads, "%s · %s", loads, bytes_read);
    show(self->entities, "%s", entities);
    show(self->update_time, "%.2f ms", stats.update_ms);
}

static void show_camera(CellarFiguresPanel *self, const cellar_viewport_status *status) {
    g_autofree char *x = cellar_format_metres(status->camera.position[0]);
    g_autofree char *y = cellar_format_metres(status->camera.position[1]);
    g_autofree char *z = cellar_format_metres(status->camera.position[2]);
    g_autofree char *speed = cellar_format_metres(status->speed_m_per_s);
    show(self->position, "%s, %s, %s", x, y, z);
    show(self->speed, "%s m/s", speed);
    show(self->frame_time, "%.1f ms", status->frame_ms);
}

static void cellar_figures_panel_refresh(CellarPanel *panel, const cellar_world *world) {
    CellarFiguresPanel *self = CELLAR_FIGURES_PANEL(panel);
    const cellar_viewport_status status =
        cellar_viewport_get_status(cellar_panel_get_viewport(self));
    show_streaming(self, world);
    show_camera(self, &status);
}

static void add_alert(CellarFiguresPanel *self, const cellar_alert *alert) {
    g_autofree char *message = g_utf8_make_valid(alert->message, -1);
    const char *const newest[] = {message, NULL};
    gtk_string_list_splice(self->latest_alerts, 0, 0, newest);
    if (g_list_model_get_n_items(G_LIST_MODEL(self->latest_alerts)) > MAX_ALERTS) {
        gtk_string_list_remove(self->latest_alerts, MAX_ALERTS);
    }
}

static void clear_alerts(CellarFiguresPanel *self) {
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->latest_alerts));
    gtk_string_list_splice(self->latest_alerts, 0, count, NULL);
}

static void cellar_figures_panel_attach(CellarPanel *panel,
                                        CellarWorkspace *workspace G_GNUC_UNUSED) {
    cellar_panel_follow(panel, "alert", G_CALLBACK(add_alert));
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(clear_alerts));
}

static void cellar_figures_panel_dispose(GObject *object) {
    g_clear_object(&CELLAR_FIGURES_PANEL(object)->latest_alerts);
    G_OBJECT_CLASS(cellar_figures_panel_parent_class)->dispose(object);
}

static void cellar_figures_panel_class_init(CellarFiguresPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_figures_panel_dispose;
    CELLAR_PANEL_CLASS(class)->attach = cellar_figures_panel_attach;
    CELLAR_PANEL_CLASS(class)->refresh = cellar_figures_panel_refresh;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);

    gtk_widget_class_set_css_name(widget_class, "figures");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/figures_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, memory);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, memory_bar);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, triangles);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, triangles_bar);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, activity);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, loads);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, entities);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, update_time);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, frame_time);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, position);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, speed);
    gtk_widget_class_bind_template_child(widget_class, CellarFiguresPanel, alerts);
}

static void cellar_figures_panel_init(CellarFiguresPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->latest_alerts = gtk_string_list_new(NULL);
    cellar_message_list_set_model(self->alerts, G_LIST_MODEL(self->latest_alerts));
}
