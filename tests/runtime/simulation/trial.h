/* A seed from beginning to end: its world, its rough game, and the calm ones to compare with. */
#ifndef CELLAR_TESTS_SIMULATION_TRIAL_H
#define CELLAR_TESTS_SIMULATION_TRIAL_H

#include <stdbool.h>
#include <stdint.h>

/* Prints the seed, and fails the test if a promise is broken. Unless `threaded`, a seed does
 * exactly the same every time. */
void trial_run(uint32_t seed, bool threaded);

typedef struct trial_seeds {
    uint64_t first;
    uint64_t last;
} trial_seeds;

/* Seeds 1 to `count`, or those in CELLAR_SEEDS, as in "1234" or "1-100000". */
trial_seeds trial_choose_seeds(uint32_t count);

/* Runs those. */
void trial_run_range(uint32_t count, bool threaded);

#endif
