/* A model's authored triangles, read in place from the scene that holds them. A scan has millions,
 * so they become a working mesh only a piece at a time. Threads: it is read-only once made. */
#ifndef CELLAR_COOK_GEOMETRY_SURFACE_H
#define CELLAR_COOK_GEOMETRY_SURFACE_H

#include "cook/geometry/trimesh.h"
#include "cook/import/scene.h"

typedef struct cellar_surface_part {
    const cellar_scene_primitive *primitive; /* Borrowed. */
    cellar_affine matrix;                    /* To the model's space. */
    uint32_t paint;
    const float *tangent_uvs; /* If set, tangents that the file lacks are made from these. */
} cellar_surface_part;

typedef struct cellar_surface cellar_surface;

/* The parts hold fewer than 2^32 triangles, and lie within 2^30 lattice steps of the origin. */
cellar_surface *cellar_surface_new(const cellar_surface_part *parts, size_t count,
                                   int32_t lattice_log2);
void cellar_surface_free(cellar_surface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_surface, cellar_surface_free)

uint32_t cellar_surface_triangle_count(const cellar_surface *surface);
int32_t cellar_surface_lattice_log2(const cellar_surface *surface);

/* The corners of one triangle, in lattice steps. */
void cellar_surface_corners(const cellar_surface *surface, uint32_t triangle,
                            int32_t corners[3][3]);

/* Those triangles as a mesh, or with `triangles` NULL the first `count`. */
cellar_trimesh *cellar_surface_mesh(const cellar_surface *surface, const uint32_t *triangles,
                                    uint32_t count);

#endif
