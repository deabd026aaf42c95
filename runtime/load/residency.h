/* What is in memory, who wants it, and the ledger that the budget is held against.
 *
 * A resource is one blob on its way through memory. It stands apart from the generation that names
 * it, so that it can serve the next one too. For the frame's thread alone. */
#ifndef CELLAR_RUNTIME_LOAD_RESIDENCY_H
#define CELLAR_RUNTIME_LOAD_RESIDENCY_H

#include "formats/pak.h"
#include "runtime/load/content.h"
#include "runtime/load/origins.h"

/* After this many failures in a row a load is still retried, but no longer waited for. */
enum { CELLAR_HOPELESS_FAILURES = 10 };

/* In every state but the first, a resource is charged. */
typedef enum cellar_resource_state {
    CELLAR_RESOURCE_ABSENT,
    CELLAR_RESOURCE_LOADING,
    CELLAR_RESOURCE_DECODED,   /* In the list `decoded`; without a pin, in `spare`. */
    CELLAR_RESOURCE_UPLOADING, /* In the list `with_host`. */
    CELLAR_RESOURCE_RESIDENT,  /* In the list `cached`, if it has no pin. */
    CELLAR_RESOURCE_RELEASING, /* In the list `with_host`. */
} cellar_resource_state;

typedef struct cellar_resource {
    const cellar_blob_record *blob;
    const cellar_pak_record *pak;       /* Where it is read from, or else... */
    const cellar_provided_cell *recipe; /* ...what it is made from. */
    const cellar_origin *origin;
    struct cellar_resource *previous; /* In its chain. Pinned while the host has this one. */
    struct cellar_resource *older;
    struct cellar_resource *newer;
    cellar_content *content;
    cellar_draw_texture held; /* The host's handle. A chain's is in its first resource. */
    double tried_s;           /* When its last load began or failed. */
    uint32_t pins;
    uint8_t state;       /* cellar_resource_state */
    uint8_t failures;    /* In a row. */
    uint8_t quick_loads; /* In a row, each soon after the last. */
    bool was_loaded : 1;
    unsigned rank : 7; /* A cellar_rank, while it is loading from a source with a queue. */
} cellar_resource;

typedef struct cellar_resource_list {
    cellar_resource *oldest;
    cellar_resource *newest;
    uint32_t count;
} cellar_resource_list;

typedef enum cellar_account {
    CELLAR_ACCOUNT_FIXED,
    CELLAR_ACCOUNT_MESHES,
    CELLAR_ACCOUNT_SPLATS,
    CELLAR_ACCOUNT_TEXTURES,
    CELLAR_ACCOUNT_DATA,
    CELLAR_ACCOUNT_ARRIVING,
    CELLAR_ACCOUNT_BUFFERS,
    CELLAR_ACCOUNT_COUNT,
} cellar_account;

typedef struct cellar_residency {
    const cellar_allocator *allocator;
    cellar_resource_list decoded;
    cellar_resource_list spare; /* Cached too, but the host never got them. */
    cellar_resource_list with_host;
    cellar_resource_list cached; /* Least recently wanted first. */
    uint64_t budget_bytes;
    uint64_t buffer_bytes; /* Kept free, so that one load can always start. */
    uint64_t accounts[CELLAR_ACCOUNT_COUNT];
    uint64_t charged_bytes; /* Their sum. */
    uint64_t peak_bytes;
    uint64_t promised_bytes; /* Wanted, and not charged yet. */
    uint64_t leaving_bytes;  /* Being released. */
    uint64_t cached_bytes;
    uint64_t shape_bytes;   /* Of the host's own, for those that are resident. */
    uint32_t missing_count; /* Resources that are wanted and not resident. */
} cellar_residency;

/* The wall: every charge after opening is preceded by this question. */
bool cellar_residency_has_room(const cellar_residency *residency, uint64_t bytes);
void cellar_residency_charge(cellar_residency *residency, cellar_account account, uint64_t bytes);
void cellar_residency_refund(cellar_residency *residency, cellar_account account, uint64_t bytes);

/* Whether something must go before all that is wanted can come. */
bool cellar_residency_is_crowded(const cellar_residency *residency);

/* What it is charged, or would be. For the host's shape that is the allowance until it is resident,
 * and then what the host has reported. */
uint64_t cellar_resource_cost(const cellar_resource *resource);

/* Entities, ground, data and collision, as against what is drawn. */
bool cellar_resource_is_for_play(const cellar_resource *resource);

void cellar_resource_pin(cellar_residency *residency, cellar_resource *resource);
void cellar_resource_unpin(cellar_residency *residency, cellar_resource *resource);

/* Keeps the lists and the ledger in step. Becoming absent frees the content, and the host's shape.
 */
void cellar_resource_move(cellar_residency *residency, cellar_resource *resource,
                          cellar_resource_state state);

/* Makes it absent, and counts the failure. */
void cellar_resource_fail(cellar_residency *residency, cellar_resource *resource, double now_s);

/* Absent, and not backing off after a failure. */
bool cellar_resource_may_load(const cellar_resource *resource, double now_s);

cellar_resource *cellar_resource_chain_start(cellar_resource *resource);

#endif
