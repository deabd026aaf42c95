/* What can be drawn beside any overlay, in any number. It needs no GL. */
#ifndef CELLAR_PREVIEW_GUIDES_H
#define CELLAR_PREVIEW_GUIDES_H

#include "preview/overlay.h"

/* A set of them is a uint32_t of these bits. */
typedef enum cellar_guide {
    CELLAR_GUIDE_WIREFRAME = 1 << 0,
    CELLAR_GUIDE_ZONES = 1 << 1,     /* The volume of each zone layer. */
    CELLAR_GUIDE_RANGES = 1 << 2,    /* Each viewer, its range, and where it is predicted to be. */
    CELLAR_GUIDE_COLLISION = 1 << 3, /* Drawn from a shot's colliders. */
} cellar_guide;

enum {
    CELLAR_RANGE_COLOR = 0x00e5ff,
    CELLAR_PREDICTION_COLOR = 0xff4dff,
    CELLAR_STREAMED_ZONE_COLOR = 0x7dff3c,
    CELLAR_IDLE_ZONE_COLOR = 0xff9f1c,
};

/* "wireframe", "zones", "ranges" or "collision". */
bool cellar_guide_parse(const char *name, cellar_guide *out);

/* Adds the lines of those that are made of lines, as they are best seen from `eye`. */
void cellar_guides_mark(uint32_t guides, const cellar_world *world, const double eye[3],
                        cellar_marks *marks);

/* An array of cellar_legend_row, which count no cells. */
GArray *cellar_guides_legend(uint32_t guides, const cellar_world *world);

#endif
