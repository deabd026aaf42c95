/* Draws a world's Gaussian splats, as in Kerbl et al., "3D Gaussian Splatting for Real-Time
 * Radiance Field Rendering". Every call needs the GL context.
 *
 * A first pass turns each piece's records into ellipses on the screen, all in one buffer; a second
 * draws those in the order that another thread has sorted. While the order for a new cut is being
 * sorted, the cut before is drawn whole, from the new view. */
#ifndef CELLAR_PREVIEW_SPLATTER_H
#define CELLAR_PREVIEW_SPLATTER_H

#include "preview/look.h"
#include "preview/programs.h"
#include "preview/view.h"

typedef struct cellar_splatter cellar_splatter;

/* Borrows `programs`. */
cellar_splatter *cellar_splatter_new(cellar_programs *programs);
void cellar_splatter_free(cellar_splatter *splatter);

/* Has the splats sorted for this view, and waits up to `patience_s` for that, which may be
 * infinite. Fails if there are more than the driver can hold. */
bool cellar_splatter_prepare(cellar_splatter *splatter, const cellar_world *world,
                             const cellar_view *view, const cellar_look *look, double patience_s,
                             GError **error);

/* Blends them over the picture, where its depth lets them. `features` are the pass's. */
void cellar_splatter_draw(cellar_splatter *splatter, const cellar_view *view, uint32_t features);

/* Whether the last picture had an earlier order than its own; and whether a newer one is ready. */
bool cellar_splatter_lags(const cellar_splatter *splatter);
bool cellar_splatter_has_newer_order(const cellar_splatter *splatter);

#endif
