#include "editor/map/map_pointer.h"

#include "editor/map/map_commands.h"
#include "editor/map/map_painter.h"

#include <math.h>

/* A press that strays no farther is a click. */
static const double CLICK_SLACK_PX = 4;
static const double GRAB_PX = 9;
static const double ZOOM_PER_NOTCH = 1.3;

/* A game's viewers cannot be moved: a drag over them pans, and a click goes there. */
typedef enum drag_kind { DRAG_VIEWER, DRAG_CAMERA, DRAG_PAN, DRAG_GAME } drag_kind;

typedef struct pointer {
    CellarMapArea *area;
    cellar_map_point hover;
    drag_kind kind;
    cellar_map_point start;
    cellar_map_point last;
    bool has_strayed;
} pointer;

/* The second viewer is the easier to grab where both stand together: nothing else moves it. */
static bool is_on_camera_alone(const pointer *self, cellar_map_point pixel) {
    CellarWorkspace *workspace = cellar_map_area_get_workspace(self->area);
    if (cellar_workspace_get_world(workspace) == NULL) {
        return false;
    }

    const cellar_map_view view = cellar_map_area_get_view(self->area);
    cellar_pose poses[CELLAR_SESSION_MAX_VIEWERS];
    CellarSession *session = cellar_workspace_get_session(workspace);
    for (uint32_t i = cellar_session_get_viewers(session, poses, G_N_ELEMENTS(poses)); i > 0; i--) {
        const cellar_map_point dot = cellar_map_viewer_pixel(&view, poses[i - 1].position);
        if (hypot(dot.x - pixel.x, dot.y - pixel.y) <= GRAB_PX) {
            return i == 1;
        }
    }
    return false;
}

static void on_begin(GtkGestureSingle *gesture, double x, double y, pointer *self) {
    const GdkModifierType held =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    self->start = (cellar_map_point){x, y};
    self->last = self->start;
    self->has_strayed = false;
    if (gtk_gesture_single_get_button(gesture) != GDK_BUTTON_PRIMARY ||
        (held & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0) {
        self->kind = DRAG_PAN;
    } else if (cellar_workspace_get_snapshot(cellar_map_area_get_workspace(self->area)) != NULL) {
        self->kind = DRAG_GAME;
    } else {
        self->kind = is_on_camera_alone(self, self->start) ? DRAG_CAMERA : DRAG_VIEWER;
    }
    gtk_widget_grab_focus(GTK_WIDGET(self->area));
}

static void on_update(pointer *self, double right_px, double down_px) {
    self->has_strayed = self->has_strayed || hypot(right_px, down_px) > CLICK_SLACK_PX;
    if (!self->has_strayed) {
        return;
    }

    const cellar_map_point pixel = {self->start.x + right_px, self->start.y + down_px};
    if (self->kind == DRAG_PAN || self->kind == DRAG_GAME) {
        cellar_map_pan(self->area, pixel.x - self->last.x, pixel.y - self->last.y);
    } else if (self->kind == DRAG_CAMERA) {
        cellar_map_go_to(self->area, pixel);
    } else if (gtk_widget_contains(GTK_WIDGET(self->area), pixel.x, pixel.y)) {
        cellar_map_place_viewer(self->area, pixel);
    } else {
        cellar_map_remove_viewer(self->area);
    }
    self->last = pixel;
}

static void on_end(pointer *self) {
    if (self->has_strayed) {
        return;
    }
    if (self->kind == DRAG_PAN) {
        cellar_map_select(self->area, self->start);
    } else {
        cellar_map_go_to(self->area, self->start);
    }
}

static void on_motion(pointer *self, double x, double y) {
    self->hover = (cellar_map_point){x, y};
}

static gboolean on_wheel(pointer *self, double right G_GNUC_UNUSED, double down) {
    cellar_map_zoom(self->area, pow(ZOOM_PER_NOTCH, -down), self->hover);
    return GDK_EVENT_STOP;
}

void cellar_map_pointer_install(CellarMapArea *area) {
    GtkWidget *widget = GTK_WIDGET(area);
    pointer *self = g_new0(pointer, 1);
    self->area = area;
    g_object_set_data_full(G_OBJECT(area), "cellar-map-pointer", self, g_free);
    gtk_widget_set_cursor_from_name(widget, "crosshair");

    const guint buttons[] = {GDK_BUTTON_PRIMARY, GDK_BUTTON_MIDDLE, GDK_BUTTON_SECONDARY};
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++) {
        GtkGesture *drag = gtk_gesture_drag_new();
        gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), buttons[i]);
        g_signal_connect(drag, "drag-begin", G_CALLBACK(on_begin), self);
        g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_update), self);
        g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_end), self);
        gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
    }

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    gtk_widget_add_controller(widget, motion);

    GtkEventController *wheel =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_wheel), self);
    gtk_widget_add_controller(widget, wheel);
}
