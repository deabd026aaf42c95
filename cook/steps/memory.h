/* Tunes the C library's allocator for a cook. No result depends on it. */
#ifndef CELLAR_COOK_STEPS_MEMORY_H
#define CELLAR_COOK_STEPS_MEMORY_H

#include <stddef.h>

/* Lets each thread keep what one step freed for the next: page faults would otherwise be a tenth
 * of the cook's time. It holds for the whole process. */
void cellar_memory_keep_freed(void);

/* The same for the far larger arrays that merging splats goes through. */
void cellar_memory_keep_more(void);

/* Says that these bytes are about to be written for the first time. One call for many pages costs
 * far less than a fault for each. */
void cellar_memory_prepare(void *bytes, size_t size);

#endif
