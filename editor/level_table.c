#include "editor/level_table.h"

#include "editor/chip.h"
#include "editor/quantity.h"
#include "preview/overlay.h"
#include "runtime/sim/options.h"

enum { COLUMN_LEVEL, COLUMN_DRAWN, COLUMN_LOADING, COLUMN_TRIANGLES, COLUMN_MEMORY, COLUMN_COUNT };

struct _CellarLevelTable {
    GtkGrid parent_instance; /* Row 0 holds the headings. */
    uint32_t level_count;
};

G_DEFINE_FINAL_TYPE(CellarLevelTable, cellar_level_table, GTK_TYPE_GRID)

static GtkLabel *label_at(CellarLevelTable *self, int column, uint32_t level) {
    return GTK_LABEL(gtk_grid_get_child_at(GTK_GRID(self), column, (int)level + 1));
}

static void add_level(CellarLevelTable *self) {
    const uint32_t level = self->level_count++;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        GtkWidget *label = gtk_label_new(NULL);
        gtk_label_set_xalign(GTK_LABEL(label), column == COLUMN_LEVEL ? 0 : 1);
        gtk_grid_attach(GTK_GRID(self), label, column, (int)level + 1, 1, 1);
    }

    g_autofree char *number = g_strdup_printf("%u", level);
    g_autofree char *chip = cellar_chip_markup(cellar_level_color(level), number);
    gtk_label_set_markup(label_at(self, COLUMN_LEVEL, level), chip);
}

static void show_figure(GtkLabel *label, char *(*format)(uint64_t), uint64_t figure) {
    g_autofree char *text = format(figure);
    gtk_label_set_label(label, figure > 0 ? text : "–");
}

void cellar_level_table_show(CellarLevelTable *self, const cellar_level_stats *levels,
                             uint32_t level_count) {
    while (self->level_count < level_count) {
        add_level(self);
    }
    for (; self->level_count > level_count; self->level_count--) {
        gtk_grid_remove_row(GTK_GRID(self), (int)self->level_count);
    }

    for (uint32_t i = 0; i < level_count; i++) {
        const cellar_level_stats *level = &levels[i];
        show_figure(label_at(self, COLUMN_DRAWN, i), cellar_format_count, level->cells_drawn);
        show_figure(label_at(self, COLUMN_LOADING, i), cellar_format_count, level->cells_loading);
        show_figure(label_at(self, COLUMN_TRIANGLES, i), cellar_format_count, level->triangles);
        show_figure(label_at(self, COLUMN_MEMORY, i), cellar_format_size, level->bytes);
    }
}

static void cellar_level_table_class_init(CellarLevelTableClass *class) {
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),
                                                "/cellar/editor/level_table.ui");
}

static void cellar_level_table_init(CellarLevelTable *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
