/* Which cells of a generation differ from those of the same name in the one before. */
#ifndef CELLAR_RUNTIME_GENERATION_CHANGES_H
#define CELLAR_RUNTIME_GENERATION_CHANGES_H

#include "runtime/generation/heir.h"

/* Sets `changed` in the heir's cells, and counts them. For the worker that has prepared it.
 * `twins` are those of their kinship, and may be NULL. */
void cellar_changes_mark(const cellar_heir *heir, const cellar_generation *before,
                         const uint32_t *twins);

#endif
