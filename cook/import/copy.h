/* Fast ways to copy a file to the end of a file in memory. */
#ifndef CELLAR_COOK_IMPORT_COPY_H
#define CELLAR_COOK_IMPORT_COPY_H

#include <stdint.h>

typedef struct cellar_import_copy_desc {
    int source_fd; /* At its start. */
    uint64_t size;
    int target_fd;
    uint64_t target_offset; /* Of a page, at or past the target's end. */
    uint32_t thread_count;  /* 0 counts as 1. */
} cellar_import_copy_desc;

/* Returns how many bytes it copied, and leaves the source after them. Where it stops short, plain
 * reading and writing can take over, and tell the cause. */
uint64_t cellar_import_copy(const cellar_import_copy_desc *desc);

#endif
