#include "preview/splat_scene.h"

#include "preview/dress.h"
#include "preview/vector.h"

#include <string.h>

/* The most opaque splat shows out to 4.7, and projection widens that by 1.3 beside the picture. */
static const double SEEN_SIGMAS = 6.2;

typedef struct listing {
    const cellar_world *world;
    const cellar_look *look;
    GArray *pieces;
    uint64_t splat_count;
} listing;

/* `placed` has what comes from the cell. */
static void list_batch(listing *list, const cellar_draw_cell *cell, const cellar_splat_batch *batch,
                       cellar_placed_piece placed) {
    static const double ORIGIN[3] = {0};
    placed.degree = batch->degree;
    for (uint32_t i = 0; i < batch->instance_count; i++) {
        const cellar_draw_instance *instance =
            CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, i);
        placed.piece = cellar_gpu_splats_ref(batch->splats);
        for (uint32_t band = 0; band < batch->degree; band++) {
            placed.bands[band] = cellar_gpu_splats_ref(batch->bands[band]);
        }
        placed.first = list->splat_count;
        placed.entity = instance->entity;
        cellar_dress_place(list->look, cell, instance, ORIGIN, placed.transform);
        g_array_append_val(list->pieces, placed);
        list->splat_count += batch->splat_count;
    }
}

static void list_cell(void *user, const cellar_draw_cell *cell, const float thresholds[2]) {
    listing *list = user;
    if (cell->splat_batch_count == 0) {
        return;
    }

    cellar_placed_piece placed = {.cell = cell->id, .thresholds = {thresholds[0], thresholds[1]}};
    cellar_dress_tint(list->world, list->look, cell, placed.tint);
    for (uint32_t i = 0; i < cell->splat_batch_count; i++) {
        list_batch(list, cell,
                   CELLAR_AT(cellar_splat_batch, cell->splat_batches, cell->splat_batch_stride, i),
                   placed);
    }
}

cellar_splat_scene *cellar_splat_scene_new(const cellar_world *world, const cellar_look *look) {
    static const cellar_look PLAIN = {0};
    listing list = {
        .world = world,
        .look = look != NULL ? look : &PLAIN,
        .pieces = g_array_new(FALSE, FALSE, sizeof(cellar_placed_piece)),
    };
    cellar_dress_visit(world, look != NULL, list_cell, &list);

    cellar_splat_scene *scene = g_rc_box_new(cellar_splat_scene);
    scene->piece_count = list.pieces->len;
    scene->splat_count = list.splat_count;
    scene->pieces = g_array_steal(list.pieces, NULL);
    g_array_unref(list.pieces);
    return scene;
}

cellar_splat_scene *cellar_splat_scene_ref(cellar_splat_scene *scene) {
    return g_rc_box_acquire(scene);
}

static void destroy(gpointer data) {
    cellar_splat_scene *scene = data;
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        const cellar_placed_piece *placed = &scene->pieces[i];
        cellar_gpu_splats_unref(placed->piece);
        for (uint32_t band = 0; band < placed->degree; band++) {
            cellar_gpu_splats_unref(placed->bands[band]);
        }
    }
    g_free(scene->pieces);
}

void cellar_splat_scene_unref(cellar_splat_scene *scene) {
    g_rc_box_release_full(scene, destroy);
}

bool cellar_splat_scenes_match(const cellar_splat_scene *a, const cellar_splat_scene *b) {
    if (a->piece_count != b->piece_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->piece_count; i++) {
        if (a->pieces[i].piece != b->pieces[i].piece ||
            a->pieces[i].entity != b->pieces[i].entity) {
            return false;
        }
    }
    return true;
}

cellar_outline cellar_placed_piece_outline(const cellar_placed_piece *placed, double sigmas) {
    const cellar_gpu_splats *piece = placed->piece;
    cellar_outline outline;
    for (size_t row = 0; row < 3; row++) {
        const double *factors = &placed->transform[row * 4];
        outline.center[row] = factors[3];
        for (size_t axis = 0; axis < 3; axis++) {
            const double half_size = piece->half_size[axis] + sigmas * piece->largest_scale;
            outline.center[row] += factors[axis] * piece->center[axis];
            outline.half_edges[axis][row] = factors[axis] * half_size;
        }
    }
    return outline;
}

bool cellar_placed_piece_is_seen(const cellar_placed_piece *placed, const cellar_view *view) {
    static const double ZERO[3] = {0};
    const cellar_outline outline = cellar_placed_piece_outline(placed, SEEN_SIGMAS);
    vec3 center;
    vec3 half_edges[3];
    cellar_dvec_offset(outline.center, view->eye, center);
    for (int edge = 0; edge < 3; edge++) {
        cellar_dvec_offset(outline.half_edges[edge], ZERO, half_edges[edge]);
    }
    return cellar_view_sees_box(view, center, half_edges);
}

void cellar_placed_piece_from_steps(const cellar_placed_piece *placed, const double eye[3],
                                    double out[12]) {
    const cellar_splat_upload *upload = &placed->piece->upload;
    for (size_t row = 0; row < 3; row++) {
        const double *factors = &placed->transform[row * 4];
        out[row * 4 + 3] = factors[3] - eye[row];
        for (size_t axis = 0; axis < 3; axis++) {
            out[row * 4 + axis] = factors[axis] * upload->position_step;
            out[row * 4 + 3] += factors[axis] * upload->position_min[axis];
        }
    }
}
