#include "preview/colliders.h"

#include "preview/vector.h"

#include <string.h>

enum {
    MAX_MARKS = 300 * 1000,
    /* Terrain shows every so many of its rows and columns, so that it hides nothing. */
    GRID_STRIDE = 4,
    /* The most that its points and edges come to. */
    BYTES_PER_TRIANGLE = 60,
    BYTES_PER_HEIGHT = 16,
};

/* Edges lie in the drawn surface. Moved this share of the way to the eye, they win its depth. */
static const double LIFT = 0.004;

typedef struct wire_shape {
    cellar_shape_kind kind;
    float *positions;
    GArray *edges; /* Of uint32_t, two an edge. */
    double centre[3];
} wire_shape;

typedef struct kept_collider {
    double transform[12];
    uint32_t shape_count;
    const wire_shape *shapes[];
} kept_collider;

struct cellar_colliders {
    GHashTable *all; /* A set of kept_collider. */
};

cellar_colliders *cellar_colliders_new(void) {
    cellar_colliders *colliders = g_new(cellar_colliders, 1);
    colliders->all = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    return colliders;
}

void cellar_colliders_free(cellar_colliders *colliders) {
    g_hash_table_unref(colliders->all);
    g_free(colliders);
}

static void *pointer_of(cellar_handle handle) {
    return GSIZE_TO_POINTER(handle);
}

static gint compare_edges(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, 2 * sizeof(uint32_t));
}

/* Each once, though two triangles have it. */
static void trace_triangles(wire_shape *wires, const cellar_collision_shape *shape) {
    const size_t corner_count = (size_t)3 * shape->triangle_count;
    g_autofree uint32_t *indices = g_new(uint32_t, corner_count);
    wires->positions = g_new(float, (size_t)3 * shape->vertex_count);
    cellar_collision_shape_unpack(shape, wires->positions, indices);

    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, 2 * sizeof(uint32_t));
    for (size_t i = 0; i < corner_count; i++) {
        const uint32_t next = indices[i % 3 == 2 ? i - 2 : i + 1];
        const uint32_t ends[2] = {MIN(indices[i], next), MAX(indices[i], next)};
        g_array_append_vals(pairs, ends, 1);
    }
    g_array_sort(pairs, compare_edges);
    for (size_t i = 0; i < pairs->len; i++) {
        const uint32_t *ends = &g_array_index(pairs, uint32_t, 2 * i);
        if (i == 0 || compare_edges(ends - 2, ends) != 0) {
            g_array_append_vals(wires->edges, ends, 2);
        }
    }
}

static void trace_grid(wire_shape *wires, const cellar_collision_shape *shape) {
    wires->positions = g_new(float, (size_t)3 * shape->vertex_count);
    cellar_collision_shape_unpack(shape, wires->positions, NULL);
    for (uint32_t at = 0; at < shape->columns * shape->rows; at++) {
        const uint32_t column = at % shape->columns;
        const uint32_t row = at / shape->columns;
        if (row % GRID_STRIDE == 0 && column + 1 < shape->columns) {
            g_array_append_vals(wires->edges, ((const uint32_t[]){at, at + 1}), 2);
        }
        if (column % GRID_STRIDE == 0 && row + 1 < shape->rows) {
            g_array_append_vals(wires->edges, ((const uint32_t[]){at, at + shape->columns}), 2);
        }
    }
}

static bool build_shape(void *user G_GNUC_UNUSED, const cellar_collision_shape *shape,
                        cellar_host_shape *out) {
    wire_shape *wires = g_new0(wire_shape, 1);
    wires->kind = shape->kind;
    wires->edges = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (shape->kind == CELLAR_SHAPE_HEIGHTS) {
        trace_grid(wires, shape);
    } else {
        trace_triangles(wires, shape);
    }
    for (size_t i = 0; i < (size_t)3 * shape->vertex_count; i++) {
        wires->centre[i % 3] += (double)wires->positions[i] / shape->vertex_count;
    }
    out->handle = GPOINTER_TO_SIZE(wires);
    return true;
}

static void free_shape(void *user G_GNUC_UNUSED, cellar_handle shape) {
    wire_shape *wires = pointer_of(shape);
    g_array_unref(wires->edges);
    g_free(wires->positions);
    g_free(wires);
}

void cellar_colliders_take_shapes(cellar_host *host) {
    static const cellar_shape_allowance ALLOWANCE = {.size = sizeof(ALLOWANCE),
                                                     .bytes_per_triangle = BYTES_PER_TRIANGLE,
                                                     .bytes_per_height = BYTES_PER_HEIGHT};
    host->build_shape = build_shape;
    host->free_shape = free_shape;
    host->shape_allowance = &ALLOWANCE;
}

cellar_handle cellar_colliders_add(cellar_colliders *colliders, const cellar_collider *collider) {
    kept_collider *kept = g_malloc(sizeof(*kept) + collider->shape_count * sizeof(wire_shape *));
    memcpy(kept->transform, collider->transform, sizeof(kept->transform));
    kept->shape_count = collider->shape_count;
    for (uint32_t i = 0; i < collider->shape_count; i++) {
        kept->shapes[i] = pointer_of(collider->shapes[i]);
    }
    g_hash_table_add(colliders->all, kept);
    return GPOINTER_TO_SIZE(kept);
}

void cellar_colliders_remove(cellar_colliders *colliders, cellar_handle handle) {
    g_hash_table_remove(colliders->all, pointer_of(handle));
}

typedef struct placed_shape {
    double distance_m;
    const wire_shape *wires;
    const double *transform;
} placed_shape;

static void to_world(const double transform[12], const double point[3], double out[3]) {
    for (size_t row = 0; row < 3; row++) {
        const double *m = &transform[4 * row];
        out[row] = m[0] * point[0] + m[1] * point[1] + m[2] * point[2] + m[3];
    }
}

static gint compare_distances(gconstpointer a, gconstpointer b) {
    const double first = ((const placed_shape *)a)->distance_m;
    const double second = ((const placed_shape *)b)->distance_m;
    return (first > second) - (first < second);
}

static GArray *list_nearest_first(const cellar_colliders *colliders, const double eye[3]) {
    GArray *shapes = g_array_new(FALSE, FALSE, sizeof(placed_shape));
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, colliders->all);
    for (gpointer key = NULL; g_hash_table_iter_next(&iter, &key, NULL);) {
        const kept_collider *kept = key;
        for (uint32_t i = 0; i < kept->shape_count; i++) {
            double centre[3];
            to_world(kept->transform, kept->shapes[i]->centre, centre);
            const placed_shape shape = {cellar_dvec_distance(centre, eye), kept->shapes[i],
                                        kept->transform};
            g_array_append_val(shapes, shape);
        }
    }
    g_array_sort(shapes, compare_distances);
    return shapes;
}

static uint32_t color_of(cellar_shape_kind kind) {
    if (kind == CELLAR_SHAPE_HEIGHTS) {
        return CELLAR_HEIGHTS_SHAPE_COLOR;
    }
    return kind == CELLAR_SHAPE_CONVEX ? CELLAR_CONVEX_SHAPE_COLOR : CELLAR_MESH_SHAPE_COLOR;
}

static void mark_shape(const placed_shape *shape, const double eye[3], cellar_marks *marks) {
    const wire_shape *wires = shape->wires;
    for (guint i = 0; i < wires->edges->len; i += 2) {
        double ends[2][3];
        for (guint end = 0; end < 2; end++) {
            const size_t vertex = g_array_index(wires->edges, uint32_t, i + end);
            const float *own = &wires->positions[3 * vertex];
            to_world(shape->transform, (const double[3]){own[0], own[1], own[2]}, ends[end]);
            for (int axis = 0; axis < 3; axis++) {
                ends[end][axis] += (eye[axis] - ends[end][axis]) * LIFT;
            }
        }
        cellar_marks_add_line(marks, ends[0], ends[1], color_of(wires->kind));
    }
}

void cellar_colliders_mark(const cellar_colliders *colliders, const double eye[3],
                           cellar_marks *on_surfaces, cellar_marks *inner) {
    g_autoptr(GArray) shapes = list_nearest_first(colliders, eye);
    size_t mark_count = 0;
    for (guint i = 0; i < shapes->len && mark_count < MAX_MARKS; i++) {
        const placed_shape *shape = &g_array_index(shapes, placed_shape, i);
        mark_shape(shape, eye, shape->wires->kind == CELLAR_SHAPE_CONVEX ? inner : on_surfaces);
        mark_count += shape->wires->edges->len / 2;
    }
}
