/* Finds the slips in a cellar_world_desc that would otherwise pass for a wish for defaults. */
#ifndef CELLAR_RUNTIME_DESC_H
#define CELLAR_RUNTIME_DESC_H

#include <cellar.h>

/* Copies `given`, which may be NULL, older or newer. Fails if it has no path, or if it or a struct
 * that it leads to has no size. */
cellar_result cellar_desc_read(const cellar_world_desc *given, cellar_world_desc *out,
                               cellar_error *error);

#endif
