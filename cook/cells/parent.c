#include "cook/cells/parent.h"

#include "cook/cells/leaf.h"
#include "cook/cells/lists.h"
#include "cook/cells/proxy.h"
#include "cook/cells/swarm.h"
#include "cook/lod/limits.h"

/* More draws, and reads, than this make a cell a proxy even if its triangles would fit. */
enum { MAX_DRAWS = 256 };

/* Fewer than this would save next to nothing, and turn a lone windmill into a box. */
enum { LIGHT_TRIANGLES = 1024, LIGHT_SPLATS = 1024 };

/* A cell's width counts for at most this many times its content's. Otherwise a teacup, alone in a
 * cell of 128 m, would be allowed an error larger than itself. */
static const double MAX_WIDTHS_PER_CONTENT = 8;

/* Keeps the aim above zero for content that has no size. */
static const double LEAST_WIDTH_M = 1e-9;

/* What the models that may be merged come to as instances. */
typedef struct load {
    uint64_t instances;
    uint64_t triangles;
    uint64_t draws;
} load;

static uint32_t level_of(const cellar_cell_tally *tally, uint32_t use, double error_m) {
    return cellar_model_pick(tally->model, use, error_m / tally->greatest_scale);
}

static load weigh(const GArray *tallies, double error_m) {
    load sum = {0};
    for (guint i = 0; i < tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(tallies, cellar_cell_tally, i);
        if (tally->model->can_merge) {
            const uint32_t index = level_of(tally, CELLAR_LEVEL_FOR_INSTANCES, error_m);
            const cellar_level *level = &tally->model->levels[index];
            sum.instances += tally->count;
            sum.triangles += tally->count * level->triangles;
            sum.draws += level->pieces.count + level->kept_pieces.count;
        }
    }
    return sum;
}

static uint64_t instanced_cost(const void *tallies, double error_m) {
    return weigh(tallies, error_m).triangles;
}

static cellar_aim take_over_children(cellar_cell *cell, double width_m) {
    cell->tallies = g_array_new(FALSE, FALSE, sizeof(cellar_cell_tally));
    cellar_key key = cellar_key_begin("content");
    uint64_t triangles = 0;
    for (guint i = 0; i < cell->children->len; i++) {
        const cellar_cell *child = cell->children->pdata[i];
        g_array_append_vals(cell->tallies, child->tallies->data, child->tallies->len);
        cellar_key_add_hash(&key, child->content);
        triangles += child->triangles;
    }
    cellar_tallies_merge(cell->tallies);
    cell->content = cellar_key_finish(&key);

    const double content_m = fmax(cellar_bounds_extent(&cell->bounds), LEAST_WIDTH_M);
    const double span_m = CLAMP(width_m, content_m, MAX_WIDTHS_PER_CONTENT * content_m);
    return (cellar_aim){
        .least_error_m = span_m / CELLAR_WIDTHS_PER_ERROR_FLOOR,
        .error_limit_m = span_m / CELLAR_WIDTHS_PER_ERROR_LIMIT,
        .width_m = span_m,
        .count = MAX(triangles / CELLAR_PARENT_REDUCTION, MIN(triangles, LIGHT_TRIANGLES)),
        .max_count = CELLAR_CELL_MAX_TRIANGLES,
    };
}

static bool needs_proxy(const cellar_cell *cell, double error_m) {
    const load sum = weigh(cell->tallies, error_m);
    bool is_above_proxy = false;
    for (guint i = 0; i < cell->children->len; i++) {
        is_above_proxy =
            is_above_proxy || ((const cellar_cell *)cell->children->pdata[i])->is_proxy;
    }
    return is_above_proxy || sum.instances > CELLAR_CELL_MAX_PLACEMENTS ||
           sum.triangles > CELLAR_CELL_MAX_TRIANGLES || sum.draws > MAX_DRAWS;
}

static bool build_instances(void *data, cellar_draft *draft, GError **error) {
    const cellar_cell *cell = data;
    g_auto(cellar_items) items = cellar_cell_list_items(cell);
    g_autoptr(GBytes) payload = cellar_list_instances(items, cell, error);
    if (payload != NULL) {
        cellar_list_add_blob(draft, CELLAR_BLOB_DRAW_LIST, payload);
    }
    return payload != NULL;
}

/* The draw list names only models, so it outlives any edit of them: the levels are the manifest's
 * to name. */
static cellar_hash instances_key(const cellar_cell *cell) {
    cellar_key key = cellar_key_begin("instances");
    cellar_key_add_hash(&key, cell->content);
    cellar_key_add_bytes(&key, cell->origin, sizeof(cell->origin));
    for (guint i = 0; i < cell->shapes->len; i++) {
        cellar_key_add_count(&key,
                             g_array_index(cell->shapes, cellar_shape_use, i).shape->model_id);
    }
    return cellar_key_finish(&key);
}

static void grow_bounds(cellar_bounds *bounds, double margin_m) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] -= margin_m;
        bounds->max[axis] += margin_m;
    }
}

static bool add_instances(cellar_cell *cell, const cellar_context *context, double mesh_error_m,
                          double splat_error_m, GError **error) {
    bool has_instances = false;
    double overhang_m = 0;
    for (guint i = 0; i < cell->tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(cell->tallies, cellar_cell_tally, i);
        if (cellar_cell_has_instances_of(cell, tally->model)) {
            const bool is_whole =
                !cell->is_proxy || tally->model->is_dynamic || tally->model->is_capture;
            const uint32_t use =
                is_whole ? CELLAR_LEVEL_FOR_INSTANCES : CELLAR_LEVEL_BESIDE_PROXIES;
            const double error_m = tally->model->is_capture ? splat_error_m : mesh_error_m;
            const uint32_t level = level_of(tally, use, error_m);
            overhang_m =
                fmax(overhang_m, tally->model->levels[level].overhang * tally->greatest_scale);
            const double reached_m = tally->model->levels[level].error * tally->greatest_scale;
            cell->error_m = fmaxf(cell->error_m, (float)reached_m);
            cellar_cell_draw(cell, tally->model->level_shapes[level], tally->count,
                             tally->greatest_scale);
            has_instances = true;
        }
    }
    grow_bounds(&cell->bounds, overhang_m);
    if (!has_instances) {
        return true;
    }

    const cellar_product *product =
        cellar_steps_run(context->steps, instances_key(cell), build_instances, cell, error);
    cellar_cell_note_product(cell, context, CELLAR_CELL_LISTS, product);
    if (product != NULL && product->blob_count > 0) {
        cell->draw_list = (cellar_blob_ref){product, 0};
    }
    return product != NULL;
}

static uint64_t splat_cost(const void *data, double error_m) {
    const GArray *tallies = data;
    uint64_t splats = 0;
    for (guint i = 0; i < tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(tallies, cellar_cell_tally, i);
        if (tally->model->is_capture) {
            const uint32_t index = level_of(tally, CELLAR_LEVEL_FOR_INSTANCES, error_m);
            splats += tally->count * tally->model->level_shapes[index]->splats;
        }
    }
    return splats;
}

static bool needs_swarm(const cellar_cell *cell) {
    uint64_t instances = 0;
    uint64_t draws = 0;
    for (guint i = 0; i < cell->tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(cell->tallies, cellar_cell_tally, i);
        if (cellar_model_can_swarm(tally->model)) {
            instances += tally->count;
            draws++;
        }
    }
    return instances > CELLAR_CELL_MAX_PLACEMENTS || draws > MAX_DRAWS;
}

/* Splats have a budget of their own, and so an aim of their own. Builds the swarm if one is needed,
 * and sets the error for the captures that stay instances. */
static bool plan_splats(cellar_cell *cell, const cellar_context *context, cellar_aim aim,
                        double *error_m, GError **error) {
    uint64_t splats = 0;
    for (guint i = 0; i < cell->children->len; i++) {
        splats += ((const cellar_cell *)cell->children->pdata[i])->splats;
    }
    if (splats == 0) {
        return true;
    }
    aim.count = MAX(splats / CELLAR_PARENT_REDUCTION, MIN(splats, LIGHT_SPLATS));
    aim.max_count = CELLAR_CELL_MAX_SPLATS;
    /* The parent of a lone root is there only to be lighter. */
    if (cell->children->len == 1) {
        aim.error_limit_m = aim.width_m;
    }
    *error_m = fmax(cellar_aim_find_error(&aim, splat_cost, cell->tallies), cell->error_m);
    if (!needs_swarm(cell)) {
        return true;
    }
    const uint64_t wanted = MIN(aim.count, CELLAR_CELL_MAX_SPLATS);
    return cellar_swarm_build(cell, context, *error_m, (uint32_t)wanted, error);
}

bool cellar_parent_build(cellar_cell *cell, const cellar_context *context, double width_m,
                         GError **error) {
    const cellar_aim aim = take_over_children(cell, width_m);
    cell->error_m = fmaxf(cell->error_m, (float)aim.least_error_m);

    double error_m = cellar_aim_find_error(&aim, instanced_cost, cell->tallies);
    if (weigh(cell->tallies, error_m).instances == 0) {
        error_m = fmax(error_m, aim.error_limit_m);
    } else if (needs_proxy(cell, error_m)) {
        if (!cellar_proxy_build(cell, context, &aim, error)) {
            return false;
        }
        error_m = cell->error_m;
    }
    double splat_error_m = 0;
    return plan_splats(cell, context, aim, &splat_error_m, error) &&
           add_instances(cell, context, error_m, splat_error_m, error);
}
