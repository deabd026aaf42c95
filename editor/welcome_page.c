#include "editor/welcome_page.h"

#include "editor/preferences.h"
#include "editor/session/sample.h"
#include "editor/session/world_name.h"

struct _CellarWelcomePage {
    AdwBin parent_instance;
    GtkWidget *recent_section;
    GtkListBox *recent;
    GtkSpinner *spinner;
    GtkLabel *complaint;

    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(CellarWelcomePage, cellar_welcome_page, ADW_TYPE_BIN)

static GtkWidget *new_recent_row(const char *path) {
    g_autofree char *name = cellar_world_name(path);
    g_autofree char *place = cellar_world_place(path);
    g_autofree char *title = g_markup_escape_text(name, -1);
    g_autofree char *subtitle = g_markup_escape_text(place, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                  "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", path);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
    return row;
}

static void on_recent_loaded(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_auto(GStrv) paths = g_task_propagate_pointer(G_TASK(result), NULL);
    if (paths == NULL) {
        return;
    }

    CellarWelcomePage *self = data;
    while (gtk_list_box_get_row_at_index(self->recent, 0) != NULL) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->recent, 0);
        gtk_list_box_remove(self->recent, GTK_WIDGET(row));
    }
    for (size_t i = 0; paths[i] != NULL; i++) {
        gtk_list_box_append(self->recent, new_recent_row(paths[i]));
    }
    gtk_widget_set_visible(self->recent_section, paths[0] != NULL);
}

static void load_recent(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED,
                        GCancellable *cancellable G_GNUC_UNUSED) {
    g_task_return_pointer(task, cellar_recent_load(), (GDestroyNotify)g_strfreev);
}

/* On a worker, since a recent world may lie on a drive that is slow to answer. */
static void refresh_recent(CellarWelcomePage *self) {
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_recent_loaded, self);
    g_task_run_in_thread(task, load_recent);
}

static void on_recent_added(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    if (g_task_propagate_boolean(G_TASK(result), NULL) && gtk_widget_get_mapped(self)) {
        refresh_recent(self);
    }
}

static void add_recent(GTask *task, gpointer source G_GNUC_UNUSED, gpointer path,
                       GCancellable *cancellable G_GNUC_UNUSED) {
    cellar_recent_add(path);
    g_task_return_boolean(task, TRUE);
}

void cellar_welcome_page_remember(CellarWelcomePage *self, const char *path) {
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_recent_added, self);
    g_task_set_task_data(task, g_strdup(path), g_free);
    g_task_run_in_thread(task, add_recent);
}

static void on_sample_provided(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = cellar_sample_provide_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }

    CellarWelcomePage *self = data;
    gtk_spinner_stop(self->spinner);
    if (folder == NULL) {
        gtk_label_set_text(self->complaint, error->message);
        gtk_widget_set_visible(GTK_WIDGET(self->complaint), TRUE);
    } else if (gtk_widget_get_mapped(GTK_WIDGET(self))) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.open-path", "^ay", folder);
    }
}

void cellar_welcome_page_open_sample(CellarWelcomePage *self) {
    if (!gtk_spinner_get_spinning(self->spinner)) {
        gtk_spinner_start(self->spinner);
        gtk_widget_set_visible(GTK_WIDGET(self->complaint), FALSE);
        cellar_sample_provide(self->cancellable, on_sample_provided, self);
    }
}

static void cellar_welcome_page_map(GtkWidget *widget) {
    GTK_WIDGET_CLASS(cellar_welcome_page_parent_class)->map(widget);
    refresh_recent(CELLAR_WELCOME_PAGE(widget));
}

static void cellar_welcome_page_dispose(GObject *object) {
    CellarWelcomePage *self = CELLAR_WELCOME_PAGE(object);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    G_OBJECT_CLASS(cellar_welcome_page_parent_class)->dispose(object);
}

static void cellar_welcome_page_class_init(CellarWelcomePageClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_welcome_page_dispose;
    widget_class->map = cellar_welcome_page_map;
    gtk_widget_class_set_css_name(widget_class, "welcomepage");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/welcome_page.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWelcomePage, recent_section);
    gtk_widget_class_bind_template_child(widget_class, CellarWelcomePage, recent);
    gtk_widget_class_bind_template_child(widget_class, CellarWelcomePage, spinner);
    gtk_widget_class_bind_template_child(widget_class, CellarWelcomePage, complaint);
}

static void cellar_welcome_page_init(CellarWelcomePage *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cancellable = g_cancellable_new();
}
