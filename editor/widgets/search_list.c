#include "editor/widgets/search_list.h"

#include "editor/widgets/pacer.h"

enum { ROWS_PER_FRAME = 3 };

struct _CellarSearchList {
    GtkWidget parent_instance;
    GtkWidget *content;
    GtkSearchEntry *search;
    GtkListView *view;
    GtkLabel *count;
    GtkLabel *hint;

    CellarListing *listing;
    const char *noun;
};

G_DEFINE_FINAL_TYPE(CellarSearchList, cellar_search_list, GTK_TYPE_WIDGET)

static void show_count(CellarSearchList *self) {
    const guint total = cellar_listing_get_total(self->listing);
    const guint found = g_list_model_get_n_items(G_LIST_MODEL(self->listing));
    const char *plural = total == 1 ? "" : "s";
    g_autofree char *text = NULL;
    if (total == 0) {
        text = g_strdup_printf("This world has no %ss", self->noun);
    } else if (found == 0) {
        text = g_strdup_printf("No %s has that in its name", self->noun);
    } else if (found < total) {
        text = g_strdup_printf("%u of %u %s%s", found, total, self->noun, plural);
    } else {
        text = g_strdup_printf("%u %s%s", total, self->noun, plural);
    }
    gtk_label_set_label(self->count, text);
}

static void on_search_changed(CellarSearchList *self) {
    cellar_listing_search(self->listing, gtk_editable_get_text(GTK_EDITABLE(self->search)));
}

static void on_search_stopped(GtkEditable *search) {
    gtk_editable_set_text(search, "");
}

void cellar_search_list_set_up(CellarSearchList *self, const char *noun,
                               GtkListItemFactory *factory) {
    self->noun = noun;
    g_autofree char *prompt = g_strdup_printf("Search %ss", noun);
    g_autofree char *title = g_strdup_printf("List of %ss", noun);
    g_object_set(self->search, "placeholder-text", prompt, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->search), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   prompt, -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    gtk_list_view_set_factory(self->view, factory);
    g_signal_connect_object(self->listing, "settled", G_CALLBACK(show_count), self,
                            G_CONNECT_SWAPPED);
}

void cellar_search_list_set_hint(CellarSearchList *self, const char *text) {
    gtk_label_set_label(self->hint, text);
    gtk_widget_set_visible(GTK_WIDGET(self->hint), TRUE);
}

CellarListing *cellar_search_list_get_listing(CellarSearchList *self) {
    return self->listing;
}

GtkListView *cellar_search_list_get_view(CellarSearchList *self) {
    return self->view;
}

static void cellar_search_list_dispose(GObject *object) {
    CellarSearchList *self = CELLAR_SEARCH_LIST(object);
    g_clear_pointer(&self->content, gtk_widget_unparent);
    g_clear_object(&self->listing);
    G_OBJECT_CLASS(cellar_search_list_parent_class)->dispose(object);
}

static void cellar_search_list_class_init(CellarSearchListClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_search_list_dispose;
    gtk_widget_class_set_css_name(widget_class, "searchlist");
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/search_list.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarSearchList, content);
    gtk_widget_class_bind_template_child(widget_class, CellarSearchList, search);
    gtk_widget_class_bind_template_child(widget_class, CellarSearchList, view);
    gtk_widget_class_bind_template_child(widget_class, CellarSearchList, count);
    gtk_widget_class_bind_template_child(widget_class, CellarSearchList, hint);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
}

static void cellar_search_list_init(CellarSearchList *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->listing = cellar_listing_new();
    g_autoptr(GListModel) paced =
        cellar_pacer_new(G_LIST_MODEL(self->listing), self->view, ROWS_PER_FRAME);
    g_autoptr(GtkSelectionModel) rows =
        g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "model", paced, NULL);
    gtk_list_view_set_model(self->view, rows);
}
