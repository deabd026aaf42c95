#include "cook/pack/closure.h"

#include <stdlib.h>

/* Blur shows sooner than a displaced edge, so a texel may be only this share of the error. */
static const double TEXEL_SHARE = 0.5;

static void add_blob(const cellar_pak_layout *layout, cellar_blob_ref blob, GArray *blobs) {
    if (blob.product != NULL) {
        const uint32_t index = cellar_pak_layout_find(layout, blob);
        g_array_append_val(blobs, index);
    }
}

/* `error` is in the model's units. */
static uint32_t finest_mip(const cellar_shape_part *part, int slot, double error) {
    const cellar_slot_record *use = &part->material->record.slots[slot];
    const cellar_mips_header *size = part->material->textures[slot].slices;
    const double texels_per_uv =
        sqrt(fabs((double)size->width * use->scale[0] * size->height * use->scale[1]));
    const double texels = error * TEXEL_SHARE * texels_per_uv / part->length_per_uv[use->uv_set];
    return texels >= 2 ? (uint32_t)MIN(ilogb(texels), CELLAR_TEXELS_MAX_MIPS) : 0;
}

/* A kit's models share one texture, which is worth adding only once. */
typedef struct last_texture {
    const cellar_product *product;
    uint32_t mip;
} last_texture;

static void add_texture(const cellar_pak_layout *layout, const cellar_cooked_texture *texture,
                        uint32_t mip, last_texture *last, GArray *blobs) {
    const bool is_known = texture->product == last->product;
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        const uint32_t first_mip = texture->slices[i].first_mip;
        const bool is_added = is_known && (i == 0 || first_mip >= last->mip);
        if (!is_added && (i == 0 || first_mip >= mip)) {
            add_blob(layout, (cellar_blob_ref){texture->product, i}, blobs);
        }
    }
    *last = (last_texture){texture->product, is_known ? MIN(mip, last->mip) : mip};
}

/* `last` is by slot. */
static void add_shape(const cellar_pak_layout *layout, const cellar_shape *shape, double error,
                      last_texture *last, GArray *blobs) {
    for (const cellar_shape_part *part = shape->parts; part < shape->parts + shape->part_count;
         part++) {
        add_blob(layout, part->mesh, blobs);
        for (int slot = 0; part->material != NULL && slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            const cellar_cooked_texture *texture = &part->material->textures[slot];
            if (texture->product != NULL) {
                add_texture(layout, texture, finest_mip(part, slot, error), &last[slot], blobs);
            }
        }
    }
}

static void add_asset(const cellar_pak_layout *layout, const cellar_asset *asset, GArray *blobs) {
    for (uint32_t i = 0; asset->pages != NULL && i < asset->pages->blob_count; i++) {
        add_blob(layout, (cellar_blob_ref){asset->pages, i}, blobs);
    }
    last_texture last[CELLAR_SLOT_RECORD_COUNT] = {0};
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        const cellar_model *model = asset->models[i];
        if (model->branch_count == 0) {
            add_shape(layout, model->level_shapes[0], 0, last, blobs);
        }
        for (uint32_t k = 0; k < model->branch_count; k++) {
            if (model->branches[k].children.count == 0) {
                add_shape(layout, model->branch_shapes[k], 0, last, blobs);
            }
        }
    }
}

static void add_shapes(const cellar_pak_layout *layout, const cellar_product *collision,
                       cellar_range shapes, GArray *blobs) {
    for (uint32_t i = 0; i < shapes.count; i++) {
        add_blob(layout, (cellar_blob_ref){collision, shapes.first + i}, blobs);
    }
}

static void add_needs(const cellar_pak_layout *layout, const cellar_assets *assets,
                      const GPtrArray *placed, GArray *drawing, GArray *playing) {
    g_autoptr(GPtrArray) queue = g_ptr_array_copy((GPtrArray *)placed, NULL, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < queue->len; i++) {
        const cellar_asset *asset = queue->pdata[i];
        if (asset->pages != NULL) {
            add_asset(layout, asset, playing);
        } else if (i >= placed->len) {
            add_asset(layout, asset, drawing);
        }
        for (uint32_t k = 0; k < asset->source->need_count; k++) {
            cellar_asset *need = &assets->at[asset->source->needs[k]];
            if (g_hash_table_add(needed, need)) {
                g_ptr_array_add(queue, need);
            }
        }
    }
}

static int compare_indices(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_distinct(GArray *blobs) {
    if (blobs->len == 0) {
        return;
    }
    uint32_t *at = (uint32_t *)blobs->data;
    qsort(at, blobs->len, sizeof(*at), compare_indices);
    guint count = 1;
    for (guint i = 1; i < blobs->len; i++) {
        if (at[i] != at[count - 1]) {
            at[count++] = at[i];
        }
    }
    g_array_set_size(blobs, count);
}

void cellar_closure_of_cell(const cellar_pak_layout *layout, const cellar_assets *assets,
                            const cellar_cell *cell, GArray *drawing, GArray *playing) {
    g_array_set_size(drawing, 0);
    g_array_set_size(playing, 0);
    add_blob(layout, cell->draw_list, drawing);
    add_blob(layout, cell->play, playing);
    add_blob(layout, cell->colliders, playing);
    for (guint i = 0; cell->solids != NULL && i < cell->solids->len; i++) {
        const cellar_solid_use *use = &g_array_index(cell->solids, cellar_solid_use, i);
        add_shapes(layout, use->product, use->solid->blobs, playing);
    }
    last_texture last[CELLAR_SLOT_RECORD_COUNT] = {0};
    for (guint i = 0; i < cell->shapes->len; i++) {
        const cellar_shape_use *use = &g_array_index(cell->shapes, cellar_shape_use, i);
        add_shape(layout, use->shape, cell->error_m / use->greatest_scale, last, drawing);
    }
    if (cell->needy_assets != NULL) {
        add_needs(layout, assets, cell->needy_assets, drawing, playing);
    }
    sort_distinct(drawing);
    sort_distinct(playing);
}

void cellar_closure_of_asset(const cellar_pak_layout *layout, const cellar_asset *asset,
                             GArray *blobs) {
    g_array_set_size(blobs, 0);
    add_asset(layout, asset, blobs);
    const cellar_product *collision = asset->collision.product;
    if (collision != NULL) {
        add_shapes(layout, collision, (cellar_range){0, collision->blob_count}, blobs);
    }
    if (asset->pages == NULL) {
        sort_distinct(blobs);
    }
}
