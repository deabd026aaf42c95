/* Finds where a ray meets the drawn splats. It needs the GL context, though it draws nothing. */
#ifndef CELLAR_PREVIEW_SPLAT_PICK_H
#define CELLAR_PREVIEW_SPLAT_PICK_H

#include "preview/pick.h"

/* The hit is the splat at which they have come to hide half of what is behind them. `direction` has
 * a length of 1. False, with *out as it was, unless there is one within `reach_m`. */
bool cellar_splat_pick(const cellar_world *world, const double origin[3], const double direction[3],
                       double reach_m, cellar_hit *out);

#endif
