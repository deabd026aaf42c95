#include "editor/inspect/dossier_section.h"

#include "editor/widgets/quantity.h"

struct _CellarDossierSection {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkListBox *rows;
    GtkButton *more;
};

G_DEFINE_FINAL_TYPE(CellarDossierSection, cellar_dossier_section, GTK_TYPE_BOX)

static GtkListBoxRow *add_row(CellarDossierSection *self) {
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/cellar/editor/dossier_row.ui");
    GtkWidget *row = GTK_WIDGET(gtk_builder_get_object(builder, "row"));
    gtk_list_box_append(self->rows, row);
    return GTK_LIST_BOX_ROW(row);
}

static void show_line(GtkListBoxRow *row, const cellar_dossier_line *line) {
    GtkWidget *name = gtk_widget_get_first_child(gtk_list_box_row_get_child(row));
    GtkWidget *value = gtk_widget_get_next_sibling(name);
    const bool is_link = line->action != NULL;
    if (g_strcmp0(gtk_label_get_label(GTK_LABEL(name)), line->name) != 0) {
        gtk_label_set_label(GTK_LABEL(name), line->name);
        gtk_widget_set_tooltip_text(name, is_link ? line->name : NULL);
    }
    gtk_label_set_label(GTK_LABEL(value), line->value);
    if (is_link) {
        gtk_widget_add_css_class(GTK_WIDGET(row), "leads");
    } else {
        gtk_widget_remove_css_class(GTK_WIDGET(row), "leads");
    }
    gtk_list_box_row_set_activatable(row, is_link);

    /* As a row's own action, it would leave the row insensitive once it showed a fact. */
    GVariant *link = is_link ? g_variant_new("(st)", line->action, line->target) : NULL;
    g_object_set_data_full(G_OBJECT(row), "link", is_link ? g_variant_ref_sink(link) : NULL,
                           (GDestroyNotify)g_variant_unref);
}

static void on_row_activated(CellarDossierSection *self, GtkListBoxRow *row) {
    g_autofree char *action = NULL;
    guint64 target = 0;
    g_variant_get(g_object_get_data(G_OBJECT(row), "link"), "(st)", &action, &target);
    gtk_widget_activate_action(GTK_WIDGET(self), action, "t", target);
}

void cellar_dossier_section_show(CellarDossierSection *self,
                                 const cellar_dossier_section *section) {
    gtk_label_set_label(self->title, section->title);
    int index = 0;
    for (; index < (int)section->lines->len; index++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->rows, index);
        row = row != NULL ? row : add_row(self);
        show_line(row, &g_array_index(section->lines, cellar_dossier_line, index));
        gtk_widget_set_visible(GTK_WIDGET(row), TRUE);
    }
    for (; gtk_list_box_get_row_at_index(self->rows, index) != NULL; index++) {
        gtk_widget_set_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->rows, index)), FALSE);
    }

    g_autofree char *count = cellar_format_count(section->omitted_count);
    g_autofree char *more = g_strdup_printf("%s more…", count);
    gtk_button_set_label(self->more, more);
    gtk_widget_set_visible(GTK_WIDGET(self->more), section->omitted_count > 0);
}

static void cellar_dossier_section_class_init(CellarDossierSectionClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/dossier_section.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarDossierSection, title);
    gtk_widget_class_bind_template_child(widget_class, CellarDossierSection, rows);
    gtk_widget_class_bind_template_child(widget_class, CellarDossierSection, more);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void cellar_dossier_section_init(CellarDossierSection *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
