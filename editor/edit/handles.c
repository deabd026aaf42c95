#include "editor/edit/handles.h"

#include "editor/edit/editing.h"
#include "editor/edit/handle_art.h"

#include <math.h>

/* A click on a handle must change nothing, though the hand trembles. */
static const double MIN_DRAG_PX = 3;

static const char *const MODE_NAMES[] = {
    [CELLAR_GIZMO_MOVE] = "move", [CELLAR_GIZMO_TURN] = "turn", [CELLAR_GIZMO_SCALE] = "scale"};

struct _CellarHandles {
    CellarPanel parent_instance;
    cellar_gizmo_mode mode;
    bool snaps;
    cellar_gizmo_handle lit;
    uint64_t lit_pin;

    /* The drag under way, if `grabbed` is set. */
    cellar_row *grabbed;
    cellar_gizmo gizmo;
    cellar_gizmo_drag drag;
};

G_DEFINE_FINAL_TYPE(CellarHandles, cellar_handles, CELLAR_TYPE_PANEL)

static bool find_gizmo(CellarHandles *self, const cellar_row *row, cellar_gizmo *out) {
    const cellar_screen screen = cellar_editing_get_screen(self);
    return row != NULL && cellar_gizmo_init(out, &screen, self->mode, row);
}

static GArray *list_pins(CellarHandles *self) {
    CellarDocument *document = cellar_editing_get_document(self);
    const cellar_edits *edits = cellar_document_get_edits(document);
    if (edits == NULL) {
        return g_array_new(FALSE, FALSE, sizeof(cellar_pin));
    }
    const cellar_screen screen = cellar_editing_get_screen(self);
    return cellar_pins_list(edits, cellar_document_get_trial(document), &screen);
}

static void on_pointer_moved(CellarHandles *self, double x, double y) {
    if (self->grabbed != NULL) {
        return;
    }
    const double at_px[2] = {x, y};
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    g_autoptr(GArray) pins = list_pins(self);
    cellar_gizmo gizmo;
    const cellar_gizmo_handle lit =
        find_gizmo(self, row, &gizmo) ? cellar_gizmo_hit(&gizmo, at_px) : CELLAR_HANDLE_NONE;
    const uint64_t lit_pin = lit == CELLAR_HANDLE_NONE ? cellar_pins_hit(pins, at_px) : 0;
    if (lit != self->lit || lit_pin != self->lit_pin) {
        self->lit = lit;
        self->lit_pin = lit_pin;
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
}

static void drop_drag(CellarHandles *self) {
    if (self->grabbed != NULL) {
        g_clear_pointer(&self->grabbed, cellar_row_free);
        cellar_document_set_trial(cellar_editing_get_document(self), NULL);
    }
}

static void on_drag_begun(CellarHandles *self, double x, double y, GtkGesture *gesture) {
    drop_drag(self);
    gtk_widget_grab_focus(GTK_WIDGET(cellar_panel_get_viewport(self)));
    on_pointer_moved(self, x, y);
    if (self->lit != CELLAR_HANDLE_NONE) {
        self->grabbed = cellar_editing_copy_selected(self);
        find_gizmo(self, self->grabbed, &self->gizmo);
        self->drag = (cellar_gizmo_drag){.handle = self->lit, .from_px = {x, y}};
    } else if (self->lit_pin != 0) {
        cellar_editing_select(self, self->lit_pin);
    } else {
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

/* What slides over terrain keeps its height above it. */
static void follow_ground(CellarHandles *self, cellar_row *row) {
    const cellar_world *world = cellar_workspace_get_world(cellar_panel_get_workspace(self));
    const double *from = self->grabbed->pose.position;
    double *to = row->pose.position;
    double from_m = 0;
    double to_m = 0;
    if (world != NULL &&
        cellar_world_ground(world, from[0], from[2], &from_m) != CELLAR_GROUND_NONE &&
        cellar_world_ground(world, to[0], to[2], &to_m) != CELLAR_GROUND_NONE) {
        to[1] = cellar_gizmo_round_m(from[1] + to_m - from_m);
    }
}

static void on_dragged(CellarHandles *self, double x, double y, GtkEventController *gesture) {
    CellarDocument *document = cellar_editing_get_document(self);
    const bool has_begun = cellar_document_get_trial(document) != NULL;
    if (self->grabbed == NULL || (!has_begun && hypot(x, y) < MIN_DRAG_PX)) {
        return;
    }
    const GdkModifierType modifiers = gtk_event_controller_get_current_event_state(gesture);
    self->drag.snaps = self->snaps != ((modifiers & GDK_CONTROL_MASK) != 0);
    self->drag.to_px[0] = self->drag.from_px[0] + x;
    self->drag.to_px[1] = self->drag.from_px[1] + y;

    g_autoptr(cellar_row) row = cellar_row_copy(self->grabbed);
    if (!cellar_gizmo_apply(&self->gizmo, &self->drag, row)) {
        return;
    }
    if (self->gizmo.mode == CELLAR_GIZMO_MOVE && self->drag.handle == CELLAR_HANDLE_CENTER) {
        follow_ground(self, row);
    }
    cellar_document_set_trial(document, row);
}

static void on_drag_ended(CellarHandles *self) {
    CellarDocument *document = cellar_editing_get_document(self);
    g_autoptr(cellar_row) row = cellar_row_copy(cellar_document_get_trial(document));
    g_autoptr(GError) error = NULL;
    if (row != NULL && !cellar_editing_set(self, row, &error)) {
        cellar_workspace_announce(cellar_panel_get_workspace(self), error->message);
    }
    drop_drag(self);
}

static gboolean on_key_pressed(CellarHandles *self, guint key) {
    if (key != GDK_KEY_Escape || self->grabbed == NULL) {
        return GDK_EVENT_PROPAGATE;
    }
    drop_drag(self);
    return GDK_EVENT_STOP;
}

static void on_changed(CellarHandles *self) {
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    if (self->grabbed != NULL && (row == NULL || row->entity != self->grabbed->entity)) {
        drop_drag(self);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static char *describe_drag(cellar_gizmo_mode mode, const cellar_row *row) {
    const double *at = row->pose.position;
    const double *size = row->pose.scale;
    double degrees[3];
    switch (mode) {
    case CELLAR_GIZMO_MOVE:
        return g_strdup_printf("X %.2f   Y %.2f   Z %.2f", at[0], at[1], at[2]);
    case CELLAR_GIZMO_TURN:
        cellar_row_get_degrees(row, degrees);
        return g_strdup_printf("Yaw %.1f°   Pitch %.1f°   Roll %.1f°", degrees[0], degrees[1],
                               degrees[2]);
    default:
        return g_strdup_printf("%.3g × %.3g × %.3g", size[0], size[1], size[2]);
    }
}

static void draw_pins(CellarHandles *self, GtkSnapshot *snapshot) {
    g_autoptr(GArray) pins = list_pins(self);
    for (guint i = pins->len; i > 0; i--) {
        const cellar_pin *pin = &g_array_index(pins, cellar_pin, i - 1);
        cellar_handle_art_draw_pin(snapshot, pin);
        if (pin->entity == self->lit_pin) {
            g_autoptr(cellar_row) row =
                cellar_document_copy_row(cellar_editing_get_document(self), pin->entity);
            cellar_handle_art_draw_caption(snapshot, GTK_WIDGET(self), row->id, pin->at_px);
        }
    }
}

static void cellar_handles_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    CellarHandles *self = CELLAR_HANDLES(widget);
    draw_pins(self, snapshot);

    g_autoptr(cellar_row) row = cellar_editing_copy_selected(self);
    cellar_gizmo gizmo;
    if (!find_gizmo(self, row, &gizmo)) {
        return;
    }
    cellar_handle_art_draw_gizmo(snapshot, &gizmo, self->lit);
    if (cellar_document_get_trial(cellar_editing_get_document(self)) != NULL) {
        g_autofree char *text = describe_drag(self->mode, row);
        cellar_handle_art_draw_caption(snapshot, widget, text, self->drag.to_px);
    }
}

static void on_mode(GSimpleAction *action, GVariant *name, gpointer data) {
    CellarHandles *self = data;
    for (cellar_gizmo_mode mode = 0; mode < G_N_ELEMENTS(MODE_NAMES); mode++) {
        if (g_str_equal(MODE_NAMES[mode], g_variant_get_string(name, NULL))) {
            drop_drag(self);
            self->mode = mode;
            g_simple_action_set_state(action, name);
            gtk_widget_queue_draw(GTK_WIDGET(self));
        }
    }
}

static void on_snap(GSimpleAction *action, GVariant *snaps, gpointer self) {
    CELLAR_HANDLES(self)->snaps = g_variant_get_boolean(snaps);
    g_simple_action_set_state(action, snaps);
}

static void listen_to(CellarHandles *self, gpointer source, const char *signal, GCallback handler) {
    g_signal_connect_object(source, signal, handler, self, G_CONNECT_SWAPPED);
}

/* In the capturing phase, so that a handle is asked before the camera and before picking. */
static gpointer add_controller(CellarHandles *self, gpointer controller, const char *name) {
    gtk_event_controller_set_name(controller, name);
    gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(GTK_WIDGET(cellar_panel_get_viewport(self)), controller);
    return controller;
}

static void cellar_handles_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "gizmo", .parameter_type = "s", .state = "'move'", .change_state = on_mode},
        {.name = "snap", .state = "false", .change_state = on_snap},
    };
    CellarHandles *self = CELLAR_HANDLES(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    cellar_editing_follow(self, G_CALLBACK(on_changed));
    listen_to(self, cellar_workspace_get_document(workspace), "loaded", G_CALLBACK(drop_drag));
    listen_to(self, cellar_workspace_get_viewpoint(workspace), "moved",
              G_CALLBACK(gtk_widget_queue_draw));

    GtkGesture *drag = add_controller(self, gtk_gesture_drag_new(), "handle-drag");
    listen_to(self, drag, "drag-begin", G_CALLBACK(on_drag_begun));
    listen_to(self, drag, "drag-update", G_CALLBACK(on_dragged));
    listen_to(self, drag, "drag-end", G_CALLBACK(on_drag_ended));
    listen_to(self, drag, "cancel", G_CALLBACK(drop_drag));
    listen_to(self, add_controller(self, gtk_event_controller_motion_new(), "handle-hover"),
              "motion", G_CALLBACK(on_pointer_moved));
    listen_to(self, add_controller(self, gtk_event_controller_key_new(), "handle-keys"),
              "key-pressed", G_CALLBACK(on_key_pressed));
}

static void cellar_handles_finalize(GObject *object) {
    cellar_row_free(CELLAR_HANDLES(object)->grabbed);
    G_OBJECT_CLASS(cellar_handles_parent_class)->finalize(object);
}

static void cellar_handles_class_init(CellarHandlesClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_handles_finalize;
    GTK_WIDGET_CLASS(class)->snapshot = cellar_handles_snapshot;
    CELLAR_PANEL_CLASS(class)->attach = cellar_handles_attach;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void cellar_handles_init(CellarHandles *self) {
    self->lit = CELLAR_HANDLE_NONE;
    gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
