/* A temporary file that has no name, and so outlives no cook, however that ends. Room that is given
 * back is used again. Threads: any may call these at once. */
#ifndef CELLAR_COOK_STEPS_SPILL_H
#define CELLAR_COOK_STEPS_SPILL_H

#include <glib.h>
#include <stdint.h>

typedef struct cellar_spill cellar_spill;

cellar_spill *cellar_spill_new(void);
void cellar_spill_free(cellar_spill *spill);

/* Sets aside `size` bytes from *offset. Returns the file, which is borrowed, or -1 with errno. */
int cellar_spill_take(cellar_spill *spill, uint64_t size, uint64_t *offset);

void cellar_spill_give_back(cellar_spill *spill, uint64_t size, uint64_t offset);

#endif
