#include "editor/timeline/flight_guard.h"

enum { RESPONSE_DISCARD = 1, RESPONSE_SAVE };

/* What is held up, kept on the dialog. Without an action, it is a departure. */
static const char ACTION_KEY[] = "cellar-action";
static const char VALUE_KEY[] = "cellar-value";

static CellarPlayback *playback_of(CellarViewport *viewport) {
    return cellar_workspace_get_playback(cellar_viewport_get_workspace(viewport));
}

static CellarDeparture *departure_of(CellarViewport *viewport) {
    return cellar_workspace_get_departure(cellar_viewport_get_workspace(viewport));
}

static void save_recording(CellarViewport *viewport) {
    if (cellar_playback_get_transport(playback_of(viewport)) == CELLAR_TRANSPORT_RECORDING) {
        cellar_playback_stop(playback_of(viewport));
    }
    gtk_widget_activate_action(GTK_WIDGET(viewport), "win.save-route", NULL);
}

static void on_response(GObject *dialog, int response, CellarViewport *viewport) {
    g_autoptr(GAction) action = g_object_steal_data(dialog, ACTION_KEY);
    g_autoptr(GVariant) value = g_object_steal_data(dialog, VALUE_KEY);
    gtk_window_destroy(GTK_WINDOW(dialog));

    if (response != RESPONSE_DISCARD) {
        cellar_departure_cancel(departure_of(viewport));
        if (response == RESPONSE_SAVE) {
            save_recording(viewport);
        }
        return;
    }
    cellar_playback_close(playback_of(viewport));
    if (action != NULL) {
        g_action_activate(action, value);
    } else {
        cellar_departure_ask_again(departure_of(viewport));
    }
}

/* The dialog; NULL if there is nothing to lose. */
static GObject *ask(CellarViewport *viewport) {
    if (!cellar_playback_has_unsaved(playback_of(viewport))) {
        return NULL;
    }
    GtkWidget *widget =
        gtk_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(viewport))),
                               GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                               GTK_MESSAGE_QUESTION, GTK_BUTTONS_CANCEL, "Save Your Recording?");
    gtk_message_dialog_format_secondary_text(
        GTK_MESSAGE_DIALOG(widget), "The flight that you recorded is lost unless you save it.");

    GtkDialog *dialog = GTK_DIALOG(widget);
    gtk_widget_add_css_class(gtk_dialog_add_button(dialog, "_Discard", RESPONSE_DISCARD),
                             "destructive-action");
    gtk_widget_add_css_class(gtk_dialog_add_button(dialog, "_Save as a Route…", RESPONSE_SAVE),
                             "suggested-action");
    gtk_dialog_set_default_response(dialog, RESPONSE_SAVE);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), viewport, 0);
    gtk_window_present(GTK_WINDOW(dialog));
    return G_OBJECT(dialog);
}

bool cellar_flight_guard_holds(CellarViewport *viewport, GSimpleAction *action, GVariant *value) {
    GObject *dialog = ask(viewport);
    if (dialog == NULL) {
        return false;
    }
    g_object_set_data_full(dialog, ACTION_KEY, g_object_ref(action), g_object_unref);
    if (value != NULL) {
        g_object_set_data_full(dialog, VALUE_KEY, g_variant_ref(value),
                               (GDestroyNotify)g_variant_unref);
    }
    return true;
}

static gboolean on_departure(CellarViewport *viewport) {
    return ask(viewport) != NULL;
}

void cellar_flight_guard_install(CellarViewport *viewport) {
    g_signal_connect_object(departure_of(viewport), "ask", G_CALLBACK(on_departure), viewport,
                            G_CONNECT_SWAPPED);
}
