#include "preview/pick.h"

#include "preview/gpu_mesh.h"
#include "preview/outline.h"
#include "preview/splat_pick.h"
#include "preview/surfaces.h"
#include "preview/target.h"
#include "preview/vector.h"

#include <string.h>

/* A ray is a picture of one pixel, which is this wide for each metre that it reaches. */
static const double WIDTH_PER_REACH = 1e-3;
/* Boxes are grown by this, so that a flat mesh still has depth to be drawn in. */
static const double MARGIN_M = 0.01;

/* A driver may compile anew for each mix of these and of a mesh's streams, which take the low bits;
 * and some of it only once a draw reaches a pixel. */
enum {
    KIND_MASKED = 1 << CELLAR_LOCATION_TINT,
    KIND_TWO_SIDED = KIND_MASKED << 1,
    KIND_COUNT = KIND_TWO_SIDED << 1,
};
enum { WARM_UP_TRIES = 8 };

struct cellar_picker {
    cellar_programs *programs;
    cellar_surfaces *surfaces;
    cellar_target target;
    GLuint uniform_buffer;
    int tries[KIND_COUNT]; /* To warm up; all are spent once one hits. */
};

typedef struct ray {
    double origin[3];
    double direction[3];
} ray;

/* An instance whose box the ray crosses. */
typedef struct candidate {
    cellar_span crossing;
    const cellar_draw_cell *cell;
    const cellar_draw_batch *batch;
    const cellar_draw_instance *instance;
} candidate;

cellar_picker *cellar_picker_new(void) {
    cellar_picker *picker = g_new0(cellar_picker, 1);
    picker->programs = cellar_programs_new();
    picker->surfaces = cellar_surfaces_new(picker->programs, false);
    glGenBuffers(1, &picker->uniform_buffer);
    return picker;
}

void cellar_picker_free(cellar_picker *picker) {
    glDeleteBuffers(1, &picker->uniform_buffer);
    cellar_target_clear(&picker->target);
    cellar_surfaces_free(picker->surfaces);
    cellar_programs_free(picker->programs);
    g_free(picker);
}

static bool cross_box(const ray *cast, const double min[3], const double max[3], cellar_span *out) {
    return cellar_dvec_cross_box(cast->origin, cast->direction, min, max, MARGIN_M, out);
}

static void list_candidates(const ray *cast, const cellar_draw_cell *cell, GArray *candidates) {
    candidate next = {.cell = cell};
    for (uint32_t i = 0; i < cell->batch_count; i++) {
        next.batch = CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, i);
        for (uint32_t k = 0; k < next.batch->instance_count; k++) {
            next.instance = CELLAR_AT(cellar_draw_instance, next.batch->instances,
                                      next.batch->instance_stride, k);
            const cellar_outline box = cellar_outline_of_instance(cell, next.batch, next.instance);
            double min[3];
            double max[3];
            cellar_outline_bounds(&box, min, max);
            if (cross_box(cast, min, max, &next.crossing)) {
                g_array_append_val(candidates, next);
            }
        }
    }
}

static int compare_near_to_far(gconstpointer first, gconstpointer second) {
    const double a = ((const candidate *)first)->crossing.near_m;
    const double b = ((const candidate *)second)->crossing.near_m;
    return (a > b) - (a < b);
}

/* A parallel view along the ray, whose depth runs over just that part of it. */
static void view_along(const ray *cast, cellar_span part, cellar_view *out) {
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    cellar_camera_look_at(&camera, cast->direction);
    const cellar_camera_axes axes = cellar_camera_get_axes(&camera);
    const double half_width_m = part.far_m * WIDTH_PER_REACH / 2;
    const double half_depth_m = (part.far_m - part.near_m) / 2;

    mat4 clip_from_eye = GLM_MAT4_IDENTITY_INIT;
    for (int axis = 0; axis < 3; axis++) {
        clip_from_eye[axis][0] = (float)(axes.right[axis] / half_width_m);
        clip_from_eye[axis][1] = (float)(axes.up[axis] / half_width_m);
        clip_from_eye[axis][2] = (float)(axes.forward[axis] / half_depth_m);
    }
    double middle[3];
    memcpy(middle, cast->origin, sizeof(middle));
    cellar_dvec_advance(middle, cast->direction, part.near_m + half_depth_m);
    cellar_view_init(out, middle, clip_from_eye);
}

static void draw_candidate(cellar_picker *picker, const ray *cast, const candidate *tried) {
    cellar_view view;
    view_along(cast, tried->crossing, &view);
    cellar_view_uniforms uniforms = {0};
    cellar_view_send(&view, &uniforms);

    glClear(GL_DEPTH_BUFFER_BIT);
    cellar_surfaces_draw_depth(picker->surfaces, &view, tried->cell, tried->batch, tried->instance);
}

/* How far along the ray the candidate that was drawn lies; infinite if the ray misses it. */
static double read_distance(const candidate *tried) {
    float depth = 1;
    glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    const cellar_span part = tried->crossing;
    return depth < 1 ? part.near_m + depth * (part.far_m - part.near_m) : INFINITY;
}

static bool begin_pass(cellar_picker *picker) {
    if (!cellar_target_begin(&picker->target, 1, 1, 0, GL_RGBA8, NULL)) {
        return false;
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, CELLAR_VIEW_BINDING, picker->uniform_buffer);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glClearDepth(1);
    return true;
}

static uint32_t kind_of(const cellar_draw_batch *batch) {
    uint32_t kind = cellar_gpu_mesh_of(batch->mesh)->streams;
    kind |= batch->material->blend == CELLAR_BLEND_MASK ? KIND_MASKED : 0;
    kind |= batch->material->double_sided ? KIND_TWO_SIDED : 0;
    return kind;
}

/* Slantwise through the middle of its first instance, to meet a floor as well as a wall. */
static bool draw_batch(cellar_picker *picker, const cellar_draw_cell *cell,
                       const cellar_draw_batch *batch, candidate *tried) {
    const cellar_outline box = cellar_outline_of_instance(cell, batch, batch->instances);
    double min[3];
    double max[3];
    cellar_outline_bounds(&box, min, max);
    ray cast = {.direction = {-2.0 / 3, -2.0 / 3, -1.0 / 3}};
    const double reach_m = cellar_dvec_distance(min, max) + 1;
    for (int axis = 0; axis < 3; axis++) {
        cast.origin[axis] = (min[axis] + max[axis]) / 2 - cast.direction[axis] * reach_m;
    }

    *tried = (candidate){.cell = cell, .batch = batch, .instance = batch->instances};
    if (!cross_box(&cast, min, max, &tried->crossing) || !begin_pass(picker)) {
        return false;
    }
    draw_candidate(picker, &cast, tried);
    return true;
}

/* Mesa lays a vertex array out anew once it has been changed a few times, and compiles for that
 * too. So each kind is drawn with every picture; it is read back, which waits, only until it has
 * hit. */
void cellar_picker_warm_up(cellar_picker *picker, const cellar_world *world) {
    bool is_drawn[KIND_COUNT] = {false};
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        for (uint32_t k = 0; k < cell->batch_count; k++) {
            const cellar_draw_batch *batch =
                CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, k);
            const uint32_t kind = kind_of(batch);
            int *tries = &picker->tries[kind];
            if (batch->instance_count == 0 || (is_drawn[kind] && *tries == WARM_UP_TRIES)) {
                continue;
            }

            candidate tried;
            is_drawn[kind] = draw_batch(picker, cell, batch, &tried);
            if (*tries < WARM_UP_TRIES) {
                const bool has_hit = is_drawn[kind] && isfinite(read_distance(&tried));
                *tries = has_hit ? WARM_UP_TRIES : *tries + 1;
            }
        }
    }
}

/* Returns how far off the hit is; infinite if there is none. */
static double cast_at_meshes(cellar_picker *picker, const cellar_world *world, ray cast,
                             cellar_hit *out) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_span crossing;
        if (cross_box(&cast, cell->bounds_min, cell->bounds_max, &crossing)) {
            list_candidates(&cast, cell, candidates);
        }
    }
    if (candidates->len == 0 || !begin_pass(picker)) {
        return INFINITY;
    }

    g_array_sort(candidates, compare_near_to_far);
    double nearest_m = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *tried = &g_array_index(candidates, candidate, i);
        if (tried->crossing.near_m >= nearest_m) {
            break;
        }
        draw_candidate(picker, &cast, tried);
        const double distance_m = read_distance(tried);
        if (distance_m < nearest_m) {
            nearest_m = distance_m;
            *out = (cellar_hit){.entity = tried->instance->entity, .cell = tried->cell->id};
            memcpy(out->position, cast.origin, sizeof(out->position));
            cellar_dvec_advance(out->position, cast.direction, distance_m);
        }
    }
    return nearest_m;
}

bool cellar_picker_cast(cellar_picker *picker, const cellar_world *world, const double origin[3],
                        const double direction[3], cellar_hit *out) {
    ray cast = {0};
    memcpy(cast.origin, origin, sizeof(cast.origin));
    cellar_dvec_advance(cast.direction, direction, 1 / sqrt(cellar_dvec_dot(direction, direction)));

    const double mesh_m = cast_at_meshes(picker, world, cast, out);
    return cellar_splat_pick(world, cast.origin, cast.direction, mesh_m, out) || isfinite(mesh_m);
}
