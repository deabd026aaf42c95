#include "editor/audit/findings_view.h"

#include "editor/inspect/dossier_section.h"
#include "editor/view/place.h"
#include "editor/widgets/quantity.h"
#include "runtime/sim/audit/legend.h"

struct _CellarFindingsView {
    GtkBox parent_instance;
    GtkWidget *card;
    GtkLabel *verdict;
    GtkLabel *answer;
    GtkLabel *cause;
    GtkWidget *route_buttons;
    CellarDossierSection *worst;
    CellarDossierSection *assets;
    CellarDossierSection *range;
    CellarDossierSection *late;
    GtkLabel *layers_off;
};

G_DEFINE_FINAL_TYPE(CellarFindingsView, cellar_findings_view, GTK_TYPE_BOX)

static void clear_line(gpointer data) {
    cellar_dossier_line *line = data;
    g_free(line->name);
    g_free(line->value);
}

static GArray *new_lines(void) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(cellar_dossier_line));
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

/* These take `value`. With no action, the line is a fact. */
static void add_link(GArray *lines, const char *name, char *value, const char *action,
                     uint64_t target) {
    const cellar_dossier_line line = {g_utf8_make_valid(name, -1), value, action, target};
    g_array_append_val(lines, line);
}

static void add_fact(GArray *lines, const char *name, char *value) {
    add_link(lines, name, value, NULL, 0);
}

static void add_place(GArray *lines, const double position[3], cellar_finding finding) {
    add_link(lines, "Go there", cellar_place_format(position), "win.go-to-finding", finding);
}

static void show_section(CellarDossierSection *section, const char *title, GArray *lines) {
    cellar_dossier_section_show(section, &(cellar_dossier_section){title, lines, 0});
    gtk_widget_set_visible(GTK_WIDGET(section), lines->len > 0);
}

static char *format_amount(cellar_audit_budget budget, uint64_t amount) {
    return budget == CELLAR_AUDIT_MEMORY ? cellar_format_size(amount) : cellar_format_count(amount);
}

static char *format_use(const cellar_audit *audit, cellar_audit_budget budget, uint64_t amount) {
    g_autofree char *asked = format_amount(budget, amount);
    g_autofree char *limit = format_amount(budget, audit->budgets[budget]);
    return g_strdup_printf("%s of %s", asked, limit);
}

static void show_worst(CellarFindingsView *self, const cellar_audit *audit) {
    g_autoptr(GArray) lines = new_lines();
    add_place(lines, audit->worst.position, CELLAR_FINDING_WORST);
    for (cellar_audit_budget budget = 0; budget < CELLAR_AUDIT_BUDGET_COUNT; budget++) {
        g_autofree char *name = g_strdup(cellar_audit_budget_name(budget));
        name[0] = g_ascii_toupper(name[0]);
        if (audit->worst.asked[budget] > 0) {
            add_fact(lines, name, format_use(audit, budget, audit->worst.asked[budget]));
        }
    }
    const char *outcome = audit->worst.share > 1 ? ": detail is lost" : "";
    add_fact(lines, "Greatest share",
             g_strdup_printf("%.0f%%%s", 100 * audit->worst.share, outcome));
    show_section(self->worst, "Worst spot", lines);
}

static void show_assets(CellarFindingsView *self, const cellar_audit *audit,
                        const cellar_world *world) {
    const cellar_audit_budget budget = audit->worst.budget;
    g_autoptr(GArray) lines = new_lines();
    for (uint32_t i = 0; i < audit->asset_count; i++) {
        const cellar_audit_asset *asset = &audit->assets[i];
        const uint64_t id = cellar_name_id(asset->name);
        cellar_asset_info info = CELLAR_EMPTY(cellar_asset_info);
        const bool is_asset = cellar_world_find_asset(world, id, &info) == CELLAR_OK;
        add_link(lines, asset->name, format_amount(budget, asset->asked[budget]),
                 is_asset ? "win.inspect-asset" : NULL, id);
    }
    g_autofree char *title =
        g_strdup_printf("Heaviest there, in %s", cellar_audit_budget_name(budget));
    show_section(self->assets, title, lines);
}

static void show_range(CellarFindingsView *self, const cellar_audit *audit) {
    g_autoptr(GArray) lines = new_lines();
    add_place(lines, audit->fullest.position, CELLAR_FINDING_FULLEST);
    add_fact(lines, "At its fullest",
             format_use(audit, CELLAR_AUDIT_MEMORY, audit->fullest.range_bytes));
    const char *title = audit->holds_range ? "The range fits everywhere" : "The range does not fit";
    show_section(self->range, title, lines);

    /* What fails the audit comes first. */
    GtkWidget *above = audit->holds_range ? GTK_WIDGET(self->assets) : self->card;
    gtk_box_reorder_child_after(GTK_BOX(self), GTK_WIDGET(self->range), above);
}

static void show_late(CellarFindingsView *self, const cellar_audit *audit) {
    g_autoptr(GArray) lines = new_lines();
    if (audit->route != NULL) {
        add_place(lines, audit->late_position, CELLAR_FINDING_LATE);
        add_fact(lines, "Cell", g_utf8_make_valid(audit->late_cell, -1));
        add_fact(lines, "The route’s speed", g_strdup_printf("%g m/s", audit->route_speed_m_per_s));
        add_fact(lines, "Its late frames", cellar_format_count(audit->route_late_frames));
    }
    show_section(self->late, "First to be late", lines);
}

static char *format_verdict(const cellar_audit *audit) {
    if (audit->route == NULL) {
        return g_strdup("Safe at any speed");
    }
    if (audit->safe_speed_m_per_s > 0) {
        return g_strdup_printf("Safe up to %g m/s", audit->safe_speed_m_per_s);
    }
    return g_strdup("Safe at no speed");
}

static char *format_answer(const cellar_findings *findings) {
    if (!findings->audit->holds_range) {
        return g_strdup("Fails: memory cannot hold the range");
    }
    if (findings->speed_m_per_s == 0) {
        return g_strdup("Passes: memory holds the range");
    }
    return g_strdup_printf("%s at %g m/s", findings->audit->ok ? "Passes" : "Fails",
                           findings->speed_m_per_s);
}

static void show_verdict(CellarFindingsView *self, const cellar_findings *findings) {
    const cellar_audit *audit = findings->audit;
    g_autofree char *verdict = format_verdict(audit);
    g_autofree char *answer = format_answer(findings);
    g_autofree char *cause = g_strjoin(" ", cellar_audit_cause_text(audit->cause),
                                       cellar_audit_cause_remedy(audit->cause), NULL);
    gtk_label_set_text(self->verdict, verdict);
    gtk_label_set_text(self->answer, answer);
    gtk_label_set_text(self->cause, cause);
    gtk_widget_remove_css_class(self->card, audit->ok ? "fails" : "passes");
    gtk_widget_add_css_class(self->card, audit->ok ? "passes" : "fails");
    gtk_widget_set_visible(self->route_buttons, audit->route != NULL);
}

static void show_layers_off(CellarFindingsView *self, const cellar_audit *audit) {
    g_autofree char *names = g_strjoinv(", ", audit->layers_off);
    g_autofree char *text = g_strdup_printf("Left out until switched on in Layers: %s", names);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gtk_label_set_text(self->layers_off, valid);
    gtk_widget_set_visible(GTK_WIDGET(self->layers_off), audit->layers_off[0] != NULL);
}

void cellar_findings_view_show(CellarFindingsView *self, const cellar_findings *findings,
                               const cellar_world *world) {
    show_verdict(self, findings);
    show_worst(self, findings->audit);
    show_assets(self, findings->audit, world);
    show_range(self, findings->audit);
    show_late(self, findings->audit);
    show_layers_off(self, findings->audit);
}

static void cellar_findings_view_class_init(CellarFindingsViewClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(CELLAR_TYPE_DOSSIER_SECTION);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/findings_view.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, card);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, verdict);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, answer);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, cause);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, route_buttons);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, worst);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, assets);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, range);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, late);
    gtk_widget_class_bind_template_child(widget_class, CellarFindingsView, layers_off);
}

static void cellar_findings_view_init(CellarFindingsView *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
