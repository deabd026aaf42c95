#include "editor/inspect/assets_panel.h"

#include "editor/widgets/quantity.h"
#include "editor/widgets/search_list.h"

/* The world may be asked only on the main thread, so its assets are copied in steps this long. */
enum { STEP_US = 2000 };

struct _CellarAssetsPanel {
    CellarPanel parent_instance;
    CellarSearchList *list;
    uint32_t generation;   /* That is listed, or being copied; 0 for none. */
    cellar_roster *roster; /* While it is being copied. */
    uint32_t copied_count;
    guint copy_id;
};

G_DEFINE_FINAL_TYPE(CellarAssetsPanel, cellar_assets_panel, CELLAR_TYPE_PANEL)

static const cellar_listed *listed_of(gpointer row) {
    return cellar_listing_item_get(gtk_list_item_get_item(row));
}

static char *get_name(GtkListItem *row G_GNUC_UNUSED, CellarListingItem *item) {
    return g_strdup(item != NULL ? cellar_listing_item_get(item)->name : "");
}

static char *get_detail(GtkListItem *row G_GNUC_UNUSED, CellarListingItem *item) {
    if (item == NULL) {
        return g_strdup("");
    }
    const cellar_listed *asset = cellar_listing_item_get(item);
    g_autofree char *size = cellar_format_size(asset->weight);
    g_autofree char *placements = cellar_format_counted(asset->count, "placement", "placements");
    if (asset->splats == 0) {
        return g_strdup_printf("%s · %s", size, placements);
    }
    g_autofree char *splats = cellar_format_counted(asset->splats, "splat", "splats");
    return g_strdup_printf("%s · %s\n%s", size, placements, splats);
}

static GdkContentProvider *on_drag_prepared(GtkListItem *row) {
    return gdk_content_provider_new_typed(G_TYPE_STRING, listed_of(row)->name);
}

static void on_row_chosen(CellarAssetsPanel *self, GParamSpec *property G_GNUC_UNUSED,
                          GtkSingleSelection *rows) {
    CellarListingItem *item = gtk_single_selection_get_selected_item(rows);
    if (item != NULL) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.inspect-asset", "t",
                                   cellar_listing_item_get(item)->id);
    }
}

static void on_row_activated(CellarAssetsPanel *self, guint position) {
    GListModel *rows =
        G_LIST_MODEL(gtk_list_view_get_model(cellar_search_list_get_view(self->list)));
    g_autoptr(CellarListingItem) item = g_list_model_get_item(rows, position);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.go-to-asset", "t",
                               cellar_listing_item_get(item)->id);
}

/* So that choosing the same row again shows it again. */
static void unselect_rows(CellarAssetsPanel *self) {
    GtkListView *view = cellar_search_list_get_view(self->list);
    GtkSingleSelection *rows = GTK_SINGLE_SELECTION(gtk_list_view_get_model(view));
    gtk_single_selection_set_can_unselect(rows, TRUE);
    gtk_single_selection_set_selected(rows, GTK_INVALID_LIST_POSITION);
}

static void stop_copying(CellarAssetsPanel *self) {
    g_clear_handle_id(&self->copy_id, g_source_remove);
    g_clear_pointer(&self->roster, cellar_roster_unref);
}

static void begin_roster(CellarAssetsPanel *self, uint32_t generation) {
    g_clear_pointer(&self->roster, cellar_roster_unref);
    self->roster = cellar_roster_new();
    self->generation = generation;
    self->copied_count = 0;
}

static gboolean copy_some(gpointer data) {
    CellarAssetsPanel *self = data;
    const cellar_world *world = cellar_workspace_get_world(cellar_panel_get_workspace(self));
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    if (self->roster == NULL || info.generation != self->generation) {
        begin_roster(self, info.generation);
    }

    const gint64 end_us = g_get_monotonic_time() + STEP_US;
    while (self->copied_count < info.asset_count) {
        cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
        cellar_world_asset(world, self->copied_count++, &asset);
        const cellar_listed listed = {asset.name, asset.bytes, asset.id, asset.placement_count,
                                      asset.splats};
        cellar_roster_add(self->roster, &listed);
        if (g_get_monotonic_time() >= end_us) {
            return G_SOURCE_CONTINUE;
        }
    }
    cellar_listing_set_roster(cellar_search_list_get_listing(self->list), self->roster);
    stop_copying(self);
    return G_SOURCE_REMOVE;
}

static void refresh(CellarPanel *panel, const cellar_world *world) {
    CellarAssetsPanel *self = CELLAR_ASSETS_PANEL(panel);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    if (info.generation != self->generation && self->copy_id == 0) {
        /* Not as an idle, which frames that follow each other closely would starve. */
        self->copy_id = g_timeout_add(1, copy_some, self);
    }
}

static void forget_world(CellarAssetsPanel *self) {
    stop_copying(self);
    if (self->generation != 0) {
        self->generation = 0;
        cellar_listing_set_roster(cellar_search_list_get_listing(self->list), NULL);
    }
}

static GtkListItemFactory *make_row_factory(void) {
    g_autoptr(GtkBuilderScope) scope = gtk_builder_cscope_new();
    GtkBuilderCScope *callbacks = GTK_BUILDER_CSCOPE(scope);
    gtk_builder_cscope_add_callback_symbols(callbacks, "get_name", G_CALLBACK(get_name),
                                            "get_detail", G_CALLBACK(get_detail),
                                            "on_drag_prepared", G_CALLBACK(on_drag_prepared), NULL);
    return gtk_builder_list_item_factory_new_from_resource(scope, "/cellar/editor/asset_row.ui");
}

static void attach(CellarPanel *panel, CellarWorkspace *workspace) {
    CellarAssetsPanel *self = CELLAR_ASSETS_PANEL(panel);
    g_autoptr(GtkListItemFactory) rows = make_row_factory();
    cellar_search_list_set_up(self->list, "asset", rows);
    cellar_search_list_set_hint(
        self->list, "Heaviest first. Double-click to go to one, or drag it into the world.");

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    GtkListView *view = cellar_search_list_get_view(self->list);
    g_signal_connect_object(view, "activate", G_CALLBACK(on_row_activated), self, swapped);
    g_signal_connect_object(gtk_list_view_get_model(view), "notify::selected-item",
                            G_CALLBACK(on_row_chosen), self, swapped);
    g_signal_connect_object(cellar_workspace_get_selection(workspace), "chosen",
                            G_CALLBACK(unselect_rows), self, swapped);
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(forget_world));
}

static void cellar_assets_panel_dispose(GObject *object) {
    stop_copying(CELLAR_ASSETS_PANEL(object));
    G_OBJECT_CLASS(cellar_assets_panel_parent_class)->dispose(object);
}

static void cellar_assets_panel_class_init(CellarAssetsPanelClass *class) {
    G_OBJECT_CLASS(class)->dispose = cellar_assets_panel_dispose;
    CELLAR_PANEL_CLASS(class)->attach = attach;
    CELLAR_PANEL_CLASS(class)->refresh = refresh;
}

static void cellar_assets_panel_init(CellarAssetsPanel *self) {
    self->list = g_object_new(CELLAR_TYPE_SEARCH_LIST, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->list), GTK_WIDGET(self));
}
