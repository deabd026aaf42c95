/* A generated city, so that the benchmarks need no data. */
#ifndef CELLAR_TESTS_BENCH_CITY_H
#define CELLAR_TESTS_BENCH_CITY_H

/* Writes an authored world and its route.csv. A city with more placements is wider, not denser,
 * and has the same middle and the same route. */
void city_write(const char *folder, unsigned placement_count);

#endif
