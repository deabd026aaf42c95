/* A blob in memory, checked and decoded; and what that costs. Safe on any thread. */
#ifndef CELLAR_RUNTIME_LOAD_CONTENT_H
#define CELLAR_RUNTIME_LOAD_CONTENT_H

#include "formats/blob.h"
#include "formats/collision.h"
#include "formats/data_page.h"
#include "formats/draw_list.h"
#include "formats/play.h"
#include "formats/splats.h"
#include "formats/terrain.h"
#include "formats/texture.h"

#include <cellar.h>

typedef enum cellar_entity_mark {
    CELLAR_MARK_NONE, /* Not offered to the host, or passed over by it. */
    CELLAR_MARK_ACTIVE,
    /* Offered in the generation before. When its turn comes, it is one of the two above again. */
    CELLAR_MARK_CARRIED_ACTIVE,
    CELLAR_MARK_CARRIED_PASSED,
} cellar_entity_mark;

typedef struct cellar_content {
    size_t bytes; /* Of this struct with `kept`. */
    void *upload; /* What only the host needs: vertices, splats, texels, data. May be NULL. */
    size_t upload_bytes; /* The views' pointers into it dangle once it is shed. */
    uint64_t ticket;     /* While the host is finishing an upload or a release. */
    union {
        cellar_mesh_view mesh; /* Of terrain too. */
        cellar_splats_view splats;
        cellar_mips_view mips;
        cellar_page_view page;
        cellar_draw_list_view draw_list; /* Of colliders too. */
        cellar_collision_view solid;
        cellar_play_view play;
    };
    cellar_terrain_grid grid; /* Of terrain and ground. */
    uint8_t *marks;           /* Of a play blob: a cellar_entity_mark for each entity, packed. */
    cellar_handle shape;      /* What the host has made of a collision shape... */
    uint64_t shape_bytes;     /* ...and what it says that takes. */
    bool has_shape;
    uint64_t kept[]; /* What the runtime itself goes on reading. */
} cellar_content;

/* All that is allocated for the blob: what the budget is charged. */
uint64_t cellar_content_cost(const cellar_blob_record *blob);

/* The room that decoding needs beside the stored bytes and the content. */
uint32_t cellar_content_scratch_bytes(const cellar_blob_record *blob);

/* With room for `kept_bytes`, and for the rest of the blob in `upload`. NULL when out of memory. */
cellar_content *cellar_content_new(const cellar_blob_record *blob, size_t kept_bytes,
                                   const cellar_allocator *allocator);

/* Returns NULL on failure, with *problem set to a static text that completes "FILE: ". */
cellar_content *cellar_content_decode(const cellar_blob_record *blob, const void *stored,
                                      void *scratch, const cellar_allocator *allocator,
                                      const char **problem);

/* For a dry run: content with empty views, or NULL when out of memory. A play blob's view has no
 * entities, and counts as many as the blob has room for. */
cellar_content *cellar_content_stand_in(const cellar_blob_record *blob,
                                        const cellar_allocator *allocator);

cellar_entity_mark cellar_content_mark(const cellar_content *content, uint32_t entity);
void cellar_content_set_mark(cellar_content *content, uint32_t entity, cellar_entity_mark mark);

/* Frees `upload`, once the host has its own copy. */
void cellar_content_shed(cellar_content *content, const cellar_allocator *allocator);

/* NULL is allowed. */
void cellar_content_free(cellar_content *content, const cellar_allocator *allocator);

#endif
