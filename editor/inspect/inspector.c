#include "editor/inspect/inspector.h"

#include "editor/edit/placement_editor.h"
#include "editor/inspect/dossier_section.h"
#include "editor/world_page.h"

/* Each link is a widget, so they come a few at a time. */
enum { FIRST_LINKS = 6, MORE_LINKS = 16, HISTORY_LENGTH = 64 };
/* An asset's cells are looked for this many at a time, so that showing more seldom searches again.
 */
enum { USES_PER_SEARCH = 256 };

/* An asset; or else what is selected, if anything. */
typedef struct subject {
    uint64_t asset_id;
    cellar_selected selected;
} subject;

struct _CellarInspector {
    CellarPanel parent_instance;
    GtkStack *pages;
    GtkLabel *title;
    GtkLabel *subtitle;
    GtkAdjustment *scroll;
    GtkLabel *why;
    GtkWidget *place;
    GtkBox *editing;
    GtkBox *sections;

    subject shown;
    GArray *history; /* subject, the latest last. */
    guint link_limit;
    uint32_t generation; /* To which the next two belong; 0 when they must be found again. */
    cellar_cell_id cell;
    cellar_usage *usage;
};

G_DEFINE_FINAL_TYPE(CellarInspector, cellar_inspector, CELLAR_TYPE_PANEL)

static void update(gpointer data);

static CellarSelection *selection_of(CellarInspector *self) {
    return cellar_workspace_get_selection(cellar_panel_get_workspace(self));
}

static bool is_empty(const subject *of) {
    return of->asset_id == 0 && of->selected.entity == 0 && of->selected.cell_name_id == 0;
}

static bool is_same(const subject *a, const subject *b) {
    if (a->asset_id != 0 || b->asset_id != 0) {
        return a->asset_id == b->asset_id;
    }
    return a->selected.entity == b->selected.entity &&
           (a->selected.entity != 0 || a->selected.cell_name_id == b->selected.cell_name_id);
}

static void show_dossier(CellarInspector *self, const cellar_dossier *dossier) {
    gtk_label_set_label(self->title, dossier->title);
    gtk_label_set_label(self->subtitle, dossier->subtitle);
    gtk_label_set_label(self->why, dossier->why != NULL ? dossier->why : "");
    gtk_widget_set_visible(GTK_WIDGET(self->why), dossier->why != NULL);

    GtkWidget *widget = gtk_widget_get_first_child(GTK_WIDGET(self->sections));
    for (guint i = 0; i < dossier->sections->len; i++) {
        if (widget == NULL) {
            widget = g_object_new(CELLAR_TYPE_DOSSIER_SECTION, NULL);
            gtk_box_append(self->sections, widget);
        }
        cellar_dossier_section_show(CELLAR_DOSSIER_SECTION(widget),
                                    &g_array_index(dossier->sections, cellar_dossier_section, i));
        gtk_widget_set_visible(widget, TRUE);
        widget = gtk_widget_get_next_sibling(widget);
    }
    for (; widget != NULL; widget = gtk_widget_get_next_sibling(widget)) {
        gtk_widget_set_visible(widget, FALSE);
    }
}

static void forget_cells(CellarInspector *self) {
    g_clear_pointer(&self->usage, cellar_usage_free);
    self->generation = 0;
}

static guint count_uses_to_find(CellarInspector *self) {
    return (self->link_limit / USES_PER_SEARCH + 1) * USES_PER_SEARCH;
}

static void find_cells(CellarInspector *self, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    if (info.generation == self->generation) {
        return;
    }
    forget_cells(self);
    self->generation = info.generation;
    if (self->shown.asset_id != 0) {
        self->usage = cellar_usage_start(cellar_panel_get_workspace(self), self->shown.asset_id,
                                         count_uses_to_find(self), update, self);
    } else {
        self->cell = cellar_world_find_cell(world, self->shown.selected.cell_name_id);
    }
}

static void refresh(CellarPanel *panel, const cellar_world *world) {
    CellarInspector *self = CELLAR_INSPECTOR(panel);
    const subject *shown = &self->shown;
    if (is_empty(shown)) {
        return;
    }
    find_cells(self, world);
    g_autoptr(cellar_dossier) dossier =
        shown->asset_id != 0
            ? cellar_dossier_of_asset(world, shown->asset_id, cellar_usage_get(self->usage),
                                      self->link_limit)
            : cellar_dossier_of_selection(world, self->cell, shown->selected.entity,
                                          self->link_limit);
    show_dossier(self, dossier);
}

static void update(gpointer data) {
    CellarInspector *self = data;
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool is_asset = self->shown.asset_id != 0;
    cellar_workspace_enable_action(workspace, "inspect-back", self->history->len > 0);
    gtk_stack_set_visible_child_name(self->pages, is_empty(&self->shown) ? "empty" : "subject");
    gtk_widget_set_visible(self->place, is_asset);
    gtk_widget_set_visible(GTK_WIDGET(self->editing), !is_asset);

    const cellar_world *world = cellar_workspace_get_world(workspace);
    if (world != NULL && gtk_widget_get_mapped(GTK_WIDGET(self))) {
        refresh(CELLAR_PANEL(self), world);
    }
}

static void turn_to(CellarInspector *self, const subject *next) {
    if (!is_same(next, &self->shown)) {
        if (!is_empty(&self->shown)) {
            g_array_append_val(self->history, self->shown);
        }
        if (self->history->len > HISTORY_LENGTH) {
            g_array_remove_index(self->history, 0);
        }
        self->link_limit = FIRST_LINKS;
        gtk_adjustment_set_value(self->scroll, 0);
    }
    self->shown = *next;
    forget_cells(self);
    update(self);
}

static void on_chosen(CellarInspector *self) {
    const subject next = {.selected = *cellar_selection_get(selection_of(self))};
    const bool is_new = !is_same(&next, &self->shown);
    turn_to(self, &next);
    if (is_new) {
        cellar_world_page_reveal(CELLAR_PANEL(self));
    }
}

static void on_selection_changed(CellarInspector *self) {
    const cellar_selected *selected = cellar_selection_get(selection_of(self));
    if (selected == NULL) {
        turn_to(self, &(subject){0});
    } else if (self->shown.asset_id == 0) {
        if (selected->cell_name_id != self->shown.selected.cell_name_id) {
            forget_cells(self);
        }
        self->shown.selected = *selected;
    }
}

static void forget_world(CellarInspector *self) {
    self->shown = (subject){0};
    g_array_set_size(self->history, 0);
    forget_cells(self);
    update(self);
}

static void inspect_asset(GSimpleAction *action G_GNUC_UNUSED, GVariant *asset_id, gpointer self) {
    turn_to(self, &(subject){.asset_id = g_variant_get_uint64(asset_id)});
    cellar_world_page_reveal(self);
}

static void inspect_back(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer data) {
    CellarInspector *self = data;
    const subject last = g_array_index(self->history, subject, self->history->len - 1);
    g_array_set_size(self->history, self->history->len - 1);
    self->shown = (subject){0};
    if (last.asset_id != 0) {
        turn_to(self, &last);
    } else {
        cellar_selection_set(selection_of(self), &last.selected);
    }
}

static void inspect_more(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer data) {
    CellarInspector *self = data;
    const guint found = count_uses_to_find(self);
    self->link_limit += MORE_LINKS;
    if (count_uses_to_find(self) > found) {
        forget_cells(self);
    }
    update(self);
}

static void on_go_clicked(CellarInspector *self) {
    const subject *shown = &self->shown;
    if (shown->asset_id != 0) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.go-to-asset", "t", shown->asset_id);
    } else {
        cellar_viewpoint_show_box(cellar_workspace_get_viewpoint(cellar_panel_get_workspace(self)),
                                  shown->selected.bounds_min, shown->selected.bounds_max);
    }
}

static void on_place_clicked(CellarInspector *self) {
    const cellar_world *world = cellar_workspace_get_world(cellar_panel_get_workspace(self));
    cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
    if (cellar_world_find_asset(world, self->shown.asset_id, &asset) == CELLAR_OK) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.place-asset", "s", asset.name);
    }
}

static void attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "inspect-asset", .activate = inspect_asset, .parameter_type = "t"},
        {.name = "inspect-back", .activate = inspect_back},
        {.name = "inspect-more", .activate = inspect_more},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), panel);
    CellarPanel *fields =
        cellar_panel_new(CELLAR_TYPE_PLACEMENT_EDITOR, cellar_panel_get_viewport(panel));
    gtk_box_append(CELLAR_INSPECTOR(panel)->editing, GTK_WIDGET(fields));

    CellarSelection *selection = cellar_workspace_get_selection(workspace);
    g_signal_connect_object(selection, "chosen", G_CALLBACK(on_chosen), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "changed", G_CALLBACK(on_selection_changed), panel,
                            G_CONNECT_SWAPPED);
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(forget_world));
    update(panel);
}

static void cellar_inspector_dispose(GObject *object) {
    forget_cells(CELLAR_INSPECTOR(object));
    G_OBJECT_CLASS(cellar_inspector_parent_class)->dispose(object);
}

static void cellar_inspector_finalize(GObject *object) {
    g_array_unref(CELLAR_INSPECTOR(object)->history);
    G_OBJECT_CLASS(cellar_inspector_parent_class)->finalize(object);
}

static void cellar_inspector_class_init(CellarInspectorClass *class) {
    G_OBJECT_CLASS(class)->dispose = cellar_inspector_dispose;
    G_OBJECT_CLASS(class)->finalize = cellar_inspector_finalize;
    CELLAR_PANEL_CLASS(class)->attach = attach;
    CELLAR_PANEL_CLASS(class)->refresh = refresh;

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_css_name(widget_class, "inspector");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/inspector.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, title);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, subtitle);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, why);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, scroll);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, place);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, editing);
    gtk_widget_class_bind_template_child(widget_class, CellarInspector, sections);
    gtk_widget_class_bind_template_callback(widget_class, on_go_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_place_clicked);
}

static void cellar_inspector_init(CellarInspector *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->history = g_array_new(FALSE, FALSE, sizeof(subject));
    self->link_limit = FIRST_LINKS;
}
