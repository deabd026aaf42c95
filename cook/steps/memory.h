/* Hints that spare the cook page faults, which would be a tenth of its time. They change no result.
 */
#ifndef CELLAR_COOK_STEPS_MEMORY_H
#define CELLAR_COOK_STEPS_MEMORY_H

#include <stddef.h>

/* Lets each thread keep what one step freed for the next. It holds for the whole process. */
void cellar_memory_keep_freed(void);

/* For a new allocation that is about to be filled whole. A small or NULL one is left as it is. */
void cellar_memory_use_large_pages(void *bytes, size_t size);

#endif
