#include "editor/application.h"

#include "cook/world/cooked_folders.h"
#include "editor/quit_guard.h"
#include "editor/session/locations.h"
#include "editor/window.h"

struct _CellarApplication {
    AdwApplication parent_instance;
    const char *path;
    const cellar_stream_options *options;
    const cellar_camera *start;
    CellarGame *game; /* Until a window has it. */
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

void cellar_application_take_game(CellarApplication *self, CellarGame *game) {
    g_clear_object(&self->game);
    self->game = game;
}

static void prune(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED,
                  GCancellable *cancellable G_GNUC_UNUSED) {
    g_autofree char *cache = cellar_location_cache();
    cellar_prune_cooked_folders(cache);
    g_task_return_boolean(task, TRUE);
}

static void cellar_application_startup(GApplication *application) {
    G_APPLICATION_CLASS(cellar_application_parent_class)->startup(application);
    gtk_window_set_default_icon_name("cellar");

    g_autoptr(GTask) pruning = g_task_new(NULL, NULL, NULL, NULL);
    g_task_run_in_thread(pruning, prune);
}

/* The command line's token is for the addresses that it names. */
static void hand_over_token(const CellarApplication *self, CellarWindow *window) {
    if (self->path != NULL && cellar_path_is_link(self->path)) {
        cellar_window_keep_token(window, self->path, self->options->token);
    }
    if (self->game != NULL) {
        cellar_window_keep_token(window, cellar_game_get_address(self->game), self->options->token);
    }
}

static void cellar_application_activate(GApplication *application) {
    CellarApplication *self = CELLAR_APPLICATION(application);
    CellarWindow *window = cellar_window_new(GTK_APPLICATION(self), self->options);
    cellar_quit_guard_install(window);
    hand_over_token(self, window);
    cellar_window_start_at(window, self->start);
    cellar_window_open(window, self->path);
    cellar_workspace_set_game(cellar_window_get_workspace(window), self->game);
    g_clear_object(&self->game);
    gtk_window_present(GTK_WINDOW(window));
}

static void cellar_application_class_init(CellarApplicationClass *class) {
    G_APPLICATION_CLASS(class)->startup = cellar_application_startup;
    G_APPLICATION_CLASS(class)->activate = cellar_application_activate;
}

static void cellar_application_init(CellarApplication *self G_GNUC_UNUSED) {
}
