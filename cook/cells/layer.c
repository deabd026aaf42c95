#include "cook/cells/layer.h"

#include "cook/cells/leaf.h"
#include "cook/cells/lists.h"
#include "cook/cells/parent.h"

/* Roots are resident for as long as the world is open. One that is still authored content, and
 * heavier than this, gets a parent although it has no sibling. */
enum { LIGHT_ROOT_TRIANGLES = 2048, LIGHT_ROOT_SPLATS = 4096, LIGHT_ROOT_TEXTURE_SIDE = 256 };

typedef struct region_job {
    const cellar_context *context;
    const cellar_source_layer *layer;
    cellar_shelf *shelf;
    cellar_region regions[CELLAR_REGION_MAX_PARTS];
    cellar_cell *cells[CELLAR_REGION_MAX_PARTS];
} region_job;

static bool is_always(const region_job *job) {
    return job->layer->stream == CELLAR_SOURCE_STREAM_ALWAYS;
}

static bool is_big(const cellar_item *item) {
    return item->kind->model != NULL && item->kind->model->branch_count > 0;
}

/* Sorts the items, the big ones last, and returns the others. */
static cellar_items sort_small_first(cellar_items items) {
    size_t small_count = 0;
    for (size_t i = 0; i < items.count; i++) {
        if (!is_big(items.at[i])) {
            const cellar_item *item = items.at[i];
            items.at[i] = items.at[small_count];
            items.at[small_count++] = item;
        }
    }
    const cellar_items small = {items.at, small_count};
    cellar_items_sort(small);
    cellar_items_sort((cellar_items){items.at + small_count, items.count - small_count});
    return small;
}

static cellar_cell *begin_parent(const region_job *job, const cellar_region *region,
                                 const char *suffix) {
    g_autofree char *name = cellar_region_name(region, job->layer->name);
    cellar_cell *cell = cellar_cell_new(g_strconcat(name, suffix, NULL));
    cellar_region_origin(region, cell->origin);
    return cell;
}

/* Takes the cell. An always-layer is drawn in full, so its parents are only scaffolding. */
static cellar_cell *finish_parent(const region_job *job, const cellar_region *region,
                                  cellar_cell *cell, GError **error) {
    g_autoptr(cellar_cell) parent = cell;
    if (!is_always(job) && !cellar_parent_build(parent, job->context, region->width_m, error)) {
        return NULL;
    }
    return g_steal_pointer(&parent);
}

/* A leaf, a big model's tree, or a parent over several of those. */
static cellar_cell *build_undivided(const region_job *job, const cellar_region *region,
                                    GError **error) {
    g_auto(cellar_items) items = cellar_strands_list(region->strands);
    const cellar_items small = sort_small_first(items);
    g_autoptr(cellar_cell) holder = begin_parent(job, region, "/all");
    if (small.count > 0) {
        cellar_cell *leaf = cellar_leaf_build(job->context, job->layer,
                                              cellar_region_name(region, job->layer->name),
                                              holder->origin, small, error);
        if (leaf == NULL || small.count == items.count) {
            return leaf;
        }
        cellar_cell_adopt(holder, leaf);
    }

    for (size_t i = small.count; i < items.count; i++) {
        cellar_cell *top = cellar_leaf_hang(job->context, job->layer, items.at[i], error);
        if (top == NULL || items.count == 1) {
            return top;
        }
        cellar_cell_adopt(holder, top);
    }
    return finish_parent(job, region, g_steal_pointer(&holder), error);
}

static void build_region(void *data, size_t index);

/* False if any failed; then all are freed. */
static bool build_regions(region_job *job, uint32_t count) {
    cellar_jobs_for_each(job->context->jobs, count, build_region, job);
    bool is_whole = true;
    for (uint32_t i = 0; i < count; i++) {
        is_whole = is_whole && job->cells[i] != NULL;
    }
    for (uint32_t i = 0; i < count && !is_whole; i++) {
        g_clear_pointer(&job->cells[i], cellar_cell_unref);
    }
    return is_whole;
}

static void clear_regions(region_job *job, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        cellar_region_clear(&job->regions[i]);
    }
}

static cellar_cell *build_divided(const region_job *job, const cellar_region *region,
                                  region_job *parts, uint32_t count, GError **error) {
    if (!build_regions(parts, count)) {
        return NULL;
    }
    cellar_cell *parent = begin_parent(job, region, "");
    for (uint32_t i = 0; i < count; i++) {
        cellar_cell_adopt(parent, parts->cells[i]);
    }
    return finish_parent(job, region, parent, error);
}

/* A subtree depends on its place, and on the files that have items there. */
static cellar_hash made_from(const region_job *job, const cellar_region *region) {
    g_autofree char *name = cellar_region_name(region, job->layer->name);
    cellar_key key = cellar_key_begin(name);
    for (guint i = 0; i < region->strands->len; i++) {
        cellar_key_add_count(&key, g_array_index(region->strands, cellar_strand, i).edition);
    }
    return cellar_key_finish(&key);
}

static void build_region(void *data, size_t index) {
    region_job *job = data;
    const cellar_context *context = job->context;
    if (cellar_progress_is_cancelled(context->progress)) {
        return;
    }

    cellar_region *region = &job->regions[index];
    region_job parts = {.context = context, .layer = job->layer, .shelf = job->shelf};
    const uint32_t count = cellar_region_split(region, context->cell_size_m, parts.regions);
    const cellar_hash key = made_from(job, region);
    cellar_cell *cell = cellar_shelf_take(job->shelf, key);
    if (cell != NULL || count == 0) {
        cellar_progress_finish(context->progress, region->census.items * CELLAR_WORK_PER_PLACEMENT);
    }

    if (cell == NULL) {
        g_autoptr(GError) error = NULL;
        cell = count == 0 ? build_undivided(job, region, &error)
                          : build_divided(job, region, &parts, count, &error);
        cellar_context_fail(context, error);
        /* An always-layer's trees are taken apart. */
        cellar_shelf_put(job->shelf, key, is_always(job) ? NULL : cell);
    }
    job->cells[index] = cell;
    clear_regions(&parts, count);
}

static bool has_large_texture(const cellar_shape *shape) {
    for (uint32_t i = 0; i < shape->part_count; i++) {
        for (int slot = 0; shape->parts[i].material != NULL && slot < CELLAR_SLOT_RECORD_COUNT;
             slot++) {
            const cellar_cooked_texture *texture = &shape->parts[i].material->textures[slot];
            if (texture->product != NULL &&
                MAX(texture->slices->width, texture->slices->height) > LIGHT_ROOT_TEXTURE_SIDE) {
                return true;
            }
        }
    }
    return false;
}

static bool is_heavy_root(const cellar_cell *cell) {
    bool is_heavy = cell->triangles > LIGHT_ROOT_TRIANGLES;
    for (guint i = 0; i < cell->shapes->len && !is_heavy; i++) {
        is_heavy = has_large_texture(g_array_index(cell->shapes, cellar_shape_use, i).shape);
    }
    const bool is_one_top = cell->level == 0 || cell->frame != NULL;
    return (cell->level == 0 && is_heavy) || (is_one_top && cell->splats > LIGHT_ROOT_SPLATS);
}

/* Takes the cell. A big model's top stays for its entity, but no longer draws. */
static void add_leaves(GPtrArray *roots, cellar_cell *cell) {
    g_autoptr(GPtrArray) children = g_steal_pointer(&cell->children);
    if (children != NULL) {
        g_array_set_size(cell->shapes, 0);
        cell->triangles = 0;
        cell->splats = 0;
        cell->level = 0;
        cell->error_m = 0;
    }
    if (children == NULL || cell->play.product != NULL || cell->needy_assets != NULL) {
        g_ptr_array_add(roots, cell);
    } else {
        cellar_cell_unref(cell);
    }

    if (children != NULL) {
        g_ptr_array_set_free_func(children, NULL);
        for (guint i = 0; i < children->len; i++) {
            add_leaves(roots, children->pdata[i]);
        }
    }
}

/* Takes the job's cells. */
static GPtrArray *finish_tops(const region_job *job, uint32_t count, bool are_roots) {
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_cell_unref);
    bool is_whole = true;
    for (uint32_t i = 0; i < count; i++) {
        cellar_cell *root = job->cells[i];
        if (is_always(job)) {
            add_leaves(roots, root);
            continue;
        }
        if (are_roots && is_heavy_root(root)) {
            g_autoptr(GError) error = NULL;
            cellar_cell *parent = begin_parent(job, &job->regions[i], "/far");
            cellar_cell_adopt(parent, root);
            root = finish_parent(job, &job->regions[i], parent, &error);
            cellar_context_fail(job->context, error);
        }
        if (root != NULL) {
            g_ptr_array_add(roots, root);
        }
        is_whole = is_whole && root != NULL;
    }
    return is_whole ? g_steal_pointer(&roots) : NULL;
}

GPtrArray *cellar_layer_build(const cellar_context *context, const cellar_source_layer *layer,
                              const GArray *strands, cellar_shelf *shelf) {
    region_job job = {.context = context, .layer = layer, .shelf = shelf};
    const uint32_t count = cellar_region_roots(strands, context->cell_size_m, job.regions);
    GPtrArray *roots = build_regions(&job, count) ? finish_tops(&job, count, true) : NULL;
    clear_regions(&job, count);
    return roots;
}

GPtrArray *cellar_layer_build_part(const cellar_context *context, const cellar_source_layer *layer,
                                   const cellar_region *region, bool is_root, cellar_shelf *shelf) {
    region_job job = {.context = context, .layer = layer, .shelf = shelf, .regions = {*region}};
    return build_regions(&job, 1) ? finish_tops(&job, 1, is_root) : NULL;
}
