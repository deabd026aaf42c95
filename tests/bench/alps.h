/* Generated mountains, 60 km wide. */
#ifndef CELLAR_TESTS_BENCH_ALPS_H
#define CELLAR_TESTS_BENCH_ALPS_H

/* Writes an authored world and its route.csv. Its heightmap has `times` the samples of one that is
 * 4,097 wide. */
void alps_write(const char *folder, unsigned times);

#endif
