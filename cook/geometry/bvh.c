#include "cook/geometry/bvh.h"

#include <float.h>

enum {
    LEAF_TRIANGLES = 4,
    /* Below this depth nodes are halved by count, so that no input makes the tree deep. */
    MAX_SPATIAL_DEPTH = 30,
    STACK_DEPTH = MAX_SPATIAL_DEPTH + 34,
};

typedef struct float_box {
    cellar_vec min;
    cellar_vec max;
} float_box;

typedef struct bvh_node {
    float_box box;
    uint32_t first; /* Of its two children, or of a leaf's entries. */
    uint32_t count; /* 0 unless it is a leaf. */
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
};

static const float_box EMPTY_BOX = {{{FLT_MAX, FLT_MAX, FLT_MAX}},
                                    {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}};

static void grow(float_box *box, cellar_vec point) {
    for (int axis = 0; axis < 3; axis++) {
        box->min.at[axis] = MIN(box->min.at[axis], point.at[axis]);
        box->max.at[axis] = MAX(box->max.at[axis], point.at[axis]);
    }
}

/* Parts the entries at the middle of their longest side, and returns how many come first. */
static uint32_t part(bvh_entry *entries, uint32_t count) {
    float_box centres = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        grow(&centres, entries[i].centre);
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

static void build(cellar_bvh *bvh, bvh_node *node, uint32_t first, uint32_t count, int depth) {
    if (count <= LEAF_TRIANGLES) {
        *node = (bvh_node){EMPTY_BOX, first, count};
        for (uint32_t i = first; i < first + count; i++) {
            for (int corner = 0; corner < 3; corner++) {
                grow(&node->box, bvh->triangles[bvh->entries[i].triangle].corners[corner]);
            }
        }
        return;
    }

    const uint32_t low = depth < MAX_SPATIAL_DEPTH ? part(&bvh->entries[first], count) : count / 2;
    bvh_node *children = &bvh->nodes[bvh->node_count];
    *node = (bvh_node){.first = bvh->node_count};
    bvh->node_count += 2;
    build(bvh, &children[0], first, low, depth + 1);
    build(bvh, &children[1], first + low, count - low, depth + 1);
    node->box = children[0].box;
    grow(&node->box, children[1].box.min);
    grow(&node->box, children[1].box.max);
}

cellar_bvh *cellar_bvh_new(const cellar_trimesh *mesh) {
    const uint32_t count = mesh->triangle_count;
    const float step = cellar_trimesh_step(mesh);
    cellar_bvh *bvh = g_new0(cellar_bvh, 1);
    bvh->triangles = g_new(cellar_triangle, count);
    bvh->entries = g_new(bvh_entry, count);
    bvh->nodes = g_new(bvh_node, 2 * (size_t)count);

    const cellar_vec thirds = {{1.0f / 3, 1.0f / 3, 1.0f / 3}};
    for (uint32_t i = 0; i < count; i++) {
        bvh->triangles[i] = cellar_trimesh_triangle(mesh, i, step);
        bvh->entries[i] = (bvh_entry){cellar_triangle_point(&bvh->triangles[i], thirds), i};
    }
    if (count > 0) {
        bvh->node_count = 1;
        build(bvh, bvh->nodes, 0, count, 0);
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

static float distance_to_box(const float_box *box, cellar_vec point) {
    cellar_vec outside;
    for (int axis = 0; axis < 3; axis++) {
        const float gap =
            MAX(box->min.at[axis] - point.at[axis], point.at[axis] - box->max.at[axis]);
        outside.at[axis] = MAX(gap, 0);
    }
    return sqrtf(cellar_vec_dot(outside, outside));
}

static float ray_to_box(const float_box *box, const query *ray) {
    float enter = ray->from;
    float leave = FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const float a =
            (box->min.at[axis] - ray->origin.at[axis]) * ray->inverse_direction.at[axis];
        const float b =
            (box->max.at[axis] - ray->origin.at[axis]) * ray->inverse_direction.at[axis];
        const float near = MIN(a, b);
        const float far = MAX(a, b);
        enter = MAX(enter, near);
        leave = MIN(leave, far);
    }
    return enter <= leave ? enter : INFINITY;
}

static cellar_hit nearest_on_edges(const cellar_triangle *triangle, cellar_vec point) {
    cellar_hit best = {.distance = INFINITY};
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const cellar_vec edge = cellar_vec_sub(triangle->corners[next], triangle->corners[i]);
        const cellar_vec offset = cellar_vec_sub(point, triangle->corners[i]);
        const float length_squared = cellar_vec_dot(edge, edge);
        const float along = length_squared > 0 ? cellar_vec_dot(offset, edge) / length_squared : 0;
        const float share = CLAMP(along, 0, 1);
        const float distance = cellar_vec_length(cellar_vec_add_scaled(offset, edge, -share));
        if (distance < best.distance) {
            best = (cellar_hit){.distance = distance};
            best.weights.at[i] = 1 - share;
            best.weights.at[next] = share;
        }
    }
    return best;
}

/* Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. */
static bool line_meets(const cellar_triangle *triangle, cellar_vec origin, cellar_vec direction,
                       cellar_hit *hit) {
    const cellar_vec first = cellar_vec_sub(triangle->corners[1], triangle->corners[0]);
    const cellar_vec second = cellar_vec_sub(triangle->corners[2], triangle->corners[0]);
    const cellar_vec across = cellar_vec_cross(direction, second);
    const float determinant = cellar_vec_dot(first, across);
    if (determinant == 0) {
        return false;
    }

    const cellar_vec offset = cellar_vec_sub(origin, triangle->corners[0]);
    const cellar_vec turned = cellar_vec_cross(offset, first);
    const float u = cellar_vec_dot(offset, across) / determinant;
    const float v = cellar_vec_dot(direction, turned) / determinant;
    hit->distance = cellar_vec_dot(second, turned) / determinant;
    hit->weights = (cellar_vec){{1 - u - v, u, v}};
    return u >= 0 && v >= 0 && u + v <= 1;
}

static cellar_hit meet_triangle(const cellar_triangle *triangle, const query *asked) {
    cellar_hit hit = {0};
    if (asked->is_ray) {
        if (!line_meets(triangle, asked->origin, asked->direction, &hit) ||
            !(hit.distance >= asked->from)) {
            hit.distance = INFINITY;
        }
        return hit;
    }

    const cellar_vec normal = cellar_vec_unit(cellar_triangle_cross(triangle));
    if (!line_meets(triangle, asked->origin, normal, &hit)) {
        return nearest_on_edges(triangle, asked->origin);
    }
    hit.distance = fabsf(hit.distance);
    return hit;
}

typedef struct visit {
    const bvh_node *node;
    float distance;
} visit;

static visit approach(const bvh_node *node, const query *asked) {
    return (visit){node, asked->is_ray ? ray_to_box(&node->box, asked)
                                       : distance_to_box(&node->box, asked->origin)};
}

static cellar_hit search(const cellar_bvh *bvh, const query *asked, float limit) {
    cellar_hit best = {.triangle = CELLAR_NO_INDEX, .distance = limit};
    visit stack[STACK_DEPTH];
    int depth = 0;
    if (bvh->node_count > 0) {
        stack[depth++] = approach(bvh->nodes, asked);
    }

    while (depth > 0) {
        const visit next = stack[--depth];
        if (next.distance >= best.distance) {
            continue;
        }
        if (next.node->count == 0) {
            const visit a = approach(&bvh->nodes[next.node->first], asked);
            const visit b = approach(&bvh->nodes[next.node->first + 1], asked);
            stack[depth++] = a.distance < b.distance ? b : a;
            stack[depth++] = a.distance < b.distance ? a : b;
        }
        for (uint32_t i = 0; i < next.node->count; i++) {
            const uint32_t triangle = bvh->entries[next.node->first + i].triangle;
            const cellar_hit hit = meet_triangle(&bvh->triangles[triangle], asked);
            if (hit.distance < best.distance) {
                best = hit;
                best.triangle = triangle;
            }
        }
    }
    return best;
}

cellar_hit cellar_bvh_nearest(const cellar_bvh *bvh, cellar_vec point) {
    return search(bvh, &(query){.origin = point}, INFINITY);
}

cellar_hit cellar_bvh_cast(const cellar_bvh *bvh, cellar_vec origin, cellar_vec direction,
                           float from, float to) {
    query ray = {.origin = origin, .is_ray = true, .direction = direction, .from = from};
    for (int axis = 0; axis < 3; axis++) {
        /* Finite, so that a ray lying in a box's face gives 0 and not NaN. */
        const float component = direction.at[axis];
        ray.inverse_direction.at[axis] = fabsf(component) > 1e-20f ? 1 / component : 1e20f;
    }
    return search(bvh, &ray, to);
}
