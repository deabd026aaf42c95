#include "preview/queue.h"

#include "preview/dress.h"
#include "preview/vector.h"

#include <string.h>

/* Batches are merged within bands of distance, each twice as far as the last. Drawing the bands
 * from near to far lets the depth test save most of the shading. */
static const double FIRST_BAND_M = 64;

static const cellar_look PLAIN_LOOK = {0};

typedef struct seen_batch {
    const cellar_draw_cell *cell;
    const cellar_draw_batch *batch;
    int band;
    uint8_t tint[4];
    float thresholds[2];
    const cellar_look *look;
} seen_batch;

void cellar_queue_init(cellar_queue *queue) {
    queue->instances = g_array_new(FALSE, FALSE, sizeof(cellar_queued_instance));
    queue->solid = g_array_new(FALSE, FALSE, sizeof(cellar_queued_call));
    queue->blended = g_array_new(FALSE, FALSE, sizeof(cellar_queued_call));
    queue->batches = g_array_new(FALSE, FALSE, sizeof(seen_batch));
}

void cellar_queue_clear(cellar_queue *queue) {
    g_array_unref(queue->instances);
    g_array_unref(queue->solid);
    g_array_unref(queue->blended);
    g_array_unref(queue->batches);
}

/* Tests a cube around the cell, since skirts hang below its bounds. */
static bool sees_cell(const cellar_view *view, const cellar_draw_cell *cell) {
    vec3 center;
    float half_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double half_size = (cell->bounds_max[axis] - cell->bounds_min[axis]) / 2;
        center[axis] = (float)(cell->bounds_min[axis] + half_size - view->eye[axis]);
        half_m = MAX(half_m, (float)half_size);
    }
    vec3 half_edges[3] = {{half_m, 0, 0}, {0, half_m, 0}, {0, 0, half_m}};
    return cellar_view_sees_box(view, center, half_edges);
}

typedef struct listing {
    cellar_queue *queue;
    const cellar_world *world;
    const cellar_view *view;
    const cellar_look *look;
} listing;

static void list_batches(void *user, const cellar_draw_cell *cell, const float thresholds[2]) {
    const listing *list = user;
    /* A displaced entity may be in view while its cell is not. */
    if (list->look->displaced_entity == 0 && !sees_cell(list->view, cell)) {
        return;
    }
    const double distance_m =
        cellar_dvec_distance_to_box(list->view->eye, cell->bounds_min, cell->bounds_max);
    seen_batch seen = {
        .cell = cell,
        .band = ilogb(1 + distance_m / FIRST_BAND_M),
        .thresholds = {thresholds[0], thresholds[1]},
        .look = list->look,
    };
    cellar_dress_tint(list->world, list->look, cell, seen.tint);

    for (uint32_t i = 0; i < cell->batch_count; i++) {
        seen.batch = CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, i);
        g_array_append_val(list->queue->batches, seen);
    }
}

/* The triangle count brings the uses of a mesh together. Its handle would too, but differs from
 * run to run, and with it which of two coplanar surfaces shows. */
static int compare_batches(gconstpointer first, gconstpointer second) {
    const seen_batch *a = first;
    const seen_batch *b = second;
    if (a->band != b->band) {
        return a->band < b->band ? -1 : 1;
    }
    if (a->batch->material->index != b->batch->material->index) {
        return a->batch->material->index < b->batch->material->index ? -1 : 1;
    }
    if (a->batch->triangles != b->batch->triangles) {
        return a->batch->triangles < b->batch->triangles ? -1 : 1;
    }
    return (a->cell->id > b->cell->id) - (a->cell->id < b->cell->id);
}

static int compare_far_to_near(gconstpointer first, gconstpointer second) {
    const float a = ((const cellar_queued_call *)first)->distance_m;
    const float b = ((const cellar_queued_call *)second)->distance_m;
    return (a < b) - (a > b);
}

static void place_instance(const cellar_look *look, const cellar_draw_cell *cell,
                           const cellar_draw_instance *instance, const cellar_view *view,
                           float out[12]) {
    double transform[12];
    cellar_dress_place(look, cell, instance, view->origin, transform);
    for (size_t i = 0; i < G_N_ELEMENTS(transform); i++) {
        out[i] = (float)transform[i];
    }
}

/* Says whether the instance is seen, and if so sets the call's distance and handedness. */
static bool judge_instance(const cellar_view *view, const float transform[12],
                           cellar_queued_call *call) {
    mat3 axes;
    vec3 half_edges[3];
    vec3 center;
    for (int row = 0; row < 3; row++) {
        center[row] = transform[row * 4 + 3] - (float)(view->eye[row] - view->origin[row]);
        for (int column = 0; column < 3; column++) {
            axes[column][row] = transform[row * 4 + column];
            half_edges[column][row] = axes[column][row] * call->mesh->half_size[column];
            center[row] += axes[column][row] * call->mesh->center[column];
        }
    }

    const float radius_squared = glm_vec3_norm2(half_edges[0]) + glm_vec3_norm2(half_edges[1]) +
                                 glm_vec3_norm2(half_edges[2]);
    if (radius_squared < view->smallest_m * view->smallest_m ||
        !cellar_view_sees_box(view, center, half_edges)) {
        return false;
    }
    call->distance_m = glm_vec3_norm(center);
    call->mirrored = glm_mat3_det(axes) < 0;
    return true;
}

static bool continues(const cellar_queued_call *last, const cellar_queued_call *next) {
    return last->mesh == next->mesh && last->material == next->material &&
           last->mirrored == next->mirrored && last->thresholds[0] == next->thresholds[0] &&
           last->thresholds[1] == next->thresholds[1] &&
           last->first_instance + last->instance_count == next->first_instance;
}

static void add_call(cellar_queue *queue, const cellar_queued_call *call) {
    if (call->material->blend == CELLAR_BLEND_ALPHA) {
        g_array_append_vals(queue->blended, call, 1);
        return;
    }

    if (queue->solid->len > 0) {
        cellar_queued_call *last =
            &g_array_index(queue->solid, cellar_queued_call, queue->solid->len - 1);
        if (continues(last, call)) {
            last->instance_count++;
            return;
        }
    }
    g_array_append_vals(queue->solid, call, 1);
}

/* Adds the seen instances of one handedness, and says whether there are any of the other. */
static bool add_instances(cellar_queue *queue, const cellar_view *view, const seen_batch *seen,
                          bool mirrored) {
    const cellar_draw_batch *batch = seen->batch;
    cellar_queued_call call = {
        .mesh = cellar_gpu_mesh_of(batch->mesh), .material = batch->material, .instance_count = 1};
    cellar_queued_instance queued;
    memcpy(queued.tint, seen->tint, sizeof(queued.tint));
    memcpy(call.thresholds, seen->thresholds, sizeof(call.thresholds));

    bool has_others = false;
    for (uint32_t i = 0; i < batch->instance_count; i++) {
        const cellar_draw_instance *instance =
            CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, i);
        place_instance(seen->look, seen->cell, instance, view, queued.transform);
        if (!judge_instance(view, queued.transform, &call)) {
            continue;
        }
        if (call.mirrored != mirrored) {
            has_others = true;
            continue;
        }
        call.first_instance = queue->instances->len;
        g_array_append_val(queue->instances, queued);
        add_call(queue, &call);
    }
    return has_others;
}

void cellar_queue_fill(cellar_queue *queue, const cellar_world *world, const cellar_view *view,
                       const cellar_look *look) {
    g_array_set_size(queue->instances, 0);
    g_array_set_size(queue->solid, 0);
    g_array_set_size(queue->blended, 0);
    g_array_set_size(queue->batches, 0);

    listing list = {queue, world, view, look != NULL ? look : &PLAIN_LOOK};
    cellar_dress_visit(world, look != NULL, list_batches, &list);
    g_array_sort(queue->batches, compare_batches);

    for (guint i = 0; i < queue->batches->len; i++) {
        const seen_batch *seen = &g_array_index(queue->batches, seen_batch, i);
        if (add_instances(queue, view, seen, false)) {
            add_instances(queue, view, seen, true);
        }
    }
    g_array_sort(queue->blended, compare_far_to_near);
}

void cellar_queue_fill_one(cellar_queue *queue, const cellar_view *view,
                           const cellar_draw_cell *cell, const cellar_draw_batch *batch,
                           const cellar_draw_instance *instance) {
    g_array_set_size(queue->instances, 0);
    g_array_set_size(queue->solid, 0);
    cellar_queued_call call = {
        .mesh = cellar_gpu_mesh_of(batch->mesh), .material = batch->material, .instance_count = 1};
    cellar_queued_instance queued = {0};
    place_instance(&PLAIN_LOOK, cell, instance, view, queued.transform);
    if (judge_instance(view, queued.transform, &call)) {
        g_array_append_val(queue->instances, queued);
        g_array_append_val(queue->solid, call);
    }
}
