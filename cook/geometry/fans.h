/* Puts triangles in an order that is quick to draw and small to store: in fans round one vertex
 * after another. Nearly each then shares an edge with the one before, which is what the mesh format
 * predicts from. meshoptimizer's orders either lack that or take several times as long. */
#ifndef CELLAR_COOK_GEOMETRY_FANS_H
#define CELLAR_COOK_GEOMETRY_FANS_H

#include <stdint.h>

/* `out` is as long as `indices`, and another array. Windings are kept. */
void cellar_fans_order(const uint32_t *indices, uint32_t index_count, uint32_t vertex_count,
                       uint32_t *out);

#endif
