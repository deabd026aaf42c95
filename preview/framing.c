#include "preview/framing.h"

#include "preview/subject.h"
#include "preview/vector.h"

#include <glib.h>
#include <string.h>

/* A three-quarter view with the sun to one side shows shapes best. */
static const double YAW_RADIANS = 30 * G_PI / 180;
static const double PITCH_RADIANS = -35 * G_PI / 180;
/* The share of the picture that the world may fill. */
static const double FILL = 0.95;

/* The corners of a world's box are mostly empty, and the nearest would take up a third of the
 * picture. So its cells are framed instead, down to this share of its radius or this many. */
static const double FINEST_SHARE = 0.125;
enum { MAX_BOXES = 4096 };

/* Each halves what the two margins may differ by. */
enum { CENTERING_STEPS = 16 };

typedef struct box {
    double min[3];
    double max[3];
} box;

typedef struct box_search {
    double finest_m;
    GArray *boxes;
} box_search;

static void add_box(GArray *boxes, const double min[3], const double max[3]) {
    box added;
    memcpy(added.min, min, sizeof(added.min));
    memcpy(added.max, max, sizeof(added.max));
    g_array_append_val(boxes, added);
}

static bool visit_cell(void *user, const cellar_cell_info *cell) {
    const box_search *search = user;
    if (cell->child_count > 0 && search->boxes->len < MAX_BOXES &&
        cellar_dvec_distance(cell->bounds_min, cell->bounds_max) / 2 > search->finest_m) {
        return true;
    }
    add_box(search->boxes, cell->bounds_min, cell->bounds_max);
    return false;
}

/* Never empty. A subject that is less than the world is one box. */
static GArray *list_boxes(const cellar_world *world, const cellar_world_info *info) {
    box_search search = {
        .finest_m = cellar_bounds_radius_m(info) * FINEST_SHARE,
        .boxes = g_array_new(FALSE, FALSE, sizeof(box)),
    };
    cellar_world_info whole = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &whole);
    if (cellar_bounds_radius_m(info) >= cellar_bounds_radius_m(&whole)) {
        cellar_world_visit(world, visit_cell, &search);
    }
    if (search.boxes->len == 0) {
        add_box(search.boxes, info->bounds_min, info->bounds_max);
    }
    return search.boxes;
}

/* How far the camera must back away for the boxes to pass inside one edge of the picture. That edge
 * is `slope` along `side` for each metre ahead. */
static double retreat_for_edge(const cellar_camera *camera, const GArray *boxes,
                               const double side[3], double slope) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    double retreat_m = -INFINITY;
    for (guint i = 0; i < boxes->len; i++) {
        const box *tried = &g_array_index(boxes, box, i);
        double needed_m = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double outward = side[axis] / slope - axes.forward[axis];
            const double corner_m = outward > 0 ? tried->max[axis] : tried->min[axis];
            needed_m += (corner_m - camera->position[axis]) * outward;
        }
        retreat_m = fmax(retreat_m, needed_m);
    }
    return retreat_m;
}

/* The same for two opposite edges. Perspective makes the near side bigger, so a camera that may
 * slide along `side` needs less. */
static double retreat_for_edges(cellar_camera *camera, const GArray *boxes, const double side[3],
                                double slope, bool may_slide) {
    const double first_m = retreat_for_edge(camera, boxes, side, slope);
    const double second_m = retreat_for_edge(camera, boxes, side, -slope);
    if (!may_slide) {
        return fmax(first_m, second_m);
    }
    cellar_dvec_advance(camera->position, side, slope * (first_m - second_m) / 2);
    return (first_m + second_m) / 2;
}

/* Where the picture has room to spare along `side`, narrowing it until the boxes just fit leaves
 * equal margins. */
static void center_along(cellar_camera *camera, const GArray *boxes, const double side[3],
                         double slope, double retreat_m) {
    double too_narrow = 0;
    for (int step = 0; step < CENTERING_STEPS; step++) {
        const double tried = (too_narrow + slope) / 2;
        if (retreat_for_edges(camera, boxes, side, tried, true) > retreat_m) {
            too_narrow = tried;
        } else {
            slope = tried;
        }
    }
    retreat_for_edges(camera, boxes, side, slope, true);
}

void cellar_camera_frame(cellar_camera *camera, const cellar_world *world, const double *target,
                         double aspect) {
    const cellar_world_info info = cellar_subject_describe(world);
    g_autoptr(GArray) boxes = list_boxes(world, &info);

    camera->yaw_radians = YAW_RADIANS;
    camera->pitch_radians = PITCH_RADIANS;
    if (target != NULL) {
        memcpy(camera->position, target, sizeof(camera->position));
    } else {
        cellar_bounds_center(&info, camera->position);
    }

    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    const double slope = cellar_camera_half_height(camera) * FILL;
    const bool may_slide = target == NULL;
    const double tall_m = retreat_for_edges(camera, boxes, axes.up, slope, may_slide);
    const double wide_m = retreat_for_edges(camera, boxes, axes.right, slope * aspect, may_slide);
    const double retreat_m = fmax(fmax(tall_m, wide_m), cellar_bounds_radius_m(&info));
    if (may_slide) {
        center_along(camera, boxes, axes.up, slope, retreat_m);
        center_along(camera, boxes, axes.right, slope * aspect, retreat_m);
    }
    cellar_dvec_advance(camera->position, axes.forward, -retreat_m);
}
