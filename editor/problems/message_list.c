#include "editor/problems/message_list.h"

/* A bad export can have a million faults, and each row is a widget. */
enum { MAX_ROWS = 100 };

/* A label with no least width is measured by breaking it after every letter, which is slow. */
enum { NARROWEST_CHARS = 20 };

/* A scrolled window takes its natural height from lines of this length. */
enum { LINE_CHARS = 48 };

struct _CellarMessageList {
    GtkWidget parent_instance;
    GtkWidget *content;
    GtkLabel *title;
    GtkLabel *count;
    GtkListBox *rows;
    GtkSliceListModel *shown;
};

G_DEFINE_FINAL_TYPE(CellarMessageList, cellar_message_list, GTK_TYPE_WIDGET)

enum { PROPERTY_TITLE = 1 };

static GtkWidget *make_row(gpointer message, gpointer data G_GNUC_UNUSED) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", gtk_string_object_get_string(message), "xalign", 0.0,
                     "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                     NARROWEST_CHARS, "max-width-chars", LINE_CHARS, "selectable", TRUE, NULL);
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, "activatable", FALSE, NULL);
}

static void show_count(CellarMessageList *self) {
    GListModel *messages = gtk_slice_list_model_get_model(self->shown);
    const guint count = messages != NULL ? g_list_model_get_n_items(messages) : 0;
    g_autofree char *text = count > MAX_ROWS ? g_strdup_printf("first %d of %u", MAX_ROWS, count)
                                             : g_strdup_printf("%u", count);
    gtk_label_set_label(self->count, text);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

void cellar_message_list_set_model(CellarMessageList *self, GListModel *messages) {
    gtk_slice_list_model_set_model(self->shown, messages);
    show_count(self);
}

static void cellar_message_list_set_property(GObject *object, guint id, const GValue *value,
                                             GParamSpec *spec) {
    if (id != PROPERTY_TITLE) {
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        return;
    }
    gtk_label_set_label(CELLAR_MESSAGE_LIST(object)->title, g_value_get_string(value));
}

static void cellar_message_list_dispose(GObject *object) {
    g_clear_pointer(&CELLAR_MESSAGE_LIST(object)->content, gtk_widget_unparent);
    g_clear_object(&CELLAR_MESSAGE_LIST(object)->shown);
    G_OBJECT_CLASS(cellar_message_list_parent_class)->dispose(object);
}

static void cellar_message_list_class_init(CellarMessageListClass *class) {
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = cellar_message_list_dispose;
    object_class->set_property = cellar_message_list_set_property;
    g_object_class_install_property(
        object_class, PROPERTY_TITLE,
        g_param_spec_string("title", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_css_name(widget_class, "messages");
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/message_list.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarMessageList, content);
    gtk_widget_class_bind_template_child(widget_class, CellarMessageList, title);
    gtk_widget_class_bind_template_child(widget_class, CellarMessageList, count);
    gtk_widget_class_bind_template_child(widget_class, CellarMessageList, rows);
}

static void cellar_message_list_init(CellarMessageList *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->shown = gtk_slice_list_model_new(NULL, 0, MAX_ROWS);
    gtk_list_box_bind_model(self->rows, G_LIST_MODEL(self->shown), make_row, NULL, NULL);
    g_signal_connect_swapped(self->shown, "items-changed", G_CALLBACK(show_count), self);
    show_count(self);
}
