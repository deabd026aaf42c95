#ifndef CELLAR_TESTS_BENCH_PAGER_H
#define CELLAR_TESTS_BENCH_PAGER_H

#include "tests/bench/bench.h"

/* Reports teleports, bytes, frame times and memory beside OpenSceneGraph's. */
void pager_compare(bench *self, const bench_world *world, bool has_targets);

#endif
