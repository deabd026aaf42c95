#include "cook/steps/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Above the largest array, and above all the arrays, that a cell's simplification needs. */
    OWN_MAPPING_BYTES = 16 << 20,
    KEPT_BYTES = 32 << 20,
    KEPT_FOR_SPLATS_BYTES = 160 << 20,
};

void cellar_memory_keep_freed(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
}

void cellar_memory_keep_more(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, KEPT_FOR_SPLATS_BYTES);
#endif
}

void cellar_memory_prepare(void *bytes, size_t size) {
#ifdef MADV_POPULATE_WRITE
    const size_t into_page = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    /* Linux refuses this before 5.14, and then the pages come by faults. */
    (void)madvise((char *)bytes - into_page, into_page + size, MADV_POPULATE_WRITE);
#else
    (void)bytes;
    (void)size;
#endif
}
