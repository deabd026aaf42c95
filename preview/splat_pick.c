#include "preview/splat_pick.h"

#include "preview/splat_scene.h"
#include "preview/vector.h"

#include <string.h>

static const double REACH_SIGMAS = 3;
static const double HIT_TRANSMITTANCE = 0.5;
/* A flat splat is given this share of its width, so that its axes can be divided by. */
static const float THINNEST_SHARE = 1e-3f;

typedef struct ray {
    double origin[3];
    double direction[3];
} ray;

/* Where the ray enters a piece's box; or is deepest in a splat, and what that hides. */
typedef struct meeting {
    double distance_m;
    double alpha;
    const cellar_placed_piece *placed;
} meeting;

static int compare_near_to_far(gconstpointer first, gconstpointer second) {
    const double a = ((const meeting *)first)->distance_m;
    const double b = ((const meeting *)second)->distance_m;
    return (a > b) - (a < b);
}

/* Distances along it stay those of the world. False if the piece is placed flat. */
static bool move_into_piece(const ray *cast, const cellar_placed_piece *placed, ray *out) {
    const double *rows = placed->transform;
    double cofactors[3][3];
    for (size_t row = 0; row < 3; row++) {
        cellar_dvec_cross(&rows[(row + 1) % 3 * 4], &rows[(row + 2) % 3 * 4], cofactors[row]);
    }
    const double determinant = cellar_dvec_dot(rows, cofactors[0]);
    if (!isnormal(determinant)) {
        return false;
    }

    *out = (ray){0};
    for (size_t row = 0; row < 3; row++) {
        const double offset_m = cast->origin[row] - rows[row * 4 + 3];
        cellar_dvec_advance(out->origin, cofactors[row], offset_m / determinant);
        cellar_dvec_advance(out->direction, cofactors[row], cast->direction[row] / determinant);
    }
    return true;
}

/* In the space where the splat is a unit ball, the ray is deepest where it is nearest the centre.
 */
static meeting meet_splat(const ray *cast, cellar_splat splat) {
    mat3 axes;
    versor rotation;
    memcpy(rotation, splat.rotation, sizeof(rotation));
    glm_quat_mat3(rotation, axes);
    const float thinnest = glm_vec3_max(splat.scale) * THINNEST_SHARE;

    ray in_ball = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double scale = fmaxf(splat.scale[axis], thinnest);
        for (int i = 0; i < 3; i++) {
            in_ball.origin[axis] += axes[axis][i] * (cast->origin[i] - splat.position[i]) / scale;
            in_ball.direction[axis] += axes[axis][i] * cast->direction[i] / scale;
        }
    }
    const double distance_m = -cellar_dvec_dot(in_ball.origin, in_ball.direction) /
                              cellar_dvec_dot(in_ball.direction, in_ball.direction);
    cellar_dvec_advance(in_ball.origin, in_ball.direction, distance_m);
    const double falloff = exp(-cellar_dvec_dot(in_ball.origin, in_ball.origin) / 2);
    return (meeting){.distance_m = distance_m, .alpha = fmin(splat.opacity * falloff, 1)};
}

/* Only the few splats whose spheres the ray crosses are unpacked. */
static void meet_piece(const ray *cast, const cellar_placed_piece *placed, GArray *meetings) {
    ray local;
    if (!move_into_piece(cast, placed, &local)) {
        return;
    }
    const cellar_splat_upload *upload = &placed->piece->upload;
    double reach_steps[CELLAR_GPU_SPLAT_SCALE_CODES];
    for (uint32_t code = 0; code < CELLAR_GPU_SPLAT_SCALE_CODES; code++) {
        const float scale = cellar_gpu_splats_scale(placed->piece, code);
        reach_steps[code] = REACH_SIGMAS * scale / upload->position_step;
    }
    ray in_steps = {0};
    cellar_dvec_advance(in_steps.direction, local.direction,
                        1 / sqrt(cellar_dvec_dot(local.direction, local.direction)));
    for (int axis = 0; axis < 3; axis++) {
        in_steps.origin[axis] =
            (local.origin[axis] - upload->position_min[axis]) / upload->position_step;
    }

    for (uint32_t i = 0; i < upload->splat_count; i++) {
        const uint32_t *record = cellar_gpu_splats_record(placed->piece, i);
        double offset[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = cellar_gpu_splat_steps(record, axis) - in_steps.origin[axis];
        }
        double aside[3];
        cellar_dvec_cross(offset, in_steps.direction, aside);
        const double reach = reach_steps[cellar_gpu_splat_size_code(record)];
        if (cellar_dvec_dot(aside, aside) >= reach * reach) {
            continue;
        }

        cellar_splat splat;
        cellar_splats_unpack(upload, i, 1, &splat, 0);
        meeting met = meet_splat(&local, splat);
        met.placed = placed;
        if (met.distance_m > 0) {
            g_array_append_val(meetings, met);
        }
    }
}

/* Its distance is infinite while the splats so far hide too little. */
static meeting find_hit(GArray *meetings) {
    g_array_sort(meetings, compare_near_to_far);
    double transmittance = 1;
    for (guint i = 0; i < meetings->len; i++) {
        transmittance *= 1 - g_array_index(meetings, meeting, i).alpha;
        if (transmittance <= HIT_TRANSMITTANCE) {
            return g_array_index(meetings, meeting, i);
        }
    }
    return (meeting){.distance_m = INFINITY};
}

static GArray *list_crossed_pieces(const ray *cast, const cellar_splat_scene *scene) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(meeting));
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        const cellar_outline box = cellar_placed_piece_outline(&scene->pieces[i], REACH_SIGMAS);
        double min[3];
        double max[3];
        cellar_outline_bounds(&box, min, max);
        cellar_span crossing;
        if (cellar_dvec_cross_box(cast->origin, cast->direction, min, max, 0, &crossing)) {
            const meeting entry = {.distance_m = crossing.near_m, .placed = &scene->pieces[i]};
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, compare_near_to_far);
    return entries;
}

bool cellar_splat_pick(const cellar_world *world, const double origin[3], const double direction[3],
                       double reach_m, cellar_hit *out) {
    ray cast;
    memcpy(cast.origin, origin, sizeof(cast.origin));
    memcpy(cast.direction, direction, sizeof(cast.direction));
    g_autoptr(cellar_splat_scene) scene = cellar_splat_scene_new(world, NULL);
    g_autoptr(GArray) entries = list_crossed_pieces(&cast, scene);
    g_autoptr(GArray) meetings = g_array_new(FALSE, FALSE, sizeof(meeting));

    meeting hit = {.distance_m = INFINITY};
    for (guint i = 0; i < entries->len; i++) {
        const meeting *entry = &g_array_index(entries, meeting, i);
        if (entry->distance_m >= fmin(hit.distance_m, reach_m)) {
            break;
        }
        meet_piece(&cast, entry->placed, meetings);
        hit = find_hit(meetings);
    }
    if (hit.placed == NULL || hit.distance_m >= reach_m) {
        return false;
    }

    *out = (cellar_hit){.entity = hit.placed->entity, .cell = hit.placed->cell};
    memcpy(out->position, origin, sizeof(out->position));
    cellar_dvec_advance(out->position, direction, hit.distance_m);
    return true;
}
