/* What can be streamed and what it costs, known before anything is read. Only its band count ever
 * changes. The planner sees the world through this alone. */
#ifndef CELLAR_RUNTIME_CATALOG_CATALOG_H
#define CELLAR_RUNTIME_CATALOG_CATALOG_H

#include "formats/manifest.h"
#include "runtime/catalog/banding.h"
#include "runtime/load/origins.h"

/* The two independent things that a cell is wanted for. */
typedef enum cellar_side { CELLAR_SIDE_DRAW, CELLAR_SIDE_PLAY, CELLAR_SIDE_COUNT } cellar_side;

typedef struct cellar_catalog_cell {
    uint64_t sole_bytes[CELLAR_SIDE_COUNT]; /* Of the blobs that no other closure has. */
    uint32_t batch_limit;                   /* The most batches that it can draw. */
    uint32_t collider_bytes;                /* Of the list of its colliders. */
} cellar_catalog_cell;

/* A texture's blobs, and a data asset's, form a chain that the host gets in order. */
typedef struct cellar_catalog_blob {
    const cellar_origin *origin;
    const cellar_provided_cell *recipe; /* What a provider makes it from, or NULL. */
    uint64_t chain;                     /* A hash of its whole chain, or 0. */
    uint32_t cost_bytes;
    uint32_t previous; /* In its chain, or CELLAR_NO_INDEX. */
} cellar_catalog_blob;

typedef struct cellar_catalog {
    cellar_manifest manifest;
    cellar_catalog_cell *cells; /* By entry. */
    cellar_catalog_blob *blobs;
    uint32_t *asset_blobs;  /* Each asset's, those of one side after those of the other... */
    uint32_t *asset_starts; /* ...and where those start, by asset and side; then the end. */
    uint64_t *data_digests; /* By asset: of the data that it is or needs. NULL for a provider. */
    /* For a host that takes no collision, if the world has some: the play closures without it. */
    uint32_t *play_blobs;
    uint32_t *play_starts;        /* By cell, and one more. */
    const cellar_banded **banded; /* By entry, NULL without splats; itself NULL if all are. */
    uint32_t band_count;          /* That is read: see banding.h. */
    uint64_t shared_bytes; /* Of all the blobs that several closures have, with every band. */
    uint64_t load_bytes;   /* The buffers of the largest single load. */
    uint32_t level_count;
    bool is_merged; /* From several folders. */
} cellar_catalog;

typedef struct cellar_closure {
    const uint32_t *blobs; /* A cell's are rising, which is by pak and offset; band by band. */
    uint32_t count;
} cellar_closure;

/* Is shown each manifest as it was read, before it is checked. */
typedef struct cellar_manifest_tap {
    void (*note)(void *user, const cellar_origin *origin, const void *bytes, size_t size);
    void *user;
} cellar_manifest_tap;

/* Reads the origins' manifests into `arena`, and merges them. A provider's starts empty. */
cellar_result cellar_catalog_load(cellar_catalog *catalog, const cellar_origins *origins,
                                  const cellar_manifest_tap *tap, cellar_arena *arena,
                                  cellar_error *error);

/* What a catalog has in common with the one that it follows. */
typedef struct cellar_kinship {
    const cellar_catalog *before;
    cellar_arena *arena; /* For the next. */
    uint32_t *twins; /* Of cellar_manifest_find_twins(), if the one manifest extends the other. */
} cellar_kinship;

/* The same as loading, and fills in the kinship, which spares checking again what has stayed. */
cellar_result cellar_catalog_load_next(cellar_catalog *catalog, const cellar_origins *origins,
                                       const cellar_manifest_tap *tap, cellar_kinship *kinship,
                                       cellar_arena *arena, cellar_error *error);

/* Adds the costs to a catalog that has its manifest and its blobs. False when out of memory. */
bool cellar_catalog_price(cellar_catalog *catalog, cellar_arena *arena, cellar_arena *scratch);

/* Equal for blobs of two catalogs that can stand for each other. Equal bytes are not enough in a
 * chain, which the host holds as one object: all of it must be equal. */
cellar_hash cellar_catalog_identity(const cellar_catalog *catalog, uint32_t blob);

/* Differs between two catalogs if an entity of this asset comes with other data. */
uint64_t cellar_catalog_data_digest(const cellar_catalog *catalog, uint64_t asset_id);

/* Whether the record is one of this manifest's own. */
bool cellar_manifest_has_record(const cellar_manifest *manifest, const cellar_blob_record *record);

/* An asset that is wanted apart from any cell is counted, held and loaded as a cell is. Its entry
 * comes after those of the cells, which are their indices, and stands for one wherever a cell's
 * closures, costs and holds are concerned. */
uint32_t cellar_catalog_asset_entry(const cellar_catalog *catalog, uint32_t asset);
uint32_t cellar_catalog_entry_count(const cellar_catalog *catalog);

cellar_closure cellar_catalog_closure(const cellar_catalog *catalog, uint32_t cell,
                                      cellar_side side);

/* NULL for an entry that draws no splats. */
const cellar_banded *cellar_catalog_banded(const cellar_catalog *catalog, uint32_t cell);

/* False for splats, or a band of them, past the band count. */
bool cellar_catalog_reads(const cellar_catalog *catalog, uint32_t blob);

/* These two are for the band count: without one, no cell has splats. */
uint64_t cellar_catalog_sole_bytes(const cellar_catalog *catalog, uint32_t cell, cellar_side side);
uint32_t cellar_catalog_splats(const cellar_catalog *catalog, uint32_t cell);

/* How many batches one cell can make of each of its parts. */
uint32_t cellar_geometry_group_limit(const cellar_geometry_record *geometry);

/* What comes before a cell's batches. */
enum { CELLAR_BATCHES_HEADER_BYTES = sizeof(cellar_draw_instance) + 5 * sizeof(uint64_t) };

bool cellar_catalog_has_play(const cellar_catalog *catalog, uint32_t cell);

/* What that side of a cell costs beside its closure: the list of its batches, or of its colliders.
 */
uint64_t cellar_catalog_own_bytes(const cellar_catalog *catalog, uint32_t cell, cellar_side side);

/* A layer's roots, as indices of cells. */
cellar_range cellar_catalog_roots(const cellar_catalog *catalog, uint32_t layer);

/* 0 inside. */
double cellar_bounds_distance(const cellar_bounds *bounds, const double point[3]);

/* Whether the whole box is behind one who looks that way from there. */
bool cellar_bounds_are_behind(const cellar_bounds *bounds, const double point[3],
                              const double direction[3]);

void cellar_bounds_widen(cellar_bounds *bounds, const cellar_bounds *other);

#endif
