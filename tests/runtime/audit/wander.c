#include "tests/runtime/audit/wander.h"

#include <math.h>

typedef enum move { REST, REVERSE, TURN, SEEK, MOVE_COUNT } move;

static void pick_direction(GRand *random, double out[3]) {
    const double yaw = g_rand_double_range(random, 0, 2 * G_PI);
    const double pitch = g_rand_boolean(random) ? 0 : asin(g_rand_double_range(random, -1, 1));
    out[0] = cos(yaw) * cos(pitch);
    out[1] = sin(pitch);
    out[2] = sin(yaw) * cos(pitch);
}

/* A point of a box that makes something fall due: a cell, or a zone's volume. `reach_m` is from how
 * far it does. Each layer is as likely as another, however few cells it has. */
static void pick_goal(GRand *random, const cellar_manifest *manifest, double range_m,
                      cellar_bounds *box, double *reach_m) {
    const cellar_layer_record *layer =
        &manifest->layers[g_rand_int_range(random, 0, (gint32)manifest->layer_count)];
    *box = layer->volume;
    *reach_m = 0;
    if (layer->cells.count > 0 &&
        (layer->strategy != CELLAR_LAYER_RECORD_ZONE || g_rand_boolean(random))) {
        const gint32 place = g_rand_int_range(random, 0, (gint32)layer->cells.count);
        *box = manifest->cells[layer->cells.first + place].bounds;
        *reach_m = layer->range_m > 0 ? layer->range_m : range_m;
    }
}

static void pick_point(GRand *random, const cellar_bounds *box, double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = box->min[axis] + g_rand_double(random) * (box->max[axis] - box->min[axis]);
    }
}

/* Around the distance at which the goal is due, or is loaded; facing it. */
static void pick_start(GRand *random, const cellar_manifest *manifest, double range_m,
                       double position[3], double direction[3]) {
    cellar_bounds box;
    double reach_m = 0;
    pick_goal(random, manifest, range_m, &box, &reach_m);
    pick_point(random, &box, position);
    pick_direction(random, direction);
    const double margin_m = (reach_m > 0 ? reach_m : range_m) / 4;
    const double shares[] = {0.001, 1.001, 1.001, g_rand_double_range(random, -4, 2)};
    const double gap_m = reach_m + margin_m * shares[g_rand_int_range(random, 0, 4)];
    for (int axis = 0; axis < 3; axis++) {
        if (direction[axis] != 0) {
            position[axis] = direction[axis] > 0 ? box.min[axis] : box.max[axis];
        }
        position[axis] -= direction[axis] * gap_m;
    }
}

static void face_goal(GRand *random, const cellar_manifest *manifest, const double position[3],
                      double direction[3]) {
    cellar_bounds box;
    double reach_m = 0;
    double goal[3];
    pick_goal(random, manifest, 0, &box, &reach_m);
    pick_point(random, &box, goal);
    const double length_m =
        hypot(hypot(goal[0] - position[0], goal[1] - position[1]), goal[2] - position[2]);
    for (int axis = 0; axis < 3 && length_m > 0; axis++) {
        direction[axis] = (goal[axis] - position[axis]) / length_m;
    }
}

cellar_route *wander_make(GRand *random, const cellar_manifest *manifest, double range_m,
                          double speed_m_per_s, double duration_s) {
    cellar_route *route = cellar_route_new();
    cellar_route_key key = {0};
    double direction[3];
    pick_start(random, manifest, range_m, key.position, direction);
    cellar_route_add(route, "", &key);

    const double margin_s = range_m / 4 / speed_m_per_s;
    bool is_resting = g_rand_boolean(random);
    while (key.time_s < duration_s) {
        const double leg_s = fmin(margin_s * g_rand_double_range(random, 0.2, 8), duration_s / 2);
        key.time_s += leg_s;
        for (int axis = 0; axis < 3 && !is_resting; axis++) {
            key.position[axis] += direction[axis] * speed_m_per_s * leg_s;
        }
        cellar_route_add(route, "", &key);

        const move next = is_resting ? MOVE_COUNT : (move)g_rand_int_range(random, 0, MOVE_COUNT);
        is_resting = next == REST;
        for (int axis = 0; axis < 3 && next == REVERSE; axis++) {
            direction[axis] = -direction[axis];
        }
        if (next == TURN) {
            pick_direction(random, direction);
        } else if (next == SEEK) {
            face_goal(random, manifest, key.position, direction);
        }
    }
    return route;
}
