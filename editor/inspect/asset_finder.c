#include "editor/inspect/asset_finder.h"

#include "editor/inspect/selector.h"
#include "editor/inspect/usage.h"

#define CELLAR_TYPE_ASSET_FINDER cellar_asset_finder_get_type()
G_DECLARE_FINAL_TYPE(CellarAssetFinder, cellar_asset_finder, CELLAR, ASSET_FINDER, GObject)

struct _CellarAssetFinder {
    GObject parent_instance;
    CellarWorkspace *workspace;
    uint64_t asset_id;
    cellar_usage *usage;    /* While the cell is looked for. */
    cellar_cell_id awaited; /* While it streams in. */
};

G_DEFINE_FINAL_TYPE(CellarAssetFinder, cellar_asset_finder, G_TYPE_OBJECT)

static void give_up(CellarAssetFinder *self) {
    g_clear_pointer(&self->usage, cellar_usage_free);
    self->awaited = 0;
}

static void stop_waiting(CellarAssetFinder *self) {
    self->awaited = 0;
}

static void show_selection(CellarAssetFinder *self) {
    const cellar_selected *selected =
        cellar_selection_get(cellar_workspace_get_selection(self->workspace));
    cellar_viewpoint_show_box(cellar_workspace_get_viewpoint(self->workspace), selected->bounds_min,
                              selected->bounds_max);
}

static bool go_to_placement(CellarAssetFinder *self, const cellar_world *world,
                            cellar_cell_id cell) {
    uint64_t entity = 0;
    if (cellar_cell_entities(world, cell, self->asset_id, &entity, 1) == 0 ||
        !cellar_selector_choose_entity(self->workspace, entity)) {
        return false;
    }
    show_selection(self);
    return true;
}

/* A budget may never let the cell in. Then the ancestor that is drawn in its place will do. */
static void on_advanced(CellarAssetFinder *self) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (self->awaited == 0 || go_to_placement(self, world, self->awaited)) {
        return;
    }
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    if (!stats.settled) {
        return;
    }

    cellar_cell_info cell = CELLAR_STRUCT(cellar_cell_info, .parent = self->awaited);
    self->awaited = 0;
    while (cellar_world_cell(world, cell.parent, &cell) == CELLAR_OK) {
        if (cell.drawn && go_to_placement(self, world, cell.id)) {
            return;
        }
    }
}

static void on_searched(gpointer data) {
    CellarAssetFinder *self = data;
    const GArray *best = cellar_usage_get(self->usage)->best;
    const cellar_cell_id id = best->len > 0 ? g_array_index(best, cellar_use, 0).cell : 0;
    give_up(self);

    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (cellar_world_cell(world, id, &cell) != CELLAR_OK) {
        cellar_workspace_announce(self->workspace, "That asset is not placed anywhere");
    } else if (!go_to_placement(self, world, id)) {
        cellar_selection_set_cell(cellar_workspace_get_selection(self->workspace), &cell);
        show_selection(self);
        self->awaited = id;
    }
}

static void go_to_asset(GSimpleAction *action G_GNUC_UNUSED, GVariant *asset_id, gpointer data) {
    CellarAssetFinder *self = data;
    give_up(self);
    if (cellar_workspace_get_world(self->workspace) != NULL) {
        self->asset_id = g_variant_get_uint64(asset_id);
        self->usage = cellar_usage_start(self->workspace, self->asset_id, 1, on_searched, self);
    }
}

void cellar_asset_finder_install(CellarViewport *viewport) {
    static const GActionEntry ACTIONS[] = {
        {.name = "go-to-asset", .activate = go_to_asset, .parameter_type = "t"},
    };
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    CellarAssetFinder *self = g_object_new(CELLAR_TYPE_ASSET_FINDER, NULL);
    self->workspace = workspace;
    g_object_set_data_full(G_OBJECT(viewport), "cellar-asset-finder", self, g_object_unref);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "advanced", G_CALLBACK(on_advanced), self, swapped);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(give_up), self, swapped);
    /* Once the user has gone on to something else, a late jump would be a nuisance. */
    g_signal_connect_object(cellar_workspace_get_selection(workspace), "chosen",
                            G_CALLBACK(stop_waiting), self, swapped);
    g_signal_connect_object(cellar_workspace_get_viewpoint(workspace), "moved",
                            G_CALLBACK(stop_waiting), self, swapped);
}

static void cellar_asset_finder_finalize(GObject *object) {
    give_up(CELLAR_ASSET_FINDER(object));
    G_OBJECT_CLASS(cellar_asset_finder_parent_class)->finalize(object);
}

static void cellar_asset_finder_class_init(CellarAssetFinderClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_asset_finder_finalize;
}

static void cellar_asset_finder_init(CellarAssetFinder *self G_GNUC_UNUSED) {
}
