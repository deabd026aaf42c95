/* Draws a world's meshes with their materials. Every call needs the GL context. */
#ifndef CELLAR_PREVIEW_SURFACES_H
#define CELLAR_PREVIEW_SURFACES_H

#include "preview/look.h"
#include "preview/programs.h"
#include "preview/view.h"

typedef struct cellar_surfaces cellar_surfaces;

/* Borrows `programs`. */
cellar_surfaces *cellar_surfaces_new(cellar_programs *programs, bool anisotropic);
void cellar_surfaces_free(cellar_surfaces *surfaces);

/* Finds what the view sees. The calls below draw that, until the world is next updated.
 * With no `look`, that is just the cut, as it is. */
void cellar_surfaces_prepare(cellar_surfaces *surfaces, const cellar_world *world,
                             const cellar_view *view, const cellar_look *look);

/* `features` are the pass's own, to which each material adds. */
void cellar_surfaces_draw_solid(cellar_surfaces *surfaces, uint32_t features);
void cellar_surfaces_draw_blended(cellar_surfaces *surfaces, uint32_t features);

/* Draws the edges of the triangles over them. */
void cellar_surfaces_draw_wires(cellar_surfaces *surfaces, uint32_t features);

/* Draws the depth of what is solid and lit. What is unlit, such as a sky dome, casts no shadow. */
void cellar_surfaces_draw_casters(cellar_surfaces *surfaces);

/* Draws the depth of what can be seen of one instance, in place of what was prepared. */
void cellar_surfaces_draw_depth(cellar_surfaces *surfaces, const cellar_view *view,
                                const cellar_draw_cell *cell, const cellar_draw_batch *batch,
                                const cellar_draw_instance *instance);

#endif
