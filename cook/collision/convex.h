/* Convex hulls, by qhull (Barber, Dobkin and Huhdanpaa, "The Quickhull algorithm", 1996). */
#ifndef CELLAR_COOK_COLLISION_CONVEX_H
#define CELLAR_COOK_COLLISION_CONVEX_H

#include <glib.h>
#include <stdint.h>

typedef struct cellar_point {
    double at[3];
} cellar_point;

/* The hull's triangles, anticlockwise from outside, as uint32_t indices of the points. It has at
 * most CELLAR_COLLISION_MAX_HULL_VERTICES corners: those that stick out the most. NULL if the
 * points enclose no volume. */
GArray *cellar_convex_hull(const cellar_point *points, uint32_t count);

const char *cellar_convex_library_version(void);

#endif
