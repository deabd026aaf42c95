#include "cook/lod/cover.h"

#include <string.h>

enum { TURNS = 4, RAYS_PER_VIEW = 256, MAX_SEE_THROUGH_LAYERS = 16 };

/* A hull is stretched a step at a time, for as long as that makes it fit better. */
enum { MOST_STEPS = 12 };
static const float STRETCH_STEP = 1.05f;

/* A stretch must gain more than the rays' noise, or a house that is a box would change. */
static const float COST_OF_A_STEP = 0.001f;

/* Most of the sky lies aslant, and so do most eyes. */
static const float HEIGHT_WEIGHTS[CELLAR_COVER_HEIGHTS] = {1, 2, 1};

/* Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018. */
static const double RAY_STEPS[2] = {0.7548776662466927, 0.5698402909980532};

typedef struct view {
    cellar_vec toward_eye;
    cellar_vec across[2];
} view;

/* Opposite level views see the same, so those need only half a turn. */
static view make_view(int height, int turn) {
    const float pitch = (float)(G_PI_2 * height / (CELLAR_COVER_HEIGHTS - 1));
    const float yaw = (float)(G_PI / 8 + (height == 1 ? G_PI_2 : G_PI_4) * turn);
    view made = {
        .toward_eye = {{cosf(pitch) * sinf(yaw), sinf(pitch), cosf(pitch) * cosf(yaw)}},
        .across = {{{cosf(yaw), 0, -sinf(yaw)}}},
    };
    made.across[1] = cellar_vec_cross(made.toward_eye, made.across[0]);
    return made;
}

/* Within `length` either way of `through`. */
static bool blocks_ray(const cellar_original *model, cellar_vec through, cellar_vec direction,
                       float length) {
    float from = -length;
    for (int layer = 0; layer < MAX_SEE_THROUGH_LAYERS; layer++) {
        const cellar_bvh_hit hit = cellar_bvh_cast(model->bvh, through, direction, from, length);
        if (hit.triangle == CELLAR_NO_INDEX) {
            return false;
        }
        if (!cellar_palette_sees_through(model->palette, model->mesh, &hit)) {
            return true;
        }
        from = hit.distance + length / 4096;
    }
    return false;
}

static float trace_view(const cellar_original *model, const cellar_bounds *bounds, view from) {
    cellar_vec centre;
    float widths[2] = {0};
    for (int axis = 0; axis < 3; axis++) {
        centre.at[axis] = (float)cellar_bounds_centre(bounds, axis);
        for (int i = 0; i < 2; i++) {
            widths[i] += fabsf(from.across[i].at[axis]) * (float)cellar_bounds_size(bounds, axis);
        }
    }

    const cellar_vec direction = cellar_vec_scale(from.toward_eye, -1);
    const float length = (float)cellar_bounds_extent(bounds);
    int hits = 0;
    for (int ray = 0; ray < RAYS_PER_VIEW; ray++) {
        cellar_vec through = centre;
        for (int i = 0; i < 2; i++) {
            const double turns = 0.5 + ray * RAY_STEPS[i];
            const float share = (float)(turns - (int)turns) - 0.5f;
            through = cellar_vec_add_scaled(through, from.across[i], share * widths[i]);
        }
        hits += blocks_ray(model, through, direction, length);
    }
    return widths[0] * widths[1] * (float)hits / RAYS_PER_VIEW;
}

cellar_cover cellar_cover_trace(const cellar_original *model, const cellar_bounds *bounds) {
    cellar_cover cover = {0};
    for (int height = 0; height < CELLAR_COVER_HEIGHTS; height++) {
        for (int turn = 0; turn < TURNS; turn++) {
            cover.area[height] += trace_view(model, bounds, make_view(height, turn)) / TURNS;
        }
    }
    return cover;
}

/* The foot and the head are sized apart: a box that covers a crown from above is too bulky aslant,
 * and a taper mends that. */
enum { FOOT_WIDTH, HEAD_WIDTH, HEIGHT, MEASURES };

typedef struct stretch {
    cellar_vec fixed_point;
    const cellar_bounds *limit;
    float middle_y;
    int steps[MEASURES];
} stretch;

static cellar_vec apply_stretch(const stretch *by, cellar_vec point) {
    const int sideways = by->steps[point.at[1] > by->middle_y ? HEAD_WIDTH : FOOT_WIDTH];
    for (int axis = 0; axis < 3; axis++) {
        const float factor = powf(STRETCH_STEP, (float)(axis == 1 ? by->steps[HEIGHT] : sideways));
        const double fixed = by->fixed_point.at[axis];
        const double moved = fixed + (point.at[axis] - fixed) * factor;
        point.at[axis] = (float)CLAMP(moved, by->limit->min[axis], by->limit->max[axis]);
    }
    return point;
}

/* Each end moves by its share of the room, so what stands on the ground stays there. */
static cellar_vec find_fixed_point(const cellar_bounds *own, const cellar_bounds *limit) {
    const double below = fmax(own->min[1] - limit->min[1], 0);
    const double above = fmax(limit->max[1] - own->max[1], 0);
    const double share = below > 0 ? below / (below + above) : 0;
    return (cellar_vec){{(float)cellar_bounds_centre(own, 0),
                         (float)(own->min[1] + share * cellar_bounds_size(own, 1)),
                         (float)cellar_bounds_centre(own, 2)}};
}

/* A convex mesh covers as much as its front faces together. */
static float measure_misfit(const cellar_cover *wanted, const cellar_trimesh *hull,
                            const stretch *by, const cellar_vec *toward_eyes) {
    cellar_cover found = {0};
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        cellar_triangle triangle = cellar_trimesh_triangle(hull, i, cellar_trimesh_step(hull));
        for (int corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = apply_stretch(by, triangle.corners[corner]);
        }
        const cellar_vec cross = cellar_triangle_cross(&triangle);
        for (int eye = 0; eye < CELLAR_COVER_HEIGHTS * TURNS; eye++) {
            const float shown = cellar_vec_dot(cross, toward_eyes[eye]) / 2;
            found.area[eye / TURNS] += MAX(shown, 0) / TURNS;
        }
    }

    float misfit = 0;
    for (int height = 0; height < CELLAR_COVER_HEIGHTS; height++) {
        if (wanted->area[height] > 0 && found.area[height] > 0) {
            misfit +=
                HEIGHT_WEIGHTS[height] * powf(logf(found.area[height] / wanted->area[height]), 2);
        }
    }
    return misfit;
}

void cellar_cover_fit(const cellar_cover *wanted, const cellar_bounds *bounds,
                      cellar_trimesh *hull) {
    cellar_vec toward_eyes[CELLAR_COVER_HEIGHTS * TURNS];
    for (int eye = 0; eye < CELLAR_COVER_HEIGHTS * TURNS; eye++) {
        toward_eyes[eye] = make_view(eye / TURNS, eye % TURNS).toward_eye;
    }

    const cellar_bounds own = cellar_trimesh_bounds(hull);
    stretch best = {.fixed_point = find_fixed_point(&own, bounds),
                    .limit = bounds,
                    .middle_y = (float)cellar_bounds_centre(&own, 1)};
    float least_cost = measure_misfit(wanted, hull, &best, toward_eyes);
    for (int round = 0; round < MOST_STEPS; round++) {
        const stretch start = best;
        for (int move = 0; move < 3 * 3 * 3; move++) {
            stretch tried = start;
            float cost = 0;
            for (int i = 0, digits = move; i < MEASURES; i++, digits /= 3) {
                tried.steps[i] += digits % 3 - 1;
                cost += COST_OF_A_STEP * (float)ABS(tried.steps[i]);
            }
            cost += measure_misfit(wanted, hull, &tried, toward_eyes);
            if (cost < least_cost) {
                least_cost = cost;
                best = tried;
            }
        }
        if (memcmp(best.steps, start.steps, sizeof(best.steps)) == 0) {
            break;
        }
    }

    const float step = cellar_trimesh_step(hull);
    for (cellar_vertex *at = hull->vertices; at < hull->vertices + hull->vertex_count; at++) {
        cellar_vertex_place(at, apply_stretch(&best, cellar_vertex_position(at, step)), step);
    }
}
