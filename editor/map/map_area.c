#include "editor/map/map_area.h"

#include "editor/audit/heat.h"
#include "editor/map/map_painter.h"
#include "editor/widgets/paint.h"
#include "editor/widgets/quantity.h"
#include "preview/overlay.h"

#include <math.h>

/* At first, a followed viewer has this many times its range around it. */
static const double FOLLOWED_RANGES = 1.5;

struct _CellarMapArea {
    GtkDrawingArea parent_instance;
    CellarWorkspace *workspace;
    cellar_map_query query;
    bool shows_heat;
    bool is_fitted;
    bool was_following;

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

static bool is_following(CellarMapArea *self) {
    const cellar_snapshot *snapshot = cellar_workspace_get_snapshot(self->workspace);
    return snapshot != NULL && snapshot->viewer_count > 0 &&
           cellar_game_is_followed(cellar_workspace_get_game(self->workspace));
}

static void center_on_viewer(CellarMapArea *self, const cellar_viewer_info *viewer) {
    cellar_map_view *view = &self->query.view;
    view->center = (cellar_map_point){viewer->position[0], viewer->position[2]};
    if (self->is_fitted && view->width_px > 0) {
        const double reach_m = viewer->range_m * FOLLOWED_RANGES;
        const double min[3] = {view->center.x - reach_m, 0, view->center.y - reach_m};
        const double max[3] = {view->center.x + reach_m, 0, view->center.y + reach_m};
        cellar_map_view_fit(view, min, max);
    }
}

cellar_map_view cellar_map_area_get_view(CellarMapArea *self) {
    cellar_map_view *view = &self->query.view;
    view->width_px = gtk_widget_get_width(GTK_WIDGET(self));
    view->height_px = gtk_widget_get_height(GTK_WIDGET(self));

    const cellar_readout readout = cellar_workspace_get_readout(self->workspace);
    if (self->tiles != NULL || cellar_readout_is_empty(readout)) {
        return *view;
    }
    if (is_following(self)) {
        center_on_viewer(self, &readout.snapshot->viewers[0]);
    } else if (self->is_fitted) {
        cellar_map_fit_world(view, readout);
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

void cellar_map_area_set_heat(CellarMapArea *self, bool shows_heat) {
    self->shows_heat = shows_heat;
    cellar_map_area_refresh(self);
}

/* NULL while the cells are shown. */
static const cellar_audit *get_shown_audit(CellarMapArea *self) {
    const cellar_findings *findings =
        cellar_auditor_get_findings(cellar_workspace_get_auditor(self->workspace));
    return self->shows_heat && findings != NULL ? findings->audit : NULL;
}

bool cellar_map_area_is_heat_stale(CellarMapArea *self) {
    const cellar_staleness staleness =
        cellar_auditor_get_staleness(cellar_workspace_get_auditor(self->workspace));
    return staleness != CELLAR_FRESH && staleness != CELLAR_STALE_QUESTION;
}

void cellar_map_area_set_layer(CellarMapArea *self, uint32_t layer) {
    self->query.layer = layer;
    cellar_map_area_refresh(self);
}

static const GArray *get_tiles(CellarMapArea *self, cellar_readout readout) {
    if (self->tiles == NULL) {
        cellar_map_area_get_view(self);
        self->tiles = cellar_map_tiles_new(readout, &self->query);
    }
    return self->tiles;
}

bool cellar_map_area_find_cell(CellarMapArea *self, cellar_map_point pixel, cellar_cell_info *out) {
    const cellar_readout readout = cellar_workspace_get_readout(self->workspace);
    if (cellar_readout_is_empty(readout)) {
        return false;
    }
    const cellar_map_tile *tile = cellar_map_tiles_find(get_tiles(self, readout), pixel);
    return tile != NULL && cellar_readout_cell(readout, tile->cell, out);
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
    cellar_map_paint_paper(&painter);
    const cellar_audit *audit = get_shown_audit(self);
    if (audit != NULL) {
        cellar_heat_paint(&painter, audit, cellar_map_area_is_heat_stale(self));
    } else {
        cellar_map_paint_tiles(&painter, tiles);
    }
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
static void paint_ranges(const cellar_map_painter *painter, cellar_readout readout) {
    cellar_viewer_info viewer;
    for (uint32_t i = 0; cellar_readout_viewer(readout, i, &viewer); i++) {
        const bool is_game = readout.snapshot != NULL;
        cellar_map_paint_range(painter, &viewer,
                               is_game ? CELLAR_MAP_VIEWER_COLOR : color_of_viewer(i));
    }
}

/* With no world, the camera means something only where a past frame has put it. */
static bool is_camera_apart(CellarMapArea *self) {
    CellarPlayback *playback = cellar_workspace_get_playback(self->workspace);
    return !is_following(self) && (cellar_workspace_get_world(self->workspace) != NULL ||
                                   !isnan(cellar_playback_get_playhead_s(playback)));
}

static cellar_camera camera_of(CellarMapArea *self) {
    return cellar_viewpoint_get_camera(cellar_workspace_get_viewpoint(self->workspace));
}

static void paint_game_viewers(CellarMapArea *self, const cellar_map_painter *painter) {
    CellarGame *game = cellar_workspace_get_game(self->workspace);
    cellar_pose pose;
    for (uint32_t i = 0; cellar_game_get_pose(game, i, &pose); i++) {
        cellar_map_paint_viewer(painter, &pose, CELLAR_MAP_VIEWER_COLOR);
    }
    if (is_camera_apart(self)) {
        const cellar_camera camera = camera_of(self);
        const cellar_camera_axes axes = cellar_camera_get_axes(&camera);
        memcpy(pose.position, camera.position, sizeof(pose.position));
        memcpy(pose.direction, axes.forward, sizeof(pose.direction));
        cellar_map_paint_viewer(painter, &pose, CELLAR_MAP_CAMERA_COLOR);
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
    const cellar_readout readout = cellar_workspace_get_readout(self->workspace);
    if (cellar_readout_is_empty(readout)) {
        return;
    }

    const GArray *tiles = get_tiles(self, readout);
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
    paint_ranges(&painter, readout);
    cellar_map_paint_bearings(&painter);
    if (readout.snapshot != NULL) {
        paint_game_viewers(self, &painter);
    } else {
        paint_viewers(self, &painter);
    }
}

/* A game sends its cells' states, and no sentences. */
static char *explain_cell(cellar_readout readout, const cellar_cell_info *cell) {
    if (readout.world == NULL) {
        return g_strdup(cellar_residency_label(cellar_residency_of(cell)));
    }
    char why[CELLAR_MESSAGE_BYTES] = "";
    cellar_world_why(readout.world, cell->id, why, sizeof(why));
    return g_strdup(why);
}

/* NULL if nothing is there. */
static char *describe_pixel(CellarMapArea *self, cellar_map_point pixel) {
    const cellar_map_point place = cellar_map_view_unproject(&self->query.view, pixel);
    const cellar_audit *audit = get_shown_audit(self);
    if (audit != NULL) {
        return cellar_heat_describe(audit, place);
    }

    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (!cellar_map_area_find_cell(self, pixel, &cell)) {
        return NULL;
    }
    g_autofree char *why = explain_cell(cellar_workspace_get_readout(self->workspace), &cell);
    g_autofree char *drawn = cellar_format_drawn(cell.triangles, cell.splats);
    g_autofree char *size = cellar_format_size(cell.bytes);
    return g_strdup_printf("%s\nLevel %u · %s · %s\nX %.0f, Z %.0f\n\n%s", cell.name, cell.level,
                           drawn, size, place.x, place.y, why);
}

static gboolean cellar_map_area_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                              GtkTooltip *tooltip) {
    g_autofree char *text =
        by_keyboard ? NULL : describe_pixel(CELLAR_MAP_AREA(widget), (cellar_map_point){x, y});
    if (text == NULL) {
        return FALSE;
    }

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gtk_tooltip_set_text(tooltip, valid);
    /* It stands beside this area, and goes once the pointer leaves that, so no click lands on it.
     */
    const int reach_px = 6;
    const GdkRectangle around = {x - reach_px, y - reach_px, 2 * reach_px, 2 * reach_px};
    gtk_tooltip_set_tip_area(tooltip, &around);
    return TRUE;
}

/* A map that stops following stays where it is. */
static void on_game_changed(CellarMapArea *self) {
    if (self->was_following && !is_following(self) &&
        cellar_workspace_get_snapshot(self->workspace) != NULL && self->query.view.width_px > 0) {
        self->is_fitted = false;
    }
    self->was_following = is_following(self);
    cellar_map_area_refresh(self);
}

/* With no picture of the world, the map is what goes back to a frame's place. */
static void on_sought(CellarMapArea *self) {
    if (cellar_workspace_get_world(self->workspace) == NULL) {
        const cellar_camera camera = camera_of(self);
        cellar_map_view view = cellar_map_area_get_view(self);
        view.center = (cellar_map_point){camera.position[0], camera.position[2]};
        cellar_map_area_set_view(self, &view);
    }
}

void cellar_map_area_attach(CellarMapArea *self, CellarWorkspace *workspace) {
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    const GCallback redraw = G_CALLBACK(gtk_widget_queue_draw);
    self->workspace = g_object_ref(workspace);
    g_signal_connect_object(workspace, "subject-changed", G_CALLBACK(cellar_map_area_fit), self,
                            swapped);
    g_signal_connect_object(workspace, "game-changed", G_CALLBACK(on_game_changed), self, swapped);
    g_signal_connect_object(workspace, "reported", G_CALLBACK(cellar_map_area_refresh), self,
                            swapped);
    g_signal_connect_object(cellar_workspace_get_playback(workspace), "sought",
                            G_CALLBACK(on_sought), self, swapped);
    g_signal_connect_object(cellar_workspace_get_playback(workspace), "changed",
                            G_CALLBACK(cellar_map_area_refresh), self, swapped);
    g_signal_connect_object(cellar_workspace_get_auditor(workspace), "changed",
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
