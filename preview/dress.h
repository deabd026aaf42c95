/* What a look does to the cells of the draw list, alike for meshes and splats. It needs no GL. */
#ifndef CELLAR_PREVIEW_DRESS_H
#define CELLAR_PREVIEW_DRESS_H

#include "preview/look.h"

/* A cell is drawn in the pixels between its two thresholds; see preview/fades.h. */
typedef void cellar_dress_visitor(void *user, const cellar_draw_cell *cell,
                                  const float thresholds[2]);

/* Visits the cut, the moved entities and, `with_fades`, the cells that are fading out. */
void cellar_dress_visit(const cellar_world *world, bool with_fades, cellar_dress_visitor *visit,
                        void *user);

/* Alpha is how much of the cell's own colour the tint replaces. */
void cellar_dress_tint(const cellar_world *world, const cellar_look *look,
                       const cellar_draw_cell *cell, uint8_t out[4]);

/* From an instance's own space to the world, less `origin`. */
void cellar_dress_place(const cellar_look *look, const cellar_draw_cell *cell,
                        const cellar_draw_instance *instance, const double origin[3],
                        double out[12]);

#endif
