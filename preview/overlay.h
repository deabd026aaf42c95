/* What the overlays show, and in which colours. It needs no GL. Colours are 0xRRGGBB in sRGB. */
#ifndef CELLAR_PREVIEW_OVERLAY_H
#define CELLAR_PREVIEW_OVERLAY_H

#include "preview/marks.h"

#include <cellar.h>

/* What the cells are coloured by. One is shown at a time. */
typedef enum cellar_overlay {
    CELLAR_OVERLAY_NONE,
    CELLAR_OVERLAY_BOXES,     /* The box of each drawn cell, coloured by its level. */
    CELLAR_OVERLAY_LEVELS,    /* Surfaces tinted by their cell's level. */
    CELLAR_OVERLAY_RESIDENCY, /* Surfaces and boxes, also of cells on their way, by their state. */
    CELLAR_OVERLAY_MEMORY,    /* Surfaces and boxes by the bytes that their cell needs. */
    CELLAR_OVERLAY_TRIANGLES, /* The same by its triangles. */
    CELLAR_OVERLAY_SPLATS,    /* The same by its splats. */
    CELLAR_OVERLAY_COUNT,
} cellar_overlay;

typedef enum cellar_residency_mark {
    CELLAR_RESIDENCY_AS_PLANNED,
    CELLAR_RESIDENCY_WAITING,
    CELLAR_RESIDENCY_OVER_BUDGET,
    CELLAR_RESIDENCY_LOADING,
    CELLAR_RESIDENCY_LEAVING,
    CELLAR_RESIDENCY_FAILED,
    CELLAR_RESIDENCY_COUNT,
} cellar_residency_mark;

enum { CELLAR_ALWAYS_LAYER_COLOR = 0x3a86ff };

/* Names are those of the enum, in lower case. A title, such as "By Level", heads a legend. */
bool cellar_overlay_parse(const char *name, cellar_overlay *out);
const char *cellar_overlay_name(cellar_overlay overlay);
const char *cellar_overlay_title(cellar_overlay overlay);

bool cellar_overlay_tints(cellar_overlay overlay);

uint32_t cellar_level_color(uint32_t level);
cellar_residency_mark cellar_residency_of(const cellar_cell_info *cell);
uint32_t cellar_residency_color(cellar_residency_mark residency);
const char *cellar_residency_label(cellar_residency_mark residency);

bool cellar_layer_is_always(const cellar_world *world, uint32_t layer);

/* The colour of a drawn cell in an overlay. */
uint32_t cellar_overlay_color(cellar_overlay overlay, const cellar_world *world,
                              const cellar_draw_cell *cell);

/* Visits the cells that the residency overlay shows: those drawn, loading or failed. */
typedef void cellar_residency_visitor(void *user, const cellar_cell_info *cell,
                                      cellar_residency_mark residency);
void cellar_residency_visit(const cellar_world *world, cellar_residency_visitor *visit, void *user);

/* Adds the overlay's boxes, if it has any. */
void cellar_overlay_mark(cellar_overlay overlay, const cellar_world *world, cellar_marks *marks);

enum { CELLAR_LEGEND_LABEL_BYTES = 32 };

/* A colour, and the cells that have it. */
typedef struct cellar_legend_row {
    uint32_t color;
    char label[CELLAR_LEGEND_LABEL_BYTES];
    uint64_t cells;
    uint64_t triangles;
    uint64_t splats;
} cellar_legend_row;

/* An array of cellar_legend_row: the overlay's whole scale, for this world. */
GArray *cellar_overlay_legend(cellar_overlay overlay, const cellar_world *world);

/* Red, green, blue and alpha, as GL takes them. */
void cellar_color_to_bytes(uint32_t color, uint8_t alpha, uint8_t out[4]);

#endif
