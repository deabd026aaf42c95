#include "editor/parts.h"

#include "editor/audit/audit_panel.h"
#include "editor/budgets/budgets_panel.h"
#include "editor/edit/edit_tools.h"
#include "editor/edit/handles.h"
#include "editor/edit/history_controls.h"
#include "editor/game/game_bar.h"
#include "editor/game/game_follower.h"
#include "editor/inspect/asset_finder.h"
#include "editor/inspect/assets_panel.h"
#include "editor/inspect/inspector.h"
#include "editor/inspect/layers_panel.h"
#include "editor/inspect/selector.h"
#include "editor/map/map_fallback.h"
#include "editor/map/map_panel.h"
#include "editor/problems/cook_status.h"
#include "editor/problems/problems_button.h"
#include "editor/problems/problems_panel.h"
#include "editor/timeline/alerts_panel.h"
#include "editor/timeline/flight_files.h"
#include "editor/timeline/flight_guard.h"
#include "editor/timeline/timeline_panel.h"
#include "editor/view/camera_controller.h"
#include "editor/view/camera_controls.h"
#include "editor/view/camera_hint.h"
#include "editor/view/drawn_export.h"
#include "editor/view/legend.h"
#include "editor/view/view_controls.h"

/* From the header bar's edge inward. */
static const struct {
    GType (*get_type)(void);
    void (*pack)(AdwHeaderBar *header, GtkWidget *child);
} IN_HEADER[] = {
    {cellar_history_controls_get_type, adw_header_bar_pack_start},
    {cellar_problems_button_get_type, adw_header_bar_pack_start},
    {cellar_view_controls_get_type, adw_header_bar_pack_end},
    {cellar_camera_controls_get_type, adw_header_bar_pack_end},
};

/* Each takes the corner that its own alignment names. */
static GType (*const OVER_VIEWPORT[])(void) = {
    cellar_handles_get_type, cellar_map_fallback_get_type, cellar_camera_hint_get_type,
    cellar_legend_get_type,  cellar_edit_tools_get_type,   cellar_cook_status_get_type,
};

static const struct {
    GType (*get_type)(void);
    cellar_dock dock;
    const char *title;
} DOCKED[] = {
    {cellar_map_panel_get_type, CELLAR_DOCK_LEFT, "Map"},
    {cellar_layers_panel_get_type, CELLAR_DOCK_LEFT, "Layers"},
    {cellar_assets_panel_get_type, CELLAR_DOCK_LEFT, "Assets"},
    {cellar_budgets_panel_get_type, CELLAR_DOCK_RIGHT, "Budgets"},
    {cellar_inspector_get_type, CELLAR_DOCK_RIGHT, "Inspector"},
    {cellar_audit_panel_get_type, CELLAR_DOCK_RIGHT, "Audit"},
    {cellar_timeline_panel_get_type, CELLAR_DOCK_BOTTOM, "Timeline"},
    {cellar_alerts_panel_get_type, CELLAR_DOCK_BOTTOM, "Alerts"},
    {cellar_problems_panel_get_type, CELLAR_DOCK_BOTTOM, "Problems"},
};

/* The rest need a world of the editor's own. */
static GType (*const FOR_A_GAME_ALONE[])(void) = {
    cellar_map_fallback_get_type,
    cellar_budgets_panel_get_type,
    cellar_timeline_panel_get_type,
    cellar_alerts_panel_get_type,
};

/* GTK offers input to the last of them first. */
static void (*const TOOLS[])(CellarViewport *viewport) = {
    cellar_asset_finder_install,      cellar_flight_files_install, cellar_flight_guard_install,
    cellar_game_follower_install,     cellar_selector_install,     cellar_drawn_export_install,
    cellar_camera_controller_install,
};

static CellarPanel *new_page_panel(CellarWorldPage *page, GType type) {
    CellarPanel *panel = cellar_panel_new(type, cellar_world_page_get_viewport(page));
    for (size_t i = 0; i < G_N_ELEMENTS(FOR_A_GAME_ALONE); i++) {
        if (type == FOR_A_GAME_ALONE[i]()) {
            return panel;
        }
    }
    cellar_world_page_tie_to_world(page, panel);
    return panel;
}

void cellar_parts_install(AdwHeaderBar *header, CellarWorldPage *page) {
    CellarViewport *viewport = cellar_world_page_get_viewport(page);
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS); i++) {
        TOOLS[i](viewport);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(IN_HEADER); i++) {
        IN_HEADER[i].pack(header, GTK_WIDGET(cellar_panel_new(IN_HEADER[i].get_type(), viewport)));
    }
    cellar_world_page_top(page, cellar_panel_new(CELLAR_TYPE_GAME_BAR, viewport));
    for (size_t i = 0; i < G_N_ELEMENTS(OVER_VIEWPORT); i++) {
        cellar_world_page_float(page, new_page_panel(page, OVER_VIEWPORT[i]()));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(DOCKED); i++) {
        CellarPanel *panel = new_page_panel(page, DOCKED[i].get_type());
        cellar_world_page_dock(page, panel, DOCKED[i].dock, DOCKED[i].title);
    }
}
