#include "editor/budgets_panel.h"

#include "editor/budget_actions.h"
#include "editor/budget_row.h"
#include "editor/level_table.h"
#include "editor/quantity.h"

#include <math.h>

/* From Okabe and Ito's palette, which the colour-blind can tell apart. */
enum {
    BAR_COLOR = 0x3584e4,
    MESH_COLOR = 0x0072b2,
    TEXTURE_COLOR = 0xcc79a7,
    DATA_COLOR = 0x009e73,
    IN_FLIGHT_COLOR = 0xe69f00,
    MANIFEST_COLOR = 0x8b8b8b,
};

/* Asking every cell of a huge cut for its reason would take several frames. */
enum { MAX_CELLS_ASKED = 1000 };

struct _CellarBudgetsPanel {
    CellarPanel parent_instance;
    GtkLabel *activity;
    GtkLabel *totals;
    GtkBox *row_box;
    CellarLevelTable *levels;
    CellarBudgetRow *rows[CELLAR_BUDGET_COUNT];

    double longest_update_ms; /* Since the last refresh, as the next two are of it. */
    double last_time_s;
    uint64_t last_bytes_read;
};

G_DEFINE_FINAL_TYPE(CellarBudgetsPanel, cellar_budgets_panel, CELLAR_TYPE_PANEL)

static CellarSession *session_of(CellarBudgetsPanel *self) {
    return cellar_workspace_get_session(cellar_panel_get_workspace(self));
}

static void show_amount(CellarBudgetsPanel *self, cellar_budget budget, double amount) {
    const cellar_budget_part part = {.color = BAR_COLOR, .amount = amount};
    cellar_budget_row_set_use(self->rows[budget], &part, 1);
}

static void show_memory(CellarBudgetsPanel *self, const cellar_stats *stats) {
    const cellar_budget_part parts[] = {
        {"Meshes", MESH_COLOR, (double)stats->mesh_bytes},
        {"Textures", TEXTURE_COLOR, (double)stats->texture_bytes},
        {"Data", DATA_COLOR, (double)stats->data_bytes},
        {"In flight", IN_FLIGHT_COLOR, (double)stats->in_flight_bytes},
        {"Manifest", MANIFEST_COLOR, (double)stats->fixed_bytes},
    };
    cellar_budget_row_set_use(self->rows[CELLAR_BUDGET_MEMORY], parts, G_N_ELEMENTS(parts));
}

static double take_read_rate(CellarBudgetsPanel *self, const cellar_stats *stats) {
    const double now_s = cellar_session_get_time_s(session_of(self));
    const double elapsed_s = now_s - self->last_time_s;
    const double read_bytes = (double)stats->bytes_read - (double)self->last_bytes_read;
    self->last_time_s = now_s;
    self->last_bytes_read = stats->bytes_read;
    return stats->settled || elapsed_s <= 0 ? 0 : fmax(read_bytes, 0) / elapsed_s;
}

/* The budget that the runtime gives as a drawn cell's reason; CELLAR_BUDGET_COUNT if none is. */
static cellar_budget find_binding_budget(const cellar_world *world) {
    const cellar_draws *draws = cellar_world_draws(world);
    const uint32_t step = 1 + draws->cell_count / MAX_CELLS_ASKED;
    for (uint32_t i = 0; i < draws->cell_count; i += step) {
        cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(
            world, CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i)->id, &cell);
        if (cell.reason == CELLAR_REASON_MEMORY) {
            return CELLAR_BUDGET_MEMORY;
        }
        if (cell.reason == CELLAR_REASON_TRIANGLES) {
            return CELLAR_BUDGET_TRIANGLES;
        }
    }
    return CELLAR_BUDGET_COUNT;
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
    return stats->over_budget ? "Limited by a budget" : "Up to date";
}

static void show_activity(CellarBudgetsPanel *self, const cellar_stats *stats,
                          cellar_budget binding) {
    gtk_label_set_label(self->activity, describe_activity(stats, binding));
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        cellar_budget_row_set_binding(self->rows[budget], budget == binding);
    }

    g_autofree char *entities = cellar_format_count(stats->active_entities);
    g_autofree char *bytes_read = cellar_format_size(stats->bytes_read);
    g_autofree char *totals = g_strdup_printf("%s entities active · %s read", entities, bytes_read);
    gtk_label_set_label(self->totals, totals);
}

static void cellar_budgets_panel_refresh(CellarPanel *panel, const cellar_world *world) {
    CellarBudgetsPanel *self = CELLAR_BUDGETS_PANEL(panel);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);

    show_activity(self, &stats,
                  stats.over_budget ? find_binding_budget(world) : CELLAR_BUDGET_COUNT);
    show_memory(self, &stats);
    show_amount(self, CELLAR_BUDGET_TRIANGLES, (double)stats.triangles);
    show_amount(self, CELLAR_BUDGET_TIME, fmax(self->longest_update_ms, stats.update_ms));
    show_amount(self, CELLAR_BUDGET_DISK, take_read_rate(self, &stats));
    cellar_level_table_show(self->levels, world);
    self->longest_update_ms = 0;
}

static void note_update(CellarBudgetsPanel *self) {
    const cellar_world *world = cellar_workspace_get_world(cellar_panel_get_workspace(self));
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)) && cellar_world_stats(world, &stats) == CELLAR_OK) {
        self->longest_update_ms = fmax(self->longest_update_ms, stats.update_ms);
    }
}

static void show_limits(CellarBudgetsPanel *self) {
    if (cellar_workspace_get_world(cellar_panel_get_workspace(self)) == NULL) {
        return;
    }

    double values[CELLAR_BUDGET_COUNT];
    cellar_budgets_read(session_of(self), values);
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        cellar_budget_row_set_limit(self->rows[budget], values[budget]);
    }
}

static void cellar_budgets_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    cellar_budget_actions_install(workspace);
    cellar_panel_follow(panel, "advanced", G_CALLBACK(note_update));
    cellar_panel_follow(panel, "configured", G_CALLBACK(show_limits));
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(show_limits));
}

static void cellar_budgets_panel_class_init(CellarBudgetsPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_budgets_panel_attach;
    CELLAR_PANEL_CLASS(class)->refresh = cellar_budgets_panel_refresh;
    g_type_ensure(CELLAR_TYPE_LEVEL_TABLE);

    gtk_widget_class_set_css_name(widget_class, "budgets");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/budgets_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, activity);
    gtk_widget_class_bind_template_child(widget_class, CellarBudgetsPanel, totals);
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
