/* How much of what lies behind a model it hides. No one shape matches a crown from every side, so
 * a hull is sized to be as near as it can from all of them. */
#ifndef CELLAR_COOK_LOD_COVER_H
#define CELLAR_COOK_LOD_COVER_H

#include "cook/lod/bake.h"

enum { CELLAR_COVER_HEIGHTS = 3 };

/* Areas seen from aside, aslant and above, each the mean of several views. */
typedef struct cellar_cover {
    float area[CELLAR_COVER_HEIGHTS];
} cellar_cover;

cellar_cover cellar_cover_trace(const cellar_original *model, const cellar_bounds *bounds);

/* Resizes and tapers a convex mesh of two level rings, without leaving `bounds`. */
void cellar_cover_fit(const cellar_cover *wanted, const cellar_bounds *bounds,
                      cellar_trimesh *hull);

#endif
