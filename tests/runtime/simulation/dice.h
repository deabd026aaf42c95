/* Seeded chance. Unlike GRand, several threads may roll at once, and rolling orders nothing between
 * them: a lock here would hide the runtime's races from ThreadSanitizer. */
#ifndef CELLAR_TESTS_SIMULATION_DICE_H
#define CELLAR_TESTS_SIMULATION_DICE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    _Atomic uint64_t state;
} dice;

/* Each part has a stream of its own, so that one's rolls never shift another's. */
typedef enum dice_stream {
    DICE_WORLD,
    DICE_SCRIPT,
    DICE_FAULTS,
    DICE_DISK,
    DICE_HEAP,
    DICE_HOST,
    DICE_COOK,
    DICE_PROPS,
    DICE_SPLATS,
    DICE_HARMONICS,
} dice_stream;

void dice_seed(dice *self, uint32_t seed, dice_stream stream);
uint64_t dice_bits(dice *self);

/* Both ends can come up. */
uint32_t dice_int(dice *self, uint32_t least, uint32_t most);
double dice_real(dice *self, double least, double most);

/* Every order of magnitude is as likely. */
double dice_scale(dice *self, double least, double most);
bool dice_chance(dice *self, double share);

/* Zero half of the time: a fault that is always there hides those behind it. */
double dice_maybe(dice *self, double most);

/* Folds a value into a hash that depends on the order. */
uint64_t dice_digest(uint64_t digest, uint64_t value);

#endif
