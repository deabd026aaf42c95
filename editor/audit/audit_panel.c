#include "editor/audit/audit_panel.h"

#include "editor/audit/findings_view.h"
#include "editor/timeline/flight_guard.h"
#include "editor/widgets/quantity.h"
#include "editor/world_page.h"

#include <math.h>

static const double MIB = 1 << 20;

static const char *const STALE_TEXTS[] = {
    [CELLAR_FRESH] = "",
    [CELLAR_STALE_WORLD] = "Out of date: the world has changed.",
    [CELLAR_STALE_BUDGETS] = "Out of date: the budgets have changed.",
    [CELLAR_STALE_LAYERS] = "Out of date: a layer was switched.",
    [CELLAR_STALE_QUESTION] = "Out of date: the disk or speed has changed.",
};

struct _CellarAuditPanel {
    CellarPanel parent_instance;
    GtkSpinButton *speed;
    GtkSpinButton *disk;
    GtkSpinButton *latency;
    GtkLabel *budgets;
    GtkStack *controls;
    GtkProgressBar *progress;
    GtkLabel *error;
    GtkLabel *stale;
    GtkWidget *introduction;
    CellarFindingsView *findings;

    uint64_t session_disk_bytes_per_s; /* The last that was put in the field. */
};

G_DEFINE_FINAL_TYPE(CellarAuditPanel, cellar_audit_panel, CELLAR_TYPE_PANEL)

static CellarAuditor *auditor_of(gpointer self) {
    return cellar_workspace_get_auditor(cellar_panel_get_workspace(self));
}

static void on_question_changed(CellarAuditPanel *self) {
    const cellar_disk_model disk = {
        .bytes_per_s = (uint64_t)llround(gtk_spin_button_get_value(self->disk) * MIB),
        .latency_ms = gtk_spin_button_get_value(self->latency),
    };
    cellar_auditor_set_question(auditor_of(self), disk, gtk_spin_button_get_value(self->speed));
}

/* Those that bear on this world. */
static char *describe_draw_budgets(const cellar_world *world, const cellar_settings *settings) {
    const cellar_contents contents = cellar_readout_contents((cellar_readout){.world = world});
    return cellar_format_drawn(contents.has_triangles ? settings->triangles : 0,
                               contents.has_splats ? settings->splats : 0);
}

/* The disk's field follows the throttle under Budgets, whenever that moves. */
static void show_conditions(CellarAuditPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    if (cellar_workspace_get_world(workspace) == NULL) {
        return;
    }
    g_auto(cellar_venue) venue = cellar_session_copy_venue(cellar_workspace_get_session(workspace));
    if (venue.disk.bytes_per_s != self->session_disk_bytes_per_s) {
        self->session_disk_bytes_per_s = venue.disk.bytes_per_s;
        gtk_spin_button_set_value(self->disk, (double)venue.disk.bytes_per_s / MIB);
    }

    const cellar_settings *settings = &venue.options.settings;
    const bool has_game = cellar_workspace_get_game(workspace) != NULL;
    g_autofree char *memory = cellar_format_size(settings->memory_bytes);
    g_autofree char *drawn = describe_draw_budgets(cellar_workspace_get_world(workspace), settings);
    g_autofree char *text =
        g_strdup_printf("%s: %s, %s, %g\u00a0px and a range of %g\u00a0m",
                        has_game ? "With the editor’s budgets, not the game’s" : "With the budgets",
                        memory, drawn, settings->pixel_error, venue.options.range_m);
    gtk_label_set_text(self->budgets, text);
}

static void show_progress(CellarAuditPanel *self) {
    const char *stage = NULL;
    gtk_progress_bar_set_fraction(self->progress,
                                  cellar_auditor_get_progress(auditor_of(self), &stage));
    g_autofree char *text = g_strconcat(stage, "…", NULL);
    text[0] = g_ascii_toupper(text[0]);
    gtk_progress_bar_set_text(self->progress, text);
}

static void enable_actions(CellarAuditPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarAuditor *auditor = auditor_of(self);
    const bool is_running = cellar_auditor_is_running(auditor);
    const bool is_recording =
        cellar_playback_get_transport(cellar_workspace_get_playback(workspace)) ==
        CELLAR_TRANSPORT_RECORDING;
    cellar_workspace_enable_action(workspace, "audit",
                                   cellar_workspace_get_world(workspace) != NULL);
    cellar_workspace_enable_action(workspace, "cancel-audit", is_running);
    cellar_workspace_enable_action(workspace, "go-to-finding",
                                   cellar_auditor_get_findings(auditor) != NULL);
    cellar_workspace_enable_action(workspace, "fly-audit-route",
                                   cellar_auditor_has_route(auditor) && !is_recording);
}

static void show_state(CellarAuditPanel *self) {
    CellarAuditor *auditor = auditor_of(self);
    const bool is_running = cellar_auditor_is_running(auditor);
    gtk_stack_set_visible_child_name(self->controls, is_running ? "running" : "idle");
    if (is_running) {
        show_progress(self);
    }

    const char *error = cellar_auditor_get_error(auditor);
    gtk_label_set_text(self->error, error != NULL ? error : "");
    gtk_widget_set_visible(GTK_WIDGET(self->error), error != NULL);

    const cellar_staleness staleness = cellar_auditor_get_staleness(auditor);
    gtk_label_set_text(self->stale, STALE_TEXTS[staleness]);
    gtk_widget_set_visible(GTK_WIDGET(self->stale), staleness != CELLAR_FRESH);
    enable_actions(self);
}

static void show_findings(CellarAuditPanel *self) {
    const cellar_findings *findings = cellar_auditor_get_findings(auditor_of(self));
    gtk_widget_set_visible(self->introduction, findings == NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->findings), findings != NULL);
    if (findings != NULL) {
        cellar_findings_view_show(self->findings, findings,
                                  cellar_workspace_get_world(cellar_panel_get_workspace(self)));
    }
}

static void on_audit(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                     gpointer data) {
    CellarAuditPanel *self = data;
    gtk_spin_button_update(self->speed);
    gtk_spin_button_update(self->disk);
    gtk_spin_button_update(self->latency);
    cellar_auditor_start(auditor_of(self));
    cellar_world_page_reveal(CELLAR_PANEL(self));
}

static void on_cancel(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer self) {
    cellar_auditor_cancel(auditor_of(self));
}

static void on_fly(GSimpleAction *action, GVariant *value G_GNUC_UNUSED, gpointer self) {
    if (!cellar_flight_guard_holds(cellar_panel_get_viewport(self), action, NULL)) {
        cellar_auditor_fly_route(auditor_of(self));
    }
}

static const double *position_of(const cellar_audit *audit, uint64_t finding) {
    switch (finding) {
    case CELLAR_FINDING_FULLEST:
        return audit->fullest.position;
    case CELLAR_FINDING_LATE:
        return audit->late_position;
    default:
        return audit->worst.position;
    }
}

static void on_go(GSimpleAction *action G_GNUC_UNUSED, GVariant *finding, gpointer self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarPlayback *playback = cellar_workspace_get_playback(workspace);
    if (cellar_playback_get_transport(playback) == CELLAR_TRANSPORT_PLAYING) {
        cellar_playback_stop(playback);
    }

    const cellar_audit *audit = cellar_auditor_get_findings(auditor_of(self))->audit;
    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(workspace);
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    memcpy(camera.position, position_of(audit, g_variant_get_uint64(finding)),
           sizeof(camera.position));
    cellar_viewpoint_stop_walking(viewpoint);
    cellar_viewpoint_jump(viewpoint, &camera);
}

static void prepare_fields(CellarAuditPanel *self) {
    gtk_spin_button_set_range(self->speed, 0, CELLAR_AUDIT_TOP_SPEED_M_PER_S);
    gtk_spin_button_set_range(self->latency, 0, CELLAR_DISK_MAX_LATENCY_MS);
    gtk_spin_button_set_value(self->latency, CELLAR_DISK_DEFAULT_LATENCY_MS);
    GtkSpinButton *const fields[] = {self->speed, self->disk, self->latency};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_signal_connect_object(fields[i], "value-changed", G_CALLBACK(on_question_changed), self,
                                G_CONNECT_SWAPPED);
    }
    on_question_changed(self);
}

static void cellar_audit_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "audit", .activate = on_audit},
        {.name = "cancel-audit", .activate = on_cancel},
        {.name = "fly-audit-route", .activate = on_fly},
        {.name = "go-to-finding", .activate = on_go, .parameter_type = "t"},
    };
    CellarAuditPanel *self = CELLAR_AUDIT_PANEL(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    prepare_fields(self);

    CellarAuditor *auditor = auditor_of(self);
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(auditor, "changed", G_CALLBACK(show_state), self, swapped);
    g_signal_connect_object(auditor, "progressed", G_CALLBACK(show_progress), self, swapped);
    g_signal_connect_object(auditor, "found", G_CALLBACK(show_findings), self, swapped);
    g_signal_connect_object(cellar_workspace_get_playback(workspace), "changed",
                            G_CALLBACK(enable_actions), self, swapped);
    cellar_panel_follow(self, "state-changed", G_CALLBACK(show_conditions));
    cellar_panel_follow(self, "configured", G_CALLBACK(show_conditions));
    cellar_panel_follow(self, "game-changed", G_CALLBACK(show_conditions));
    show_findings(self);
    show_state(self);
}

static void cellar_audit_panel_class_init(CellarAuditPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_audit_panel_attach;
    g_type_ensure(CELLAR_TYPE_FINDINGS_VIEW);

    gtk_widget_class_set_css_name(widget_class, "audit");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/audit_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, speed);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, disk);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, latency);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, budgets);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, controls);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, progress);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, error);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, stale);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, introduction);
    gtk_widget_class_bind_template_child(widget_class, CellarAuditPanel, findings);
}

static void cellar_audit_panel_init(CellarAuditPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
