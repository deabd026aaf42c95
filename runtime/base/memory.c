#include "runtime/base/memory.h"

#include "runtime/os/os.h"

#include <stdlib.h>
#include <string.h>

/* malloc keeps a heap for each worker, and holes in each: the process then outgrows the budget by
 * a third. From this size on, rounding up to pages wastes less. */
enum { MIN_MAPPED_BYTES = 128 << 10 };

/* Of a list: room for thousands of cells, so that a usual frame meets no fresh page. */
enum { LIST_END_BYTES = 4 * MIN_MAPPED_BYTES };

/* Two 64-bit fields, so that what follows is aligned as the allocator's own memory is. */
typedef struct cellar_arena_block {
    _Alignas(uint64_t) struct cellar_arena_block *next;
    uint64_t bytes;
} cellar_arena_block;

static void *system_allocate(void *user, size_t bytes) {
    (void)user;
    return bytes >= MIN_MAPPED_BYTES ? cellar_os_map(bytes) : malloc(bytes);
}

static void system_release(void *user, void *memory, size_t bytes) {
    (void)user;
    if (bytes >= MIN_MAPPED_BYTES) {
        cellar_os_unmap(memory, bytes);
    } else {
        free(memory);
    }
}

cellar_allocator cellar_allocator_choose(const cellar_allocator *given) {
    cellar_allocator allocator;
    cellar_struct_read(&allocator, sizeof(allocator), given);
    if (allocator.allocate == NULL || allocator.release == NULL) {
        allocator.allocate = system_allocate;
        allocator.release = system_release;
    }
    return allocator;
}

void *cellar_allocate(const cellar_allocator *allocator, size_t bytes) {
    return allocator->allocate(allocator->user, bytes);
}

static void *metered_allocate(void *user, size_t bytes);

static bool ends_at_system(const cellar_allocator *allocator) {
    while (allocator->allocate == metered_allocate) {
        allocator = ((const cellar_meter *)allocator->user)->inner;
    }
    return allocator->allocate == system_allocate;
}

void *cellar_allocate_to_fill(const cellar_allocator *allocator, size_t bytes) {
    void *memory = cellar_allocate(allocator, bytes);
    if (memory != NULL && bytes >= MIN_MAPPED_BYTES && ends_at_system(allocator)) {
        cellar_os_populate(memory, bytes);
    }
    return memory;
}

void cellar_free(const cellar_allocator *allocator, void *memory, size_t bytes) {
    if (memory != NULL) {
        allocator->release(allocator->user, memory, bytes);
    }
}

static void *metered_allocate(void *user, size_t bytes) {
    cellar_meter *meter = user;
    if (bytes > meter->limit_bytes - meter->bytes) {
        meter->has_refused = true;
        return NULL;
    }
    void *memory = cellar_allocate(meter->inner, bytes);
    meter->bytes += memory != NULL ? bytes : 0;
    return memory;
}

static void metered_release(void *user, void *memory, size_t bytes) {
    cellar_meter *meter = user;
    meter->bytes -= bytes;
    cellar_free(meter->inner, memory, bytes);
}

cellar_allocator cellar_meter_allocator(cellar_meter *meter) {
    return CELLAR_STRUCT(cellar_allocator, .user = meter, .allocate = metered_allocate,
                         .release = metered_release);
}

/* Mapped memory is zero already, so only the ends are brought in. */
static void *allocate_list(const cellar_allocator *allocator, size_t bytes) {
    uint8_t *memory = cellar_allocate(allocator, bytes);
    if (memory != NULL) {
        memset(memory, 0, LIST_END_BYTES);
        memset(memory + bytes - LIST_END_BYTES, 0, LIST_END_BYTES);
    }
    return memory;
}

static void *allocate_zeroed(const cellar_allocator *allocator, size_t bytes) {
    void *memory = cellar_allocate_to_fill(allocator, bytes);
    return memory != NULL ? memset(memory, 0, bytes) : NULL;
}

static void *take(cellar_arena *arena, size_t count, size_t element_bytes, bool is_list) {
    if (arena->failed || count > (SIZE_MAX - sizeof(cellar_arena_block)) / element_bytes) {
        arena->failed = true;
        return NULL;
    }

    const size_t bytes = sizeof(cellar_arena_block) + count * element_bytes;
    const bool is_sparse =
        is_list && bytes / 2 > LIST_END_BYTES && ends_at_system(arena->allocator);
    cellar_arena_block *block = is_sparse ? allocate_list(arena->allocator, bytes)
                                          : allocate_zeroed(arena->allocator, bytes);
    if (block == NULL) {
        arena->failed = true;
        return NULL;
    }
    *block = (cellar_arena_block){.next = arena->blocks, .bytes = bytes};
    arena->blocks = block;
    arena->bytes += bytes;
    return block + 1;
}

void *cellar_arena_take(cellar_arena *arena, size_t count, size_t element_bytes) {
    return take(arena, count, element_bytes, false);
}

void *cellar_arena_take_list(cellar_arena *arena, size_t count, size_t element_bytes) {
    return take(arena, count, element_bytes, true);
}

char *cellar_arena_copy_text(cellar_arena *arena, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = cellar_arena_take(arena, bytes, 1);
    return copy != NULL ? memcpy(copy, text, bytes) : NULL;
}

void cellar_arena_undo(cellar_arena *arena) {
    cellar_arena_block *block = arena->blocks;
    arena->blocks = block->next;
    arena->bytes -= block->bytes;
    cellar_free(arena->allocator, block, (size_t)block->bytes);
}

void cellar_arena_hand_over(cellar_arena *arena, cellar_arena *to) {
    cellar_arena_block *block = arena->blocks;
    arena->blocks = block->next;
    arena->bytes -= block->bytes;
    block->next = to->blocks;
    to->blocks = block;
    to->bytes += block->bytes;
}

void cellar_arena_clear(cellar_arena *arena) {
    while (arena->blocks != NULL) {
        cellar_arena_undo(arena);
    }
    arena->bytes = 0;
}

static uint32_t stated_size(const void *theirs) {
    uint32_t size = 0;
    if (theirs != NULL) {
        memcpy(&size, theirs, sizeof(size));
    }
    return size;
}

bool cellar_struct_lacks_size(const void *theirs) {
    return theirs != NULL && stated_size(theirs) < sizeof(uint32_t);
}

void cellar_struct_read(void *ours, size_t our_bytes, const void *theirs) {
    const size_t their_bytes = stated_size(theirs);
    memset(ours, 0, our_bytes);
    if (their_bytes > 0) {
        memcpy(ours, theirs, their_bytes < our_bytes ? their_bytes : our_bytes);
    }
    const uint32_t size = (uint32_t)our_bytes;
    memcpy(ours, &size, sizeof(size));
}

cellar_result cellar_struct_write(void *theirs, const void *ours, size_t our_bytes) {
    const uint32_t size = stated_size(theirs);
    if (size <= sizeof(size)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    memcpy(theirs, ours, size < our_bytes ? size : our_bytes);
    memcpy(theirs, &size, sizeof(size));
    return CELLAR_OK;
}
