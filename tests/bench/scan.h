/* A generated survey: irregular ground with overhangs, in which no triangle repeats. */
#ifndef CELLAR_TESTS_BENCH_SCAN_H
#define CELLAR_TESTS_BENCH_SCAN_H

/* Writes an authored world and its route.csv. A tile is a .glb of 1 km and 8 million triangles. */
void scan_write(const char *folder, unsigned tile_count);

#endif
