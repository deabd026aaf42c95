/* Where a world's content comes from: its base, and the mounts over it. Nothing here changes once
 * it is open, so any thread may read it. */
#ifndef CELLAR_RUNTIME_LOAD_ORIGINS_H
#define CELLAR_RUNTIME_LOAD_ORIGINS_H

#include "runtime/link/remote.h"
#include "runtime/load/folder.h"

typedef struct cellar_origin {
    cellar_folder folder; /* Its path is for messages too. */
    cellar_source source;
    cellar_remote *remote;           /* Behind the source, or NULL. */
    const cellar_provider *provider; /* In place of the source, or NULL. */
    const cellar_host *physics;      /* The host, if it takes collision. */
    uint32_t number;                 /* 0 for the base. */
    bool is_local;                   /* The source is its own folder. */
} cellar_origin;

typedef struct cellar_origins {
    cellar_origin *items; /* The base first. */
    uint32_t count;
    uint32_t link_count;
    uint32_t window;    /* Reads that may be under way at once: the least that any source allows. */
    bool blocks;        /* Some reads keep a worker waiting. */
    bool rgba_textures; /* The host's wish. */
    cellar_provider provider;
    cellar_files files;
    cellar_arena arena;
} cellar_origins;

/* `origins` is zeroed, and must not move afterwards. Close it even if this fails. */
cellar_result cellar_origins_open(cellar_origins *origins, const cellar_world_desc *desc,
                                  const cellar_allocator *allocator, cellar_error *error);
void cellar_origins_close(cellar_origins *origins);

/* What to charge for them: a bound, so that min_memory does not change when a folder is moved. */
uint64_t cellar_origins_bytes(const cellar_origins *origins);

#endif
