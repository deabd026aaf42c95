#include "preview/overlay.h"

#include <glib.h>
#include <string.h>

static const char *const OVERLAY_NAMES[] = {
    [CELLAR_OVERLAY_NONE] = "none",
    [CELLAR_OVERLAY_BOXES] = "boxes",
    [CELLAR_OVERLAY_LEVELS] = "levels",
    [CELLAR_OVERLAY_RESIDENCY] = "residency",
};

/* Past the last, the colours repeat from level 1: white always means authored content. */
static const uint32_t LEVEL_COLORS[] = {0xffffff, 0xff6b6b, 0xffd166, 0x06d6a0, 0x4cc9f0, 0x9b5de5,
                                        0xf15bb5, 0x8d99ae, 0xf8961e, 0xb5e048, 0x118a8a, 0xa0643c};

static const struct {
    uint32_t color;
    const char *label;
} RESIDENCIES[CELLAR_RESIDENCY_COUNT] = {
    [CELLAR_RESIDENCY_AS_PLANNED] = {0x06d6a0, "As planned"},
    [CELLAR_RESIDENCY_WAITING] = {0xffd166, "Being refined"},
    [CELLAR_RESIDENCY_OVER_BUDGET] = {0xf8961e, "Over budget"},
    [CELLAR_RESIDENCY_LOADING] = {0x4cc9f0, "Loading"},
    [CELLAR_RESIDENCY_LEAVING] = {0x9b5de5, "Unloading"},
    [CELLAR_RESIDENCY_FAILED] = {0xef233c, "Failed"},
};

bool cellar_overlay_parse(const char *name, cellar_overlay *out) {
    for (size_t i = 0; i < G_N_ELEMENTS(OVERLAY_NAMES); i++) {
        if (strcmp(name, OVERLAY_NAMES[i]) == 0) {
            *out = (cellar_overlay)i;
            return true;
        }
    }
    return false;
}

uint32_t cellar_level_color(uint32_t level) {
    if (level == 0) {
        return LEVEL_COLORS[0];
    }
    return LEVEL_COLORS[1 + (level - 1) % (G_N_ELEMENTS(LEVEL_COLORS) - 1)];
}

uint32_t cellar_residency_color(cellar_residency residency) {
    return RESIDENCIES[residency].color;
}

const char *cellar_residency_label(cellar_residency residency) {
    return RESIDENCIES[residency].label;
}

bool cellar_layer_is_always(const cellar_world *world, uint32_t layer) {
    cellar_layer_info info = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(world, layer, &info);
    return info.strategy == CELLAR_STRATEGY_ALWAYS;
}

static cellar_residency residency_of(const cellar_cell_info *cell) {
    switch (cell->state) {
    case CELLAR_CELL_LOADING:
        return CELLAR_RESIDENCY_LOADING;
    case CELLAR_CELL_UNLOAD_PENDING:
        return CELLAR_RESIDENCY_LEAVING;
    case CELLAR_CELL_FAILED:
        return CELLAR_RESIDENCY_FAILED;
    default:
        break;
    }

    switch (cell->reason) {
    case CELLAR_REASON_WAITING:
        return CELLAR_RESIDENCY_WAITING;
    case CELLAR_REASON_MEMORY:
    case CELLAR_REASON_TRIANGLES:
    case CELLAR_REASON_SPLATS:
        return CELLAR_RESIDENCY_OVER_BUDGET;
    default:
        return CELLAR_RESIDENCY_AS_PLANNED;
    }
}

uint32_t cellar_overlay_color(cellar_overlay overlay, const cellar_world *world,
                              const cellar_draw_cell *cell) {
    if (overlay == CELLAR_OVERLAY_RESIDENCY) {
        cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(world, cell->id, &info);
        return cellar_residency_color(residency_of(&info));
    }
    if (cellar_layer_is_always(world, cell->layer)) {
        return CELLAR_ALWAYS_LAYER_COLOR;
    }
    return cellar_level_color(cell->level);
}

typedef struct residency_walk {
    cellar_residency_visitor *visit;
    void *user;
} residency_walk;

static bool visit_cell(void *user, const cellar_cell_info *cell) {
    const residency_walk *walk = user;
    if (cell->drawn || cell->state == CELLAR_CELL_LOADING || cell->state == CELLAR_CELL_FAILED) {
        walk->visit(walk->user, cell, residency_of(cell));
    }
    return cell->state != CELLAR_CELL_UNLOADED;
}

void cellar_residency_visit(const cellar_world *world, cellar_residency_visitor *visit,
                            void *user) {
    residency_walk walk = {visit, user};
    cellar_world_visit(world, visit_cell, &walk);
}

static void mark_residency(void *marks, const cellar_cell_info *cell, cellar_residency residency) {
    cellar_marks_add_box(marks, cell->bounds_min, cell->bounds_max,
                         cellar_residency_color(residency));
}

static void mark_levels(const cellar_world *world, cellar_marks *marks) {
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_marks_add_box(marks, cell->bounds_min, cell->bounds_max,
                             cellar_overlay_color(CELLAR_OVERLAY_BOXES, world, cell));
    }
}

void cellar_overlay_mark(cellar_overlay overlay, const cellar_world *world, cellar_marks *marks) {
    if (overlay == CELLAR_OVERLAY_BOXES) {
        mark_levels(world, marks);
    } else if (overlay == CELLAR_OVERLAY_RESIDENCY) {
        cellar_residency_visit(world, mark_residency, marks);
    }
}

void cellar_color_to_bytes(uint32_t color, uint8_t alpha, uint8_t out[4]) {
    out[0] = (uint8_t)(color >> 16);
    out[1] = (uint8_t)(color >> 8);
    out[2] = (uint8_t)color;
    out[3] = alpha;
}
