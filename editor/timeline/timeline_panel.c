#include "editor/timeline/timeline_panel.h"

#include "editor/timeline/flight_guard.h"
#include "editor/timeline/replay_button.h"
#include "editor/timeline/timeline_chart.h"
#include "editor/world_page.h"

#include <math.h>

struct _CellarTimelinePanel {
    CellarPanel parent_instance;
    GtkButton *record;
    GtkButton *play;
    GtkWidget *flight_menu_button;
    GtkWidget *live;
    GtkSpinner *spinner;
    GtkWidget *cancel;
    GtkLabel *caption;
    GtkBox *replay_place;
    CellarTimelineChart *chart;

    const cellar_take *shown_take; /* Only to be compared. */
};

G_DEFINE_FINAL_TYPE(CellarTimelinePanel, cellar_timeline_panel, CELLAR_TYPE_PANEL)

static CellarPlayback *playback_of(gpointer self) {
    return cellar_workspace_get_playback(cellar_panel_get_workspace(self));
}

static void set_caption(CellarTimelinePanel *self, const char *text) {
    gtk_label_set_text(self->caption, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), text);
}

static char *describe_playback(CellarPlayback *playback) {
    const cellar_transport transport = cellar_playback_get_transport(playback);
    if (transport == CELLAR_TRANSPORT_RECORDING) {
        return g_strdup("Recording: fly the route, then stop");
    }
    if (transport == CELLAR_TRANSPORT_WORKING) {
        return g_strdup("Working the flight out…");
    }
    if (cellar_playback_is_live(playback)) {
        return g_strdup(isnan(cellar_playback_get_playhead_s(playback))
                            ? "Drag to go back to a frame · Wheel to zoom"
                            : "Held at a past frame · Fit the timeline to go on");
    }

    const cellar_take *take = cellar_playback_get_take(playback);
    const bool has_replay = cellar_playback_get_replay(playback) != NULL;
    return g_strdup_printf("%s, %s%s", take->name,
                           take->recording->is_modelled ? "simulated" : "as measured",
                           has_replay ? " · The line is its replay" : "");
}

static void show_state(CellarTimelinePanel *self, const char *name, bool is_on, bool is_enabled) {
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(self));
    GSimpleAction *action = G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name));
    g_simple_action_set_state(action, g_variant_new_boolean(is_on));
    g_simple_action_set_enabled(action, is_enabled);
}

static void enable_actions(CellarTimelinePanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarPlayback *playback = playback_of(self);
    const cellar_transport transport = cellar_playback_get_transport(playback);
    const bool is_recording = transport == CELLAR_TRANSPORT_RECORDING;
    const bool is_working = transport == CELLAR_TRANSPORT_WORKING;
    const bool has_world = cellar_workspace_get_world(workspace) != NULL;
    const bool can_use_take = cellar_playback_get_take(playback) != NULL && !is_recording;

    show_state(self, "record", is_recording, has_world && !is_working);
    show_state(self, "play", transport == CELLAR_TRANSPORT_PLAYING,
               can_use_take && !is_working && cellar_playback_get_route(playback) != NULL);
    show_state(self, "show-live", cellar_playback_is_live(playback), can_use_take);
    cellar_workspace_enable_action(workspace, "cancel-flight", is_working);
    cellar_workspace_enable_action(workspace, "close-flight", can_use_take);
    cellar_workspace_enable_action(
        workspace, "fit-timeline",
        !cellar_readout_is_empty(cellar_workspace_get_readout(workspace)));
}

static void show_playback(CellarTimelinePanel *self) {
    CellarPlayback *playback = playback_of(self);
    const cellar_transport transport = cellar_playback_get_transport(playback);
    gtk_button_set_icon_name(self->record, transport == CELLAR_TRANSPORT_RECORDING
                                               ? "media-playback-stop-symbolic"
                                               : "media-record-symbolic");
    gtk_button_set_icon_name(self->play, transport == CELLAR_TRANSPORT_PLAYING
                                             ? "media-playback-pause-symbolic"
                                             : "media-playback-start-symbolic");
    gtk_spinner_set_spinning(self->spinner, transport == CELLAR_TRANSPORT_WORKING);
    gtk_widget_set_visible(self->cancel, transport == CELLAR_TRANSPORT_WORKING);

    const cellar_take *take = cellar_playback_get_take(playback);
    const bool has_world = cellar_workspace_get_world(cellar_panel_get_workspace(self)) != NULL;
    gtk_widget_set_visible(self->live, take != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->record), has_world);
    gtk_widget_set_visible(GTK_WIDGET(self->play), has_world);
    gtk_widget_set_visible(self->flight_menu_button, has_world);
    gtk_widget_set_visible(GTK_WIDGET(self->replay_place), has_world);
    g_autofree char *text = describe_playback(playback);
    set_caption(self, text);
    enable_actions(self);

    const bool has_new_take = take != NULL && take != self->shown_take;
    self->shown_take = take;
    if (has_new_take || transport == CELLAR_TRANSPORT_RECORDING) {
        cellar_world_page_reveal(CELLAR_PANEL(self));
    }
}

static void show_description(CellarTimelinePanel *self) {
    g_autofree char *text = describe_playback(playback_of(self));
    if (!g_str_equal(text, gtk_label_get_text(self->caption))) {
        set_caption(self, text);
    }
}

static void show_visit(CellarTimelinePanel *self, const cellar_incident *incident) {
    set_caption(self, incident->message);
    cellar_world_page_reveal(CELLAR_PANEL(self));
}

static void on_record(GSimpleAction *action, GVariant *state, gpointer self) {
    if (!g_variant_get_boolean(state)) {
        cellar_playback_stop(playback_of(self));
    } else if (!cellar_flight_guard_holds(cellar_panel_get_viewport(self), action, NULL)) {
        cellar_playback_record(playback_of(self));
    }
}

static void on_play(GSimpleAction *action G_GNUC_UNUSED, GVariant *state, gpointer self) {
    if (g_variant_get_boolean(state)) {
        cellar_playback_play(playback_of(self));
    } else {
        cellar_playback_stop(playback_of(self));
    }
}

static void on_show_live(GSimpleAction *action G_GNUC_UNUSED, GVariant *state, gpointer self) {
    cellar_playback_set_live(playback_of(self), g_variant_get_boolean(state));
}

static void on_cancel(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer self) {
    cellar_playback_stop(playback_of(self));
}

static void on_close(GSimpleAction *action, GVariant *value G_GNUC_UNUSED, gpointer self) {
    if (!cellar_flight_guard_holds(cellar_panel_get_viewport(self), action, NULL)) {
        cellar_playback_close(playback_of(self));
    }
}

static void on_fit(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                   gpointer self) {
    cellar_timeline_chart_fit(CELLAR_TIMELINE_PANEL(self)->chart);
    if (cellar_playback_is_live(playback_of(self))) {
        cellar_playback_set_live(playback_of(self), true);
    }
}

static void cellar_timeline_panel_read(CellarPanel *panel, cellar_readout readout G_GNUC_UNUSED) {
    if (cellar_playback_is_live(playback_of(panel))) {
        gtk_widget_queue_draw(GTK_WIDGET(CELLAR_TIMELINE_PANEL(panel)->chart));
    }
}

static void cellar_timeline_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "record", .state = "false", .change_state = on_record},
        {.name = "play", .state = "false", .change_state = on_play},
        {.name = "show-live", .state = "true", .change_state = on_show_live},
        {.name = "cancel-flight", .activate = on_cancel},
        {.name = "close-flight", .activate = on_close},
        {.name = "fit-timeline", .activate = on_fit},
    };
    CellarTimelinePanel *self = CELLAR_TIMELINE_PANEL(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);

    CellarPlayback *playback = playback_of(self);
    cellar_timeline_chart_set_playback(self->chart, playback);
    CellarPanel *replay =
        cellar_panel_new(CELLAR_TYPE_REPLAY_BUTTON, cellar_panel_get_viewport(self));
    gtk_box_append(self->replay_place, GTK_WIDGET(replay));

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(playback, "changed", G_CALLBACK(show_playback), self, swapped);
    g_signal_connect_object(playback, "sought", G_CALLBACK(show_description), self, swapped);
    g_signal_connect_object(playback, "visited", G_CALLBACK(show_visit), self, swapped);
    g_signal_connect_object(cellar_panel_get_viewport(self), "step",
                            G_CALLBACK(cellar_playback_step), playback, swapped);
    show_playback(self);
}

static void cellar_timeline_panel_class_init(CellarTimelinePanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_timeline_panel_attach;
    CELLAR_PANEL_CLASS(class)->read = cellar_timeline_panel_read;
    g_type_ensure(CELLAR_TYPE_TIMELINE_CHART);

    gtk_widget_class_set_css_name(widget_class, "timeline");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/timeline_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, record);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, play);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, flight_menu_button);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, live);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, spinner);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, cancel);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, caption);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, replay_place);
    gtk_widget_class_bind_template_child(widget_class, CellarTimelinePanel, chart);
}

static void cellar_timeline_panel_init(CellarTimelinePanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
