/* A tree of boxes over a mesh's triangles, for nearest points and rays. */
#ifndef CELLAR_COOK_GEOMETRY_BVH_H
#define CELLAR_COOK_GEOMETRY_BVH_H

#include "cook/geometry/trimesh.h"

typedef struct cellar_bvh cellar_bvh;

typedef struct cellar_bvh_hit {
    uint32_t triangle; /* CELLAR_NO_INDEX if there is none. */
    float distance;
    cellar_vec weights; /* Of the triangle's corners. */
} cellar_bvh_hit;

/* The hit's triangle is 0. */
cellar_bvh_hit cellar_triangle_nearest(const cellar_triangle *triangle, cellar_vec point);

/* It borrows nothing. */
cellar_bvh *cellar_bvh_new(const cellar_trimesh *mesh);
void cellar_bvh_free(cellar_bvh *bvh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_bvh, cellar_bvh_free)

cellar_bvh_hit cellar_bvh_nearest(const cellar_bvh *bvh, cellar_vec point);

/* The first triangle, front or back, between the two distances along a unit direction. */
cellar_bvh_hit cellar_bvh_cast(const cellar_bvh *bvh, cellar_vec origin, cellar_vec direction,
                               float from, float to);

#endif
