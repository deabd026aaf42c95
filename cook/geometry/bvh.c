#include "cook/geometry/bvh.h"

#include <float.h>

enum {
    /* A node's boxes lie side by side, so that the compiler tests them in one register. */
    LANES = 4,
    LEAF_TRIANGLES = 2,
    /* Below this depth nodes are quartered by count, so that no input makes the tree deep. */
    MAX_SPATIAL_DEPTH = 15,
    STACK_DEPTH = (MAX_SPATIAL_DEPTH + 17) * LANES,
};

typedef struct float_box {
    cellar_vec min;
    cellar_vec max;
} float_box;

/* Some entries, or if its count is 0, the node that `first` names. */
typedef cellar_range bvh_branch;

typedef struct bvh_node {
    float min[3][LANES];
    float max[3][LANES];
    bvh_branch branches[LANES];
    int branch_count;
} bvh_node;

typedef struct bvh_entry {
    cellar_vec centre;
    uint32_t triangle;
} bvh_entry;

struct cellar_bvh {
    cellar_triangle *triangles;
    bvh_entry *entries;
    bvh_node *nodes;
    uint32_t node_count;
    bvh_branch root;
};

static const float_box EMPTY_BOX = {{{FLT_MAX, FLT_MAX, FLT_MAX}},
                                    {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}};

static inline float_box grown(float_box box, cellar_vec point) {
    return (float_box){
        {{MIN(box.min.at[0], point.at[0]), MIN(box.min.at[1], point.at[1]),
          MIN(box.min.at[2], point.at[2])}},
        {{MAX(box.max.at[0], point.at[0]), MAX(box.max.at[1], point.at[1]),
          MAX(box.max.at[2], point.at[2])}},
    };
}

/* Parts the entries at the middle of their longest side, and returns how many come first. */
static uint32_t part(bvh_entry *entries, uint32_t count) {
    float_box centres = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        centres = grown(centres, entries[i].centre);
    }
    const cellar_vec size = cellar_vec_sub(centres.max, centres.min);
    int axis = size.at[1] > size.at[0] ? 1 : 0;
    axis = size.at[2] > size.at[axis] ? 2 : axis;
    const float middle = centres.min.at[axis] + size.at[axis] / 2;

    uint32_t low_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_entry entry = entries[i];
        entries[i] = entries[low_count];
        entries[low_count] = entry;
        low_count += entry.centre.at[axis] < middle;
    }
    return low_count > 0 && low_count < count ? low_count : count / 2;
}

/* Halves the range twice, as far as it is more than a leaf. Returns the number of parts. */
static int quarter(cellar_bvh *bvh, cellar_range whole, int depth, cellar_range parts[LANES]) {
    int count = 0;
    parts[count++] = whole;
    for (int round = 0; round < 2; round++) {
        for (int i = count - 1; i >= 0; i--) {
            const cellar_range range = parts[i];
            if (range.count > LEAF_TRIANGLES) {
                parts[i].count = depth < MAX_SPATIAL_DEPTH
                                     ? part(&bvh->entries[range.first], range.count)
                                     : range.count / 2;
                parts[count++] =
                    (cellar_range){range.first + parts[i].count, range.count - parts[i].count};
            }
        }
    }
    return count;
}

static float_box box_of_leaf(const cellar_bvh *bvh, cellar_range leaf) {
    float_box box = EMPTY_BOX;
    for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
        const cellar_vec *corners = bvh->triangles[bvh->entries[i].triangle].corners;
        box = grown(grown(grown(box, corners[0]), corners[1]), corners[2]);
    }
    return box;
}

static bvh_branch build(cellar_bvh *bvh, cellar_range entries, int depth, float_box *box) {
    if (entries.count <= LEAF_TRIANGLES) {
        *box = box_of_leaf(bvh, entries);
        return entries;
    }

    const uint32_t index = bvh->node_count++;
    bvh_node *node = &bvh->nodes[index];
    cellar_range parts[LANES];
    *node = (bvh_node){.branch_count = quarter(bvh, entries, depth, parts)};
    *box = EMPTY_BOX;
    for (int lane = 0; lane < node->branch_count; lane++) {
        float_box own;
        node->branches[lane] = build(bvh, parts[lane], depth + 1, &own);
        *box = grown(grown(*box, own.min), own.max);
        for (int axis = 0; axis < 3; axis++) {
            node->min[axis][lane] = own.min.at[axis];
            node->max[axis][lane] = own.max.at[axis];
        }
    }
    return (bvh_branch){.first = index};
}

cellar_bvh *cellar_bvh_new(const cellar_trimesh *mesh) {
    const uint32_t count = mesh->triangle_count;
    const float step = cellar_trimesh_step(mesh);
    cellar_bvh *bvh = g_new0(cellar_bvh, 1);
    bvh->triangles = g_new(cellar_triangle, count);
    bvh->entries = g_new(bvh_entry, count);
    /* Each node has two branches or more. */
    bvh->nodes = g_new(bvh_node, MAX(count, 1));

    const cellar_vec thirds = {{1.0f / 3, 1.0f / 3, 1.0f / 3}};
    for (uint32_t i = 0; i < count; i++) {
        bvh->triangles[i] = cellar_trimesh_triangle(mesh, i, step);
        bvh->entries[i] = (bvh_entry){cellar_triangle_point(&bvh->triangles[i], thirds), i};
    }
    float_box whole;
    bvh->root = build(bvh, (cellar_range){0, count}, 0, &whole);
    if (count == 0) {
        bvh->nodes[0] = (bvh_node){.branch_count = 0};
    }
    return bvh;
}

void cellar_bvh_free(cellar_bvh *bvh) {
    g_free(bvh->triangles);
    g_free(bvh->entries);
    g_free(bvh->nodes);
    g_free(bvh);
}

/* A point, or with a direction a ray. */
typedef struct query {
    cellar_vec origin;
    bool is_ray;
    cellar_vec direction;
    cellar_vec inverse_direction;
    float from;
} query;

typedef struct lanes {
    float at[LANES];
} lanes;

static inline lanes distances_to_boxes(const bvh_node *node, cellar_vec point) {
    lanes sums = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < LANES; lane++) {
            const float low = MAX(node->min[axis][lane], point.at[axis]);
            const float gap = MIN(node->max[axis][lane], low) - point.at[axis];
            sums.at[lane] += gap * gap;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        sums.at[lane] = sqrtf(sums.at[lane]);
    }
    return sums;
}

static inline lanes ray_to_boxes(const bvh_node *node, const query *ray) {
    lanes enter = {{ray->from, ray->from, ray->from, ray->from}};
    lanes leave = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float origin = ray->origin.at[axis];
        const float inverse = ray->inverse_direction.at[axis];
        const float *near_faces = inverse > 0 ? node->min[axis] : node->max[axis];
        const float *far_faces = inverse > 0 ? node->max[axis] : node->min[axis];
        for (int lane = 0; lane < LANES; lane++) {
            const float near = (near_faces[lane] - origin) * inverse;
            const float far = (far_faces[lane] - origin) * inverse;
            enter.at[lane] = MAX(enter.at[lane], near);
            leave.at[lane] = MIN(leave.at[lane], far);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        enter.at[lane] = enter.at[lane] <= leave.at[lane] ? enter.at[lane] : INFINITY;
    }
    return enter;
}

/* Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. */
static inline cellar_bvh_hit meet_ray(const cellar_triangle *triangle, const query *ray) {
    const cellar_vec first = cellar_vec_sub(triangle->corners[1], triangle->corners[0]);
    const cellar_vec second = cellar_vec_sub(triangle->corners[2], triangle->corners[0]);
    const cellar_vec across = cellar_vec_cross(ray->direction, second);
    const float determinant = cellar_vec_dot(first, across);
    if (determinant == 0) {
        return (cellar_bvh_hit){.distance = INFINITY};
    }

    const cellar_vec offset = cellar_vec_sub(ray->origin, triangle->corners[0]);
    const cellar_vec turned = cellar_vec_cross(offset, first);
    const float u = cellar_vec_dot(offset, across) / determinant;
    const float v = cellar_vec_dot(ray->direction, turned) / determinant;
    const float distance = cellar_vec_dot(second, turned) / determinant;
    const float least = MIN(u, v);
    const bool is_met = MIN(least, 1 - (u + v)) >= 0 && distance >= ray->from;
    return (cellar_bvh_hit){.distance = is_met ? distance : INFINITY,
                            .weights = {{1 - u - v, u, v}}};
}

/* In doubles, here and below, or a sliver would lose all its width to rounding. */
static inline double dot_of(cellar_vec a, cellar_vec b) {
    return (double)a.at[0] * b.at[0] + (double)a.at[1] * b.at[1] + (double)a.at[2] * b.at[2];
}

static inline float share_of(double part, double whole) {
    return whole > 0 ? (float)CLAMP(part / whole, 0, 1) : 0;
}

/* Ericson, "Real-Time Collision Detection", 2005, 5.1.5. */
static inline cellar_vec nearest_weights(cellar_vec ab, cellar_vec ac, cellar_vec ap) {
    const double ab_ab = dot_of(ab, ab);
    const double ab_ac = dot_of(ab, ac);
    const double ac_ac = dot_of(ac, ac);
    const double ab_ap = dot_of(ab, ap);
    const double ac_ap = dot_of(ac, ap);
    const double whole = ab_ab * ac_ac - ab_ac * ab_ac;
    const double of_b = ac_ac * ab_ap - ab_ac * ac_ap;
    const double of_c = ab_ab * ac_ap - ab_ac * ab_ap;
    if (whole > 0 && of_b >= 0 && of_c >= 0 && of_b + of_c <= whole) {
        const float b = (float)(of_b / whole);
        const float c = (float)(of_c / whole);
        return (cellar_vec){{1 - b - c, b, c}};
    }

    /* Each edge's nearest point, and its squared distance less that of corner a. */
    const double bc_bc = ab_ab - 2 * ab_ac + ac_ac;
    const double bc_bp = ac_ap - ab_ap - ab_ac + ab_ab;
    const float on_ab = share_of(ab_ap, ab_ab);
    const float on_ac = share_of(ac_ap, ac_ac);
    const float on_bc = share_of(bc_bp, bc_bc);
    const double to_ab = on_ab * (on_ab * ab_ab - 2 * ab_ap);
    const double to_ac = on_ac * (on_ac * ac_ac - 2 * ac_ap);
    const double to_bc = on_bc * (on_bc * bc_bc - 2 * bc_bp) + ab_ab - 2 * ab_ap;
    if (to_bc < MIN(to_ab, to_ac)) {
        return (cellar_vec){{0, 1 - on_bc, on_bc}};
    }
    return to_ac < to_ab ? (cellar_vec){{1 - on_ac, 0, on_ac}}
                         : (cellar_vec){{1 - on_ab, on_ab, 0}};
}

cellar_bvh_hit cellar_triangle_nearest(const cellar_triangle *triangle, cellar_vec point) {
    const cellar_vec ab = cellar_vec_sub(triangle->corners[1], triangle->corners[0]);
    const cellar_vec ac = cellar_vec_sub(triangle->corners[2], triangle->corners[0]);
    const cellar_vec ap = cellar_vec_sub(point, triangle->corners[0]);
    const cellar_vec weights = nearest_weights(ab, ac, ap);
    cellar_vec gap = cellar_vec_add_scaled(ap, ab, -weights.at[1]);
    gap = cellar_vec_add_scaled(gap, ac, -weights.at[2]);
    return (cellar_bvh_hit){.distance = cellar_vec_length(gap), .weights = weights};
}

typedef struct visit {
    bvh_branch branch;
    float distance;
} visit;

/* Pushes the branches within `limit`, the nearest last. Returns the stack's new top. */
static inline visit *push_branches(visit *top, const bvh_node *node, const query *asked,
                                   float limit) {
    const lanes distances =
        asked->is_ray ? ray_to_boxes(node, asked) : distances_to_boxes(node, asked->origin);
    const visit *first = top;
    for (int lane = 0; lane < node->branch_count; lane++) {
        const float distance = distances.at[lane];
        if (distance < limit) {
            visit *place = top++;
            for (; place > first && place[-1].distance < distance; place--) {
                *place = place[-1];
            }
            *place = (visit){node->branches[lane], distance};
        }
    }
    return top;
}

static cellar_bvh_hit search(const cellar_bvh *bvh, const query *asked, float limit) {
    cellar_bvh_hit best = {.triangle = CELLAR_NO_INDEX, .distance = limit};
    visit stack[STACK_DEPTH];
    visit *top = stack;
    *top++ = (visit){bvh->root, -INFINITY};

    while (top > stack) {
        const visit next = *--top;
        if (next.distance >= best.distance) {
            continue;
        }
        if (next.branch.count == 0) {
            top = push_branches(top, &bvh->nodes[next.branch.first], asked, best.distance);
        }
        for (uint32_t i = 0; i < next.branch.count; i++) {
            const uint32_t index = bvh->entries[next.branch.first + i].triangle;
            const cellar_triangle *triangle = &bvh->triangles[index];
            const cellar_bvh_hit hit = asked->is_ray
                                           ? meet_ray(triangle, asked)
                                           : cellar_triangle_nearest(triangle, asked->origin);
            if (hit.distance < best.distance) {
                best = hit;
                best.triangle = index;
            }
        }
    }
    return best;
}

cellar_bvh_hit cellar_bvh_nearest(const cellar_bvh *bvh, cellar_vec point) {
    return search(bvh, &(query){.origin = point}, INFINITY);
}

cellar_bvh_hit cellar_bvh_cast(const cellar_bvh *bvh, cellar_vec origin, cellar_vec direction,
                               float from, float to) {
    query ray = {.origin = origin, .is_ray = true, .direction = direction, .from = from};
    for (int axis = 0; axis < 3; axis++) {
        /* Finite, so that a ray lying in a box's face gives 0 and not NaN. */
        const float component = direction.at[axis];
        ray.inverse_direction.at[axis] = fabsf(component) > 1e-20f ? 1 / component : 1e20f;
    }
    return search(bvh, &ray, to);
}
