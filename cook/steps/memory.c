#include "cook/steps/memory.h"

#include <malloc.h>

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
