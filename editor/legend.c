#include "editor/legend.h"

#include "editor/quantity.h"

enum { COLUMN_SWATCH, COLUMN_NAME, COLUMN_CELLS, COLUMN_TRIANGLES };
enum { SWATCH_PX = 14 };

typedef struct tally {
    uint64_t cells;
    uint64_t triangles;
} tally;

struct _CellarLegend {
    GtkWidget parent_instance;
    GtkWidget *grid; /* Row 0 holds the headings. */
    GtkLabel *title;
    int row_count;
};

G_DEFINE_FINAL_TYPE(CellarLegend, cellar_legend, GTK_TYPE_WIDGET)

static void draw_swatch(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width, int height,
                        gpointer color) {
    uint8_t bytes[4];
    cellar_color_to_bytes(GPOINTER_TO_UINT(color), UINT8_MAX, bytes);
    cairo_arc(cairo, width / 2.0, height / 2.0, SWATCH_PX / 2.0 - 1, 0, 2 * G_PI);
    cairo_set_source_rgb(cairo, bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0);
    cairo_fill_preserve(cairo);

    /* Level 0 is white, as the panel may be. */
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.35);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

static void add_row(CellarLegend *self) {
    const int row = ++self->row_count;
    GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_PX,
                                     "content-height", SWATCH_PX, NULL);
    gtk_grid_attach(GTK_GRID(self->grid), swatch, COLUMN_SWATCH, row, 1, 1);

    for (int column = COLUMN_NAME; column <= COLUMN_TRIANGLES; column++) {
        GtkWidget *label = gtk_label_new(NULL);
        gtk_label_set_xalign(GTK_LABEL(label), column == COLUMN_NAME ? 0 : 1);
        gtk_widget_add_css_class(label, "numeric");
        gtk_grid_attach(GTK_GRID(self->grid), label, column, row, 1, 1);
    }
}

static void set_text(CellarLegend *self, int column, int row, const char *text, bool dim) {
    GtkWidget *label = gtk_grid_get_child_at(GTK_GRID(self->grid), column, row);
    gtk_label_set_label(GTK_LABEL(label), text);
    gtk_widget_set_sensitive(label, !dim);
}

static void set_row(CellarLegend *self, int row, uint32_t color, const char *name, tally count) {
    if (row > self->row_count) {
        add_row(self);
    }
    GtkWidget *swatch = gtk_grid_get_child_at(GTK_GRID(self->grid), COLUMN_SWATCH, row);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GUINT_TO_POINTER(color),
                                   NULL);

    g_autofree char *cells = cellar_format_count(count.cells);
    g_autofree char *triangles = cellar_format_count(count.triangles);
    set_text(self, COLUMN_NAME, row, name, count.cells == 0);
    set_text(self, COLUMN_CELLS, row, cells, count.cells == 0);
    set_text(self, COLUMN_TRIANGLES, row, triangles, count.cells == 0);
}

/* Returns how many rows it filled. */
static int show_levels(CellarLegend *self, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);

    /* The last stands for the always-layers. */
    g_autofree tally *tallies = g_new0(tally, info.level_count + 1);
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        const bool always = cellar_layer_is_always(world, cell->layer);
        tally *count = &tallies[always ? info.level_count : MIN(cell->level, info.level_count)];
        count->cells++;
        count->triangles += cell->triangles;
    }

    int row = 0;
    for (uint32_t level = 0; level < info.level_count; level++) {
        g_autofree char *name = g_strdup_printf("Level %u", level);
        set_row(self, ++row, cellar_level_color(level), name, tallies[level]);
    }
    if (tallies[info.level_count].cells > 0) {
        set_row(self, ++row, CELLAR_ALWAYS_LAYER_COLOR, "Always", tallies[info.level_count]);
    }
    return row;
}

static void count_cell(void *tallies, const cellar_cell_info *cell, cellar_residency residency) {
    tally *count = (tally *)tallies + residency;
    count->cells++;
    count->triangles += cell->triangles;
}

static int show_residency(CellarLegend *self, const cellar_world *world) {
    tally tallies[CELLAR_RESIDENCY_COUNT] = {0};
    cellar_residency_visit(world, count_cell, tallies);
    for (cellar_residency state = 0; state < CELLAR_RESIDENCY_COUNT; state++) {
        set_row(self, (int)state + 1, cellar_residency_color(state), cellar_residency_label(state),
                tallies[state]);
    }
    return CELLAR_RESIDENCY_COUNT;
}

void cellar_legend_refresh(CellarLegend *self, const cellar_world *world, cellar_overlay overlay) {
    const bool by_state = overlay == CELLAR_OVERLAY_RESIDENCY;
    gtk_label_set_label(self->title, by_state ? "By State" : "By Level");

    const int filled = by_state ? show_residency(self, world) : show_levels(self, world);
    for (; self->row_count > filled; self->row_count--) {
        gtk_grid_remove_row(GTK_GRID(self->grid), self->row_count);
    }
}

static void cellar_legend_dispose(GObject *object) {
    g_clear_pointer(&CELLAR_LEGEND(object)->grid, gtk_widget_unparent);
    G_OBJECT_CLASS(cellar_legend_parent_class)->dispose(object);
}

static void cellar_legend_class_init(CellarLegendClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_legend_dispose;
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/legend.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, grid);
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, title);
}

static void cellar_legend_init(CellarLegend *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
