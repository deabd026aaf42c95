/* Points spread evenly over the authored surface, against which every level's error is measured.
 * A simplifier's own estimate knows neither what it dropped nor what happened to the colours. */
#ifndef CELLAR_COOK_LOD_PROBES_H
#define CELLAR_COOK_LOD_PROBES_H

#include "cook/lod/paint.h"

/* The farthest of this many leaves out a fifth of a percent of the surface, on average. */
enum { CELLAR_PROBE_COUNT = 512 };

typedef struct cellar_probe {
    cellar_vec position;
    cellar_vec color;
    cellar_vec uv; /* Of the first set. */
    uint32_t paint;
} cellar_probe;

typedef struct cellar_probes {
    double area; /* Of the surface. With none there are no probes. */
    uint32_t count;
    cellar_probe at[CELLAR_PROBE_COUNT];
} cellar_probes;

void cellar_probes_scatter(const cellar_trimesh *mesh, const cellar_palette *palette,
                           cellar_probes *out);

/* The probes of several surfaces taken together. */
void cellar_probes_join(const cellar_probes *const *sets, size_t count, cellar_probes *out);

/* How far the surface lies from `level`, or how far its colours are smeared there if that is more.
 * It is infinite if the level is empty. */
float cellar_probes_error(const cellar_probes *probes, const cellar_trimesh *level,
                          const cellar_palette *palette);

#endif
