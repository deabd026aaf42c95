#include "runtime/draw/cut.h"

#include "runtime/draw/batches.h"

#include <math.h>
#include <string.h>

void cellar_cut_init(cellar_model_cut *cut, cellar_generation *generation,
                     const cellar_world_placement *placement, cellar_arena *arena) {
    /* A cell is never both drawn and fading. */
    const uint32_t capacity = generation->catalog.manifest.cell_count;
    *cut =
        (cellar_model_cut){.generation = generation, .placement = placement, .capacity = capacity};
    cut->listed = cellar_arena_take_list(arena, capacity, sizeof(*cut->listed));
    cut->shown.cells = cellar_arena_take(arena, capacity, sizeof(uint32_t));
    cut->next.cells = cellar_arena_take(arena, capacity, sizeof(uint32_t));
    cut->draws = CELLAR_STRUCT(cellar_draws, .cell_stride = sizeof(cellar_draw_cell),
                               .cells = cut->listed, .fading = cut->listed);
}

static bool are_ready(const cellar_generation *generation, cellar_range cells) {
    for (uint32_t i = 0; i < cells.count; i++) {
        if (generation->cells[cells.first + i].batches == NULL) {
            return false;
        }
    }
    return true;
}

bool cellar_cut_has_layer(const cellar_model_cut *cut, uint32_t layer) {
    const cellar_generation *generation = cut->generation;
    return generation->plan->layers[layer].streamed &&
           are_ready(generation, cellar_catalog_roots(&generation->catalog, layer));
}

static void note_coarse(cellar_model_cut *cut, const cellar_plan_cell *entry) {
    cut->coarse = true;
    cut->clear_distance_m = fmin(cut->clear_distance_m, entry->distance_m);
}

static void descend(cellar_model_cut *cut, const cellar_plan_cell *entry) {
    const cellar_generation *generation = cut->generation;
    if (entry->culled) {
        return;
    }
    if (entry->first_child != CELLAR_NO_INDEX) {
        const cellar_range children = generation->catalog.manifest.cells[entry->cell].children;
        if (are_ready(generation, children)) {
            for (uint32_t i = 0; i < children.count; i++) {
                descend(cut, &generation->plan->cells[entry->first_child + i]);
            }
            return;
        }
        note_coarse(cut, entry);
    }
    cut->next.cells[cut->next.count++] = entry->cell;
}

/* A layer that comes and goes appears all at once. The others show each root as it arrives, so
 * that one damaged root does not take the rest with it. */
static void choose_layer(cellar_model_cut *cut, uint32_t layer) {
    const cellar_generation *generation = cut->generation;
    const cellar_layer_record *record = &generation->catalog.manifest.layers[layer];
    const cellar_plan_layer *planned = &generation->plan->layers[layer];
    const bool is_whole = cellar_cut_has_layer(cut, layer);
    const bool is_base = record->strategy == CELLAR_LAYER_RECORD_GRID ||
                         record->strategy == CELLAR_LAYER_RECORD_ALWAYS;
    cut->has_picture = cut->has_picture && (is_whole || !is_base);
    if (!planned->streamed || generation->hidden[layer]) {
        return;
    }

    for (uint32_t i = 0; i < record->root_count; i++) {
        const cellar_plan_cell *root = &generation->plan->cells[planned->first_root + i];
        if (is_whole || (is_base && generation->cells[root->cell].batches != NULL)) {
            descend(cut, root);
        } else {
            note_coarse(cut, root);
        }
    }
}

static void set_fading_count(cellar_model_cut *cut, uint32_t count) {
    cut->draws.fading_count = count;
    cut->draws.fading = cut->listed + cut->capacity - count;
}

/* Ends the fades that are over, and those of cells that are drawn again. */
static void sweep_fades(cellar_model_cut *cut, double amount) {
    cellar_generation *generation = cut->generation;
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= cut->draws.fading_count; i++) {
        cellar_draw_cell fading = cut->listed[cut->capacity - i];
        const uint32_t cell = cellar_cell_index_of(generation, fading.id);
        fading.opacity -= (float)amount;
        if (fading.opacity > 0 && !generation->cells[cell].drawn) {
            cut->listed[cut->capacity - ++kept] = fading;
        } else {
            generation->cells[cell].fading = false;
            cellar_cell_let_go(generation, cell, CELLAR_SIDE_DRAW);
        }
    }
    set_fading_count(cut, kept);
}

void cellar_cut_fade(cellar_model_cut *cut, double amount) {
    if (cut->draws.fading_count > 0) {
        sweep_fades(cut, amount);
        cut->draws.revision++;
    }
}

static cellar_draw_cell describe(const cellar_model_cut *cut, uint32_t cell) {
    cellar_draw_cell drawn = cellar_batches_describe(cut->generation, cell);
    cellar_placement_transform_out(cut->placement, drawn.frame);
    cellar_placement_box_out(cut->placement, drawn.bounds_min, drawn.bounds_max);
    return drawn;
}

static void start_fades(cellar_model_cut *cut) {
    cellar_generation *generation = cut->generation;
    for (uint32_t i = 0; i < cut->shown.count; i++) {
        const uint32_t cell = cut->shown.cells[i];
        if (!generation->cells[cell].drawn) {
            generation->cells[cell].fading = true;
            cellar_cell_hold(generation, cell, CELLAR_SIDE_DRAW, 0);
            set_fading_count(cut, cut->draws.fading_count + 1);
            cut->listed[cut->capacity - cut->draws.fading_count] = describe(cut, cell);
        }
    }
}

static void mark_drawn(cellar_generation *generation, cellar_cell_list list, bool drawn) {
    for (uint32_t i = 0; i < list.count; i++) {
        generation->cells[list.cells[i]].drawn = drawn;
    }
}

static void list_cells(cellar_model_cut *cut) {
    cut->triangles = 0;
    cut->splats = 0;
    for (uint32_t i = 0; i < cut->shown.count; i++) {
        cut->listed[i] = describe(cut, cut->shown.cells[i]);
        cut->triangles += cut->listed[i].triangles;
        cut->splats += cut->listed[i].splats;
    }
    cut->draws.cell_count = cut->shown.count;
    cut->draws.revision++;
}

void cellar_cut_publish(cellar_model_cut *cut, bool fades) {
    cut->next.count = 0;
    cut->coarse = false;
    cut->has_picture = true;
    cut->clear_distance_m = INFINITY;
    for (uint32_t layer = 0; layer < cut->generation->catalog.manifest.layer_count; layer++) {
        choose_layer(cut, layer);
    }
    const bool is_outdated = cut->has_moved || cut->generation->is_rebanded ||
                             cut->edition != cut->generation->overrides.edition;
    if (!is_outdated && cut->next.count == cut->shown.count &&
        memcmp(cut->next.cells, cut->shown.cells, cut->next.count * sizeof(uint32_t)) == 0) {
        return;
    }

    mark_drawn(cut->generation, cut->shown, false);
    mark_drawn(cut->generation, cut->next, true);
    sweep_fades(cut, is_outdated ? 1 : 0);
    cut->edition = cut->generation->overrides.edition;
    cut->has_moved = false;
    cut->generation->is_rebanded = false;
    if (fades) {
        start_fades(cut);
    }
    const cellar_cell_list before = cut->shown;
    cut->shown = cut->next;
    cut->next = before;
    list_cells(cut);
}
