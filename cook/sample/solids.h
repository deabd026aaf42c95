/* The solids that buildings and props are put together from. */
#ifndef CELLAR_COOK_SAMPLE_SOLIDS_H
#define CELLAR_COOK_SAMPLE_SOLIDS_H

#include "cook/sample/solid.h"

typedef struct cellar_ring {
    double radius;
    double y;
} cellar_ring;

/* The ridge runs along Z, over walls that are centred on the origin and end at `eaves_y`. */
typedef struct cellar_roof {
    double width;
    double depth;
    double eaves_y;
    double rise;
    double overhang;
    uint32_t tint;
} cellar_roof;

/* `foot` is the middle of the underside. */
void cellar_solid_walls(cellar_solid *shape, cellar_xyz foot, cellar_xyz size);
void cellar_solid_box(cellar_solid *shape, cellar_xyz foot, cellar_xyz size);

/* Rings around Y from the bottom up; only the last may be a point. A face looks along +Z, and the
 * radius is measured to its middle, so four sides make a square tower. */
void cellar_solid_lathe(cellar_solid *shape, const cellar_ring *rings, int count, int sides);

/* Just the face of that lathe which looks along +Z. */
void cellar_solid_gore(cellar_solid *shape, const cellar_ring *rings, int count, int sides);

/* The gables take the current surface, which is then left changed. */
void cellar_solid_roof(cellar_solid *shape, cellar_roof roof);

#endif
