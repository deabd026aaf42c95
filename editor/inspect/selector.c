#include "editor/inspect/selector.h"

#include "preview/outline.h"
#include "preview/vector.h"

#include <string.h>

/* A press that has moved further was a drag of the camera. */
static const double CLICK_SLACK_PX = 4;
/* Bolder than the overlay's boxes. */
static const double OUTLINE_WIDTH_PX = 2;

typedef struct selector {
    CellarViewport *viewport;
    CellarWorkspace *workspace;
    CellarSelection *selection;
    double press_px[2];
    bool has_outline; /* Otherwise the selection's bounds stand for it. */
    cellar_outline outline;
    uint64_t revision; /* These two are of the world in which it was last looked for. */
    uint32_t generation;
} selector;

static cellar_cell_info describe_cell(const cellar_world *world, cellar_cell_id id) {
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, id, &cell);
    return cell;
}

/* `cell` may be 0, for any that draws it. */
static bool choose_entity(CellarWorkspace *workspace, uint64_t entity, cellar_cell_id cell) {
    const cellar_world *world = cellar_workspace_get_world(workspace);
    cellar_outline outline;
    const cellar_cell_id first = cellar_outline_of_entity(world, entity, NULL, NULL, &outline);
    if (first == 0) {
        return false;
    }
    cellar_selected selected = {.entity = entity};
    selected.cell_name_id = describe_cell(world, cell != 0 ? cell : first).name_id;
    cellar_outline_bounds(&outline, selected.bounds_min, selected.bounds_max);
    cellar_selection_set(cellar_workspace_get_selection(workspace), &selected);
    return true;
}

bool cellar_selector_choose_entity(CellarWorkspace *workspace, uint64_t entity) {
    return choose_entity(workspace, entity, 0);
}

static void choose_hit(selector *self, const cellar_hit *hit) {
    if (hit->entity == 0 || !choose_entity(self->workspace, hit->entity, hit->cell)) {
        const cellar_cell_info cell =
            describe_cell(cellar_workspace_get_world(self->workspace), hit->cell);
        cellar_selection_set_cell(self->selection, &cell);
    }
}

static void on_pressed(selector *self, int presses G_GNUC_UNUSED, double x, double y) {
    self->press_px[0] = x;
    self->press_px[1] = y;
}

static void on_released(selector *self, int presses, double x, double y) {
    if (hypot(x - self->press_px[0], y - self->press_px[1]) > CLICK_SLACK_PX) {
        return;
    }
    cellar_hit hit;
    if (!cellar_viewport_pick(self->viewport, x, y, &hit)) {
        cellar_selection_set(self->selection, NULL);
        return;
    }
    choose_hit(self, &hit);
    if (presses == 2) {
        const cellar_selected *selected = cellar_selection_get(self->selection);
        cellar_viewpoint_show_box(cellar_workspace_get_viewpoint(self->workspace),
                                  selected->bounds_min, selected->bounds_max);
    }
}

static bool is_drawn(const cellar_world *world, uint64_t name_id) {
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        if (describe_cell(world, cell->id).name_id == name_id) {
            return true;
        }
    }
    return false;
}

/* One that is not drawn stays as it was last seen: it may be a marker, or merged into a proxy. */
static void follow_entity(selector *self, const cellar_world *world, bool may_have_moved,
                          cellar_selected *selected) {
    const double *min = may_have_moved ? NULL : selected->bounds_min;
    const cellar_cell_id cell = cellar_outline_of_entity(world, selected->entity, min,
                                                         selected->bounds_max, &self->outline);
    self->has_outline = cell != 0;
    if (cell == 0) {
        return;
    }
    cellar_outline_bounds(&self->outline, selected->bounds_min, selected->bounds_max);

    /* Of a big model's many cells, the one that was clicked stays while it is drawn. */
    const uint64_t name_id = describe_cell(world, cell).name_id;
    if (may_have_moved || name_id == selected->cell_name_id ||
        !is_drawn(world, selected->cell_name_id)) {
        selected->cell_name_id = name_id;
    }
}

static void follow_cell(const cellar_world *world, cellar_selected *selected) {
    const cellar_cell_id id = cellar_world_find_cell(world, selected->cell_name_id);
    if (id != 0) {
        const cellar_cell_info cell = describe_cell(world, id);
        memcpy(selected->bounds_min, cell.bounds_min, sizeof(cell.bounds_min));
        memcpy(selected->bounds_max, cell.bounds_max, sizeof(cell.bounds_max));
    }
}

static void on_advanced(selector *self) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (world == NULL || cellar_world_draws(world)->revision == self->revision) {
        return;
    }
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    const bool is_recooked = info.generation != self->generation;
    self->generation = info.generation;
    self->revision = cellar_world_draws(world)->revision;
    if (cellar_selection_get(self->selection) == NULL) {
        return;
    }

    cellar_selected selected = *cellar_selection_get(self->selection);
    if (selected.entity != 0) {
        follow_entity(self, world, is_recooked || !self->has_outline, &selected);
    } else if (is_recooked) {
        follow_cell(world, &selected);
    }
    cellar_selection_revise(self->selection, &selected);
}

/* Without a cell, the chooser knows better than the picture: its edit may not be cooked yet. */
static void on_chosen(selector *self) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    const cellar_selected *selected = cellar_selection_get(self->selection);
    self->has_outline = world != NULL && selected->entity != 0 && selected->cell_name_id != 0 &&
                        cellar_outline_of_entity(world, selected->entity, selected->bounds_min,
                                                 selected->bounds_max, &self->outline) != 0;
}

static void on_mark(selector *self, cellar_marks *marks) {
    const cellar_selected *selected = cellar_selection_get(self->selection);
    if (selected == NULL) {
        return;
    }
    const cellar_camera camera =
        cellar_viewpoint_get_camera(cellar_workspace_get_viewpoint(self->workspace));
    const double distance_m =
        cellar_dvec_distance_to_box(camera.position, selected->bounds_min, selected->bounds_max);
    const double pixel_m = 2 * cellar_camera_half_height(&camera) * distance_m /
                           gtk_widget_get_height(GTK_WIDGET(self->viewport));
    const cellar_outline box = cellar_outline_of_box(selected->bounds_min, selected->bounds_max);
    cellar_outline_mark(self->has_outline ? &self->outline : &box, OUTLINE_WIDTH_PX * pixel_m,
                        CELLAR_SELECTION_COLOR, marks);
}

static void select_cell(GSimpleAction *action G_GNUC_UNUSED, GVariant *name_id, gpointer data) {
    const selector *self = data;
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    const cellar_cell_id id = cellar_world_find_cell(world, g_variant_get_uint64(name_id));
    if (id != 0) {
        const cellar_cell_info cell = describe_cell(world, id);
        cellar_selection_set_cell(self->selection, &cell);
    }
}

static void select_none(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                        gpointer data) {
    const selector *self = data;
    cellar_selection_set(self->selection, NULL);
}

/* These find the tool through the viewport, so that they end with it. */
static selector *selector_of(CellarViewport *viewport) {
    return g_object_get_data(G_OBJECT(viewport), "cellar-selector");
}

static void relay_advanced(CellarViewport *viewport) {
    on_advanced(selector_of(viewport));
}

static void relay_chosen(CellarViewport *viewport) {
    on_chosen(selector_of(viewport));
}

static void add_controllers(selector *self) {
    GtkWidget *widget = GTK_WIDGET(self->viewport);
    GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
    gtk_event_controller_set_name(click, "select");
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    gtk_widget_add_controller(widget, click);

    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("win.select-none")));
    gtk_widget_add_controller(widget, keys);
}

void cellar_selector_install(CellarViewport *viewport) {
    static const GActionEntry ACTIONS[] = {
        {.name = "select-cell", .activate = select_cell, .parameter_type = "t"},
        {.name = "select-none", .activate = select_none},
    };
    selector *self = g_new0(selector, 1);
    self->viewport = viewport;
    self->workspace = cellar_viewport_get_workspace(viewport);
    self->selection = cellar_workspace_get_selection(self->workspace);
    g_object_set_data_full(G_OBJECT(viewport), "cellar-selector", self, g_free);
    g_action_map_add_action_entries(cellar_workspace_get_actions(self->workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    add_controllers(self);

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_swapped(viewport, "mark", G_CALLBACK(on_mark), self);
    g_signal_connect_object(self->workspace, "advanced", G_CALLBACK(relay_advanced), viewport,
                            swapped);
    g_signal_connect_object(self->selection, "chosen", G_CALLBACK(relay_chosen), viewport, swapped);
    g_signal_connect_object(self->selection, "changed", G_CALLBACK(cellar_viewport_redraw),
                            viewport, swapped);
}
