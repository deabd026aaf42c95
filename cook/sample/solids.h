/* The solids that buildings and props are put together from. */
#ifndef CELLAR_COOK_SAMPLE_SOLIDS_H
#define CELLAR_COOK_SAMPLE_SOLIDS_H

#include "cook/sample/clay.h"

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
void cellar_clay_walls(cellar_clay *shape, cellar_xyz foot, cellar_xyz size);
void cellar_clay_box(cellar_clay *shape, cellar_xyz foot, cellar_xyz size);

/* Rings around Y from the bottom up; only the last may be a point. A face looks along +Z, and the
 * radius is measured to its middle, so four sides make a square tower. */
void cellar_clay_lathe(cellar_clay *shape, const cellar_ring *rings, int count, int sides);

/* Just the face of that lathe which looks along +Z. */
void cellar_clay_gore(cellar_clay *shape, const cellar_ring *rings, int count, int sides);

/* The gables take the current surface, which is then left changed. */
void cellar_clay_roof(cellar_clay *shape, cellar_roof roof);

#endif
