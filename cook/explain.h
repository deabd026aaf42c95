/* Says why each step of a cook was built: which of the things that it depends on differ from the
 * last cook's. */
#ifndef CELLAR_COOK_EXPLAIN_H
#define CELLAR_COOK_EXPLAIN_H

#include "cook/cells/graph.h"
#include "cook/receipt.h"

/* A line for each asset and cell that had a step built, and one for the paks. `last` may be NULL.
 * Files are named from the folder of `source`. The caller frees the lines. */
GStrv cellar_explain(const cellar_context *context, const cellar_graph *graph,
                     const cellar_receipt *last, const cellar_receipt *now, const char *source);

#endif
