/* The connected parts of a mesh: triangles that share a position are on one island. */
#ifndef CELLAR_COOK_GEOMETRY_ISLANDS_H
#define CELLAR_COOK_GEOMETRY_ISLANDS_H

#include "cook/geometry/trimesh.h"

/* A union-find forest over the positions. An island has the number of its first place. */
typedef struct cellar_islands {
    cellar_numbering places;
    uint32_t *leader;
    uint32_t count;
} cellar_islands;

cellar_islands cellar_islands_find(const cellar_trimesh *mesh);
void cellar_islands_clear(cellar_islands *islands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_islands, cellar_islands_clear)

/* A quick bound on their count, which sees only the vertices that triangles share. */
uint32_t cellar_islands_at_most(const cellar_trimesh *mesh);

/* Below places.count. The vertex has one of the mesh's positions. */
uint32_t cellar_islands_number(const cellar_islands *islands, const cellar_vertex *vertex);

#endif
