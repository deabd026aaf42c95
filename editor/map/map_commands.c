#include "editor/map/map_commands.h"

#include <math.h>

static const double EYE_HEIGHT_M = 1.7;

/* The highest that the camera arrives, as a share of its range. */
static const double MAX_HEIGHT_PER_RANGE = 0.25;

static cellar_map_point place_at(CellarMapArea *area, cellar_map_point pixel) {
    const cellar_map_view view = cellar_map_area_get_view(area);
    return cellar_map_view_unproject(&view, pixel);
}

void cellar_map_go_to(CellarMapArea *area, cellar_map_point pixel) {
    CellarWorkspace *workspace = cellar_map_area_get_workspace(area);
    const cellar_world *world = cellar_workspace_get_world(workspace);
    if (world == NULL) {
        return;
    }

    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(workspace);
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    const cellar_map_point from = {camera.position[0], camera.position[2]};
    const double range_m = cellar_session_get_range_m(cellar_workspace_get_session(workspace));
    const double height_m =
        fmin(camera.position[1] - cellar_map_floor_m(world, from), range_m * MAX_HEIGHT_PER_RANGE);

    const cellar_map_point to = place_at(area, pixel);
    camera.position[0] = to.x;
    camera.position[1] = cellar_map_floor_m(world, to) + fmax(height_m, EYE_HEIGHT_M);
    camera.position[2] = to.y;
    cellar_viewpoint_jump(viewpoint, &camera);
}

void cellar_map_place_viewer(CellarMapArea *area, cellar_map_point pixel) {
    CellarWorkspace *workspace = cellar_map_area_get_workspace(area);
    const cellar_world *world = cellar_workspace_get_readout(workspace).world;
    if (world != NULL) {
        const cellar_map_point place = place_at(area, pixel);
        const double eye[3] = {place.x, cellar_map_floor_m(world, place) + EYE_HEIGHT_M, place.y};
        cellar_session_place_second_viewer(cellar_workspace_get_session(workspace), eye);
    }
}

void cellar_map_remove_viewer(CellarMapArea *area) {
    CellarWorkspace *workspace = cellar_map_area_get_workspace(area);
    if (cellar_workspace_get_world(workspace) != NULL) {
        cellar_session_place_second_viewer(cellar_workspace_get_session(workspace), NULL);
    }
}

void cellar_map_select(CellarMapArea *area, cellar_map_point pixel) {
    CellarSelection *selection =
        cellar_workspace_get_selection(cellar_map_area_get_workspace(area));
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (cellar_map_area_find_cell(area, pixel, &cell)) {
        cellar_selection_set_cell(selection, &cell);
    } else {
        cellar_selection_set(selection, NULL);
    }
}

static void stop_following(CellarMapArea *area) {
    CellarGame *game = cellar_workspace_get_game(cellar_map_area_get_workspace(area));
    if (game != NULL) {
        cellar_game_set_followed(game, false);
    }
}

void cellar_map_show_all(CellarMapArea *area) {
    stop_following(area);
    cellar_map_area_fit(area);
}

void cellar_map_pan(CellarMapArea *area, double right_px, double down_px) {
    stop_following(area);
    cellar_map_view view = cellar_map_area_get_view(area);
    cellar_map_view_pan(&view, right_px, down_px);
    cellar_map_area_set_view(area, &view);
}

void cellar_map_zoom(CellarMapArea *area, double factor, cellar_map_point pixel) {
    cellar_map_view view = cellar_map_area_get_view(area);
    cellar_map_view_zoom(&view, factor, pixel);
    cellar_map_area_set_view(area, &view);
}
