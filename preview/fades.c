#include "preview/fades.h"

#include <math.h>

/* Both tables lead from a cell's id to the fading cellar_draw_cell. */
struct cellar_fades {
    const cellar_world *world;
    GHashTable *fading;
    GHashTable *below; /* The most opaque of the cell's fading descendants. */
};

static cellar_cell_id parent_of(const cellar_world *world, cellar_cell_id cell) {
    cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, cell, &info);
    return info.parent;
}

static float look_up_opacity(GHashTable *table, cellar_cell_id id) {
    const cellar_draw_cell *cell = g_hash_table_lookup(table, &id);
    return cell != NULL ? cell->opacity : 0;
}

static void insert(GHashTable *table, cellar_cell_id id, const cellar_draw_cell *cell) {
    g_hash_table_insert(table, g_memdup2(&id, sizeof(id)), (gpointer)cell);
}

cellar_fades *cellar_fades_new(const cellar_world *world) {
    cellar_fades *fades = g_new(cellar_fades, 1);
    fades->world = world;
    fades->fading = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    fades->below = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->fading_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->fading, draws->cell_stride, i);
        insert(fades->fading, cell->id, cell);

        cellar_cell_id above = parent_of(world, cell->id);
        while (above != 0 && look_up_opacity(fades->below, above) < cell->opacity) {
            insert(fades->below, above, cell);
            above = parent_of(world, above);
        }
    }
    return fades;
}

void cellar_fades_free(cellar_fades *fades) {
    g_hash_table_unref(fades->fading);
    g_hash_table_unref(fades->below);
    g_free(fades);
}

/* Fades may overlap. The most opaque relative is of the cut before this, which covered the cell. */
float cellar_fades_cover(const cellar_fades *fades, cellar_cell_id cell) {
    if (g_hash_table_size(fades->fading) == 0) {
        return 0;
    }
    float cover = look_up_opacity(fades->below, cell);
    for (cellar_cell_id above = parent_of(fades->world, cell); above != 0;
         above = parent_of(fades->world, above)) {
        cover = fmaxf(cover, look_up_opacity(fades->fading, above));
    }
    return cover;
}
