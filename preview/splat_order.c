#include "preview/splat_order.h"

#include "preview/vector.h"

#include <string.h>

/* A counting sort. Its buckets divide the bits of a float depth evenly, so each doubling of the
 * distance has as many: with a sky 10 km off, one is still under a millimetre deep at 5 m. */
enum { IN_VIEW_BUCKETS = 1 << 18, OUT_OF_VIEW_BUCKETS = 64 };

/* What is nearer than this share of the farthest depth gets no buckets of its own. */
static const double NEAREST_SHARE = 1e-6;
static const double OUT_OF_VIEW_NEAREST_SHARE = 0.25;

typedef struct depth_range {
    double near_m;
    double far_m;
} depth_range;

/* How depths along a direction fall into a run of buckets, the farthest first. */
typedef struct bucket_run {
    double direction[3];
    uint32_t first;
    uint32_t near_bits;
    uint32_t far_bits;
    uint32_t shift;
} bucket_run;

struct cellar_splat_sorter {
    GThreadPool *thread;
    GAsyncQueue *done;
    GArray *buckets; /* uint32_t, as are the next two: the bucket of each splat. */
    GArray *starts;  /* Of each bucket among the numbers. */
    GArray *numbers;
};

cellar_splat_order *cellar_splat_order_new(cellar_splat_scene *scene, const cellar_view *view) {
    cellar_splat_order *order = g_new0(cellar_splat_order, 1);
    order->scene = cellar_splat_scene_ref(scene);
    order->view = *view;
    order->pieces = g_new0(cellar_piece_order, scene->piece_count);
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        if (cellar_placed_piece_is_seen(&scene->pieces[i], view)) {
            order->pieces[i].is_in_view = true;
            order->in_view_count += scene->pieces[i].piece->upload.splat_count;
        }
    }

    uint32_t start = order->in_view_count;
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        if (!order->pieces[i].is_in_view) {
            order->pieces[i].start = start;
            start += scene->pieces[i].piece->upload.splat_count;
        }
    }
    return order;
}

void cellar_splat_order_free(cellar_splat_order *order) {
    cellar_splat_scene_unref(order->scene);
    g_free(order->pieces);
    g_free(order);
}

/* By their bits, so that a NaN cannot make an order unfit for its own view. */
static bool are_same(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

bool cellar_splat_order_suits(const cellar_splat_order *order, const cellar_splat_scene *scene,
                              const cellar_view *view) {
    if (!cellar_splat_scenes_match(order->scene, scene) ||
        !are_same(order->view.eye, view->eye, sizeof(view->eye)) ||
        !are_same(order->view.clip_from_eye, view->clip_from_eye, sizeof(mat4))) {
        return false;
    }
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        const cellar_placed_piece *placed = &scene->pieces[i];
        if (!are_same(order->scene->pieces[i].transform, placed->transform,
                      sizeof(placed->transform))) {
            return false;
        }
    }
    return true;
}

/* Of two depths, the greater has the greater bits. The sign is dropped: what is behind the eye is
 * then in order for a camera that has turned round. */
static uint32_t bits_of(float depth_m) {
    uint32_t bits = 0;
    memcpy(&bits, &depth_m, sizeof(bits));
    return bits & INT32_MAX;
}

static void widen_range(depth_range *range, const cellar_placed_piece *placed, const double eye[3],
                        const double direction[3]) {
    cellar_outline box = cellar_placed_piece_outline(placed, 0);
    cellar_dvec_advance(box.center, eye, -1);
    const double middle_m = fabs(cellar_dvec_dot(box.center, direction));
    const double reach_m = cellar_outline_reach(&box, direction);
    range->near_m = fmin(range->near_m, middle_m - reach_m);
    range->far_m = fmax(range->far_m, middle_m + reach_m);
}

static void fit_run(bucket_run *run, depth_range range, double nearest_share, uint32_t count) {
    run->far_bits = bits_of((float)range.far_m);
    run->near_bits = bits_of((float)fmax(range.near_m, range.far_m * nearest_share));
    run->near_bits = MIN(run->near_bits, run->far_bits);
    while ((run->far_bits - run->near_bits) >> run->shift >= count) {
        run->shift++;
    }
}

static bucket_run plan_in_view(const cellar_splat_order *order) {
    bucket_run run = {0};
    /* The w of a clip position is its depth. */
    for (int axis = 0; axis < 3; axis++) {
        run.direction[axis] = order->view.clip_from_eye[axis][3];
    }
    depth_range range = {INFINITY, 0};
    for (uint32_t i = 0; i < order->scene->piece_count; i++) {
        if (order->pieces[i].is_in_view) {
            widen_range(&range, &order->scene->pieces[i], order->view.eye, run.direction);
        }
    }
    fit_run(&run, range, NEAREST_SHARE, IN_VIEW_BUCKETS);
    return run;
}

/* As if the camera faced it. Being out of view, it is not around the eye. */
static bucket_run plan_out_of_view(const cellar_placed_piece *placed, const double eye[3],
                                   uint32_t first_bucket) {
    bucket_run run = {.first = first_bucket};
    const cellar_outline box = cellar_placed_piece_outline(placed, 0);
    const double distance_m = cellar_dvec_distance(box.center, eye);
    for (int axis = 0; axis < 3; axis++) {
        run.direction[axis] = (box.center[axis] - eye[axis]) / distance_m;
    }
    depth_range range = {INFINITY, 0};
    widen_range(&range, placed, eye, run.direction);
    fit_run(&run, range, OUT_OF_VIEW_NEAREST_SHARE, OUT_OF_VIEW_BUCKETS);
    return run;
}

static void count_piece(const cellar_placed_piece *placed, const double eye[3], bucket_run run,
                        uint32_t *buckets, uint32_t *counts) {
    double from_steps[12];
    cellar_placed_piece_from_steps(placed, eye, from_steps);
    float slopes[4];
    for (int column = 0; column < 4; column++) {
        const double step[3] = {from_steps[column], from_steps[4 + column], from_steps[8 + column]};
        slopes[column] = (float)cellar_dvec_dot(step, run.direction);
    }

    const uint32_t count = placed->piece->upload.splat_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *record = cellar_gpu_splats_record(placed->piece, i);
        const uint32_t bits = bits_of(slopes[0] * cellar_gpu_splat_steps(record, 0) +
                                      slopes[1] * cellar_gpu_splat_steps(record, 1) +
                                      slopes[2] * cellar_gpu_splat_steps(record, 2) + slopes[3]);
        const uint32_t from_far = run.far_bits - CLAMP(bits, run.near_bits, run.far_bits);
        const uint32_t bucket = run.first + (from_far >> run.shift);
        buckets[i] = bucket;
        counts[bucket]++;
    }
}

static uint32_t *resize(GArray *array, uint64_t count) {
    g_array_set_size(array, (guint)count);
    return &g_array_index(array, uint32_t, 0);
}

static void sort(gpointer task, gpointer data) {
    const cellar_splat_order *order = task;
    const cellar_splat_scene *scene = order->scene;
    cellar_splat_sorter *sorter = data;
    const size_t most_buckets = IN_VIEW_BUCKETS + (size_t)scene->piece_count * OUT_OF_VIEW_BUCKETS;
    uint32_t *starts = resize(sorter->starts, most_buckets);
    uint32_t *buckets = resize(sorter->buckets, scene->splat_count);
    uint32_t *numbers = resize(sorter->numbers, scene->splat_count);
    memset(starts, 0, most_buckets * sizeof(*starts));

    const bucket_run in_view = plan_in_view(order);
    uint32_t bucket_count = IN_VIEW_BUCKETS;
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        const cellar_placed_piece *placed = &scene->pieces[i];
        bucket_run run = in_view;
        if (!order->pieces[i].is_in_view) {
            run = plan_out_of_view(placed, order->view.eye, bucket_count);
            bucket_count += OUT_OF_VIEW_BUCKETS;
        }
        count_piece(placed, order->view.eye, run, &buckets[placed->first], starts);
    }

    uint32_t start = 0;
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        const uint32_t count = starts[bucket];
        starts[bucket] = start;
        start += count;
    }
    for (uint32_t number = 0; number < start; number++) {
        numbers[starts[buckets[number]]++] = number;
    }
    g_async_queue_push(sorter->done, numbers);
}

cellar_splat_sorter *cellar_splat_sorter_new(void) {
    cellar_splat_sorter *sorter = g_new(cellar_splat_sorter, 1);
    sorter->thread = g_thread_pool_new(sort, sorter, 1, FALSE, NULL);
    sorter->done = g_async_queue_new();
    sorter->buckets = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);
    sorter->starts = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);
    sorter->numbers = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);
    return sorter;
}

void cellar_splat_sorter_free(cellar_splat_sorter *sorter) {
    g_thread_pool_free(sorter->thread, TRUE, TRUE);
    g_async_queue_unref(sorter->done);
    g_array_unref(sorter->buckets);
    g_array_unref(sorter->starts);
    g_array_unref(sorter->numbers);
    g_free(sorter);
}

void cellar_splat_sorter_start(cellar_splat_sorter *sorter, const cellar_splat_order *order) {
    g_thread_pool_push(sorter->thread, (gpointer)order, NULL);
}

bool cellar_splat_sorter_is_done(const cellar_splat_sorter *sorter) {
    return g_async_queue_length(sorter->done) > 0;
}

const uint32_t *cellar_splat_sorter_take(cellar_splat_sorter *sorter, uint64_t timeout_us) {
    return g_async_queue_timeout_pop(sorter->done, timeout_us);
}
