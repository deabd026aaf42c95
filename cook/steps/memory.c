#include "cook/steps/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
    /* Above the largest array, and above all the arrays, that a cell's simplification needs. */
    OWN_MAPPING_BYTES = 16 << 20,
    KEPT_BYTES = 32 << 20,
    LARGE_PAGE_BYTES = 2 << 20,
};

void cellar_memory_keep_freed(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
}

void cellar_memory_use_large_pages(void *bytes, size_t size) {
    if (bytes == NULL || size < OWN_MAPPING_BYTES) {
        return;
    }
    const size_t skipped = -(uintptr_t)bytes % LARGE_PAGE_BYTES;
    const size_t length = (size - skipped) / LARGE_PAGE_BYTES * LARGE_PAGE_BYTES;
    madvise((uint8_t *)bytes + skipped, length, MADV_HUGEPAGE);
}
