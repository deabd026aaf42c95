/* Allocation through the host's allocator, and the copying of public structs of any age. */
#ifndef CELLAR_RUNTIME_BASE_MEMORY_H
#define CELLAR_RUNTIME_BASE_MEMORY_H

#include <cellar.h>

/* A copy of `given`, or the system's if it is NULL or incomplete. */
cellar_allocator cellar_allocator_choose(const cellar_allocator *given);

void *cellar_allocate(const cellar_allocator *allocator, size_t bytes);

/* The same, for memory that this thread is about to write all of. */
void *cellar_allocate_to_fill(const cellar_allocator *allocator, size_t bytes);

/* NULL is allowed. */
void cellar_free(const cellar_allocator *allocator, void *memory, size_t bytes);

/* Counts what is allocated through it, and refuses to pass a limit. For one thread at a time. */
typedef struct cellar_meter {
    const cellar_allocator *inner;
    uint64_t limit_bytes;
    uint64_t bytes;
    bool has_refused;
} cellar_meter;

/* Borrows the meter. What it allocates may be freed through `inner`. */
cellar_allocator cellar_meter_allocator(cellar_meter *meter);

/* Tables that live and die together. Take them all, then look at `failed` once. */
typedef struct cellar_arena {
    const cellar_allocator *allocator;
    struct cellar_arena_block *blocks;
    uint64_t bytes;
    bool failed;
} cellar_arena;

/* Zeroed, or NULL on failure. */
void *cellar_arena_take(cellar_arena *arena, size_t count, size_t element_bytes);

/* The same for a list with room for every cell, which is filled from its ends and seldom far. The
 * system's pages between come when they are written: in a large world they are megabytes.
 */
void *cellar_arena_take_list(cellar_arena *arena, size_t count, size_t element_bytes);

char *cellar_arena_copy_text(cellar_arena *arena, const char *text);

/* Frees what was taken last. */
void cellar_arena_undo(cellar_arena *arena);

/* Moves what was taken last to an arena with the same allocator. */
void cellar_arena_hand_over(cellar_arena *arena, cellar_arena *to);

void cellar_arena_clear(cellar_arena *arena);

/* Whether the caller gave a struct and forgot its size, so that none of its fields would count. */
bool cellar_struct_lacks_size(const void *theirs);

/* Copies the caller's struct, which may be NULL, older or newer; missing fields become zero. */
void cellar_struct_read(void *ours, size_t our_bytes, const void *theirs);

/* Fills as much as the caller's struct holds. Fails if it is NULL or its size is not set. */
cellar_result cellar_struct_write(void *theirs, const void *ours, size_t our_bytes);

#endif
