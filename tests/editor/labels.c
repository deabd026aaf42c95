#include "tests/editor/labels.h"

#include <adwaita.h>
#include <stdbool.h>

/* Their insides are the toolkit's to name. */
static bool is_stock_control(GtkWidget *widget) {
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) ||
           GTK_IS_EDITABLE(widget) || GTK_IS_SCALE(widget) || GTK_IS_SWITCH(widget) ||
           GTK_IS_DROP_DOWN(widget) || GTK_IS_LEVEL_BAR(widget) || GTK_IS_PROGRESS_BAR(widget) ||
           ADW_IS_SPLIT_BUTTON(widget);
}

static bool is_made_by_toolkit(GtkWidget *widget) {
    return GTK_IS_WINDOW_CONTROLS(widget) || GTK_IS_POPOVER_MENU(widget) ||
           g_str_equal(gtk_widget_get_css_name(widget), "toast");
}

static bool is_own_control(GtkWidget *widget) {
    const bool is_ours = g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Cellar");
    return (is_ours || GTK_IS_DRAWING_AREA(widget)) && gtk_widget_get_focusable(widget);
}

static bool holds_text(GtkWidget *widget) {
    if (GTK_IS_LABEL(widget)) {
        return *gtk_label_get_text(GTK_LABEL(widget)) != '\0';
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (!GTK_IS_POPOVER(child) && holds_text(child)) {
            return true;
        }
    }
    return false;
}

static bool has_name(GtkWidget *widget) {
    GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
    const bool is_named_by_text = GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) ||
                                  GTK_IS_MENU_BUTTON(widget) || ADW_IS_SPLIT_BUTTON(widget);
    if (gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL)) {
        return true;
    }
    /* GTK says that a button is labelled by its child, even if that is only an icon. */
    if (is_named_by_text) {
        return holds_text(widget);
    }
    return gtk_test_accessible_has_relation(accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static void walk(GtkWidget *widget, const char *part, GString *missing) {
    if (is_made_by_toolkit(widget)) {
        return;
    }
    const char *type_name = G_OBJECT_TYPE_NAME(widget);
    const bool needs_name = is_stock_control(widget) || is_own_control(widget) ||
                            GTK_IS_LIST_VIEW(widget) || GTK_IS_COLUMN_VIEW(widget);
    if (needs_name && !has_name(widget)) {
        g_string_append_printf(missing, "a %s in %s\n", type_name, part);
    }

    if (GTK_IS_MENU_BUTTON(widget)) {
        GtkPopover *popover = gtk_menu_button_get_popover(GTK_MENU_BUTTON(widget));
        if (popover != NULL) {
            walk(GTK_WIDGET(popover), part, missing);
        }
    }
    if (is_stock_control(widget) || GTK_IS_COLUMN_VIEW(widget)) {
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        walk(child, g_str_has_prefix(type_name, "Cellar") ? type_name : part, missing);
    }
}

char *labels_list_missing(GtkWidget *root) {
    GString *missing = g_string_new(NULL);
    walk(root, G_OBJECT_TYPE_NAME(root), missing);
    return g_string_free(missing, FALSE);
}
