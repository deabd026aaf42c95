#include "editor/timeline/timeline_chart.h"

#include <math.h>

/* Live frames fill at least the first of these, and scroll once they fill the second. */
static const double MIN_LIVE_S = 5;
static const double MAX_LIVE_S = 30;
static const double MIN_FLIGHT_S = 0.1;
/* Around an alert that is visited, single frames can be told apart. */
static const double VISIT_S = 4;
static const double ZOOM_PER_NOTCH = 1.3;
static const double PAN_PER_NOTCH = 0.1;
static const double FLAG_REACH_PX = 7;

struct _CellarTimelineChart {
    GtkDrawingArea parent_instance;
    CellarPlayback *playback;
    bool is_fitted; /* Otherwise `span` is what is shown. */
    cellar_time_span span;
    double pointer_px; /* NAN while it is elsewhere. */
    cellar_time_span dragged_span;
    double drag_start_px;
    bool is_scrubbing;
};

G_DEFINE_FINAL_TYPE(CellarTimelineChart, cellar_timeline_chart, GTK_TYPE_DRAWING_AREA)

static cellar_time_span whole_of(CellarTimelineChart *self) {
    double start_s = 0;
    double end_s = 0;
    cellar_history_extent(cellar_playback_get_history(self->playback), &start_s, &end_s);
    const cellar_history *replay = cellar_playback_get_replay_history(self->playback);
    if (replay != NULL) {
        double replay_start_s = 0;
        double replay_end_s = 0;
        cellar_history_extent(replay, &replay_start_s, &replay_end_s);
        start_s = fmin(start_s, replay_start_s);
        end_s = fmax(end_s, replay_end_s);
    }
    const double least_s = cellar_playback_is_live(self->playback) ? MIN_LIVE_S : MIN_FLIGHT_S;
    return (cellar_time_span){start_s, fmax(end_s - start_s, least_s)};
}

static cellar_time_span span_of(CellarTimelineChart *self) {
    if (!self->is_fitted) {
        return self->span;
    }
    const cellar_time_span whole = whole_of(self);
    if (cellar_playback_is_live(self->playback) && whole.length_s > MAX_LIVE_S) {
        return (cellar_time_span){cellar_time_span_at(whole, 1) - MAX_LIVE_S, MAX_LIVE_S};
    }
    return whole;
}

static void show_span(CellarTimelineChart *self, cellar_time_span span) {
    self->is_fitted = false;
    self->span = span;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void cellar_timeline_chart_fit(CellarTimelineChart *self) {
    self->is_fitted = true;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static double share_at(CellarTimelineChart *self, double x_px) {
    const cellar_timeline_scene scene = {.replay =
                                             cellar_playback_get_replay_history(self->playback)};
    const int gutter_px = cellar_timeline_gutter_px(GTK_WIDGET(self), &scene);
    return (x_px - gutter_px) / MAX(gtk_widget_get_width(GTK_WIDGET(self)) - gutter_px, 1);
}

static double time_at(CellarTimelineChart *self, double x_px) {
    return cellar_time_span_at(span_of(self), share_at(self, x_px));
}

cellar_timeline_scene cellar_timeline_chart_get_scene(CellarTimelineChart *self) {
    const bool is_in_lanes = share_at(self, self->pointer_px) >= 0;
    return (cellar_timeline_scene){
        .history = cellar_playback_get_history(self->playback),
        .replay = cellar_playback_get_replay_history(self->playback),
        .span = span_of(self),
        .playhead_s = cellar_playback_get_playhead_s(self->playback),
        .pointer_s = is_in_lanes ? time_at(self, self->pointer_px) : NAN,
    };
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width G_GNUC_UNUSED,
                 int height G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED) {
    const cellar_timeline_scene scene =
        cellar_timeline_chart_get_scene(CELLAR_TIMELINE_CHART(area));
    cellar_timeline_paint(GTK_WIDGET(area), cairo, &scene);
}

/* The alert whose flag is nearest, if one is in reach. */
static const cellar_incident *find_flag(CellarTimelineChart *self, double x_px) {
    const cellar_history *const histories[] = {cellar_playback_get_history(self->playback),
                                               cellar_playback_get_replay_history(self->playback)};
    const double time_s = time_at(self, x_px);
    double reach_s = time_at(self, x_px + FLAG_REACH_PX) - time_s;
    const cellar_incident *nearest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(histories) && histories[i] != NULL; i++) {
        uint32_t count = 0;
        const cellar_incident *incidents = cellar_history_incidents(histories[i], &count);
        for (uint32_t index = 0; index < count; index++) {
            const double gap_s = fabs(incidents[index].moment.time_s - time_s);
            if (gap_s < reach_s) {
                reach_s = gap_s;
                nearest = &incidents[index];
            }
        }
    }
    return nearest;
}

static gboolean cellar_timeline_chart_query_tooltip(GtkWidget *widget, int x_px,
                                                    int y_px G_GNUC_UNUSED, gboolean by_keyboard,
                                                    GtkTooltip *tooltip) {
    const cellar_incident *incident = find_flag(CELLAR_TIMELINE_CHART(widget), x_px);
    if (incident == NULL || by_keyboard) {
        return FALSE;
    }
    gtk_tooltip_set_text(tooltip, incident->message);
    return TRUE;
}

static void on_motion(CellarTimelineChart *self, double x_px, double y_px G_GNUC_UNUSED) {
    self->pointer_px = x_px;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(CellarTimelineChart *self) {
    on_motion(self, NAN, NAN);
}

static void zoom(CellarTimelineChart *self, double share, double notches) {
    const double factor = pow(ZOOM_PER_NOTCH, notches);
    show_span(self,
              cellar_time_span_zoom(span_of(self), CLAMP(share, 0, 1), factor, whole_of(self)));
}

static gboolean on_scroll(CellarTimelineChart *self, double across, double down,
                          GtkEventController *controller) {
    const bool pans = (gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK);
    if (pans || fabs(across) > fabs(down)) {
        const double share = (across + down) * PAN_PER_NOTCH;
        show_span(self, cellar_time_span_pan(span_of(self), share, whole_of(self)));
    } else {
        zoom(self, isnan(self->pointer_px) ? 0.5 : share_at(self, self->pointer_px), -down);
    }
    return TRUE;
}

static void on_scrub(CellarTimelineChart *self, double moved_px, double down_px G_GNUC_UNUSED) {
    if (self->is_scrubbing) {
        const double share = share_at(self, self->drag_start_px + moved_px);
        cellar_playback_seek(self->playback,
                             cellar_time_span_at(span_of(self), CLAMP(share, 0, 1)));
    }
}

static void on_press(CellarTimelineChart *self, double x_px, double y_px) {
    gtk_widget_grab_focus(GTK_WIDGET(self));
    const cellar_incident *flag = y_px <= CELLAR_TIMELINE_RULER_PX ? find_flag(self, x_px) : NULL;
    self->is_scrubbing = flag == NULL && share_at(self, x_px) >= 0;
    self->drag_start_px = x_px;
    if (flag != NULL) {
        cellar_playback_visit(self->playback, flag);
    }
    on_scrub(self, 0, 0);
}

static void on_pan_begin(CellarTimelineChart *self, double x_px G_GNUC_UNUSED,
                         double y_px G_GNUC_UNUSED) {
    self->dragged_span = span_of(self);
}

static void on_pan(CellarTimelineChart *self, double moved_px, double down_px G_GNUC_UNUSED) {
    const double share = share_at(self, 0) - share_at(self, moved_px);
    show_span(self, cellar_time_span_pan(self->dragged_span, share, whole_of(self)));
}

static void step_frame(CellarTimelineChart *self, int step) {
    const cellar_timeline_scene scene = cellar_timeline_chart_get_scene(self);
    uint32_t count = 0;
    const cellar_sample *samples = cellar_history_samples(scene.history, &count);
    if (count > 0) {
        const double time_s = isnan(scene.playhead_s) ? scene.span.start_s : scene.playhead_s;
        const ptrdiff_t index = cellar_history_at(scene.history, time_s) - samples + step;
        cellar_playback_seek(self->playback,
                             samples[CLAMP(index, 0, (ptrdiff_t)count - 1)].moment.time_s);
    }
}

static gboolean on_key(CellarTimelineChart *self, guint key, guint code G_GNUC_UNUSED,
                       GdkModifierType modifiers G_GNUC_UNUSED) {
    const double playhead_s = cellar_playback_get_playhead_s(self->playback);
    const double share =
        isnan(playhead_s) ? 0.5 : cellar_time_span_share(span_of(self), playhead_s);
    switch (key) {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
        step_frame(self, key == GDK_KEY_Left ? -1 : 1);
        return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_minus:
        zoom(self, share, key == GDK_KEY_minus ? -1 : 1);
        return TRUE;
    case GDK_KEY_0:
        gtk_widget_activate_action(GTK_WIDGET(self), "win.fit-timeline", NULL);
        return TRUE;
    default:
        return FALSE;
    }
}

static void follow_playhead(CellarTimelineChart *self) {
    const cellar_timeline_scene scene = cellar_timeline_chart_get_scene(self);
    const double share = cellar_time_span_share(scene.span, scene.playhead_s);
    if (share < 0 || share > 1) {
        show_span(self, cellar_time_span_pan(scene.span, share - 0.5, whole_of(self)));
    } else {
        /* Moving the camera makes live frames, which would carry the playhead away. */
        show_span(self, scene.span);
    }

    g_autofree char *text = cellar_timeline_describe(&scene);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
}

static void close_in(CellarTimelineChart *self, const cellar_incident *incident) {
    const double length_s = fmin(span_of(self).length_s, VISIT_S);
    const cellar_time_span from_there = {incident->moment.time_s, length_s};
    show_span(self, cellar_time_span_pan(from_there, -0.5, whole_of(self)));
}

void cellar_timeline_chart_set_playback(CellarTimelineChart *self, CellarPlayback *playback) {
    self->playback = g_object_ref(playback);
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(playback, "shown", G_CALLBACK(cellar_timeline_chart_fit), self,
                            swapped);
    g_signal_connect_object(playback, "sought", G_CALLBACK(follow_playhead), self, swapped);
    g_signal_connect_object(playback, "visited", G_CALLBACK(close_in), self, swapped);
}

static void cellar_timeline_chart_finalize(GObject *object) {
    g_clear_object(&CELLAR_TIMELINE_CHART(object)->playback);
    G_OBJECT_CLASS(cellar_timeline_chart_parent_class)->finalize(object);
}

static void cellar_timeline_chart_class_init(CellarTimelineChartClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_timeline_chart_finalize;
    GTK_WIDGET_CLASS(class)->query_tooltip = cellar_timeline_chart_query_tooltip;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "timechart");
}

static gpointer add_controller(CellarTimelineChart *self, const char *name, gpointer controller) {
    gtk_event_controller_set_name(controller, name);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    return controller;
}

static void add_drag(CellarTimelineChart *self, const char *name, guint button, GCallback begin,
                     GCallback update) {
    GtkGestureSingle *drag = add_controller(self, name, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(drag, button);
    g_signal_connect_swapped(drag, "drag-begin", begin, self);
    g_signal_connect_swapped(drag, "drag-update", update, self);
}

static void cellar_timeline_chart_init(CellarTimelineChart *self) {
    self->is_fitted = true;
    self->pointer_px = NAN;
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);

    add_drag(self, "scrub", GDK_BUTTON_PRIMARY, G_CALLBACK(on_press), G_CALLBACK(on_scrub));
    add_drag(self, "pan", GDK_BUTTON_SECONDARY, G_CALLBACK(on_pan_begin), G_CALLBACK(on_pan));
    add_drag(self, "pan", GDK_BUTTON_MIDDLE, G_CALLBACK(on_pan_begin), G_CALLBACK(on_pan));

    gpointer motion = add_controller(self, "point", gtk_event_controller_motion_new());
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    gpointer scroll = add_controller(
        self, "wheel", gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gpointer keys = add_controller(self, "keys", gtk_event_controller_key_new());
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
}
