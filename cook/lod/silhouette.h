/* What a model covers when seen along each axis. From afar that, and its colour, is all it is. */
#ifndef CELLAR_COOK_LOD_SILHOUETTE_H
#define CELLAR_COOK_LOD_SILHOUETTE_H

#include "cook/lod/bake.h"

enum {
    CELLAR_SILHOUETTE_SIDE = 16,
    /* From +X, +Y and +Z, so that these are numbered as their axes; then from -X and -Z. */
    CELLAR_SILHOUETTE_VIEWS = 5,
};

typedef struct cellar_silhouette_view {
    /* Where a ray first meets the model, along the view's axis; NAN where it
     * does not. Seen along X, rows are Y and columns Z; along Y, Z and X; along Z, Y and X. */
    float depth[CELLAR_SILHOUETTE_SIDE][CELLAR_SILHOUETTE_SIDE];
    float area;
    cellar_vec color; /* The mean. */
} cellar_silhouette_view;

typedef struct cellar_silhouette {
    cellar_bounds bounds; /* What the grids span. */
    cellar_silhouette_view along[CELLAR_SILHOUETTE_VIEWS];
} cellar_silhouette;

void cellar_silhouette_trace(const cellar_original *model, const cellar_bounds *bounds,
                             cellar_silhouette *out);

/* The coordinate, along `axis`, of the middle of a row or column. */
float cellar_silhouette_line(const cellar_silhouette *silhouette, int axis, int index);

typedef struct cellar_likeness {
    /* How much deeper or shallower much of the level looks from some side. Losing a roof leaves
     * every point near a wall, so only this tells such a level from a good one. */
    float depth_error;
    float cover; /* As a share of the original's. */
} cellar_likeness;

cellar_likeness cellar_silhouette_compare(const cellar_silhouette *wanted,
                                          const cellar_trimesh *level,
                                          const cellar_palette *palette);

/* Collapsing edges shrinks a model, and a forest of shrunken trees is a thinner forest. This
 * stretches a baked level until it covers what the original does. */
void cellar_silhouette_restore(const cellar_silhouette *wanted, cellar_trimesh *level);

#endif
