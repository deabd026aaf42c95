#include "editor/edit/field.h"

static const char KEY[] = "cellar-field";

typedef struct field {
    cellar_field_func *take;
    gpointer owner;
    char *value;
    bool is_typed; /* Its text is the user's, and has not been taken. */
} field;

static void free_field(gpointer data) {
    field *self = data;
    g_free(self->value);
    g_free(self);
}

/* With nothing typed, the keys for undo and redo pass on to the window, and so to the edits. */
static void set_typed(GtkEntry *entry, bool is_typed) {
    field *self = g_object_get_data(G_OBJECT(entry), KEY);
    self->is_typed = is_typed;
    /* Switching it off empties the entry's own history, which would reach into other rows. */
    if (!is_typed) {
        gtk_editable_set_enable_undo(GTK_EDITABLE(entry), FALSE);
        gtk_editable_set_enable_undo(GTK_EDITABLE(entry), TRUE);
    }
    GtkWidget *text = GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(entry)));
    gtk_widget_action_set_enabled(text, "text.undo", is_typed);
    gtk_widget_action_set_enabled(text, "text.redo", is_typed);
}

static void on_typed(GtkEntry *entry) {
    set_typed(entry, true);
}

/* The focus also leaves an entry that is being removed, or whose window is closing. */
static bool is_in_open_window(GtkEntry *entry) {
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(entry));
    return window != NULL && gtk_widget_get_mapped(GTK_WIDGET(window));
}

static void submit(GtkEntry *entry) {
    field *self = g_object_get_data(G_OBJECT(entry), KEY);
    if (!self->is_typed || !is_in_open_window(entry)) {
        return;
    }
    g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry)));
    if (self->take(self->owner, entry, text)) {
        set_typed(entry, false);
        gtk_widget_remove_css_class(GTK_WIDGET(entry), "error");
    } else {
        gtk_widget_add_css_class(GTK_WIDGET(entry), "error");
    }
}

void cellar_field_bind(GtkEntry *entry, cellar_field_func *take, gpointer owner) {
    field *self = g_new0(field, 1);
    self->take = take;
    self->owner = owner;
    g_object_set_data_full(G_OBJECT(entry), KEY, self, free_field);

    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(submit), entry);
    gtk_widget_add_controller(GTK_WIDGET(entry), focus);
    g_signal_connect(entry, "activate", G_CALLBACK(submit), NULL);
    g_signal_connect(entry, "changed", G_CALLBACK(on_typed), NULL);
}

void cellar_field_submit_within(GtkWidget *container) {
    for (GtkWidget *widget = container; widget != NULL;
         widget = gtk_widget_get_focus_child(widget)) {
        if (g_object_get_data(G_OBJECT(widget), KEY) != NULL) {
            submit(GTK_ENTRY(widget));
            return;
        }
    }
}

void cellar_field_show(GtkEntry *entry, const char *text, bool replaces) {
    field *self = g_object_get_data(G_OBJECT(entry), KEY);
    if (!replaces && self->is_typed && g_strcmp0(self->value, text) == 0) {
        return;
    }
    g_free(self->value);
    self->value = g_strdup(text);
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(entry)), text)) {
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
    }
    set_typed(entry, false);
    gtk_widget_remove_css_class(GTK_WIDGET(entry), "error");
}
