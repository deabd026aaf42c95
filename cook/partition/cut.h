/* Cuts a big model's triangles into a tree of balanced groups. No triangle is clipped. */
#ifndef CELLAR_COOK_PARTITION_CUT_H
#define CELLAR_COOK_PARTITION_CUT_H

#include "cook/geometry/surface.h"
#include "cook/steps/jobs.h"

enum { CELLAR_CUT_MAX_CHILDREN = 4 };

typedef struct cellar_cut_node {
    const struct cellar_cut_node *parent;
    struct cellar_cut_node *children[CELLAR_CUT_MAX_CHILDREN];
    uint32_t child_count;
    uint32_t triangle_count;
    uint32_t *triangles;     /* Of a leaf: which of the surface's. */
    cellar_numbering shared; /* Of a parent: the positions that its children may share. */
} cellar_cut_node;

/* Whether so many triangles over such a width are more than one cell should hold. */
bool cellar_cut_is_needed(uint64_t triangles, double width, double max_width);

/* `max_width` is in the model's units. */
cellar_cut_node *cellar_cut(const cellar_surface *surface, double max_width, cellar_jobs *jobs);
void cellar_cut_free(cellar_cut_node *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cut_node, cellar_cut_free)

/* Whether triangles outside the node may have a corner at this lattice position. */
bool cellar_cut_is_shared(const cellar_cut_node *node, const int32_t position[3]);

#endif
