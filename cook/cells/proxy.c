#include "cook/cells/proxy.h"

#include "cook/cells/crowd.h"

#define ERROR_TAG "EROR"
#define BOUNDS_TAG "BNDS"

/* The lattice is the error over two to this power: fine enough to keep a kerb above its road. */
enum { LATTICE_BITS_BELOW_ERROR = 5 };

typedef struct proxy_step {
    const cellar_cell *cell;
    const cellar_aim *aim;
} proxy_step;

static uint64_t crowd_cost(const void *crowd, double error_m) {
    return cellar_crowd_triangles(crowd, error_m);
}

static cellar_vertex move_vertex(const cellar_vertex *source, float source_step,
                                 const cellar_clump *clump, float step) {
    cellar_vertex vertex = *source;
    const cellar_vec position = cellar_vertex_position(source, source_step);
    const cellar_vec normal =
        cellar_vec_unit(cellar_affine_apply_vec(&clump->for_normals, cellar_vertex_normal(source)));
    cellar_vertex_place(&vertex, cellar_affine_apply_vec(&clump->matrix, position), step);
    cellar_mesh_pack_direction(normal.at, vertex.packed.normal);

    if (clump->member_count > 1) {
        const float upward = normal.at[1] * normal.at[1];
        cellar_vec color = cellar_color_unpack(source->packed.color);
        color = cellar_vec_add_scaled(color, clump->top_tint, upward);
        color = cellar_vec_add_scaled(color, clump->side_tint, 1 - upward);
        cellar_color_pack(color, vertex.packed.color);
    }
    return vertex;
}

static void append_clump(cellar_trimesh *proxy, const cellar_trimesh *level,
                         const cellar_clump *clump) {
    const bool is_mirrored = cellar_affine_determinant(&clump->matrix) < 0;
    uint32_t *indices = &proxy->indices[3 * (size_t)proxy->triangle_count];
    for (size_t i = 0; i < 3 * (size_t)level->triangle_count; i++) {
        const size_t corner = is_mirrored ? i + 2 - 2 * (i % 3) : i;
        indices[i] = proxy->vertex_count + level->indices[corner];
    }
    proxy->triangle_count += level->triangle_count;

    const float source_step = cellar_trimesh_step(level);
    const float step = cellar_trimesh_step(proxy);
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        proxy->vertices[proxy->vertex_count++] =
            move_vertex(&level->vertices[i], source_step, clump, step);
    }
}

static cellar_trimesh *merge_clumps(GArray *clumps, int32_t lattice_log2, GError **error) {
    g_autofree const cellar_trimesh **levels = g_new(const cellar_trimesh *, clumps->len);
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    for (guint i = 0; i < clumps->len; i++) {
        cellar_clump *clump = &g_array_index(clumps, cellar_clump, i);
        levels[i] = cellar_model_level_mesh(clump->model, clump->level, error);
        if (levels[i] == NULL) {
            return NULL;
        }
        clump->triangles = (cellar_range){(uint32_t)triangle_count, levels[i]->triangle_count};
        vertex_count += levels[i]->vertex_count;
        triangle_count += levels[i]->triangle_count;
    }

    cellar_trimesh *proxy = g_new(cellar_trimesh, 1);
    *proxy = (cellar_trimesh){
        .lattice_log2 = lattice_log2,
        .vertices = g_new(cellar_vertex, vertex_count),
        .indices = g_new(uint32_t, 3 * triangle_count),
    };
    for (guint i = 0; i < clumps->len; i++) {
        append_clump(proxy, levels[i], &g_array_index(clumps, cellar_clump, i));
    }
    return proxy;
}

static bool build_proxy(void *data, cellar_draft *draft, GError **error) {
    const proxy_step *step = data;
    const double *origin = step->cell->origin;
    g_auto(cellar_items) items = cellar_cell_list_items(step->cell);
    g_autoptr(cellar_crowd) crowd = cellar_crowd_new(items, origin);
    const double aimed_m = cellar_aim_find_error(step->aim, crowd_cost, crowd);
    g_autoptr(GArray) clumps = cellar_crowd_clump(crowd, aimed_m);
    g_autoptr(cellar_trimesh) proxy =
        merge_clumps(clumps, ilogb(aimed_m) - LATTICE_BITS_BELOW_ERROR, error);
    if (proxy == NULL) {
        return false;
    }

    float error_m = 0;
    bool has_merged = false;
    for (guint i = 0; i < clumps->len; i++) {
        const cellar_clump *clump = &g_array_index(clumps, cellar_clump, i);
        error_m = MAX(error_m, clump->error_m + cellar_trimesh_step(proxy));
        has_merged = has_merged || clump->member_count > 1;
    }
    if (has_merged) {
        error_m = cellar_crowd_distance(crowd, clumps, proxy, error_m);
    }
    CELLAR_DRAFT_ADD(draft, ERROR_TAG, error_m);

    const cellar_affine to_world = {
        {{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    const cellar_bounds own = cellar_trimesh_bounds(proxy);
    const cellar_bounds bounds = cellar_bounds_transform(&own, &to_world);
    CELLAR_DRAFT_ADD(draft, BOUNDS_TAG, bounds);

    cellar_encoded encoded = cellar_encode_merged(proxy);
    cellar_encoded_commit(&encoded, draft);
    return true;
}

static cellar_hash role_of(const cellar_cell *cell) {
    cellar_key role = cellar_key_begin("proxy");
    cellar_key_add_text(&role, cell->name);
    cellar_key_add_bytes(&role, cell->origin, sizeof(cell->origin));
    return cellar_key_finish(&role);
}

bool cellar_proxy_build(cellar_cell *cell, const cellar_context *context, const cellar_aim *aim,
                        GError **error) {
    cellar_key key = cellar_key_begin("proxy");
    cellar_key_add_hash(&key, cell->content);
    cellar_key_add_bytes(&key, cell->origin, sizeof(cell->origin));
    cellar_key_add_bytes(&key, aim, sizeof(*aim));
    cellar_finish finish = {0};
    for (guint i = 0; i < cell->tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(cell->tallies, cellar_cell_tally, i);
        const cellar_model *model = tally->model;
        cellar_key_add_hash(&key, model->can_merge ? model->product->key : (cellar_hash){0});
        if (model->can_merge) {
            const double area = model->area * tally->greatest_scale * tally->greatest_scale;
            cellar_finish_add(&finish, model->baked_material, (double)tally->count * area);
        }
    }

    const cellar_slow_step step = {
        .key = cellar_key_finish(&key),
        .role = role_of(cell),
        .work = CELLAR_WORK_PER_PROXY + cell->item_count * CELLAR_WORK_PER_PLACEMENT,
        .build = build_proxy,
        .data = &(proxy_step){cell, aim},
    };
    const cellar_product *product = cellar_stand_ins_run(context->stand_ins, &step, error);
    cellar_cell_note_product(cell, context, CELLAR_CELL_PROXY, product);
    if (product == NULL) {
        return false;
    }

    cell->is_proxy = true;
    cell->is_provisional = cell->is_provisional || !cellar_hash_equal(product->key, step.key);
    cellar_bounds_add(&cell->bounds,
                      CELLAR_PRODUCT_ARRAY(product, BOUNDS_TAG, cellar_bounds, NULL));
    cell->error_m = fmaxf(cell->error_m, *CELLAR_PRODUCT_ARRAY(product, ERROR_TAG, float, NULL));
    cell->own_shape = cellar_shape_of_pieces(product, &(cellar_range){0, product->blob_count}, 1,
                                             NULL, cellar_material_baked(&finish));
    cellar_cell_draw(cell, cell->own_shape, 1, 1);
    return true;
}
