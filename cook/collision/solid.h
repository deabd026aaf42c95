/* A solid: the collision shapes that are placed as one. */
#ifndef CELLAR_COOK_COLLISION_SOLID_H
#define CELLAR_COOK_COLLISION_SOLID_H

#include "cook/collision/soup.h"
#include "cook/lod/tree.h"

#define CELLAR_SOLIDS_TAG "SOLD"

typedef struct cellar_solid {
    uint64_t id;          /* 0 if it is a branch's. */
    double origin[3];     /* Its positions and bounds are relative to this. */
    cellar_bounds bounds; /* Empty if it has no shapes. */
    cellar_range blobs;   /* Of its product. */
} cellar_solid;

typedef struct cellar_solid_writer {
    cellar_draft *draft;
    uint64_t asset_id;
} cellar_solid_writer;

/* Adds the grains as the draft's next solid, of which `solid` gives the id and origin. */
void cellar_solid_write(const cellar_solid_writer *writer, const cellar_soup *soup,
                        cellar_grains grains, cellar_solid solid);

/* Adds a solid for each branch of a big model. Each grain goes to a leaf that is near it. */
void cellar_solid_write_branches(const cellar_solid_writer *writer, const cellar_soup *soup,
                                 const cellar_branch *branches, uint32_t branch_count);

#endif
