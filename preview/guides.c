#include "preview/guides.h"

#include "preview/colliders.h"
#include "preview/vector.h"

#include <string.h>

enum { RING_SEGMENTS = 96 };

/* A viewer's marker keeps its size in the picture. */
static const double MARKER_PER_DISTANCE = 0.015;
/* From nearer than this share of its range, a viewer's sphere would only cross out the picture. */
static const double OWN_VIEWER_SHARE = 0.02;

static const struct {
    const char *name;
    cellar_guide guide;
} GUIDES[] = {
    {"wireframe", CELLAR_GUIDE_WIREFRAME},
    {"zones", CELLAR_GUIDE_ZONES},
    {"ranges", CELLAR_GUIDE_RANGES},
    {"collision", CELLAR_GUIDE_COLLISION},
};

bool cellar_guide_parse(const char *name, cellar_guide *out) {
    for (size_t i = 0; i < G_N_ELEMENTS(GUIDES); i++) {
        if (strcmp(name, GUIDES[i].name) == 0) {
            *out = GUIDES[i].guide;
            return true;
        }
    }
    return false;
}

static void mark_zones(const cellar_world *world, cellar_marks *marks) {
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        if (layer.strategy == CELLAR_STRATEGY_ZONE) {
            cellar_marks_add_box(marks, layer.volume_min, layer.volume_max,
                                 layer.drawn ? CELLAR_STREAMED_ZONE_COLOR : CELLAR_IDLE_ZONE_COLOR);
        }
    }
}

static void point_on_ring(const double center[3], double radius_m, int normal_axis, int step,
                          double out[3]) {
    const double angle = 2 * G_PI * step / RING_SEGMENTS;
    memcpy(out, center, 3 * sizeof(double));
    out[(normal_axis + 1) % 3] += radius_m * cos(angle);
    out[(normal_axis + 2) % 3] += radius_m * sin(angle);
}

static void mark_sphere(cellar_marks *marks, const double center[3], double radius_m,
                        uint32_t color) {
    for (int axis = 0; axis < 3; axis++) {
        for (int step = 0; step < RING_SEGMENTS; step++) {
            double from[3];
            double to[3];
            point_on_ring(center, radius_m, axis, step, from);
            point_on_ring(center, radius_m, axis, step + 1, to);
            cellar_marks_add_line(marks, from, to, color);
        }
    }
}

/* The terrain, or where there is none, the floor of the world's box. */
static void drop_to_ground(const cellar_world *world, double point[3]) {
    if (cellar_world_ground(world, point[0], point[2], &point[1]) == CELLAR_GROUND_NONE) {
        cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
        cellar_world_describe(world, &info);
        point[1] = info.bounds_min[1];
    }
}

/* Where the range meets ground that is as high as that under its centre, laid on the real one. */
static void mark_reach(cellar_marks *marks, const cellar_world *world, const double center[3],
                       double range_m, uint32_t color) {
    double foot[3] = {center[0], center[1], center[2]};
    drop_to_ground(world, foot);
    cellar_marks_add_line(marks, center, foot, color);

    const double height_m = fabs(center[1] - foot[1]);
    if (height_m >= range_m) {
        return;
    }
    const double radius_m = sqrt(range_m * range_m - height_m * height_m);
    for (int step = 0; step < RING_SEGMENTS; step++) {
        double ends[2][3];
        for (int end = 0; end < 2; end++) {
            point_on_ring(foot, radius_m, 1, step + end, ends[end]);
            drop_to_ground(world, ends[end]);
        }
        cellar_marks_add_line(marks, ends[0], ends[1], color);
    }
}

static void mark_place(cellar_marks *marks, const double place[3], const double eye[3],
                       uint32_t color) {
    mark_sphere(marks, place, cellar_dvec_distance(place, eye) * MARKER_PER_DISTANCE, color);
}

static void mark_viewer(cellar_marks *marks, const cellar_world *world,
                        const cellar_viewer_info *viewer, const double eye[3]) {
    mark_reach(marks, world, viewer->position, viewer->range_m, CELLAR_RANGE_COLOR);
    if (cellar_dvec_distance(viewer->position, eye) > viewer->range_m * OWN_VIEWER_SHARE) {
        mark_place(marks, viewer->position, eye, CELLAR_RANGE_COLOR);
        mark_sphere(marks, viewer->position, viewer->range_m, CELLAR_RANGE_COLOR);
    }

    if (cellar_dvec_distance(viewer->position, viewer->predicted) > 0) {
        cellar_marks_add_line(marks, viewer->position, viewer->predicted, CELLAR_PREDICTION_COLOR);
        mark_place(marks, viewer->predicted, eye, CELLAR_PREDICTION_COLOR);
        mark_reach(marks, world, viewer->predicted, viewer->range_m, CELLAR_PREDICTION_COLOR);
    }
}

void cellar_guides_mark(uint32_t guides, const cellar_world *world, const double eye[3],
                        cellar_marks *marks) {
    if ((guides & CELLAR_GUIDE_ZONES) != 0) {
        mark_zones(world, marks);
    }
    if ((guides & CELLAR_GUIDE_RANGES) != 0) {
        cellar_viewer_info viewer = CELLAR_EMPTY(cellar_viewer_info);
        for (uint32_t i = 0; cellar_world_viewer(world, i, &viewer) == CELLAR_OK; i++) {
            mark_viewer(marks, world, &viewer, eye);
        }
    }
}

static bool has_zones(const cellar_world *world) {
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        if (layer.strategy == CELLAR_STRATEGY_ZONE) {
            return true;
        }
    }
    return false;
}

static void add_row(GArray *rows, uint32_t color, const char *label) {
    cellar_legend_row row = {.color = color};
    g_strlcpy(row.label, label, sizeof(row.label));
    g_array_append_val(rows, row);
}

GArray *cellar_guides_legend(uint32_t guides, const cellar_world *world) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(cellar_legend_row));
    if ((guides & CELLAR_GUIDE_ZONES) != 0) {
        if (has_zones(world)) {
            add_row(rows, CELLAR_STREAMED_ZONE_COLOR, "Zone, drawn");
            add_row(rows, CELLAR_IDLE_ZONE_COLOR, "Zone, idle");
        } else {
            add_row(rows, CELLAR_IDLE_ZONE_COLOR, "No zones here");
        }
    }
    if ((guides & CELLAR_GUIDE_RANGES) != 0) {
        add_row(rows, CELLAR_RANGE_COLOR, "Viewer, range");
        add_row(rows, CELLAR_PREDICTION_COLOR, "Prediction");
    }
    if ((guides & CELLAR_GUIDE_COLLISION) != 0) {
        add_row(rows, CELLAR_MESH_SHAPE_COLOR, "Collision mesh");
        add_row(rows, CELLAR_CONVEX_SHAPE_COLOR, "Convex hull");
        add_row(rows, CELLAR_HEIGHTS_SHAPE_COLOR, "Height grid");
    }
    return rows;
}
