#include "editor/map_area.h"

#include "editor/map_painter.h"
#include "editor/paint.h"
#include "editor/quantity.h"

struct _CellarMapArea {
    GtkDrawingArea parent_instance;
    CellarWorkspace *workspace;
    cellar_map_query query;
    bool is_fitted;

    /* Viewers move with every frame, and cells far less often: these two are kept till stale. */
    GArray *tiles;
    cairo_surface_t *picture;
    uint32_t picture_paper_color;
};

G_DEFINE_FINAL_TYPE(CellarMapArea, cellar_map_area, GTK_TYPE_DRAWING_AREA)

void cellar_map_area_refresh(CellarMapArea *self) {
    g_clear_pointer(&self->tiles, g_array_unref);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

cellar_map_view cellar_map_area_get_view(CellarMapArea *self) {
    cellar_map_view *view = &self->query.view;
    view->width_px = gtk_widget_get_width(GTK_WIDGET(self));
    view->height_px = gtk_widget_get_height(GTK_WIDGET(self));

    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (self->is_fitted && self->tiles == NULL && world != NULL) {
        cellar_map_fit_world(view, world);
    }
    return *view;
}

void cellar_map_area_set_view(CellarMapArea *self, const cellar_map_view *view) {
    self->query.view = *view;
    self->is_fitted = false;
    cellar_map_area_refresh(self);
}

void cellar_map_area_fit(CellarMapArea *self) {
    self->is_fitted = true;
    cellar_map_area_refresh(self);
}

void cellar_map_area_set_coloring(CellarMapArea *self, cellar_map_coloring coloring) {
    self->query.coloring = coloring;
    cellar_map_area_refresh(self);
}

void cellar_map_area_set_layer(CellarMapArea *self, uint32_t layer) {
    self->query.layer = layer;
    cellar_map_area_refresh(self);
}

static const GArray *get_tiles(CellarMapArea *self, const cellar_world *world) {
    if (self->tiles == NULL) {
        cellar_map_area_get_view(self);
        self->tiles = cellar_map_tiles_new(world, &self->query);
    }
    return self->tiles;
}

bool cellar_map_area_find_cell(CellarMapArea *self, cellar_map_point pixel, cellar_cell_info *out) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (world == NULL) {
        return false;
    }
    const cellar_map_tile *tile = cellar_map_tiles_find(get_tiles(self, world), pixel);
    return tile != NULL && cellar_world_cell(world, tile->cell, out) == CELLAR_OK;
}

static void paint_picture(CellarMapArea *self, cellar_map_painter painter, const GArray *tiles) {
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    self->picture =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)painter.view.width_px * scale,
                                   (int)painter.view.height_px * scale);
    cairo_surface_set_device_scale(self->picture, scale, scale);
    self->picture_paper_color = painter.paper_color;

    painter.cairo = cairo_create(self->picture);
    cellar_map_paint_tiles(&painter, tiles);
    const cellar_route *route =
        cellar_playback_get_route(cellar_workspace_get_playback(self->workspace));
    if (route != NULL) {
        cellar_map_paint_route(&painter, route);
    }
    cairo_destroy(painter.cairo);
}

static uint32_t color_of_viewer(uint32_t index) {
    return index == 0 ? CELLAR_MAP_CAMERA_COLOR : CELLAR_MAP_VIEWER_COLOR;
}

/* As the runtime has them: while streaming is frozen, they stay behind the viewers. */
static void paint_ranges(const cellar_map_painter *painter, const cellar_world *world) {
    cellar_viewer_info viewer = CELLAR_EMPTY(cellar_viewer_info);
    for (uint32_t i = 0; cellar_world_viewer(world, i, &viewer) == CELLAR_OK; i++) {
        cellar_map_paint_range(painter, &viewer, color_of_viewer(i));
    }
}

/* The camera comes last, to lie on top. */
static void paint_viewers(CellarMapArea *self, const cellar_map_painter *painter) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    cellar_pose poses[CELLAR_SESSION_MAX_VIEWERS];
    for (uint32_t i = cellar_session_get_viewers(session, poses, G_N_ELEMENTS(poses)); i > 0; i--) {
        cellar_map_paint_viewer(painter, &poses[i - 1], color_of_viewer(i - 1));
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width G_GNUC_UNUSED,
                 int height G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED) {
    CellarMapArea *self = CELLAR_MAP_AREA(area);
    GtkWidget *widget = GTK_WIDGET(area);
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (world == NULL) {
        return;
    }

    const GArray *tiles = get_tiles(self, world);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
    const cellar_map_painter painter = {
        .cairo = cairo,
        .view = self->query.view,
        .layout = layout,
        .paper_color = cellar_paint_theme_color(widget, "view_bg_color"),
        .ink_color = cellar_paint_text_color(widget),
    };
    if (self->picture == NULL || self->picture_paper_color != painter.paper_color) {
        paint_picture(self, painter, tiles);
    }
    cairo_set_source_surface(cairo, self->picture, 0, 0);
    cairo_paint(cairo);

    const cellar_selected *selected =
        cellar_selection_get(cellar_workspace_get_selection(self->workspace));
    if (selected != NULL) {
        cellar_map_paint_selection(&painter, selected->bounds_min, selected->bounds_max);
    }
    paint_ranges(&painter, world);
    cellar_map_paint_bearings(&painter);
    paint_viewers(self, &painter);
}

static gboolean cellar_map_area_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                              GtkTooltip *tooltip) {
    CellarMapArea *self = CELLAR_MAP_AREA(widget);
    const cellar_map_point pixel = {x, y};
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (by_keyboard || !cellar_map_area_find_cell(self, pixel, &cell)) {
        return FALSE;
    }

    char why[CELLAR_MESSAGE_BYTES] = "";
    cellar_world_why(cellar_workspace_get_world(self->workspace), cell.id, why, sizeof(why));
    const cellar_map_point place = cellar_map_view_unproject(&self->query.view, pixel);
    g_autofree char *triangles = cellar_format_count(cell.triangles);
    g_autofree char *size = cellar_format_size(cell.bytes);
    g_autofree char *text =
        g_strdup_printf("%s\nLevel %u · %s triangles · %s\nX %.0f, Z %.0f\n\n%s", cell.name,
                        cell.level, triangles, size, place.x, place.y, why);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gtk_tooltip_set_text(tooltip, valid);
    /* It stands beside this area, and goes once the pointer leaves that, so no click lands on it.
     */
    const int reach_px = 6;
    const GdkRectangle around = {x - reach_px, y - reach_px, 2 * reach_px, 2 * reach_px};
    gtk_tooltip_set_tip_area(tooltip, &around);
    return TRUE;
}

void cellar_map_area_attach(CellarMapArea *self, CellarWorkspace *workspace) {
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    const GCallback redraw = G_CALLBACK(gtk_widget_queue_draw);
    self->workspace = g_object_ref(workspace);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(cellar_map_area_fit), self,
                            swapped);
    g_signal_connect_object(cellar_workspace_get_playback(workspace), "changed",
                            G_CALLBACK(cellar_map_area_refresh), self, swapped);
    g_signal_connect_object(workspace, "configured", redraw, self, swapped);
    g_signal_connect_object(cellar_workspace_get_viewpoint(workspace), "moved", redraw, self,
                            swapped);
    g_signal_connect_object(cellar_workspace_get_selection(workspace), "changed", redraw, self,
                            swapped);
}

CellarWorkspace *cellar_map_area_get_workspace(CellarMapArea *self) {
    return self->workspace;
}

static void cellar_map_area_resize(GtkDrawingArea *area, int width G_GNUC_UNUSED,
                                   int height G_GNUC_UNUSED) {
    cellar_map_area_refresh(CELLAR_MAP_AREA(area));
}

static void cellar_map_area_finalize(GObject *object) {
    CellarMapArea *self = CELLAR_MAP_AREA(object);
    g_clear_pointer(&self->tiles, g_array_unref);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(cellar_map_area_parent_class)->finalize(object);
}

static void cellar_map_area_class_init(CellarMapAreaClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_map_area_finalize;
    GTK_WIDGET_CLASS(class)->query_tooltip = cellar_map_area_query_tooltip;
    GTK_DRAWING_AREA_CLASS(class)->resize = cellar_map_area_resize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "maparea");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void cellar_map_area_init(CellarMapArea *self) {
    self->query = (cellar_map_query){.view.metres_per_px = 1, .layer = CELLAR_MAP_ALL_LAYERS};
    self->is_fitted = true;
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(cellar_map_area_refresh), NULL);
}
