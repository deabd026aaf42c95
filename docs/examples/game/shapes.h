/* The host's callbacks that turn Cellar's collision shapes into ODE's triangle meshes. */
#ifndef HAMLET_SHAPES_H
#define HAMLET_SHAPES_H

#include <cellar.h>
#include <ode/ode.h>

/* A shape's handle points to one of these. ODE does not copy the arrays. */
typedef struct shape {
    dTriMeshDataID mesh;
    bool convex;
    uint32_t vertex_count;
    uint32_t triangle_count;
    float *positions;
    uint32_t *indices;
} shape;

extern const cellar_shape_allowance SHAPE_ALLOWANCE;

/* Runs on Cellar's workers, so no frame waits while ODE builds its tree. */
bool build_shape(void *user, const cellar_collision_shape *source, cellar_host_shape *out);
void free_shape(void *user, cellar_handle handle);

/* ODE can only move and turn a shape, so one that is scaled needs a copy of its own. This one has
 * all of `transform` but the translation. NULL when out of memory. */
shape *shape_copy_stretched(const shape *original, const double transform[12]);
void shape_free(shape *self);

/* The size of the box about the shape's origin that holds it. */
void shape_measure(const shape *self, double size_m[3]);

#endif
