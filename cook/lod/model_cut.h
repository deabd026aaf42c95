/* Cuts a big model's triangles into a tree of balanced groups. No triangle is clipped. */
#ifndef CELLAR_COOK_LOD_MODEL_CUT_H
#define CELLAR_COOK_LOD_MODEL_CUT_H

#include "cook/geometry/surface.h"
#include "cook/steps/jobs.h"

enum { CELLAR_MODEL_CUT_MAX_CHILDREN = 4 };

typedef struct cellar_model_cut_node {
    const struct cellar_model_cut_node *parent;
    struct cellar_model_cut_node *children[CELLAR_MODEL_CUT_MAX_CHILDREN];
    uint32_t child_count;
    uint32_t triangle_count;
    uint32_t *triangles;     /* Of a leaf: which of the surface's. */
    cellar_numbering shared; /* Of a parent: the positions that its children may share. */
} cellar_model_cut_node;

/* `max_width` is in the model's units. */
cellar_model_cut_node *cellar_model_cut(const cellar_surface *surface, double max_width,
                                        cellar_jobs *jobs);
void cellar_model_cut_free(cellar_model_cut_node *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_model_cut_node, cellar_model_cut_free)

/* Whether triangles outside the node may have a corner at this lattice position. */
bool cellar_model_cut_is_shared(const cellar_model_cut_node *node, const int32_t position[3]);

#endif
