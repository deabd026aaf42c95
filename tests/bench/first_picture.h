#ifndef CELLAR_TESTS_BENCH_FIRST_PICTURE_H
#define CELLAR_TESTS_BENCH_FIRST_PICTURE_H

#include "tests/bench/bench.h"

/* Times it for a viewer at the start of the world's route. */
void first_picture_report(bench *self, const bench_world *world);

#endif
