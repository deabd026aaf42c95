#include "tests/runtime/simulation/dice.h"

#include <math.h>

/* SplitMix64: Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014. */
static const uint64_t GAMMA = 0x9e3779b97f4a7c15;

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void dice_seed(dice *self, uint32_t seed, dice_stream stream) {
    atomic_init(&self->state, mix((uint64_t)stream << 32 | seed));
}

uint64_t dice_bits(dice *self) {
    return mix(atomic_fetch_add_explicit(&self->state, GAMMA, memory_order_relaxed) + GAMMA);
}

uint32_t dice_int(dice *self, uint32_t least, uint32_t most) {
    return least + (uint32_t)(dice_bits(self) % ((uint64_t)most - least + 1));
}

double dice_real(dice *self, double least, double most) {
    return least + (most - least) * 0x1p-53 * (double)(dice_bits(self) >> 11);
}

double dice_scale(dice *self, double least, double most) {
    return least * pow(most / least, dice_real(self, 0, 1));
}

bool dice_chance(dice *self, double share) {
    return share > 0 && dice_real(self, 0, 1) < share;
}

double dice_maybe(dice *self, double most) {
    return dice_chance(self, 0.5) ? dice_real(self, 0, most) : 0;
}

uint64_t dice_digest(uint64_t digest, uint64_t value) {
    return mix(digest + GAMMA) ^ value;
}
