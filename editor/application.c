#include "editor/application.h"

#include "editor/window.h"

struct _CellarApplication {
    AdwApplication parent_instance;
    const char *path;
    const cellar_stream_options *options;
    const cellar_camera *start;
};

G_DEFINE_FINAL_TYPE(CellarApplication, cellar_application, ADW_TYPE_APPLICATION)

static const struct {
    const char *action;
    const char *keys;
} SHORTCUTS[] = {
    {"win.open-file", "<Control>o"},
    {"win.open-folder", "<Control><Shift>o"},
    {"win.reopen", "<Control>r"},
    {"win.close-world", "<Control>w"},
    {"window.close", "<Control>q"},
    {"win.frame-world", "Home"},
    {"win.show-right", "F9"},
    {"win.overlay::none", "<Alt>1"},
    {"win.overlay::boxes", "<Alt>2"},
    {"win.overlay::levels", "<Alt>3"},
    {"win.overlay::residency", "<Alt>4"},
};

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
    for (size_t i = 0; i < G_N_ELEMENTS(SHORTCUTS); i++) {
        const char *const keys[] = {SHORTCUTS[i].keys, NULL};
        gtk_application_set_accels_for_action(GTK_APPLICATION(application), SHORTCUTS[i].action,
                                              keys);
    }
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
