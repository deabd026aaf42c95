/* A model in the making. Faces run counter-clockwise seen from outside, and take the surface,
 * tint and place that were last set. */
#ifndef CELLAR_COOK_SAMPLE_SOLID_H
#define CELLAR_COOK_SAMPLE_SOLID_H

#include "cook/sample/maths.h"
#include "cook/sample/surfaces.h"

typedef struct cellar_solid cellar_solid;

typedef struct cellar_solid_vertex {
    cellar_xyz position;
    cellar_xyz normal; /* Of any length but 0. */
    cellar_rgb colour;
    double u;
    double v;
} cellar_solid_vertex;

cellar_solid *cellar_solid_new(void);
void cellar_solid_free(cellar_solid *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_solid, cellar_solid_free)

void cellar_solid_use(cellar_solid *shape, cellar_surface surface, uint32_t tint);

/* What follows is turned by `yaw` and then moved to `origin`. */
void cellar_solid_move(cellar_solid *shape, cellar_xyz origin, double yaw);

/* Ignores the tint. A triangle without area is left out. */
void cellar_solid_triangle(cellar_solid *shape, cellar_solid_vertex a, cellar_solid_vertex b,
                           cellar_solid_vertex c);

/* A flat quad whose texture stands upright on the edge from `a` to `b`. For a triangle, give its
 * last corner twice. */
void cellar_solid_face(cellar_solid *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d);

/* The same, seen from both sides. */
void cellar_solid_sheet(cellar_solid *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c,
                        cellar_xyz d);

/* Writes a .glb with one node called `name`. */
bool cellar_solid_save(const cellar_solid *shape, const char *name, const char *path,
                       GError **error);

#endif
