#include "editor/inspect/layer_row.h"

#include "editor/widgets/quantity.h"

struct _CellarLayerRow {
    GtkBox parent_instance;
    GtkLabel *name;
    GtkLabel *detail;
    GtkSwitch *trigger;
    GtkButton *eye;

    bool hidden; /* These two are as the world has them. */
    bool triggered;
};

G_DEFINE_FINAL_TYPE(CellarLayerRow, cellar_layer_row, GTK_TYPE_BOX)

static const struct {
    const char *name;
    const char *explanation;
} STRATEGIES[] = {
    [CELLAR_STRATEGY_GRID] = {"Grid", "It streams by distance"},
    [CELLAR_STRATEGY_ALWAYS] = {"Always", "It is always loaded"},
    [CELLAR_STRATEGY_ZONE] = {"Zone", "It loads while a viewer is in its volume"},
    [CELLAR_STRATEGY_TRIGGER] = {"Trigger", "It streams while it is switched on"},
};

static char *describe(const cellar_layer_info *layer) {
    const char *strategy = STRATEGIES[layer->strategy].name;
    if (layer->hidden) {
        return g_strdup_printf("%s · hidden", strategy);
    }
    if (layer->strategy == CELLAR_STRATEGY_TRIGGER && !layer->triggered) {
        return g_strdup_printf("%s · off", strategy);
    }
    g_autofree char *cells = cellar_format_counted(layer->cell_count, "cell", "cells");
    return g_strdup_printf("%s · %s%s", strategy, cells, layer->drawn ? "" : " · not drawn");
}

static void explain(gpointer control, const char *verb, const char *layer) {
    g_autofree char *text = g_strdup_printf("%s %s", verb, layer);
    if (g_strcmp0(gtk_widget_get_tooltip_text(control), text) != 0) {
        gtk_widget_set_tooltip_text(control, text);
        gtk_accessible_update_property(control, GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
    }
}

void cellar_layer_row_show(CellarLayerRow *self, const cellar_layer_info *layer) {
    g_autofree char *detail = describe(layer);
    gtk_label_set_label(self->name, layer->name);
    gtk_label_set_label(self->detail, detail);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->detail), STRATEGIES[layer->strategy].explanation);

    self->triggered = layer->triggered;
    gtk_switch_set_active(self->trigger, layer->triggered);
    gtk_widget_set_visible(GTK_WIDGET(self->trigger), layer->strategy == CELLAR_STRATEGY_TRIGGER);
    explain(self->trigger, "Trigger", layer->name);

    if (self->hidden != layer->hidden) {
        self->hidden = layer->hidden;
        gtk_button_set_icon_name(self->eye,
                                 layer->hidden ? "view-conceal-symbolic" : "view-reveal-symbolic");
    }
    explain(self->eye, layer->hidden ? "Show" : "Hide", layer->name);
}

static void on_eye_clicked(CellarLayerRow *self) {
    gtk_widget_activate_action(GTK_WIDGET(self), "win.hide-layer", "(sb)",
                               gtk_label_get_label(self->name), !self->hidden);
}

static void on_trigger_switched(CellarLayerRow *self) {
    const bool on = gtk_switch_get_active(self->trigger);
    if (on != self->triggered) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.trigger-layer", "(sb)",
                                   gtk_label_get_label(self->name), on);
    }
}

static void cellar_layer_row_class_init(CellarLayerRowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/layer_row.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarLayerRow, name);
    gtk_widget_class_bind_template_child(widget_class, CellarLayerRow, detail);
    gtk_widget_class_bind_template_child(widget_class, CellarLayerRow, trigger);
    gtk_widget_class_bind_template_child(widget_class, CellarLayerRow, eye);
    gtk_widget_class_bind_template_callback(widget_class, on_eye_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_trigger_switched);
}

static void cellar_layer_row_init(CellarLayerRow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
