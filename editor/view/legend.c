#include "editor/view/legend.h"

#include "editor/session/readout.h"
#include "editor/widgets/quantity.h"

enum { COLUMN_SWATCH, COLUMN_NAME, COLUMN_CELLS, COLUMN_TRIANGLES, COLUMN_SPLATS };
enum { SWATCH_PX = 12 };

struct _CellarLegend {
    CellarPanel parent_instance;
    GtkWidget *card;
    GtkLabel *notice;
    GtkGrid *grid; /* Row 0 holds the headings. */
    GtkLabel *title;
    GtkWidget *cells_heading;
    int row_count;
};

G_DEFINE_FINAL_TYPE(CellarLegend, cellar_legend, CELLAR_TYPE_PANEL)

static void use_color(cairo_t *cairo, gpointer color) {
    uint8_t bytes[4];
    cellar_color_to_bytes(GPOINTER_TO_UINT(color), UINT8_MAX, bytes);
    cairo_set_source_rgb(cairo, bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0);
}

static void draw_dot(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width, int height,
                     gpointer color) {
    use_color(cairo, color);
    cairo_arc(cairo, width / 2.0, height / 2.0, SWATCH_PX / 2.0 - 1, 0, 2 * G_PI);
    cairo_fill(cairo);
}

static void draw_dash(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width, int height,
                      gpointer color) {
    use_color(cairo, color);
    cairo_move_to(cairo, 0, height / 2.0);
    cairo_line_to(cairo, width, height / 2.0);
    cairo_stroke(cairo);
}

static void add_row(CellarLegend *self) {
    const int row = ++self->row_count;
    GtkWidget *swatch =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_PX, "content-height", SWATCH_PX,
                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_grid_attach(self->grid, swatch, COLUMN_SWATCH, row, 1, 1);

    for (int column = COLUMN_NAME; column <= COLUMN_SPLATS; column++) {
        GtkWidget *label = gtk_label_new(NULL);
        gtk_label_set_xalign(GTK_LABEL(label), column == COLUMN_NAME ? 0 : 1);
        gtk_widget_add_css_class(label, "numeric");
        gtk_grid_attach(self->grid, label, column, row, 1, 1);
    }
}

static void set_text(CellarLegend *self, int column, int row, const char *text) {
    gtk_label_set_label(GTK_LABEL(gtk_grid_get_child_at(self->grid, column, row)), text);
}

static void set_row(CellarLegend *self, int row, const cellar_legend_row *entry,
                    GtkDrawingAreaDrawFunc draw_swatch) {
    if (row > self->row_count) {
        add_row(self);
    }
    GtkWidget *swatch = gtk_grid_get_child_at(self->grid, COLUMN_SWATCH, row);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch,
                                   GUINT_TO_POINTER(entry->color), NULL);

    g_autofree char *cells = cellar_format_count(entry->cells);
    g_autofree char *triangles = cellar_format_count(entry->triangles);
    g_autofree char *splats = cellar_format_count(entry->splats);
    set_text(self, COLUMN_NAME, row, entry->label);
    set_text(self, COLUMN_CELLS, row, entry->cells > 0 ? cells : "");
    set_text(self, COLUMN_TRIANGLES, row, entry->cells > 0 ? triangles : "");
    set_text(self, COLUMN_SPLATS, row, entry->cells > 0 ? splats : "");
}

static void show_column(CellarLegend *self, int column, bool is_shown) {
    for (int row = 0; row <= self->row_count; row++) {
        gtk_widget_set_visible(gtk_grid_get_child_at(self->grid, column, row), is_shown);
    }
}

static void show_rows(CellarLegend *self, const cellar_world *world) {
    const cellar_viewport_status status =
        cellar_viewport_get_status(cellar_panel_get_viewport(self));
    g_autoptr(GArray) rows = cellar_overlay_legend(status.overlay, world);
    gtk_label_set_label(self->title, cellar_overlay_title(status.overlay));
    gtk_widget_set_visible(GTK_WIDGET(self->title), rows->len > 0);
    gtk_widget_set_visible(self->cells_heading, rows->len > 0);

    const guint first_guide = rows->len;
    g_autoptr(GArray) guides = cellar_guides_legend(status.guides, world);
    g_array_append_vals(rows, guides->data, guides->len);
    for (guint i = 0; i < rows->len; i++) {
        set_row(self, (int)i + 1, &g_array_index(rows, cellar_legend_row, i),
                i < first_guide ? draw_dot : draw_dash);
    }
    for (; self->row_count > (int)rows->len; self->row_count--) {
        gtk_grid_remove_row(self->grid, self->row_count);
    }
    const cellar_contents contents = cellar_readout_contents((cellar_readout){.world = world});
    show_column(self, COLUMN_TRIANGLES, first_guide > 0 && contents.has_triangles);
    show_column(self, COLUMN_SPLATS, first_guide > 0 && contents.has_splats);
    gtk_widget_set_visible(GTK_WIDGET(self->grid), rows->len > 0);
}

/* Each would pass for a fault if it were not explained. */
static char *list_notices(CellarLegend *self, const cellar_settings *settings) {
    GString *text = g_string_new(settings->frozen ? "Streaming is frozen\n" : "");
    if (settings->detail == CELLAR_DETAIL_LEVEL) {
        g_string_append_printf(text, "Level %u is forced\n", settings->level);
    }
    if (cellar_viewport_get_status(cellar_panel_get_viewport(self)).is_foggy) {
        g_string_append(text, "Fog hides what is loading\n");
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static void cellar_legend_refresh(CellarPanel *panel, const cellar_world *world) {
    CellarLegend *self = CELLAR_LEGEND(panel);
    CellarSession *session = cellar_workspace_get_session(cellar_panel_get_workspace(self));
    const cellar_settings settings = cellar_session_get_settings(session);
    g_autofree char *notices = list_notices(self, &settings);
    gtk_label_set_label(self->notice, notices);
    gtk_widget_set_visible(GTK_WIDGET(self->notice), notices[0] != '\0');
    show_rows(self, world);

    const bool has_text = self->row_count > 0 || notices[0] != '\0';
    gtk_widget_set_visible(self->card, has_text && cellar_session_get_gl_trouble(session) == NULL);
}

static void cellar_legend_class_init(CellarLegendClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->refresh = cellar_legend_refresh;
    gtk_widget_class_set_css_name(widget_class, "legend");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/legend.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, card);
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, notice);
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, grid);
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, title);
    gtk_widget_class_bind_template_child(widget_class, CellarLegend, cells_heading);
}

static void cellar_legend_init(CellarLegend *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
