/* A model in the making. Faces run counter-clockwise seen from outside, and take the surface,
 * tint and place that were last set. */
#ifndef CELLAR_COOK_SAMPLE_CLAY_H
#define CELLAR_COOK_SAMPLE_CLAY_H

#include "cook/sample/maths.h"
#include "cook/sample/surfaces.h"

typedef struct cellar_clay cellar_clay;

typedef struct cellar_clay_vertex {
    cellar_xyz position;
    cellar_xyz normal; /* Of any length but 0. */
    cellar_rgb colour;
    double u;
    double v;
} cellar_clay_vertex;

cellar_clay *cellar_clay_new(void);
void cellar_clay_free(cellar_clay *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_clay, cellar_clay_free)

void cellar_clay_use(cellar_clay *shape, cellar_surface_kind surface, uint32_t tint);

/* What follows is turned by `yaw` and then moved to `origin`. */
void cellar_clay_move(cellar_clay *shape, cellar_xyz origin, double yaw);

/* Ignores the tint. A triangle without area is left out. */
void cellar_clay_triangle(cellar_clay *shape, cellar_clay_vertex a, cellar_clay_vertex b,
                          cellar_clay_vertex c);

/* A flat quad whose texture stands upright on the edge from `a` to `b`. For a triangle, give its
 * last corner twice. */
void cellar_clay_face(cellar_clay *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d);

/* The same, seen from both sides. */
void cellar_clay_sheet(cellar_clay *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d);

/* Writes a .glb with one node called `name`. */
bool cellar_clay_save(const cellar_clay *shape, const char *name, const char *path, GError **error);

#endif
