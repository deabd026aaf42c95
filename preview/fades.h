/* Pairs the cells that are fading out with those that replace them. It needs no GL.
 *
 * Each pixel has a fixed threshold from 0 to 1. A fading cell is drawn where that is below its
 * opacity, and what replaces it everywhere else, so that every pixel is drawn once. */
#ifndef CELLAR_PREVIEW_FADES_H
#define CELLAR_PREVIEW_FADES_H

#include <cellar.h>
#include <glib.h>

typedef struct cellar_fades cellar_fades;

/* Valid until the world's next update. */
cellar_fades *cellar_fades_new(const cellar_world *world);
void cellar_fades_free(cellar_fades *fades);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_fades, cellar_fades_free)

/* The opacity of what a cell of the cut has last replaced; 0 once that is gone. */
float cellar_fades_cover(const cellar_fades *fades, cellar_cell_id cell);

#endif
