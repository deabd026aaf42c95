/* The thorough check of a cooked folder: every pak, every blob, and the manifest against them. */
#ifndef CELLAR_COOK_INSPECT_VERIFY_H
#define CELLAR_COOK_INSPECT_VERIFY_H

#include "cook/inspect/cooked.h"

/* A message for each damaged or missing file; none if all is sound. The caller owns the list.
 * It holds one pak in memory at a time. */
GPtrArray *cellar_verify(const cellar_cooked *cooked);

#endif
