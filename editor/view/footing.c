#include "editor/view/footing.h"

#include "preview/vector.h"

static const double DOWN[3] = {0, -1, 0};
/* A walker gets onto what is no higher, and passes through the rest. */
static const double MAX_STEP_UP_M = 1;

static const cellar_world *world_of(CellarViewport *viewport) {
    return cellar_workspace_get_world(cellar_viewport_get_workspace(viewport));
}

static bool find_terrain(CellarViewport *viewport, const double point[3], double *height) {
    return cellar_world_ground(world_of(viewport), point[0], point[2], height) !=
           CELLAR_GROUND_NONE;
}

double cellar_footing_find_landing(CellarViewport *viewport, const double from[3]) {
    double height = 0;
    if (find_terrain(viewport, from, &height)) {
        return height;
    }
    cellar_hit hit;
    if (cellar_viewport_cast(viewport, from, DOWN, &hit)) {
        return hit.position[1];
    }
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world_of(viewport), &info);
    return info.bounds_min[1];
}

double cellar_footing_find_step(CellarViewport *viewport, const double eye[3]) {
    const double feet = eye[1] - CELLAR_EYE_HEIGHT_M;
    const double waist[3] = {eye[0], feet + MAX_STEP_UP_M, eye[2]};
    cellar_hit hit;
    const bool has_surface = cellar_viewport_cast(viewport, waist, DOWN, &hit);

    double terrain = 0;
    if (!find_terrain(viewport, eye, &terrain)) {
        return has_surface ? hit.position[1] : feet;
    }
    /* Drawn terrain only comes near the real one; a floor under it is a cellar's or a tunnel's. */
    return has_surface && hit.entity != 0 ? hit.position[1] : terrain;
}

bool cellar_footing_focus_ahead(CellarViewport *viewport) {
    CellarViewpoint *viewpoint =
        cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
    const cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    const cellar_camera_axes axes = cellar_camera_get_axes(&camera);
    cellar_hit hit;
    if (!cellar_viewport_cast(viewport, camera.position, axes.forward, &hit)) {
        return false;
    }
    cellar_viewpoint_set_focus_m(viewpoint, cellar_dvec_distance(camera.position, hit.position));
    return true;
}
