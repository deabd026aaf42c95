/* A model's ever coarser versions, from which cells choose by error. */
#ifndef CELLAR_COOK_LOD_CHAIN_H
#define CELLAR_COOK_LOD_CHAIN_H

#include "cook/lod/encode.h"
#include "cook/lod/probes.h"
#include "cook/steps/jobs.h"

enum {
    CELLAR_LEVEL_FOR_INSTANCES = 1 << 0,
    CELLAR_LEVEL_FOR_PROXIES = 1 << 1, /* Its colours are baked. It lacks the kept materials... */
    CELLAR_LEVEL_BESIDE_PROXIES = 1 << 2, /* ...and this has only those. */
};

/* Among the levels for one use, triangles fall and errors rise. */
typedef struct cellar_level {
    cellar_range pieces;
    uint32_t triangles;
    float error; /* In the model's units. */
    uint32_t uses;
    cellar_range kept_pieces; /* Drawn with `pieces`, and counted in `triangles`. */
    float overhang;           /* How far merged splats reach past the model's bounds. */
} cellar_level;

/* All that is left of a model in a crowd. */
typedef struct cellar_model_outline {
    cellar_bounds bounds;
    float top_area;
    float side_area;
    cellar_vec top_color;
    cellar_vec side_color;
} cellar_model_outline;

typedef struct cellar_chain_desc {
    const cellar_trimesh *base;
    cellar_level base_level; /* The base as it is stored already. */
    bool is_cut;             /* The base is the top of a big model's tree. */
    uint32_t uses;           /* FOR_INSTANCES, FOR_PROXIES or both. Each gets a level. */
    const cellar_probes *probes;
    const cellar_palette *palette;
    /* If there are any, instances use these and no generated level. */
    cellar_trimesh *const *hand_made;
    uint32_t hand_made_count;
    cellar_jobs *jobs;
} cellar_chain_desc;

/* Adds the meshes to the draft, and returns their cellar_level by rising error: for instances, the
 * base first. */
GArray *cellar_chain_build(const cellar_chain_desc *desc, cellar_draft *draft,
                           cellar_model_outline *outline);

/* The same for a mesh of kept materials alone, whose levels are BESIDE_PROXIES. */
GArray *cellar_chain_build_kept(const cellar_chain_desc *desc, cellar_draft *draft);

#endif
