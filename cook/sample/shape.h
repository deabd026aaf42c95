/* A model in the making. Faces run counter-clockwise seen from outside, and take the surface,
 * tint and place that were last set. */
#ifndef CELLAR_COOK_SAMPLE_SHAPE_H
#define CELLAR_COOK_SAMPLE_SHAPE_H

#include "cook/sample/maths.h"
#include "cook/sample/surfaces.h"

typedef struct cellar_shape cellar_shape;

typedef struct cellar_shape_vertex {
    cellar_xyz position;
    cellar_xyz normal; /* Of any length but 0. */
    cellar_rgb colour;
    double u;
    double v;
} cellar_shape_vertex;

cellar_shape *cellar_shape_new(void);
void cellar_shape_free(cellar_shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_shape, cellar_shape_free)

void cellar_shape_use(cellar_shape *shape, cellar_surface surface, uint32_t tint);

/* What follows is turned by `yaw` and then moved to `origin`. */
void cellar_shape_move(cellar_shape *shape, cellar_xyz origin, double yaw);

/* Ignores the tint. A triangle without area is left out. */
void cellar_shape_triangle(cellar_shape *shape, cellar_shape_vertex a, cellar_shape_vertex b,
                           cellar_shape_vertex c);

/* A flat quad whose texture stands upright on the edge from `a` to `b`. For a triangle, give its
 * last corner twice. */
void cellar_shape_face(cellar_shape *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d);

/* The same, seen from both sides. */
void cellar_shape_sheet(cellar_shape *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c,
                        cellar_xyz d);

/* Writes a .glb with one node called `name`. */
bool cellar_shape_save(const cellar_shape *shape, const char *name, const char *path,
                       GError **error);

#endif
