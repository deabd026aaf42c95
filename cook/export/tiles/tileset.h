/* A whole cooked world as OGC 3D Tiles 1.1: a tile for each cell, under one for each layer. */
#ifndef CELLAR_COOK_EXPORT_TILES_TILESET_H
#define CELLAR_COOK_EXPORT_TILES_TILESET_H

#include "cook/export/tiles/globe.h"
#include "cook/inspect/cooked.h"
#include "cook/steps/progress.h"

/* About a megabyte of JSON. */
enum { CELLAR_TILESET_DEFAULT_SPLIT_CELLS = 4096 };

typedef struct cellar_tileset_desc {
    const cellar_cooked *cooked;
    const char *path;                /* Ends in ".json". Its folders are made. */
    const cellar_globe_place *globe; /* NULL leaves the world in its own coordinates. */
    bool gpu_instancing;
    /* A world of more cells has its subtrees in external tilesets. 0: the default above. */
    uint32_t split_cells;
    uint32_t thread_count;     /* 0: one for each core. */
    cellar_progress *progress; /* Required. It counts cells. */
} cellar_tileset_desc;

typedef struct cellar_tileset_totals {
    uint64_t tiles; /* With something to draw. */
    uint64_t bytes;
} cellar_tileset_totals;

/* The same world gives the same bytes. A failure leaves an earlier export as it was. */
bool cellar_tileset_export(const cellar_tileset_desc *desc, cellar_tileset_totals *totals,
                           GError **error);

#endif
