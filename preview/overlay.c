#include "preview/overlay.h"

#include <glib.h>
#include <string.h>

typedef enum basis {
    BASIS_NONE,
    BASIS_LEVEL,
    BASIS_RESIDENCY,
    BASIS_BYTES,
    BASIS_TRIANGLES,
    BASIS_SPLATS,
} basis;

static const struct {
    const char *name;
    const char *title;
    basis basis;
    bool tints;
    bool has_boxes;
} OVERLAYS[CELLAR_OVERLAY_COUNT] = {
    [CELLAR_OVERLAY_NONE] = {"none", "", BASIS_NONE, false, false},
    [CELLAR_OVERLAY_BOXES] = {"boxes", "By Level", BASIS_LEVEL, false, true},
    [CELLAR_OVERLAY_LEVELS] = {"levels", "By Level", BASIS_LEVEL, true, false},
    [CELLAR_OVERLAY_RESIDENCY] = {"residency", "By State", BASIS_RESIDENCY, true, true},
    [CELLAR_OVERLAY_MEMORY] = {"memory", "By Memory", BASIS_BYTES, true, true},
    [CELLAR_OVERLAY_TRIANGLES] = {"triangles", "By Triangles", BASIS_TRIANGLES, true, true},
    [CELLAR_OVERLAY_SPLATS] = {"splats", "By Splats", BASIS_SPLATS, true, true},
};

/* From cool to hot. The scales are fixed, so that two pictures can be compared. */
enum { BAND_COUNT = 6 };
static const uint32_t BAND_COLORS[BAND_COUNT] = {0x3f6fd8, 0x5fd0d0, 0xf2f0a0,
                                                 0xfca64a, 0xf0482f, 0xb0106e};

typedef struct band {
    uint64_t below;
    const char *label;
} band;

static const band BYTE_BANDS[BAND_COUNT] = {
    {64 << 10, "Under 64 KiB"}, {256 << 10, "To 256 KiB"}, {1 << 20, "To 1 MiB"},
    {4 << 20, "To 4 MiB"},      {16 << 20, "To 16 MiB"},   {UINT64_MAX, "More"},
};

/* The cook splits a cell at about 32,000, so the last two are cells that it could not split. */
static const band TRIANGLE_BANDS[BAND_COUNT] = {
    {1000, "Under 1 k"}, {4000, "To 4 k"},   {16000, "To 16 k"},
    {36000, "To 36 k"},  {72000, "To 72 k"}, {UINT64_MAX, "More"},
};

/* Likewise at about 64,000. */
static const band SPLAT_BANDS[BAND_COUNT] = {
    {2000, "Under 2 k"}, {8000, "To 8 k"},     {32000, "To 32 k"},
    {72000, "To 72 k"},  {144000, "To 144 k"}, {UINT64_MAX, "More"},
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
    for (size_t i = 0; i < G_N_ELEMENTS(OVERLAYS); i++) {
        if (strcmp(name, OVERLAYS[i].name) == 0) {
            *out = (cellar_overlay)i;
            return true;
        }
    }
    return false;
}

const char *cellar_overlay_name(cellar_overlay overlay) {
    return OVERLAYS[overlay].name;
}

const char *cellar_overlay_title(cellar_overlay overlay) {
    return OVERLAYS[overlay].title;
}

bool cellar_overlay_tints(cellar_overlay overlay) {
    return OVERLAYS[overlay].tints;
}

uint32_t cellar_level_color(uint32_t level) {
    if (level == 0) {
        return LEVEL_COLORS[0];
    }
    return LEVEL_COLORS[1 + (level - 1) % (G_N_ELEMENTS(LEVEL_COLORS) - 1)];
}

uint32_t cellar_residency_color(cellar_residency_mark residency) {
    return RESIDENCIES[residency].color;
}

const char *cellar_residency_label(cellar_residency_mark residency) {
    return RESIDENCIES[residency].label;
}

bool cellar_layer_is_always(const cellar_world *world, uint32_t layer) {
    cellar_layer_info info = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(world, layer, &info);
    return info.strategy == CELLAR_STRATEGY_ALWAYS;
}

cellar_residency_mark cellar_residency_of(const cellar_cell_info *cell) {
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

static uint32_t band_of(const band bands[BAND_COUNT], uint64_t value) {
    uint32_t index = 0;
    while (index + 1 < BAND_COUNT && value >= bands[index].below) {
        index++;
    }
    return index;
}

/* Each basis sorts cells into numbered ranks. Among levels, the always-layers come first. */
enum { ALWAYS_RANK, FIRST_LEVEL_RANK };

static uint32_t rank_of(basis by, const cellar_world *world, const cellar_cell_info *cell) {
    switch (by) {
    case BASIS_RESIDENCY:
        return cellar_residency_of(cell);
    case BASIS_BYTES:
        return band_of(BYTE_BANDS, cell->bytes);
    case BASIS_TRIANGLES:
        return band_of(TRIANGLE_BANDS, cell->triangles);
    case BASIS_SPLATS:
        return band_of(SPLAT_BANDS, cell->splats);
    default:
        return cellar_layer_is_always(world, cell->layer) ? ALWAYS_RANK
                                                          : FIRST_LEVEL_RANK + cell->level;
    }
}

static uint32_t color_of_rank(basis by, uint32_t rank) {
    switch (by) {
    case BASIS_RESIDENCY:
        return cellar_residency_color((cellar_residency_mark)rank);
    case BASIS_BYTES:
    case BASIS_TRIANGLES:
    case BASIS_SPLATS:
        return BAND_COLORS[rank];
    default:
        return rank == ALWAYS_RANK ? CELLAR_ALWAYS_LAYER_COLOR
                                   : cellar_level_color(rank - FIRST_LEVEL_RANK);
    }
}

static char *label_of_rank(basis by, uint32_t rank) {
    switch (by) {
    case BASIS_RESIDENCY:
        return g_strdup(cellar_residency_label((cellar_residency_mark)rank));
    case BASIS_BYTES:
        return g_strdup(BYTE_BANDS[rank].label);
    case BASIS_TRIANGLES:
        return g_strdup(TRIANGLE_BANDS[rank].label);
    case BASIS_SPLATS:
        return g_strdup(SPLAT_BANDS[rank].label);
    default:
        return rank == ALWAYS_RANK ? g_strdup("Always")
                                   : g_strdup_printf("Level %u", rank - FIRST_LEVEL_RANK);
    }
}

uint32_t cellar_overlay_color(cellar_overlay overlay, const cellar_world *world,
                              const cellar_draw_cell *cell) {
    const basis by = OVERLAYS[overlay].basis;
    cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, cell->id, &info);
    return color_of_rank(by, rank_of(by, world, &info));
}

typedef struct residency_walk {
    cellar_residency_visitor *visit;
    void *user;
} residency_walk;

static bool visit_cell(void *user, const cellar_cell_info *cell) {
    const residency_walk *walk = user;
    if (cell->drawn || cell->state == CELLAR_CELL_LOADING || cell->state == CELLAR_CELL_FAILED) {
        walk->visit(walk->user, cell, cellar_residency_of(cell));
    }
    return cell->state != CELLAR_CELL_UNLOADED;
}

void cellar_residency_visit(const cellar_world *world, cellar_residency_visitor *visit,
                            void *user) {
    residency_walk walk = {visit, user};
    cellar_world_visit(world, visit_cell, &walk);
}

static void add_cell(void *cells, const cellar_cell_info *cell,
                     cellar_residency_mark residency G_GNUC_UNUSED) {
    g_array_append_vals(cells, cell, 1);
}

/* An array of cellar_cell_info. */
static GArray *list_shown_cells(basis by, const cellar_world *world) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(cellar_cell_info));
    if (by == BASIS_RESIDENCY) {
        cellar_residency_visit(world, add_cell, cells);
        return cells;
    }

    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(world, cell->id, &info);
        g_array_append_val(cells, info);
    }
    return cells;
}

void cellar_overlay_mark(cellar_overlay overlay, const cellar_world *world, cellar_marks *marks) {
    if (!OVERLAYS[overlay].has_boxes) {
        return;
    }
    const basis by = OVERLAYS[overlay].basis;
    g_autoptr(GArray) cells = list_shown_cells(by, world);
    for (guint i = 0; i < cells->len; i++) {
        const cellar_cell_info *cell = &g_array_index(cells, cellar_cell_info, i);
        cellar_marks_add_box(marks, cell->bounds_min, cell->bounds_max,
                             color_of_rank(by, rank_of(by, world, cell)));
    }
}

static void add_rows(GArray *rows, basis by, uint32_t count) {
    for (uint32_t rank = rows->len; rank < count; rank++) {
        cellar_legend_row row = {.color = color_of_rank(by, rank)};
        g_autofree char *label = label_of_rank(by, rank);
        g_strlcpy(row.label, label, sizeof(row.label));
        g_array_append_val(rows, row);
    }
}

static void complete_levels(GArray *rows, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    add_rows(rows, BASIS_LEVEL, FIRST_LEVEL_RANK + info.level_count);
    if (g_array_index(rows, cellar_legend_row, ALWAYS_RANK).cells == 0) {
        g_array_remove_index(rows, ALWAYS_RANK);
    }
}

GArray *cellar_overlay_legend(cellar_overlay overlay, const cellar_world *world) {
    const basis by = OVERLAYS[overlay].basis;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(cellar_legend_row));
    if (by == BASIS_NONE) {
        return rows;
    }

    g_autoptr(GArray) cells = list_shown_cells(by, world);
    for (guint i = 0; i < cells->len; i++) {
        const cellar_cell_info *cell = &g_array_index(cells, cellar_cell_info, i);
        const uint32_t rank = rank_of(by, world, cell);
        add_rows(rows, by, rank + 1);
        cellar_legend_row *row = &g_array_index(rows, cellar_legend_row, rank);
        row->cells++;
        row->triangles += cell->triangles;
        row->splats += cell->splats;
    }

    if (by == BASIS_LEVEL) {
        complete_levels(rows, world);
    } else if (by == BASIS_RESIDENCY) {
        add_rows(rows, by, CELLAR_RESIDENCY_COUNT);
    } else {
        add_rows(rows, by, BAND_COUNT);
    }
    return rows;
}

void cellar_color_to_bytes(uint32_t color, uint8_t alpha, uint8_t out[4]) {
    out[0] = (uint8_t)(color >> 16);
    out[1] = (uint8_t)(color >> 8);
    out[2] = (uint8_t)color;
    out[3] = alpha;
}
