#include "cook/cells/swarm.h"

#include "cook/splats/merge.h"
#include "cook/splats/moments.h"
#include "cook/splats/pieces.h"

#define ERROR_TAG "EROR"
#define BOUNDS_TAG "BNDS"

typedef struct swarm_step {
    const cellar_cell *cell;
    double error_m;
    uint32_t splat_count;
} swarm_step;

/* The level at which a capture is taken in. */
typedef struct specimen {
    cellar_cloud *cloud;
    float error;
} specimen;

static void free_specimen(gpointer data) {
    specimen *self = data;
    cellar_cloud_free(self->cloud);
    g_free(self);
}

/* Fills the table, which is by model, and counts the splats of all instances. */
static bool take_specimens(const swarm_step *step, GHashTable *specimens, uint32_t *count,
                           GError **error) {
    for (guint i = 0; i < step->cell->tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(step->cell->tallies, cellar_cell_tally, i);
        if (!cellar_model_can_swarm(tally->model)) {
            continue;
        }
        const uint32_t level = cellar_model_pick(tally->model, CELLAR_LEVEL_FOR_INSTANCES,
                                                 step->error_m / tally->greatest_scale);
        const cellar_level *picked = &tally->model->levels[level];
        const specimen taken = {cellar_cloud_decode(tally->model->product, picked->pieces, error),
                                picked->error};
        if (taken.cloud == NULL) {
            return false;
        }
        *count += (uint32_t)tally->count * taken.cloud->count;
        g_hash_table_insert(specimens, tally->model, g_memdup2(&taken, sizeof(taken)));
    }
    return true;
}

/* The swarm has room. */
static void add_instance(cellar_cloud *swarm, const specimen *taken, const cellar_item *item,
                         const double origin[3]) {
    cellar_affine matrix = cellar_item_matrix(item);
    for (int axis = 0; axis < 3; axis++) {
        matrix.m[axis][3] -= origin[axis];
    }
    const float moved_m =
        taken->error * (float)cellar_affine_stretch(&matrix) / CELLAR_SPLAT_SIGMAS;
    for (uint32_t i = 0; i < taken->cloud->count; i++) {
        swarm->splats[swarm->count] = cellar_splat_transform(&taken->cloud->splats[i], &matrix);
        swarm->smears[swarm->count++] = moved_m * moved_m;
    }
    swarm->flags &= taken->cloud->flags;
}

static cellar_cloud *gather(const swarm_step *step, GError **error) {
    g_autoptr(GHashTable) specimens = g_hash_table_new_full(NULL, NULL, NULL, free_specimen);
    uint32_t count = 0;
    if (!take_specimens(step, specimens, &count, error)) {
        return NULL;
    }

    cellar_cloud *swarm = cellar_cloud_new(count, 0, CELLAR_SPLATS_ANTIALIASED);
    swarm->count = 0;
    g_auto(cellar_items) items = cellar_cell_list_items(step->cell);
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = cellar_items_fetch(items, i);
        const specimen *taken = g_hash_table_lookup(specimens, item->kind->model);
        if (taken != NULL) {
            add_instance(swarm, taken, item, step->cell->origin);
        }
    }
    return swarm;
}

static bool build_swarm(void *data, cellar_draft *draft, GError **error) {
    const swarm_step *step = data;
    g_autoptr(cellar_cloud) all = gather(step, error);
    if (all == NULL) {
        return false;
    }
    g_autoptr(cellar_cloud) merged =
        cellar_clouds_merge(&all, 1, MIN(all->count, step->splat_count), false);
    const float error_m = cellar_cloud_error(merged);
    CELLAR_DRAFT_ADD(draft, ERROR_TAG, error_m);

    cellar_bounds bounds = cellar_cloud_bounds(merged);
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] += step->cell->origin[axis];
        bounds.max[axis] += step->cell->origin[axis];
    }
    CELLAR_DRAFT_ADD(draft, BOUNDS_TAG, bounds);

    cellar_encoded encoded = cellar_cloud_encode(merged);
    cellar_encoded_commit(&encoded, draft);
    return true;
}

static cellar_hash key_of(const swarm_step *step) {
    const cellar_cell *cell = step->cell;
    cellar_key key = cellar_key_begin("swarm");
    cellar_key_add_hash(&key, cell->content);
    cellar_key_add_bytes(&key, cell->origin, sizeof(cell->origin));
    cellar_key_add_real(&key, step->error_m);
    cellar_key_add_count(&key, step->splat_count);
    for (guint i = 0; i < cell->tallies->len; i++) {
        const cellar_model *model = g_array_index(cell->tallies, cellar_cell_tally, i).model;
        cellar_key_add_hash(&key,
                            cellar_model_can_swarm(model) ? model->product->key : (cellar_hash){0});
    }
    return cellar_key_finish(&key);
}

static cellar_hash role_of(const cellar_cell *cell) {
    cellar_key role = cellar_key_begin("swarm role");
    cellar_key_add_text(&role, cell->name);
    cellar_key_add_bytes(&role, cell->origin, sizeof(cell->origin));
    return cellar_key_finish(&role);
}

/* A cell has one shape of its own, so the splats join the proxy's. */
static void draw_swarm(cellar_cell *cell, const cellar_product *product) {
    cellar_shape *shape =
        cellar_shape_of_pieces(product, &(cellar_range){0, product->blob_count}, 1, NULL, NULL);
    if (cell->own_shape != NULL) {
        g_autofree cellar_shape *proxy = cell->own_shape;
        g_autofree cellar_shape *swarm = shape;
        shape = cellar_shape_join(proxy, swarm);
        g_array_set_size(cell->shapes, 0);
        cell->triangles = 0;
    }
    cell->own_shape = shape;
    cellar_cell_draw(cell, shape, 1, 1);
}

bool cellar_swarm_build(cellar_cell *cell, const cellar_context *context, double error_m,
                        uint32_t splat_count, GError **error) {
    swarm_step inputs = {cell, error_m, splat_count};
    const cellar_slow_step step = {
        .key = key_of(&inputs),
        .role = role_of(cell),
        .work = CELLAR_WORK_PER_PROXY + cell->item_count * CELLAR_WORK_PER_PLACEMENT,
        .build = build_swarm,
        .data = &inputs,
    };
    const cellar_product *product = cellar_stand_ins_run(context->stand_ins, &step, error);
    cellar_cell_note_product(cell, context, CELLAR_CELL_PROXY, product);
    if (product == NULL) {
        return false;
    }

    cell->has_swarm = true;
    cell->is_provisional = cell->is_provisional || !cellar_hash_equal(product->key, step.key);
    cellar_bounds_add(&cell->bounds,
                      CELLAR_PRODUCT_ARRAY(product, BOUNDS_TAG, cellar_bounds, NULL));
    cell->error_m = fmaxf(cell->error_m, *CELLAR_PRODUCT_ARRAY(product, ERROR_TAG, float, NULL));
    draw_swarm(cell, product);
    return true;
}
