/* The order of loads: roots, play, then coarse before fine and near before far, then prefetch. */
#ifndef CELLAR_RUNTIME_LOAD_REQUESTS_H
#define CELLAR_RUNTIME_LOAD_REQUESTS_H

#include "runtime/generation/generation.h"
#include "runtime/load/loader.h"
#include "runtime/viewers.h"

/* Asks the loader for what the plan lacks until it is full. Returns the most urgent cell that is
 * incomplete, or CELLAR_NO_INDEX. */
uint32_t cellar_requests_make(cellar_generation *generation, const cellar_viewers *viewers,
                              cellar_loader *loader);

#endif
