/* The splats of a cut as one PLY of 3DGS, with their placements baked in and Y down. */
#ifndef CELLAR_COOK_EXPORT_PLY_EXPORT_PLY_H
#define CELLAR_COOK_EXPORT_PLY_EXPORT_PLY_H

#include "cook/inspect/cooked.h"

/* `cut` is as cut.h has it. Harmonics above `max_degree` are left out. It holds one piece in memory
 * at a time. A failure leaves an earlier file at `path` as it was. */
bool cellar_export_ply(const cellar_cooked *cooked, const GArray *cut, uint32_t max_degree,
                       const char *path, GError **error);

#endif
