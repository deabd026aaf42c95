#include "cook/splats/order.h"

#include <string.h>

enum {
    AXIS_BITS = 10,
    DIGITS = 3, /* Of AXIS_BITS each, in a place on the curve. */
    DIGIT_VALUES = 1 << AXIS_BITS,
    PLACE_SHIFT = 32, /* A key has the place above the spot's number. */

    /* A crowd that shares one place, as a whole capture may beside a far floater, gets a curve of
     * its own. */
    MAX_UNSORTED = 32,

    OCTANTS = 8,
    STATES = 3 * OCTANTS,
};

/* The curve through two levels of octants, for each way in which it may enter their cube. An entry
 * has the next state above the two digits, and is found by two bits each of x, y and z. */
typedef struct curve_table {
    uint16_t steps[STATES][OCTANTS * OCTANTS];
} curve_table;

static uint32_t rotate_left(uint32_t octant, uint32_t by) {
    return (octant << by % 3 | octant >> (3 - by % 3)) % OCTANTS;
}

/* Hamilton, "Compact Hilbert Indices", 2006. A state is a corner of entry and a direction. */
static uint32_t step_into(uint32_t octant, uint32_t *state) {
    static const uint8_t RANKS[OCTANTS] = {0, 1, 3, 2, 7, 6, 4, 5};
    static const uint8_t ENTRIES[OCTANTS] = {0, 0, 0, 3, 3, 6, 6, 5};
    static const uint8_t DIRECTIONS[OCTANTS] = {0, 1, 1, 2, 2, 1, 1, 0};
    const uint32_t entry = *state % OCTANTS;
    const uint32_t turn = *state / OCTANTS + 1;
    const uint32_t rank = RANKS[rotate_left(octant ^ entry, 3 - turn)];
    *state = (turn + DIRECTIONS[rank]) % 3 * OCTANTS + (entry ^ rotate_left(ENTRIES[rank], turn));
    return rank;
}

static uint32_t octant_at(uint32_t pairs, int bit) {
    return (pairs >> bit & 1) | (pairs >> (bit + 2) & 1) << 1 | (pairs >> (bit + 4) & 1) << 2;
}

static gpointer make_table(gpointer data) {
    curve_table *table = data;
    for (uint32_t first = 0; first < STATES; first++) {
        for (uint32_t pairs = 0; pairs < OCTANTS * OCTANTS; pairs++) {
            uint32_t state = first;
            const uint32_t high = step_into(octant_at(pairs, 1), &state);
            const uint32_t low = step_into(octant_at(pairs, 0), &state);
            table->steps[first][pairs] = (uint16_t)((state * OCTANTS + high) * OCTANTS + low);
        }
    }
    return table;
}

static uint32_t place_of(const curve_table *table, uint32_t x, uint32_t y, uint32_t z) {
    uint32_t place = 0;
    uint32_t state = 0;
#pragma GCC unroll 5
    for (int shift = AXIS_BITS - 2; shift >= 0; shift -= 2) {
        const uint32_t pairs = (x >> shift & 3) | (y >> shift & 3) << 2 | (z >> shift & 3) << 4;
        const uint32_t step = table->steps[state][pairs];
        place = place * OCTANTS * OCTANTS + step % (OCTANTS * OCTANTS);
        state = step / (OCTANTS * OCTANTS);
    }
    return place;
}

static void make_keys(cellar_spots spots, const cellar_bounds *bounds, uint64_t *keys) {
    static curve_table storage;
    static GOnce once = G_ONCE_INIT;
    const curve_table *table = g_once(&once, make_table, &storage);
    const double steps_per_unit = (DIGIT_VALUES - 1) / cellar_bounds_extent(bounds);
    for (uint32_t i = 0; i < spots.count; i++) {
        const float *at = spots.at[i].position;
        const uint64_t place =
            place_of(table, (uint32_t)((at[0] - bounds->min[0]) * steps_per_unit),
                     (uint32_t)((at[1] - bounds->min[1]) * steps_per_unit),
                     (uint32_t)((at[2] - bounds->min[2]) * steps_per_unit));
        keys[i] = place << PLACE_SHIFT | i;
    }
}

static void sort_by_digit(const uint64_t *keys, uint32_t count, int digit, uint64_t *sorted) {
    const int shift = PLACE_SHIFT + digit * AXIS_BITS;
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[(keys[i] >> shift) % DIGIT_VALUES + 1]++;
    }
    for (uint32_t value = 1; value < DIGIT_VALUES; value++) {
        starts[value] += starts[value - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[starts[(keys[i] >> shift) % DIGIT_VALUES]++] = keys[i];
    }
}

static void sort_crowds(cellar_spots spots, const uint64_t *keys) {
    uint32_t first = 0;
    for (uint32_t i = 1; i <= spots.count; i++) {
        if (i == spots.count || keys[i] >> PLACE_SHIFT != keys[first] >> PLACE_SHIFT) {
            if (i - first > MAX_UNSORTED) {
                cellar_spots_sort((cellar_spots){spots.at + first, i - first});
            }
            first = i;
        }
    }
}

void cellar_spots_sort(cellar_spots spots) {
    const cellar_bounds bounds = cellar_spots_bounds(spots);
    if (cellar_bounds_extent(&bounds) == 0) {
        return;
    }
    g_autofree uint64_t *room = g_new(uint64_t, 2 * (size_t)spots.count);
    uint64_t *keys[2] = {room, room + spots.count};
    make_keys(spots, &bounds, keys[0]);
    for (int digit = 0; digit < DIGITS; digit++) {
        sort_by_digit(keys[digit % 2], spots.count, digit, keys[1 - digit % 2]);
    }

    const uint64_t *sorted = keys[DIGITS % 2];
    g_autofree cellar_spot *before = g_memdup2(spots.at, spots.count * sizeof(cellar_spot));
    for (uint32_t i = 0; i < spots.count; i++) {
        spots.at[i] = before[(uint32_t)sorted[i]];
    }
    sort_crowds(spots, sorted);
}
