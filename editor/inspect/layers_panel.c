#include "editor/inspect/layers_panel.h"

#include "editor/inspect/layer_row.h"
#include "editor/widgets/search_list.h"

struct _CellarLayersPanel {
    CellarPanel parent_instance;
    CellarSearchList *list;
    GPtrArray *bound;    /* The GtkListItems that show a layer. */
    uint32_t generation; /* That was listed; 0 for none. */
};

G_DEFINE_FINAL_TYPE(CellarLayersPanel, cellar_layers_panel, CELLAR_TYPE_PANEL)

static cellar_world *world_of(CellarLayersPanel *self) {
    return cellar_workspace_get_world(cellar_panel_get_workspace(self));
}

/* Just after a recook, an index may be another layer's until the list has caught up. */
static void show_row(CellarLayersPanel *self, GtkListItem *row) {
    const cellar_listed *listed = cellar_listing_item_get(gtk_list_item_get_item(row));
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    if (cellar_world_layer(world_of(self), (uint32_t)listed->id, &layer) == CELLAR_OK &&
        g_str_equal(layer.name, listed->name)) {
        cellar_layer_row_show(CELLAR_LAYER_ROW(gtk_list_item_get_child(row)), &layer);
    }
}

static void show_rows(CellarLayersPanel *self) {
    for (guint i = 0; i < self->bound->len; i++) {
        show_row(self, self->bound->pdata[i]);
    }
}

static void set_up_row(CellarLayersPanel *self G_GNUC_UNUSED, GtkListItem *row) {
    gtk_list_item_set_child(row, g_object_new(CELLAR_TYPE_LAYER_ROW, NULL));
    gtk_list_item_set_selectable(row, FALSE);
    gtk_list_item_set_activatable(row, FALSE);
}

static void bind_row(CellarLayersPanel *self, GtkListItem *row) {
    g_ptr_array_add(self->bound, row);
    show_row(self, row);
}

static void unbind_row(CellarLayersPanel *self, GtkListItem *row) {
    g_ptr_array_remove_fast(self->bound, row);
}

/* Their weights keep them in the author's order. */
static void list_layers(CellarLayersPanel *self, const cellar_world *world, uint32_t count) {
    g_autoptr(cellar_roster) roster = cellar_roster_new();
    for (uint32_t i = 0; i < count; i++) {
        cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
        cellar_world_layer(world, i, &layer);
        cellar_roster_add(roster,
                          &(cellar_listed){.name = layer.name, .weight = UINT32_MAX - i, .id = i});
    }
    cellar_listing_set_roster(cellar_search_list_get_listing(self->list), roster);
}

static void refresh(CellarPanel *panel, const cellar_world *world) {
    CellarLayersPanel *self = CELLAR_LAYERS_PANEL(panel);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    if (info.generation != self->generation) {
        self->generation = info.generation;
        list_layers(self, world, info.layer_count);
    }
    show_rows(self);
}

static void forget_world(CellarLayersPanel *self) {
    if (self->generation != 0) {
        self->generation = 0;
        cellar_listing_set_roster(cellar_search_list_get_listing(self->list), NULL);
    }
}

static void switch_layer(CellarLayersPanel *self, GVariant *request,
                         cellar_result (*change)(cellar_world *, const char *, bool)) {
    const char *name = NULL;
    gboolean on = FALSE;
    g_variant_get(request, "(&sb)", &name, &on);
    if (world_of(self) != NULL && change(world_of(self), name, on) == CELLAR_OK) {
        cellar_session_wake(cellar_workspace_get_session(cellar_panel_get_workspace(self)));
    }
    show_rows(self);
}

static void hide_layer(GSimpleAction *action G_GNUC_UNUSED, GVariant *request, gpointer self) {
    switch_layer(self, request, cellar_layer_hide);
}

static void trigger_layer(GSimpleAction *action G_GNUC_UNUSED, GVariant *request, gpointer self) {
    switch_layer(self, request, cellar_layer_trigger);
}

static void attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "hide-layer", .activate = hide_layer, .parameter_type = "(sb)"},
        {.name = "trigger-layer", .activate = trigger_layer, .parameter_type = "(sb)"},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), panel);
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(forget_world));

    g_autoptr(GtkListItemFactory) rows = gtk_signal_list_item_factory_new();
    g_signal_connect_object(rows, "setup", G_CALLBACK(set_up_row), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "bind", G_CALLBACK(bind_row), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "unbind", G_CALLBACK(unbind_row), panel, G_CONNECT_SWAPPED);
    cellar_search_list_set_up(CELLAR_LAYERS_PANEL(panel)->list, "layer", rows);
}

static void cellar_layers_panel_finalize(GObject *object) {
    g_ptr_array_unref(CELLAR_LAYERS_PANEL(object)->bound);
    G_OBJECT_CLASS(cellar_layers_panel_parent_class)->finalize(object);
}

static void cellar_layers_panel_class_init(CellarLayersPanelClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_layers_panel_finalize;
    CELLAR_PANEL_CLASS(class)->attach = attach;
    CELLAR_PANEL_CLASS(class)->refresh = refresh;
}

static void cellar_layers_panel_init(CellarLayersPanel *self) {
    self->bound = g_ptr_array_new();
    self->list = g_object_new(CELLAR_TYPE_SEARCH_LIST, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->list), GTK_WIDGET(self));
}
