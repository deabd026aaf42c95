#include "editor/budgets/budgets_panel.h"

#include "editor/budgets/budget_actions.h"
#include "editor/budgets/budget_row.h"
#include "editor/budgets/level_table.h"
#include "editor/widgets/quantity.h"

#include <math.h>

/* From Okabe and Ito's palette, which the colour-blind can tell apart. */
enum {
    BAR_COLOR = 0x3584e4,
    MESH_COLOR = 0x0072b2,
    SPLAT_COLOR = 0x56b4e9,
    TEXTURE_COLOR = 0xcc79a7,
    DATA_COLOR = 0x009e73,
    IN_FLIGHT_COLOR = 0xe69f00,
    MANIFEST_COLOR = 0x8b8b8b,
};

/* A panel that was hidden does not look further back for the longest update. */
static const double RECENT_S = 1;

struct _CellarBudgetsPanel {
    CellarPanel parent_instance;
    GtkLabel *activity;
    GtkLabel *totals;
    GtkWidget *stream_again;
    GtkBox *row_box;
    CellarLevelTable *levels;
    CellarBudgetRow *rows[CELLAR_BUDGET_COUNT];

    double last_time_s; /* These two: as of the last reading. */
    uint64_t last_bytes_read;
};

G_DEFINE_FINAL_TYPE(CellarBudgetsPanel, cellar_budgets_panel, CELLAR_TYPE_PANEL)

static void show_amount(CellarBudgetsPanel *self, cellar_budget budget, double amount) {
    const cellar_budget_part part = {.color = BAR_COLOR, .amount = amount};
    cellar_budget_row_set_use(self->rows[budget], &part, 1);
}

static void show_memory(CellarBudgetsPanel *self, const cellar_stats *stats,
                        cellar_contents contents) {
    cellar_budget_part parts[CELLAR_BUDGET_MAX_PARTS];
    size_t count = 0;
    /* The cells' lists of instances count as meshes too, and with none those are of splats. */
    const uint64_t splat_bytes = contents.has_triangles ? stats->splat_bytes : stats->mesh_bytes;
    if (contents.has_triangles || stats->texture_bytes > 0) {
        const double mesh_bytes = (double)stats->mesh_bytes - (double)splat_bytes;
        parts[count++] = (cellar_budget_part){"Meshes", MESH_COLOR, fmax(mesh_bytes, 0)};
        parts[count++] =
            (cellar_budget_part){"Textures", TEXTURE_COLOR, (double)stats->texture_bytes};
    }
    if (contents.has_splats) {
        parts[count++] = (cellar_budget_part){"Splats", SPLAT_COLOR, (double)splat_bytes};
    }
    parts[count++] = (cellar_budget_part){"Data", DATA_COLOR, (double)stats->data_bytes};
    parts[count++] =
        (cellar_budget_part){"In flight", IN_FLIGHT_COLOR, (double)stats->in_flight_bytes};
    parts[count++] = (cellar_budget_part){"Manifest", MANIFEST_COLOR, (double)stats->fixed_bytes};
    cellar_budget_row_set_use(self->rows[CELLAR_BUDGET_MEMORY], parts, count);
}

static void show_drawn(CellarBudgetsPanel *self, const cellar_stats *stats,
                       cellar_contents contents) {
    show_amount(self, CELLAR_BUDGET_TRIANGLES, (double)stats->triangles);
    show_amount(self, CELLAR_BUDGET_SPLATS, (double)stats->splats);
    gtk_widget_set_visible(GTK_WIDGET(self->rows[CELLAR_BUDGET_TRIANGLES]), contents.has_triangles);
    gtk_widget_set_visible(GTK_WIDGET(self->rows[CELLAR_BUDGET_SPLATS]), contents.has_splats);
    gtk_widget_set_visible(GTK_WIDGET(self->rows[CELLAR_BUDGET_HARMONICS]), contents.has_splats);
}

/* Both are of the frames since the last reading. */
static void show_pace(CellarBudgetsPanel *self, const cellar_stats *stats) {
    const cellar_history *history = cellar_playback_get_live_history(
        cellar_workspace_get_playback(cellar_panel_get_workspace(self)));
    double start_s = 0;
    double now_s = 0;
    cellar_history_extent(history, &start_s, &now_s);
    cellar_levels peaks;
    cellar_history_peaks(history, fmax(self->last_time_s, now_s - RECENT_S), now_s, &peaks, 1);
    show_amount(self, CELLAR_BUDGET_TIME,
                fmax(peaks.values[CELLAR_MEASURE_UPDATE_MS], stats->update_ms));

    const double elapsed_s = now_s - self->last_time_s;
    const double read_bytes = (double)stats->bytes_read - (double)self->last_bytes_read;
    show_amount(self, CELLAR_BUDGET_DISK,
                stats->settled || elapsed_s <= 0 ? 0 : fmax(read_bytes, 0) / elapsed_s);
    self->last_time_s = now_s;
    self->last_bytes_read = stats->bytes_read;
}

/* CELLAR_BUDGET_COUNT if none holds a cell back. */
static cellar_budget find_binding_budget(cellar_readout readout) {
    cellar_reason reason;
    if (!cellar_readout_find_limit(readout, &reason)) {
        return CELLAR_BUDGET_COUNT;
    }
    if (reason == CELLAR_REASON_SPLATS) {
        return CELLAR_BUDGET_SPLATS;
    }
    return reason == CELLAR_REASON_MEMORY ? CELLAR_BUDGET_MEMORY : CELLAR_BUDGET_TRIANGLES;
}

static const char *describe_activity(const cellar_stats *stats, cellar_budget binding) {
    if (!stats->has_picture || stats->blobs_pending > 0 || stats->coarse) {
        return "Loading";
    }
    if (binding == CELLAR_BUDGET_MEMORY) {
        return "Limited by memory";
    }
    if (binding == CELLAR_BUDGET_TRIANGLES) {
        return "Limited by triangles";
    }
    if (binding == CELLAR_BUDGET_SPLATS) {
        return "Limited by splats";
    }
    return stats->over_budget ? "Limited by a budget" : "Up to date";
}

/* Only those of a game that has gone cannot be set. */
static bool is_in_reach(CellarBudgetsPanel *self) {
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(self));
    return g_action_get_enabled(g_action_map_lookup_action(actions, "set-budget"));
}

static void show_activity(CellarBudgetsPanel *self, const cellar_stats *stats,
                          cellar_budget binding) {
    gtk_label_set_label(self->activity,
                        is_in_reach(self) ? describe_activity(stats, binding) : "As last seen");
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        cellar_budget_row_set_binding(self->rows[budget], budget == binding);
    }

    g_autofree char *entities = cellar_format_counted(stats->active_entities, "entity", "entities");
    g_autofree char *bytes_read = cellar_format_size(stats->bytes_read);
    g_autofree char *totals = g_strdup_printf("%s active · %s read", entities, bytes_read);
    gtk_label_set_label(self->totals, totals);
}

static void cellar_budgets_panel_read(CellarPanel *panel, cellar_readout readout) {
    CellarBudgetsPanel *self = CELLAR_BUDGETS_PANEL(panel);
    const cellar_stats stats = cellar_readout_stats(readout);
    show_activity(self, &stats,
                  stats.over_budget ? find_binding_budget(readout) : CELLAR_BUDGET_COUNT);
    const cellar_contents contents = cellar_readout_contents(readout);
    show_memory(self, &stats, contents);
    show_drawn(self, &stats, contents);
    show_pace(self, &stats);
    cellar_level_table_show(self->levels, readout);
}

/* After the actions have followed the same change. */
static void show_reach(CellarBudgetsPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->row_box), is_in_reach(self));
    gtk_widget_set_visible(self->stream_again, cellar_workspace_get_snapshot(workspace) == NULL);
}

static void show_limits(CellarBudgetsPanel *self) {
    double values[CELLAR_BUDGET_COUNT];
    if (!cellar_budgets_read(cellar_panel_get_workspace(self), values)) {
        return;
    }
    show_reach(self);
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        cellar_budget_row_set_limit(self->rows[budget], values[budget]);
    }
}

static void cellar_budgets_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    cellar_budget_actions_install(workspace);
    cellar_panel_follow(panel, "game-changed", G_CALLBACK(show_reach));
    cellar_panel_follow(panel, "reported", G_CALLBACK(show_limits));
    cellar_panel_follow(panel, "configured", G_CALLBACK(show_limits));
    cellar_panel_follow(panel, "subject-changed", G_CALLBACK(show_limits));
}

static void cellar_budgets_panel_class_init(CellarBudgetsPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_budgets_panel_attach;
    CELLAR_PANEL_CLASS(class)->read = cellar_budgets_panel_read;
    g_type_ensure(CELLAR_TYPE_LEVEL_TABLE);

    gtk_widget_class_set_css_name(widget_class, "budgets");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/budgets_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, activity);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, totals);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, stream_again);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, row_box);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, levels);
}

static void cellar_budgets_panel_init(CellarBudgetsPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        self->rows[budget] = cellar_budget_row_new(budget);
        gtk_box_append(self->row_box, GTK_WIDGET(self->rows[budget]));
    }
}
