#include "editor/budgets/budget_row.h"

#include "editor/widgets/paint.h"

#include <math.h>

enum { KEY_COLUMNS = 2, STEPS_PER_PAGE = 4 };

static const double TROUGH_ALPHA = 0.12;

struct _CellarBudgetRow {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkLabel *figures;
    GtkDrawingArea *bar;
    GtkGrid *key;
    GtkRange *slider;

    cellar_budget budget;
    double limit;
    cellar_budget_part parts[CELLAR_BUDGET_MAX_PARTS];
    size_t part_count;
};

G_DEFINE_FINAL_TYPE(CellarBudgetRow, cellar_budget_row, GTK_TYPE_BOX)

static double sum_parts(const CellarBudgetRow *self) {
    double sum = 0;
    for (size_t i = 0; i < self->part_count; i++) {
        sum += self->parts[i].amount;
    }
    return sum;
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data) {
    const CellarBudgetRow *self = data;
    cellar_paint_use(cairo, cellar_paint_text_color(GTK_WIDGET(area)), TROUGH_ALPHA);
    cairo_paint(cairo);
    if (self->limit <= 0) {
        return;
    }

    const double px_per_unit = width / fmax(self->limit, sum_parts(self));
    double x = 0;
    for (size_t i = 0; i < self->part_count; i++) {
        const double part_px = self->parts[i].amount * px_per_unit;
        cellar_paint_use(cairo, self->parts[i].color, 1);
        cairo_rectangle(cairo, x, 0, part_px, height);
        cairo_fill(cairo);
        x += part_px;
    }
}

static char *describe(const CellarBudgetRow *self) {
    g_autofree char *limit = cellar_budget_format(self->budget, self->limit);
    if (self->part_count == 0) {
        return g_steal_pointer(&limit);
    }

    g_autofree char *used = cellar_budget_format(self->budget, sum_parts(self));
    if (self->limit <= 0) {
        return g_strdup_printf("%s, no limit", used);
    }
    return g_strdup_printf("%s of %s", used, limit);
}

static void show_figures(CellarBudgetRow *self) {
    g_autofree char *text = describe(self);
    gtk_label_set_label(self->figures, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->slider), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                   text, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self->bar));
}

static void show_in_key(CellarBudgetRow *self, int index, const cellar_budget_part *part) {
    const int column = index % KEY_COLUMNS;
    const int row = index / KEY_COLUMNS;
    GtkWidget *label = gtk_grid_get_child_at(self->key, column, row);
    if (label == NULL) {
        label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "use-markup", TRUE, "ellipsize",
                             PANGO_ELLIPSIZE_END, NULL);
        gtk_grid_attach(self->key, label, column, row, 1, 1);
        gtk_widget_set_visible(GTK_WIDGET(self->key), TRUE);
    }

    g_autofree char *amount = cellar_budget_format(self->budget, part->amount);
    g_autofree char *markup = g_markup_printf_escaped("<span foreground='#%06x'>■</span> %s %s",
                                                      part->color, part->name, amount);
    gtk_label_set_label(GTK_LABEL(label), markup);
}

void cellar_budget_row_set_use(CellarBudgetRow *self, const cellar_budget_part *parts,
                               size_t count) {
    g_return_if_fail(count <= CELLAR_BUDGET_MAX_PARTS);
    for (size_t i = count; i < self->part_count; i++) {
        GtkWidget *label =
            gtk_grid_get_child_at(self->key, (int)i % KEY_COLUMNS, (int)i / KEY_COLUMNS);
        if (label != NULL) {
            gtk_grid_remove(self->key, label);
        }
    }
    self->part_count = count;
    for (size_t i = 0; i < count; i++) {
        self->parts[i] = (cellar_budget_part){.color = parts[i].color, .amount = parts[i].amount};
        if (parts[i].name != NULL) {
            show_in_key(self, (int)i, &parts[i]);
        }
    }
    gtk_widget_set_visible(GTK_WIDGET(self->bar), count > 0);
    show_figures(self);
}

void cellar_budget_row_set_limit(CellarBudgetRow *self, double limit) {
    self->limit = limit;
    gtk_range_set_value(self->slider, cellar_budget_to_slider(self->budget, limit));
    show_figures(self);
}

void cellar_budget_row_set_binding(CellarBudgetRow *self, bool binding) {
    if (binding) {
        gtk_widget_add_css_class(GTK_WIDGET(self->figures), "warning");
    } else {
        gtk_widget_remove_css_class(GTK_WIDGET(self->figures), "warning");
    }
}

/* The handle moves only when the session or the game answers, so it shows what is really in force.
 */
static gboolean on_slid(CellarBudgetRow *self, GtkScrollType scroll G_GNUC_UNUSED,
                        double position) {
    const double value = cellar_budget_from_slider(self->budget, CLAMP(position, 0, 1));
    if (value != self->limit) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.set-budget", "(sd)",
                                   cellar_budget_name(self->budget), value);
    }
    return GDK_EVENT_STOP;
}

/* Scrolling the panel would otherwise change each budget that passed under the pointer. */
static void ignore_wheel(GtkRange *slider) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(slider));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller)) {
            gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller),
                                                       GTK_PHASE_NONE);
        }
    }
}

CellarBudgetRow *cellar_budget_row_new(cellar_budget budget) {
    CellarBudgetRow *self = g_object_new(CELLAR_TYPE_BUDGET_ROW, NULL);
    self->budget = budget;
    gtk_label_set_label(self->title, cellar_budget_title(budget));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), cellar_budget_explanation(budget));
    const double step = cellar_budget_slider_step(budget);
    gtk_range_set_increments(self->slider, step, step * STEPS_PER_PAGE);
    gtk_widget_set_name(GTK_WIDGET(self->slider), cellar_budget_name(budget));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->slider), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   cellar_budget_title(budget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   cellar_budget_explanation(budget), -1);
    return self;
}

static void cellar_budget_row_class_init(CellarBudgetRowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_css_name(widget_class, "budget");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/budget_row.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetRow, title);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetRow, figures);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetRow, bar);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetRow, key);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetRow, slider);
    gtk_widget_class_bind_template_callback(widget_class, on_slid);
}

static void cellar_budget_row_init(CellarBudgetRow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->bar, draw_bar, self, NULL);
    ignore_wheel(self->slider);
}
