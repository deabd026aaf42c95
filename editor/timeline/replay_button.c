#include "editor/timeline/replay_button.h"

#include "editor/widgets/quantity.h"

#include <inttypes.h>
#include <math.h>

static const double MIB = 1 << 20;
static const double THOUSAND = 1000;

typedef enum total_column { COLUMN_NAME, COLUMN_FLIGHT, COLUMN_REPLAY } total_column;

struct _CellarReplayButton {
    CellarPanel parent_instance;
    GtkMenuButton *button;
    GtkSpinButton *memory;
    GtkSpinButton *triangles;
    GtkWidget *splats_label;
    GtkSpinButton *splats;
    GtkSpinButton *disk;
    GtkSpinButton *range;
    GtkGrid *totals;
    GtkWidget *measured_note;

    const cellar_take *shown_take; /* Only to be compared. */
};

G_DEFINE_FINAL_TYPE(CellarReplayButton, cellar_replay_button, CELLAR_TYPE_PANEL)

static char *format_ms(uint64_t milliseconds) {
    return g_strdup_printf("%" PRIu64 " ms", milliseconds);
}

static const struct {
    const char *name;
    char *(*format)(uint64_t);
    bool less_is_better;
} TOTALS[CELLAR_TOTAL_COUNT] = {
    [CELLAR_TOTAL_LOADING_MS] = {"Loading screen", format_ms, true},
    [CELLAR_TOTAL_LATE_FRAMES] = {"Late frames", cellar_format_count, true},
    [CELLAR_TOTAL_COARSE_FRAMES] = {"Coarse frames", cellar_format_count, true},
    [CELLAR_TOTAL_ALERTS] = {"Alerts", cellar_format_count, true},
    [CELLAR_TOTAL_MEMORY_PEAK_BYTES] = {"Most memory", cellar_format_size, false},
    [CELLAR_TOTAL_TRIANGLES_PEAK] = {"Most triangles", cellar_format_count, false},
    [CELLAR_TOTAL_SPLATS_PEAK] = {"Most splats", cellar_format_count, false},
    [CELLAR_TOTAL_READ_BYTES] = {"Read", cellar_format_size, false},
};

static CellarPlayback *playback_of(gpointer self) {
    return cellar_workspace_get_playback(cellar_panel_get_workspace(self));
}

/* The first row has the headings. */
static GtkWidget *cell_of(CellarReplayButton *self, total_column column, cellar_total total) {
    return gtk_grid_get_child_at(self->totals, (int)column, (int)total + 1);
}

static void show_total(CellarReplayButton *self, cellar_total total, const cellar_take *take,
                       const cellar_take *replay) {
    const uint64_t before = take->review.totals[total];
    g_autofree char *before_text = TOTALS[total].format(before);
    gtk_label_set_text(GTK_LABEL(cell_of(self, COLUMN_FLIGHT, total)), before_text);

    GtkWidget *cell = cell_of(self, COLUMN_REPLAY, total);
    const uint64_t after = replay != NULL ? replay->review.totals[total] : before;
    g_autofree char *after_text = replay != NULL ? TOTALS[total].format(after) : g_strdup("–");
    gtk_label_set_text(GTK_LABEL(cell), after_text);
    gtk_widget_remove_css_class(cell, "error");
    gtk_widget_remove_css_class(cell, "success");
    if (TOTALS[total].less_is_better && after != before) {
        gtk_widget_add_css_class(cell, after > before ? "error" : "success");
    }
}

static void show_conditions(CellarReplayButton *self, const cellar_take *take) {
    const cellar_what_if conditions = cellar_take_get_conditions(take);
    gtk_spin_button_set_value(self->memory, (double)conditions.memory_bytes / MIB);
    gtk_spin_button_set_value(self->triangles, (double)conditions.triangles / THOUSAND);
    gtk_spin_button_set_value(self->splats, (double)conditions.splats / THOUSAND);
    gtk_spin_button_set_value(self->disk, (double)conditions.disk_bytes_per_s / MIB);
    gtk_spin_button_set_value(self->range, conditions.range_m);
    gtk_widget_set_visible(self->measured_note, !take->recording->is_modelled);

    const bool has_splats = take->review.totals[CELLAR_TOTAL_SPLATS_PEAK] > 0;
    gtk_widget_set_visible(self->splats_label, has_splats);
    gtk_widget_set_visible(GTK_WIDGET(self->splats), has_splats);
    for (total_column column = COLUMN_NAME; column <= COLUMN_REPLAY; column++) {
        gtk_widget_set_visible(cell_of(self, column, CELLAR_TOTAL_SPLATS_PEAK), has_splats);
    }
}

static void show_playback(CellarReplayButton *self) {
    CellarPlayback *playback = playback_of(self);
    const cellar_take *take = cellar_playback_get_take(playback);
    const bool can_replay =
        take != NULL && cellar_playback_get_transport(playback) != CELLAR_TRANSPORT_RECORDING;
    cellar_workspace_enable_action(cellar_panel_get_workspace(self), "replay", can_replay);
    gtk_widget_set_visible(GTK_WIDGET(self), can_replay);

    if (take != NULL && take != self->shown_take) {
        show_conditions(self, take);
    }
    self->shown_take = take;
    for (cellar_total total = 0; take != NULL && total < CELLAR_TOTAL_COUNT; total++) {
        show_total(self, total, take, cellar_playback_get_replay(playback));
    }
}

/* 0 if the field shows what was recorded, since a game may have changed that as it went. */
static double read_change(GtkSpinButton *field, double unit, double recorded) {
    gtk_spin_button_update(field);
    const double value = gtk_spin_button_get_value(field);
    const double rounding = 0.5 * pow(10, -(double)gtk_spin_button_get_digits(field));
    return fabs(value - recorded / unit) <= rounding ? 0 : value * unit;
}

static void on_replay(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer data) {
    CellarReplayButton *self = data;
    const cellar_what_if was =
        cellar_take_get_conditions(cellar_playback_get_take(playback_of(self)));
    const cellar_what_if changes = {
        .memory_bytes = (uint64_t)read_change(self->memory, MIB, (double)was.memory_bytes),
        .triangles = (uint64_t)read_change(self->triangles, THOUSAND, (double)was.triangles),
        .splats = (uint64_t)read_change(self->splats, THOUSAND, (double)was.splats),
        .disk_bytes_per_s = (uint64_t)read_change(self->disk, MIB, (double)was.disk_bytes_per_s),
        .range_m = read_change(self->range, 1, was.range_m),
    };
    cellar_playback_replay(playback_of(self), &changes);
}

static void cellar_replay_button_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {{.name = "replay", .activate = on_replay}};
    CellarReplayButton *self = CELLAR_REPLAY_BUTTON(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    g_signal_connect_object(playback_of(self), "changed", G_CALLBACK(show_playback), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(cellar_workspace_get_problems(workspace), "flight-failed",
                            G_CALLBACK(gtk_menu_button_popdown), self->button, G_CONNECT_SWAPPED);
    show_playback(self);
}

static void cellar_replay_button_class_init(CellarReplayButtonClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_replay_button_attach;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/replay_button.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, button);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, memory);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, triangles);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, splats_label);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, splats);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, disk);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, range);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, totals);
    gtk_widget_class_bind_template_child(widget_class, CellarReplayButton, measured_note);
}

static void cellar_replay_button_init(CellarReplayButton *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int total = 0; total < CELLAR_TOTAL_COUNT; total++) {
        for (int column = COLUMN_NAME; column <= COLUMN_REPLAY; column++) {
            GtkWidget *cell = gtk_label_new(column == COLUMN_NAME ? TOTALS[total].name : NULL);
            gtk_label_set_xalign(GTK_LABEL(cell), column == COLUMN_NAME ? 0 : 1);
            gtk_grid_attach(self->totals, cell, column, total + 1, 1, 1);
        }
    }
}
