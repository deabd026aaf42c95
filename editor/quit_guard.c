#include "editor/quit_guard.h"

#include <glib-unix.h>
#include <signal.h>

static const int SIGNALS[] = {SIGINT, SIGTERM};

typedef struct quit_guard {
    GtkApplication *application;
    GtkWindow *window;
    CellarWorkspace *workspace; /* Held, as it owns the next two. */
    CellarDocument *document;
    CellarPlayback *playback;
    guint signal_ids[G_N_ELEMENTS(SIGNALS)];
    bool is_inhibiting;
    guint inhibit_cookie; /* 0 if the desktop refused. */
} quit_guard;

static void inhibit_logout(quit_guard *self, bool inhibits) {
    if (inhibits == self->is_inhibiting) {
        return;
    }
    self->is_inhibiting = inhibits;
    if (inhibits) {
        self->inhibit_cookie =
            gtk_application_inhibit(self->application, self->window, GTK_APPLICATION_INHIBIT_LOGOUT,
                                    "Edits or a recording are not saved");
    } else if (self->inhibit_cookie != 0) {
        gtk_application_uninhibit(self->application, self->inhibit_cookie);
    }
}

static void follow_unsaved(quit_guard *self) {
    inhibit_logout(self, cellar_document_has_unsaved(self->document) ||
                             cellar_playback_has_unsaved(self->playback));
}

/* GLib then gives each signal its default action back. */
static void release_signals(quit_guard *self) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        g_clear_handle_id(&self->signal_ids[i], g_source_remove);
    }
}

static gboolean on_signal(gpointer data) {
    quit_guard *self = data;
    release_signals(self);
    gtk_window_close(self->window);
    return G_SOURCE_REMOVE;
}

/* Only once, so that repeating the signal also ends an editor whose main loop is stuck. */
static guint catch_signal(quit_guard *self, int number) {
    const guint id = g_unix_signal_add(number, on_signal, self);
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0) {
        action.sa_flags |= (int)SA_RESETHAND;
        sigaction(number, &action, NULL);
    }
    return id;
}

static void on_window_removed(quit_guard *self, const GtkWindow *window) {
    if (window != self->window) {
        return;
    }
    release_signals(self);
    inhibit_logout(self, false);
    g_signal_handlers_disconnect_by_data(self->application, self);
    g_signal_handlers_disconnect_by_data(self->document, self);
    g_signal_handlers_disconnect_by_data(self->playback, self);
    g_object_unref(self->workspace);
    g_free(self);
}

void cellar_quit_guard_install(CellarWindow *window) {
    quit_guard *self = g_new0(quit_guard, 1);
    self->window = GTK_WINDOW(window);
    self->application = gtk_window_get_application(self->window);
    self->workspace = g_object_ref(cellar_window_get_workspace(window));
    self->document = cellar_workspace_get_document(self->workspace);
    self->playback = cellar_workspace_get_playback(self->workspace);

    g_signal_connect_swapped(self->document, "changed", G_CALLBACK(follow_unsaved), self);
    g_signal_connect_swapped(self->playback, "changed", G_CALLBACK(follow_unsaved), self);
    g_signal_connect_swapped(self->application, "window-removed", G_CALLBACK(on_window_removed),
                             self);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        self->signal_ids[i] = catch_signal(self, SIGNALS[i]);
    }
}
