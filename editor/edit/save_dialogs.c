#include "editor/edit/save_dialogs.h"

#include "editor/edit/editing.h"

static const char KEY[] = "cellar-save-dialogs";

enum { MAX_NAMED_ROWS = 5 };

enum { RESPONSE_SAVE = 1, RESPONSE_DISCARD, RESPONSE_KEEP_MINE, RESPONSE_TAKE_THEIRS };

typedef struct save_dialogs {
    CellarPanel *panel;
    GtkWindow *dialog; /* A weak pointer. */
    bool is_leaving;   /* A departure is held up until the edits are saved. */
} save_dialogs;

static save_dialogs *dialogs_of(CellarPanel *panel) {
    return g_object_get_data(G_OBJECT(panel), KEY);
}

static void close_dialog(save_dialogs *self) {
    GtkWindow *dialog = self->dialog;
    g_clear_weak_pointer(&self->dialog);
    g_clear_pointer(&dialog, gtk_window_destroy);
}

static void free_dialogs(gpointer self) {
    close_dialog(self);
    g_free(self);
}

/* It may end the window, and with it `self`. */
static void end_departure(save_dialogs *self, void (*end)(CellarDeparture *departure)) {
    if (self->is_leaving) {
        self->is_leaving = false;
        end(cellar_workspace_get_departure(cellar_panel_get_workspace(self->panel)));
    }
}

static void on_response(CellarPanel *panel, int response) {
    save_dialogs *self = dialogs_of(panel);
    CellarDocument *document = cellar_editing_get_document(panel);
    close_dialog(self);
    switch (response) {
    case RESPONSE_KEEP_MINE:
    case RESPONSE_TAKE_THEIRS:
        cellar_edits_resolve_clashes(cellar_document_get_edits(document),
                                     response == RESPONSE_KEEP_MINE);
        cellar_document_commit(document);
        cellar_document_save(document);
        break;
    case RESPONSE_SAVE:
        cellar_document_save(document);
        break;
    case RESPONSE_DISCARD:
        end_departure(self, cellar_departure_proceed);
        break;
    default:
        end_departure(self, cellar_departure_cancel);
    }
}

/* Takes the place of any other. The caller adds its buttons, after Cancel, and presents it. */
static GtkDialog *new_dialog(save_dialogs *self, const char *heading, const char *body) {
    close_dialog(self);
    GtkWindow *parent = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->panel)));
    GtkWidget *dialog =
        gtk_message_dialog_new(parent, GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                               GTK_MESSAGE_QUESTION, GTK_BUTTONS_CANCEL, "%s", heading);
    g_autofree char *valid_body = g_utf8_make_valid(body, -1);
    gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", valid_body);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), self->panel,
                            G_CONNECT_SWAPPED);
    g_set_weak_pointer(&self->dialog, GTK_WINDOW(dialog));
    return GTK_DIALOG(dialog);
}

static void present_with_save(GtkDialog *dialog, const char *label) {
    gtk_widget_add_css_class(gtk_dialog_add_button(dialog, label, RESPONSE_SAVE),
                             "suggested-action");
    gtk_dialog_set_default_response(dialog, RESPONSE_SAVE);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void append_rows(GString *text, const cellar_edits *edits, bool only_clashes) {
    g_autoptr(GPtrArray) unsaved = cellar_edits_list_unsaved(edits);
    guint count = 0;
    for (guint i = 0; i < unsaved->len; i++) {
        const cellar_row_change *change = unsaved->pdata[i];
        const cellar_row *row = change->edited != NULL ? change->edited : change->saved;
        if (row == NULL || (only_clashes && !change->clashes)) {
            continue;
        }
        if (count < MAX_NAMED_ROWS) {
            g_string_append_printf(text, "\n%s in %s", cellar_editing_name_of(row), row->file);
        }
        count++;
    }
    if (count > MAX_NAMED_ROWS) {
        g_string_append_printf(text, "\nand %u more", count - MAX_NAMED_ROWS);
    }
}

static gboolean on_departure(CellarPanel *panel) {
    cellar_editing_finish_typing(panel);
    CellarDocument *document = cellar_editing_get_document(panel);
    if (!cellar_document_has_unsaved(document)) {
        return FALSE;
    }

    save_dialogs *self = dialogs_of(panel);
    self->is_leaving = true;
    g_autoptr(GString) body = g_string_new("These edits are lost unless you save them:\n");
    append_rows(body, cellar_document_get_edits(document), false);
    GtkDialog *dialog = new_dialog(self, "Save Your Edits?", body->str);
    gtk_widget_add_css_class(gtk_dialog_add_button(dialog, "_Discard", RESPONSE_DISCARD),
                             "destructive-action");
    present_with_save(dialog, "_Save");
    return TRUE;
}

static void ask_about_clashes(save_dialogs *self, const cellar_edits *edits) {
    g_autoptr(GString) body = g_string_new("Another program changed rows that you edited too:\n");
    append_rows(body, edits, true);
    g_string_append(body, "\n\nNothing has been written. Whichever you keep, all other changes of "
                          "both are saved. Taking theirs can be undone.");
    GtkDialog *dialog = new_dialog(self, "Changed in Both Places", body->str);
    gtk_dialog_add_button(dialog, "Take _Theirs", RESPONSE_TAKE_THEIRS);
    gtk_widget_add_css_class(gtk_dialog_add_button(dialog, "Keep _Mine", RESPONSE_KEEP_MINE),
                             "destructive-action");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void explain_failure(save_dialogs *self, const GError *error) {
    if (g_error_matches(error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CHANGED_OUTSIDE)) {
        g_autofree char *body =
            g_strconcat(error->message,
                        "\n\nIt has been read again, with your edits on top. Saving now keeps "
                        "both its changes and yours.",
                        NULL);
        present_with_save(new_dialog(self, "A File Changed Outside", body), "_Save Both");
    } else {
        g_autofree char *body = g_strconcat(error->message, "\n\nYour edits are still here.", NULL);
        present_with_save(new_dialog(self, "Could Not Save", body), "_Try Again");
    }
}

static void on_saved(CellarPanel *panel, const GError *error) {
    save_dialogs *self = dialogs_of(panel);
    CellarDocument *document = cellar_editing_get_document(panel);
    const cellar_edits *edits = cellar_document_get_edits(document);
    if (error != NULL && cellar_edits_count_clashes(edits) > 0) {
        ask_about_clashes(self, edits);
    } else if (error != NULL) {
        explain_failure(self, error);
    } else if (self->is_leaving && cellar_edits_has_unsaved(edits)) {
        /* It was edited further during the save. */
        on_departure(panel);
    } else {
        cellar_workspace_announce(cellar_panel_get_workspace(panel), "Saved");
        close_dialog(self);
        end_departure(self, cellar_departure_proceed);
    }
}

void cellar_save_dialogs_install(CellarPanel *panel) {
    save_dialogs *self = g_new0(save_dialogs, 1);
    self->panel = panel;
    g_object_set_data_full(G_OBJECT(panel), KEY, self, free_dialogs);
    g_signal_connect_object(cellar_workspace_get_departure(cellar_panel_get_workspace(panel)),
                            "ask", G_CALLBACK(on_departure), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(cellar_editing_get_document(panel), "saved", G_CALLBACK(on_saved),
                            panel, G_CONNECT_SWAPPED);
}
