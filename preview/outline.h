/* The boxes of what is drawn, which turn with it. It makes no GL call. */
#ifndef CELLAR_PREVIEW_OUTLINE_H
#define CELLAR_PREVIEW_OUTLINE_H

#include "preview/marks.h"

#include <cellar.h>

typedef struct cellar_outline {
    double center[3]; /* In the world. */
    double half_edges[3][3];
} cellar_outline;

cellar_outline cellar_outline_of_instance(const cellar_draw_cell *cell,
                                          const cellar_draw_batch *batch,
                                          const cellar_draw_instance *instance);

/* Boxes all the meshes and splats of an entity, and returns the cell that draws the first; 0 if
 * none does. Given a box (both may be NULL), it looks only in the cells that meet it. */
cellar_cell_id cellar_outline_of_entity(const cellar_world *world, uint64_t entity,
                                        const double *near_min, const double *near_max,
                                        cellar_outline *out);

/* How far it reaches from its centre along a direction of length 1. */
double cellar_outline_reach(const cellar_outline *outline, const double direction[3]);

void cellar_outline_bounds(const cellar_outline *outline, double min[3], double max[3]);

cellar_outline cellar_outline_of_box(const double min[3], const double max[3]);

/* Marks its edges, about `width_m` wide. */
void cellar_outline_mark(const cellar_outline *outline, double width_m, uint32_t color,
                         cellar_marks *marks);

#endif
