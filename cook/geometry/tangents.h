/* Tangents for a normal map whose mesh has none. They follow glTF: the tangent points where U
 * grows, and cross(normal, tangent) * handedness up the picture, where V falls. */
#ifndef CELLAR_COOK_GEOMETRY_TANGENTS_H
#define CELLAR_COOK_GEOMETRY_TANGENTS_H

#include "cook/geometry/trimesh.h"
#include "cook/import/scene.h"

typedef struct cellar_tangent {
    cellar_vec direction; /* Of any length; zero where the UVs cover no area. */
    bool is_left_handed;
} cellar_tangent;

typedef struct cellar_tangents cellar_tangents;

/* `uvs` is one of the primitive's sets. Both are borrowed. */
cellar_tangents *cellar_tangents_new(const cellar_scene_primitive *primitive, const float *uvs);
void cellar_tangents_free(cellar_tangents *tangents);

cellar_tangent cellar_tangents_of_face(const cellar_tangents *tangents, uint32_t triangle);

/* The mean of the faces of that handedness which meet at the vertex. */
cellar_vec cellar_tangents_of_vertex(const cellar_tangents *tangents, uint32_t vertex,
                                     bool is_left_handed);

/* Puts a vertex's tangent, if it has one, at a right angle to its normal. */
void cellar_tangent_straighten(cellar_vertex *vertex);

#endif
