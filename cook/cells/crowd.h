/* Many small things can no longer keep their shapes in a far cell, but must keep their cover and
 * colour. So those that share a bin of a grid become one clump: the largest of them, grown until it
 * covers what they all did and tinted to their mean colour. After Cook et al., "Stochastic
 * Simplification of Aggregate Detail", 2007. */
#ifndef CELLAR_COOK_CELLS_CROWD_H
#define CELLAR_COOK_CELLS_CROWD_H

#include "cook/partition/items.h"

typedef struct cellar_crowd cellar_crowd;

typedef struct cellar_clump {
    cellar_model *model;
    uint32_t level;
    uint32_t member_count;
    cellar_affine matrix; /* To the cell's origin, growth included. */
    cellar_affine for_normals;
    cellar_vec top_tint; /* To add to the colours of faces that look up, and of the others. */
    cellar_vec side_tint;
    float error_m;          /* Of the level alone, and of smearing the members' colours. */
    cellar_range triangles; /* In the merged mesh; for whoever merges them to set. */
} cellar_clump;

/* Of the items that have a model which can be merged. It borrows them. */
cellar_crowd *cellar_crowd_new(cellar_items items, const double origin[3]);
void cellar_crowd_free(cellar_crowd *crowd);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_crowd, cellar_crowd_free)

/* The triangles that cellar_crowd_clump() would give. The greater the error, the fewer. Past
 * what a cell can hold, they may not all be counted. */
uint64_t cellar_crowd_triangles(const cellar_crowd *crowd, double error_m);

/* Of cellar_clump. The error is an aim: measure what comes of it. */
GArray *cellar_crowd_clump(cellar_crowd *crowd, double error_m);

/* The distance from `mesh` within which nearly all of the crowd's authored surface lies, or
 * `least_m` if that is more. The mesh is of the clumps that were made last. */
float cellar_crowd_distance(const cellar_crowd *crowd, const GArray *clumps,
                            const cellar_trimesh *mesh, float least_m);

#endif
