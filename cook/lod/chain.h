/* A model's ever coarser versions, from which cells choose by error. */
#ifndef CELLAR_COOK_LOD_CHAIN_H
#define CELLAR_COOK_LOD_CHAIN_H

#include "cook/lod/encode.h"
#include "cook/lod/probes.h"

#define CELLAR_LEVELS_TAG "LEVL"
#define CELLAR_OUTLINE_TAG "OUTL"

enum {
    CELLAR_LEVEL_FOR_INSTANCES = 1 << 0,
    CELLAR_LEVEL_FOR_PROXIES = 1 << 1, /* Its colours are baked. */
};

/* Among the levels for one use, triangles fall and errors rise. Each use has at least one. */
typedef struct cellar_level {
    cellar_range pieces;
    uint32_t triangles;
    float error; /* In the model's units. */
    uint32_t uses;
} cellar_level;

/* All that is left of a model in a crowd. */
typedef struct cellar_outline {
    float top_area;
    float side_area;
    cellar_vec top_color;
    cellar_vec side_color;
} cellar_outline;

typedef struct cellar_chain_desc {
    const cellar_trimesh *base;
    cellar_level base_level; /* The base as it is stored already. */
    bool is_cut;             /* The base is the top of a big model's tree. */
    const cellar_probes *probes;
    const cellar_palette *palette;
    /* If there are any, instances use these and no generated level. */
    cellar_trimesh *const *hand_made;
    uint32_t hand_made_count;
} cellar_chain_desc;

/* Adds the levels, the base first, and the outline. */
void cellar_chain_build(const cellar_chain_desc *desc, cellar_draft *draft);

#endif
