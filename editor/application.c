#include "editor/application.h"

#include "editor/shortcuts.h"
#include "editor/window.h"

struct _CellarApplication {
    AdwApplication parent_instance;
    const char *path;
    const cellar_stream_options *options;
    const cellar_camera *start;
};

G_DEFINE_FINAL_TYPE(CellarApplication, cellar_application, ADW_TYPE_APPLICATION)

CellarApplication *cellar_application_new(const char *path, const cellar_stream_options *options,
                                          const cellar_camera *start) {
    /* Each `cellar edit` is a process of its own, with its own options and budgets. */
    CellarApplication *self =
        g_object_new(CELLAR_TYPE_APPLICATION, "flags", G_APPLICATION_NON_UNIQUE,
                     "resource-base-path", "/cellar/editor", NULL);
    self->path = path;
    self->options = options;
    self->start = start;
    return self;
}

static void cellar_application_startup(GApplication *application) {
    G_APPLICATION_CLASS(cellar_application_parent_class)->startup(application);
    cellar_shortcuts_bind(GTK_APPLICATION(application));
}

static void cellar_application_activate(GApplication *application) {
    CellarApplication *self = CELLAR_APPLICATION(application);
    CellarWindow *window = cellar_window_new(GTK_APPLICATION(self), self->options);
    cellar_window_start_at(window, self->start);
    cellar_window_open(window, self->path);
    gtk_window_present(GTK_WINDOW(window));
}

static void cellar_application_class_init(CellarApplicationClass *class) {
    G_APPLICATION_CLASS(class)->startup = cellar_application_startup;
    G_APPLICATION_CLASS(class)->activate = cellar_application_activate;
}

static void cellar_application_init(CellarApplication *self G_GNUC_UNUSED) {
}
