/* A cooked folder in memory, written record by record with the formats' own writers. */
#ifndef CELLAR_TESTS_SIMULATION_ARCHIVE_H
#define CELLAR_TESTS_SIMULATION_ARCHIVE_H

#include "formats/manifest.h"
#include "formats/splats.h"

#include <glib.h>

/* What a blob holds, for those who judge what the host was given. */
typedef struct blob_fact {
    uint32_t owner; /* The texture, data asset or terrain cell. */
    uint32_t mip;   /* The finest that it has rows of. */
    uint32_t collider_count;
    uint32_t degree; /* Of splats: so many bands follow them. */
} blob_fact;

typedef struct archive {
    uint32_t edition; /* How often it has been cooked again. */
    bool has_splats;  /* Without them, its cells state numbers of splats all the same. */
    cellar_world_record world;
    GArray *layers; /* Each holds the manifest's records of that name. */
    GArray *cells;
    GArray *geometries;
    GArray *parts;
    GArray *materials;
    GArray *textures;
    GArray *assets;
    GArray *nodes;
    GArray *dynamics;
    GArray *blobs;
    GArray *paks;
    GArray *indices;
    GString *text;
    GArray *facts; /* Of blob_fact, by blob. */
    GByteArray *open_pak;

    /* Whole once sealed. Any thread may then read them. */
    cellar_manifest manifest;
    GHashTable *files; /* From a name to GBytes. */
} archive;

archive *archive_new(void);
void archive_free(archive *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_free)

cellar_text_offset archive_add_text(archive *self, const char *text);
cellar_range archive_add_indices(archive *self, const uint32_t *indices, uint32_t count);

/* Returns the blob's index, which is the number of blobs before it. */
uint32_t archive_add_blob(archive *self, cellar_blob_kind kind, const void *payload,
                          size_t payload_bytes, size_t decoded_bytes, blob_fact fact);

/* Later blobs go into another pak. */
void archive_end_pak(archive *self);
void archive_seal(archive *self);

/* The last edition up to this one that changed a mesh or an entity, given its blob or its id. */
uint32_t archive_revision(uint32_t edition, uint64_t thing);

uint32_t archive_index(const archive *self, cellar_range range, uint32_t place);
blob_fact archive_fact(const archive *self, uint32_t blob);

#endif
