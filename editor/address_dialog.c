#include "editor/address_dialog.h"

#include "runtime/sim/token_file.h"

struct _CellarAddressDialog {
    GtkDialog parent_instance;
    GtkLabel *explanation;
    GtkEntry *address;
    GtkEntry *token_path;
    GtkLabel *complaint;
    GtkButton *accept;

    const cellar_address_question *question;
    GtkFileChooserNative *chooser;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(CellarAddressDialog, cellar_address_dialog, GTK_TYPE_DIALOG)

static char *copy_text(GtkEntry *entry) {
    return g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry))));
}

static void on_edited(CellarAddressDialog *self) {
    g_autofree char *address = copy_text(self->address);
    gtk_widget_set_sensitive(GTK_WIDGET(self->accept), address[0] != '\0');
    gtk_widget_set_visible(GTK_WIDGET(self->complaint), FALSE);
}

static void complain(CellarAddressDialog *self, const GError *error) {
    g_autofree char *text = g_utf8_make_valid(error->message, -1);
    gtk_label_set_text(self->complaint, text);
    gtk_widget_set_visible(GTK_WIDGET(self->complaint), TRUE);
}

static void answer(CellarAddressDialog *self, const char *token) {
    g_autofree char *address = copy_text(self->address);
    g_autoptr(GError) error = NULL;
    GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
    if (self->question->answer(parent, address, token, &error)) {
        gtk_window_destroy(GTK_WINDOW(self));
    } else {
        complain(self, error);
    }
}

static void read_token(GTask *task, gpointer source G_GNUC_UNUSED, gpointer path,
                       GCancellable *cancellable G_GNUC_UNUSED) {
    GError *error = NULL;
    char *token = cellar_token_file_read(path, &error);
    if (token == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, token, g_free);
}

static void on_token_read(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    g_autoptr(GError) error = NULL;
    g_autofree char *token = g_task_propagate_pointer(G_TASK(result), &error);
    if (token != NULL) {
        answer(self, token);
    } else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        complain(self, error);
    }
}

static void stop_reading(CellarAddressDialog *self) {
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void cellar_address_dialog_response(GtkDialog *dialog, int response) {
    CellarAddressDialog *self = CELLAR_ADDRESS_DIALOG(dialog);
    stop_reading(self);
    if (response != GTK_RESPONSE_ACCEPT) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }

    g_autofree char *name = copy_text(self->token_path);
    if (name[0] == '\0') {
        answer(self, NULL);
        return;
    }
    g_autoptr(GFile) file = g_file_parse_name(name);
    const char *path = g_file_peek_path(file);
    self->cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_token_read, self);
    g_task_set_task_data(task, g_strdup(path != NULL ? path : name), g_free);
    g_task_run_in_thread(task, read_token);
}

static void on_chosen(CellarAddressDialog *self, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
        g_autofree char *name = g_file_get_parse_name(file);
        gtk_editable_set_text(GTK_EDITABLE(self->token_path), name);
    }
}

static void on_browse(CellarAddressDialog *self) {
    if (self->chooser != NULL) {
        return;
    }
    self->chooser = gtk_file_chooser_native_new("Choose the Token’s File", GTK_WINDOW(self),
                                                GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_chosen), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void cellar_address_dialog_ask(GtkWindow *parent, const cellar_address_question *question,
                               const char *address) {
    CellarAddressDialog *self =
        g_object_new(CELLAR_TYPE_ADDRESS_DIALOG, "use-header-bar", TRUE, "transient-for", parent,
                     "title", question->title, NULL);
    self->question = question;
    gtk_label_set_text(self->explanation, question->explanation);
    gtk_entry_set_placeholder_text(self->address, question->placeholder);
    gtk_button_set_label(self->accept, question->button);
    gtk_editable_set_text(GTK_EDITABLE(self->address), address != NULL ? address : "");
    on_edited(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->address));
    gtk_window_present(GTK_WINDOW(self));
}

static void cellar_address_dialog_dispose(GObject *object) {
    CellarAddressDialog *self = CELLAR_ADDRESS_DIALOG(object);
    stop_reading(self);
    g_clear_object(&self->chooser);
    G_OBJECT_CLASS(cellar_address_dialog_parent_class)->dispose(object);
}

static void cellar_address_dialog_class_init(CellarAddressDialogClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_address_dialog_dispose;
    GTK_DIALOG_CLASS(class)->response = cellar_address_dialog_response;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/address_dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarAddressDialog, explanation);
    gtk_widget_class_bind_template_child(widget_class, CellarAddressDialog, address);
    gtk_widget_class_bind_template_child(widget_class, CellarAddressDialog, token_path);
    gtk_widget_class_bind_template_child(widget_class, CellarAddressDialog, complaint);
    gtk_widget_class_bind_template_child(widget_class, CellarAddressDialog, accept);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_browse);
}

static void cellar_address_dialog_init(CellarAddressDialog *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
