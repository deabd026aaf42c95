#include "editor/budgets/level_table.h"

#include "editor/widgets/chip.h"
#include "editor/widgets/quantity.h"
#include "preview/overlay.h"
#include "runtime/sim/options.h"

enum {
    COLUMN_LEVEL,
    COLUMN_DRAWN,
    COLUMN_LOADING,
    COLUMN_TRIANGLES,
    COLUMN_SPLATS,
    COLUMN_MEMORY,
    COLUMN_COUNT
};

struct _CellarLevelTable {
    GtkGrid parent_instance; /* Row 0 holds the headings. */
    uint32_t level_count;
    bool has_always_row; /* After the levels'. */
};

G_DEFINE_FINAL_TYPE(CellarLevelTable, cellar_level_table, GTK_TYPE_GRID)

typedef struct tally {
    cellar_readout readout;
    cellar_level_stats *levels;
    cellar_level_stats always;
} tally;

/* Counts one planned cell, or with a `sign` of -1 takes it out again. */
static void count_cell(cellar_level_stats *stats, const cellar_cell_info *cell, int sign) {
    stats->cells_planned += (uint32_t)sign;
    if (cell->state == CELLAR_CELL_RESIDENT) {
        stats->bytes += (uint64_t)sign * cell->sole_bytes;
    } else {
        stats->cells_loading += (uint32_t)sign;
    }
    if (cell->drawn) {
        stats->cells_drawn += (uint32_t)sign;
        stats->triangles += (uint64_t)sign * cell->triangles;
        stats->splats += (uint64_t)sign * cell->splats;
    }
}

static bool set_apart_if_always(void *user, const cellar_cell_info *cell) {
    tally *counts = user;
    if (cell->state == CELLAR_CELL_UNLOADED || cell->state == CELLAR_CELL_UNLOAD_PENDING ||
        !cellar_readout_layer_is_always(counts->readout, cell->layer)) {
        return false;
    }
    count_cell(&counts->levels[cell->level], cell, -1);
    count_cell(&counts->always, cell, 1);
    return true;
}

static GtkLabel *label_at(CellarLevelTable *self, int column, uint32_t row) {
    return GTK_LABEL(gtk_grid_get_child_at(GTK_GRID(self), column, (int)row + 1));
}

static void add_row(CellarLevelTable *self, uint32_t row, uint32_t color, const char *name) {
    for (int column = 0; column < COLUMN_COUNT; column++) {
        GtkWidget *label = gtk_label_new(NULL);
        gtk_label_set_xalign(GTK_LABEL(label), column == COLUMN_LEVEL ? 0 : 1);
        gtk_grid_attach(GTK_GRID(self), label, column, (int)row + 1, 1, 1);
    }
    g_autofree char *chip = cellar_chip_markup(color, name);
    gtk_label_set_markup(label_at(self, COLUMN_LEVEL, row), chip);
}

static void make_rows(CellarLevelTable *self, uint32_t level_count, bool has_always_row) {
    if (self->has_always_row) {
        gtk_grid_remove_row(GTK_GRID(self), (int)self->level_count + 1);
    }
    for (; self->level_count > level_count; self->level_count--) {
        gtk_grid_remove_row(GTK_GRID(self), (int)self->level_count);
    }
    for (; self->level_count < level_count; self->level_count++) {
        g_autofree char *number = g_strdup_printf("%u", self->level_count);
        add_row(self, self->level_count, cellar_level_color(self->level_count), number);
    }
    if (has_always_row) {
        add_row(self, level_count, CELLAR_ALWAYS_LAYER_COLOR, "Always");
    }
    self->has_always_row = has_always_row;
}

static void show_figure(GtkLabel *label, char *(*format)(uint64_t), uint64_t figure) {
    g_autofree char *text = format(figure);
    gtk_label_set_label(label, figure > 0 ? text : "–");
}

static void show_row(CellarLevelTable *self, uint32_t row, const cellar_level_stats *stats) {
    show_figure(label_at(self, COLUMN_DRAWN, row), cellar_format_count, stats->cells_drawn);
    show_figure(label_at(self, COLUMN_LOADING, row), cellar_format_count, stats->cells_loading);
    show_figure(label_at(self, COLUMN_TRIANGLES, row), cellar_format_count, stats->triangles);
    show_figure(label_at(self, COLUMN_SPLATS, row), cellar_format_count, stats->splats);
    show_figure(label_at(self, COLUMN_MEMORY, row), cellar_format_size, stats->bytes);
}

static void show_column(CellarLevelTable *self, int column, bool is_shown) {
    const int last_row = (int)self->level_count + self->has_always_row;
    for (int row = 0; row <= last_row; row++) {
        gtk_widget_set_visible(gtk_grid_get_child_at(GTK_GRID(self), column, row), is_shown);
    }
}

void cellar_level_table_show(CellarLevelTable *self, cellar_readout readout) {
    const cellar_world_info info = cellar_readout_describe(readout);
    g_autofree cellar_level_stats *levels = g_new(cellar_level_stats, info.level_count);
    for (uint32_t level = 0; level < info.level_count; level++) {
        levels[level] = cellar_readout_level(readout, level);
    }
    tally counts = {.readout = readout, .levels = levels};
    cellar_readout_visit(readout, set_apart_if_always, &counts);

    const bool has_always = counts.always.cells_planned > 0;
    if (self->level_count != info.level_count || self->has_always_row != has_always) {
        make_rows(self, info.level_count, has_always);
    }
    for (uint32_t level = 0; level < info.level_count; level++) {
        show_row(self, level, &levels[level]);
    }
    if (has_always) {
        show_row(self, info.level_count, &counts.always);
    }
    const cellar_contents contents = cellar_readout_contents(readout);
    show_column(self, COLUMN_TRIANGLES, contents.has_triangles);
    show_column(self, COLUMN_SPLATS, contents.has_splats);
}

static void cellar_level_table_class_init(CellarLevelTableClass *class) {
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),
                                                "/cellar/editor/level_table.ui");
}

static void cellar_level_table_init(CellarLevelTable *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
