/* The cooker: an authored world in, a cooked folder out. */
#ifndef CELLAR_COOK_COOKER_H
#define CELLAR_COOK_COOKER_H

#include "cook/steps/inputs.h"
#include "cook/steps/progress.h"
#include "cook/steps/shard.h"
#include "cook/world/world.h"

typedef struct cellar_cook_outcome {
    bool is_written; /* With `keep_going` it may be, errors or not. For a shard: to the cache. */
    uint64_t cells;
    uint32_t levels;
    uint64_t placements;
    uint64_t triangles;
    uint64_t splats;
    uint64_t bytes;
    uint64_t built;        /* Cells; the others were reused. */
    uint64_t built_assets; /* Only of a shard, whose cells are those of its share. */
    double seconds;
    GStrv errors;
    GStrv warnings;
    GStrv explanations; /* Why each step was built. NULL unless asked for. */
} cellar_cook_outcome;

void cellar_cook_outcome_clear(cellar_cook_outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_cook_outcome, cellar_cook_outcome_clear)

/* A field left zero takes its default. The strings must outlive the cooker. */
typedef struct cellar_cooker_desc {
    const char *source;   /* Required: a world.json, a folder that holds one, or one model. */
    const char *output;   /* Required. */
    const char *cache;    /* Default: none. */
    const char *unsaved;  /* A folder as in cook/world/unsaved.h. Default: none. */
    uint64_t cache_bytes; /* Its cap. Default: CELLAR_STORE_DEFAULT_MAX_BYTES. */
    /* The path of `cellar`, whose workers read the models. Default: they are read in this process,
     * which a bad file may then bring down. */
    const char *program;
    double import_limit_s; /* For each worker. Default: one that grows with the bytes read. */
    uint32_t thread_count; /* Default: one for each core. */
    double cell_size_m;    /* Default: the world's. */
    cellar_source_up up;   /* For one model, like the scale. */
    double scale;
    const char *collision; /* Likewise, and as an asset's key of that name. May be NULL. */
    bool uncompressed_textures;
    bool keep_going; /* Writes the world without what is faulty. */
    bool explain;    /* Fills the outcome's explanations. */
    bool runs_once;  /* Spares getting ready for another run. */
    /* Builds only this share, into the cache, which it never prunes. The cooker runs once. */
    cellar_shard shard;

    /* Each run adds what it looks at, for a watch to follow. Borrowed. */
    cellar_inputs *inputs;
    /* Allows a run to publish a provisional generation before its last one, and is called on the
     * cooking thread when it has. The outcome is borrowed for the call. */
    void (*on_early)(void *user, const cellar_cook_outcome *outcome);
    void *user;
} cellar_cooker_desc;

typedef struct cellar_cooker cellar_cooker;

cellar_cooker *cellar_cooker_new(const cellar_cooker_desc *desc);
void cellar_cooker_free(cellar_cooker *cooker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cooker, cellar_cooker_free)

/* Unless the outcome is written, the output is as it was. Other threads may watch `progress`. */
cellar_cook_outcome cellar_cooker_run(cellar_cooker *cooker, cellar_progress *progress);

#endif
