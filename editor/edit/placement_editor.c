#include "editor/edit/placement_editor.h"

#include "editor/edit/editing.h"
#include "editor/edit/field.h"

#include <math.h>

static const char TERRAIN_OR_CELL[] =
    "Terrain is edited in its height map. To edit a far placement, go closer and click it.";
static const char NO_ROW[] =
    "This has no row in the world’s placements: it is a node of a scene, or comes from a mount. "
    "Change it in its own file, and the change appears here when you save.";

static const char NUMBER_KEY[] = "cellar-number";
static const char PROPERTY_KEY[] = "cellar-property";

/* Three each of position, angles and scale. */
enum { FIRST_ANGLE = 3, FIRST_SCALE = 6, NUMBER_COUNT = 9 };
static const char *const NUMBER_IDS[NUMBER_COUNT] = {"x",    "y",  "z",  "yaw", "pitch",
                                                     "roll", "sx", "sy", "sz"};

enum { KEY_CHARS = 9 };

struct _CellarPlacementEditor {
    CellarPanel parent_instance;
    GtkLabel *refusal;
    GtkWidget *form;
    GtkLabel *origin;
    GtkLabel *trouble;
    GtkEntry *numbers[NUMBER_COUNT];
    GtkGrid *properties;
    GtkEditable *new_key;
    GtkEditable *new_value;

    uint64_t entity; /* Whose values are in the fields. */
    GPtrArray *keys; /* Those that have a line in `properties`. */
    guint show_id;
};

G_DEFINE_FINAL_TYPE(CellarPlacementEditor, cellar_placement_editor, CELLAR_TYPE_PANEL)

static void show_trouble(CellarPlacementEditor *self, const char *text) {
    gtk_label_set_text(self->trouble, text != NULL ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(self->trouble), text != NULL);
}

static bool set_row(CellarPlacementEditor *self, const cellar_row *row) {
    g_autoptr(GError) error = NULL;
    const bool is_set = cellar_editing_set(self, row, &error);
    show_trouble(self, is_set ? NULL : error->message);
    return is_set;
}

static cellar_row *copy_shown_row(CellarPlacementEditor *self) {
    return cellar_document_copy_row(cellar_editing_get_document(self), self->entity);
}

static void get_numbers(const cellar_row *row, double numbers[NUMBER_COUNT]) {
    memcpy(numbers, row->pose.position, sizeof(row->pose.position));
    cellar_row_get_degrees(row, &numbers[FIRST_ANGLE]);
    memcpy(&numbers[FIRST_SCALE], row->pose.scale, sizeof(row->pose.scale));
}

static void set_number(cellar_row *row, int index, double value) {
    if (index < FIRST_ANGLE) {
        row->pose.position[index] = value;
    } else if (index >= FIRST_SCALE) {
        row->pose.scale[index - FIRST_SCALE] = value;
    } else {
        double degrees[3];
        cellar_row_get_degrees(row, degrees);
        degrees[index - FIRST_ANGLE] = value;
        cellar_row_set_degrees(row, degrees);
    }
}

static bool take_number(gpointer owner, GtkEntry *entry, const char *text) {
    CellarPlacementEditor *self = owner;
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    char *end = NULL;
    const double value = g_strtod(trimmed, &end);
    if (end == trimmed || *end != '\0' || !isfinite(value)) {
        g_autofree char *why = g_strdup_printf("“%s” is not a number, such as -12.5", trimmed);
        show_trouble(self, why);
        return false;
    }

    g_autoptr(cellar_row) row = copy_shown_row(self);
    if (row == NULL) {
        return false;
    }
    set_number(row, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(entry), NUMBER_KEY)), value + 0.0);
    return set_row(self, row);
}

static bool set_property(CellarPlacementEditor *self, const char *key, const char *value) {
    g_autoptr(cellar_row) row = copy_shown_row(self);
    g_autoptr(GError) error = NULL;
    if (row == NULL) {
        return false;
    }
    if (!cellar_row_set_property(row, key, value, &error)) {
        show_trouble(self, error->message);
        return false;
    }
    return set_row(self, row);
}

static bool take_property(gpointer self, GtkEntry *entry, const char *text) {
    return set_property(self, g_object_get_data(G_OBJECT(entry), PROPERTY_KEY), text);
}

static void on_remove_property(CellarPlacementEditor *self, GObject *button) {
    set_property(self, g_object_get_data(button, PROPERTY_KEY), "");
}

static void on_add_property(CellarPlacementEditor *self) {
    const char *value = gtk_editable_get_text(self->new_value);
    if (value[0] == '\0') {
        gtk_widget_grab_focus(GTK_WIDGET(self->new_value));
    } else if (set_property(self, gtk_editable_get_text(self->new_key), value)) {
        gtk_editable_set_text(self->new_key, "");
        gtk_editable_set_text(self->new_value, "");
    }
}

static void attach_property_part(CellarPlacementEditor *self, GtkWidget *widget, int column,
                                 const char *key, const char *description) {
    g_object_set_data_full(G_OBJECT(widget), PROPERTY_KEY, g_strdup(key), g_free);
    gtk_widget_set_tooltip_text(widget, description);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   description, -1);
    gtk_grid_attach(self->properties, widget, column, (int)self->keys->len, 1, 1);
}

static void add_property_line(CellarPlacementEditor *self, const char *key) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", key, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END,
                     "width-chars", KEY_CHARS, "max-width-chars", KEY_CHARS, NULL);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 1, "max-width-chars", 1, NULL);
    GtkWidget *button = gtk_button_new_from_icon_name("list-remove-symbolic");
    gtk_widget_add_css_class(button, "flat");
    cellar_field_bind(GTK_ENTRY(entry), take_property, self);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_remove_property), self);

    g_autofree char *removal = g_strdup_printf("Remove “%s”", key);
    attach_property_part(self, label, 0, key, key);
    attach_property_part(self, entry, 1, key, key);
    attach_property_part(self, button, 2, key, removal);
    g_ptr_array_add(self->keys, g_strdup(key));
}

static void remove_lines_from(CellarPlacementEditor *self, guint line) {
    while (self->keys->len > line) {
        gtk_grid_remove_row(self->properties, (int)self->keys->len - 1);
        g_ptr_array_remove_index(self->keys, self->keys->len - 1);
    }
}

/* Lines are kept where they can be, and with them the focus. */
static void show_properties(CellarPlacementEditor *self, const cellar_row *row, bool is_other_row) {
    const guint count = row->properties->len / 2;
    for (guint line = 0; line < count; line++) {
        const char *key = row->properties->pdata[(size_t)line * 2];
        if (line >= self->keys->len || !g_str_equal(self->keys->pdata[line], key)) {
            remove_lines_from(self, line);
            add_property_line(self, key);
        }
        GtkEntry *entry = GTK_ENTRY(gtk_grid_get_child_at(self->properties, 1, (int)line));
        cellar_field_show(entry, cellar_row_property(row, key), is_other_row);
    }
    remove_lines_from(self, count);
    gtk_widget_set_visible(GTK_WIDGET(self->properties), count > 0);
}

static void show_row(CellarPlacementEditor *self, const cellar_row *row) {
    const bool is_other_row = row->entity != self->entity;
    self->entity = row->entity;
    if (is_other_row) {
        show_trouble(self, NULL);
    }
    g_autofree char *origin = g_strdup_printf("%s%s in %s", row->asset[0] == '\0' ? "Marker " : "",
                                              cellar_editing_name_of(row), row->file);
    gtk_label_set_text(self->origin, origin);

    double numbers[NUMBER_COUNT];
    get_numbers(row, numbers);
    for (int i = 0; i < NUMBER_COUNT; i++) {
        g_autofree char *text = g_strdup_printf("%.11g", numbers[i] + 0.0);
        cellar_field_show(self->numbers[i], text, is_other_row);
    }
    show_properties(self, row, is_other_row);
}

static const char *explain(CellarPlacementEditor *self, const cellar_selected *selected) {
    const char *refusal = cellar_document_get_refusal(cellar_editing_get_document(self));
    if (refusal != NULL) {
        return refusal;
    }
    return selected->entity == 0 ? TERRAIN_OR_CELL : NO_ROW;
}

static gboolean show_selection(gpointer data) {
    CellarPlacementEditor *self = data;
    self->show_id = 0;
    const cellar_selected *selected =
        cellar_selection_get(cellar_workspace_get_selection(cellar_panel_get_workspace(self)));
    /* A key can select something else while the focus stays in a field. */
    if (selected == NULL || selected->entity != self->entity) {
        cellar_field_submit_within(self->form);
    }
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    if (row != NULL) {
        show_row(self, row);
    } else {
        self->entity = 0;
        gtk_label_set_text(self->refusal, selected != NULL ? explain(self, selected) : "");
    }
    gtk_widget_set_visible(self->form, row != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->refusal), row == NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), selected != NULL);
    return G_SOURCE_REMOVE;
}

/* Not at once: the change may come from a widget that showing it would remove. */
static void on_changed(CellarPlacementEditor *self) {
    if (self->show_id == 0) {
        self->show_id = g_idle_add_full(G_PRIORITY_HIGH_IDLE, show_selection, self, NULL);
    }
}

static void cellar_placement_editor_attach(CellarPanel *self,
                                           CellarWorkspace *workspace G_GNUC_UNUSED) {
    cellar_editing_follow(self, G_CALLBACK(on_changed));
}

static void cellar_placement_editor_dispose(GObject *object) {
    g_clear_handle_id(&CELLAR_PLACEMENT_EDITOR(object)->show_id, g_source_remove);
    g_clear_pointer(&CELLAR_PLACEMENT_EDITOR(object)->keys, g_ptr_array_unref);
    G_OBJECT_CLASS(cellar_placement_editor_parent_class)->dispose(object);
}

static void cellar_placement_editor_class_init(CellarPlacementEditorClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_placement_editor_dispose;
    CELLAR_PANEL_CLASS(class)->attach = cellar_placement_editor_attach;
    gtk_widget_class_set_css_name(widget_class, "placementeditor");

    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/placement_editor.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, refusal);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, form);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, origin);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, trouble);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, properties);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, new_key);
    gtk_widget_class_bind_template_child(widget_class, CellarPlacementEditor, new_value);
    gtk_widget_class_bind_template_callback(widget_class, on_add_property);
    for (int i = 0; i < NUMBER_COUNT; i++) {
        gtk_widget_class_bind_template_child_full(widget_class, NUMBER_IDS[i], FALSE, 0);
    }
}

static void cellar_placement_editor_init(CellarPlacementEditor *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->keys = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < NUMBER_COUNT; i++) {
        GObject *entry = gtk_widget_get_template_child(GTK_WIDGET(self),
                                                       CELLAR_TYPE_PLACEMENT_EDITOR, NUMBER_IDS[i]);
        self->numbers[i] = GTK_ENTRY(entry);
        g_object_set_data(entry, NUMBER_KEY, GINT_TO_POINTER(i));
        cellar_field_bind(self->numbers[i], take_number, self);
    }
}
