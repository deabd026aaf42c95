/* A generated city, so that the benchmarks need no data. */
#ifndef CELLAR_TESTS_BENCH_CITY_H
#define CELLAR_TESTS_BENCH_CITY_H

enum { CITY_PLACEMENTS = 100000 };

/* Writes an authored world and its route.csv. A city with more placements is wider, not denser,
 * and has the same middle and the same route. */
void city_write(const char *folder, unsigned placement_count);

/* Edits, each of which saves one file of a city of CITY_PLACEMENTS or more. `amount` is from 0 to
 * 1, and 0 is the city as it was written. */
void city_move_placement(const char *folder, double amount); /* The one next to the origin. */
void city_widen_model(const char *folder, double amount);    /* It stands on every 16th lot. */
void city_repaint_walls(const char *folder, double amount);  /* The one texture of all models. */

#endif
