/* Ward's clustering, in passes: every group names the cheapest partner among the few that follow
 * it on the curve, and the cheapest of those pairs join. The cost is the cover that would move,
 * times the square of how far, so what is small, faint and alike goes first and edges go last. */
#include "cook/splats/groups.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    WINDOW = 8,
    LANES = 4,
    /* Costs are ranked by their floats' leading bits: to a quarter of a doubling. */
    RANK_SHIFT = 21,
    RANKS = 1 << (31 - RANK_SHIFT),
};

/* The share of the pairs that one pass considers. With less, pairs are chosen better and there
 * are more passes. */
static const double CONSIDERED = 0.6;

/* Moving cover costs this much among equal colours, and the square of their difference more. */
static const float COST_OF_SHAPE = 0.02f;

enum {
    POSITION = 0,
    SIZE = 3, /* The standard deviation along each axis of the asset. */
    COLOR = 6,
    WEIGHT = 9,
    TRAIT_COUNT,
};

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t whole_lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

enum { ALONE = 0, TAKEN = UINT8_MAX };

typedef struct clustering {
    uint32_t count;
    float *traits[TRAIT_COUNT]; /* Each has room for a window past the last group. */
    uint32_t *leaders;          /* Each group's first member. */
    uint32_t *joined_to;        /* For each member, an earlier one of its group, or itself. */

    /* A cost's bits, with the last ones saying how far ahead the partner is, less 1. */
    uint32_t *offers;
    uint32_t *by_cost;
    uint8_t *fates; /* ALONE, TAKEN, or how far ahead its partner is. */
} clustering;

static lanes load(const float *values) {
    lanes loaded;
    memcpy(&loaded, values, sizeof(loaded));
    return loaded;
}

static inline lanes square_distance(const clustering *self, int trait, uint32_t a, uint32_t b) {
    const lanes x = load(self->traits[trait] + a) - load(self->traits[trait] + b);
    const lanes y = load(self->traits[trait + 1] + a) - load(self->traits[trait + 1] + b);
    const lanes z = load(self->traits[trait + 2] + a) - load(self->traits[trait + 2] + b);
    return x * x + y * y + z * z;
}

/* For LANES groups from `first` on. */
static inline whole_lanes make_offers(const clustering *self, uint32_t first, int32_t ahead) {
    const uint32_t other = first + (uint32_t)ahead;
    const lanes weight = load(self->traits[WEIGHT] + first);
    const lanes other_weight = load(self->traits[WEIGHT] + other);
    const lanes moved = weight * (other_weight / (weight + other_weight));
    const lanes distance =
        square_distance(self, POSITION, first, other) + square_distance(self, SIZE, first, other);
    const lanes contrast = square_distance(self, COLOR, first, other) + COST_OF_SHAPE;
    const whole_lanes cost = (whole_lanes)(moved * distance * contrast);

    const whole_lanes is_past_end = (whole_lanes){0, 1, 2, 3} >= (int32_t)(self->count - other);
    return ((cost | is_past_end) & INT32_MAX & -WINDOW) | (ahead - 1);
}

static void find_partners(const clustering *self) {
    for (uint32_t first = 0; first < self->count; first += LANES) {
        whole_lanes best = make_offers(self, first, 1);
        for (int32_t ahead = 2; ahead <= WINDOW; ahead++) {
            const whole_lanes offers = make_offers(self, first, ahead);
            const whole_lanes is_better = offers < best;
            best = (offers & is_better) | (best & ~is_better);
        }
        memcpy(self->offers + first, &best, sizeof(best));
    }
}

/* The last group has nobody after it. */
static void rank_offers(const clustering *self) {
    uint32_t starts[RANKS + 1] = {0};
    for (uint32_t i = 0; i + 1 < self->count; i++) {
        starts[(self->offers[i] >> RANK_SHIFT) + 1]++;
    }
    for (uint32_t rank = 1; rank < RANKS; rank++) {
        starts[rank] += starts[rank - 1];
    }
    for (uint32_t i = 0; i + 1 < self->count; i++) {
        self->by_cost[starts[self->offers[i] >> RANK_SHIFT]++] = i;
    }
}

static void accept_offers(const clustering *self, uint32_t most) {
    memset(self->fates, ALONE, self->count);
    const uint32_t considered = MAX((uint32_t)((self->count - 1) * CONSIDERED), 1);
    for (uint32_t i = 0; i < considered && most > 0; i++) {
        const uint32_t first = self->by_cost[i];
        const uint32_t ahead = self->offers[first] % WINDOW + 1;
        /* Without a branch, which would be guessed wrong half the time. */
        const uint32_t is_free = (self->fates[first] | self->fates[first + ahead]) == ALONE;
        self->fates[first] |= (uint8_t)(is_free * ahead);
        self->fates[first + ahead] |= (uint8_t)(is_free * TAKEN);
        most -= is_free;
    }
}

static void join(const clustering *self, uint32_t first, uint32_t second) {
    float *const *traits = self->traits;
    traits[WEIGHT][first] += traits[WEIGHT][second];
    const float share = traits[WEIGHT][second] / traits[WEIGHT][first];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float *position = traits[POSITION + axis];
        float *size = traits[SIZE + axis];
        float *color = traits[COLOR + axis];
        const float gap = position[second] - position[first];
        const float own_part = size[first] * size[first] + share * gap * gap;
        position[first] += share * gap;
        size[first] = sqrtf((1 - share) * own_part + share * size[second] * size[second]);
        color[first] += share * (color[second] - color[first]);
    }
    self->joined_to[self->leaders[second]] = self->leaders[first];
}

/* Lists the groups whose fate lies in a range. The ranking's room is free by now. */
static uint32_t list_fates(const clustering *self, uint8_t least, uint8_t greatest) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        self->by_cost[count] = i;
        count += (uint8_t)(self->fates[i] - least) <= greatest - least;
    }
    return count;
}

static void join_pairs(clustering *self) {
    const uint32_t *listed = self->by_cost;
    const uint32_t pair_count = list_fates(self, 1, WINDOW);
    for (uint32_t i = 0; i < pair_count; i++) {
        join(self, listed[i], listed[i] + self->fates[listed[i]]);
    }

    const uint32_t count = list_fates(self, ALONE, WINDOW);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = listed[i];
#pragma GCC unroll 10
        for (int trait = 0; trait < TRAIT_COUNT; trait++) {
            self->traits[trait][i] = self->traits[trait][from];
        }
        self->leaders[i] = self->leaders[from];
    }
    self->count = count;
}

static void describe(const clustering *self, const cellar_member *members) {
    for (uint32_t i = 0; i < self->count; i++) {
        const cellar_splat_values *splat = members[i].splat;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            self->traits[POSITION + axis][i] = splat->position[axis];
            self->traits[SIZE + axis][i] = sqrtf(members[i].covariance.diagonal[axis]);
            self->traits[COLOR + axis][i] = CLAMP(splat->color[axis], 0, 1);
        }
        self->traits[WEIGHT][i] = members[i].weight;
        self->leaders[i] = i;
        self->joined_to[i] = i;
    }
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        for (uint32_t i = 0; i < WINDOW + LANES; i++) {
            self->traits[trait][self->count + i] = 1;
        }
    }
}

void cellar_members_group(const cellar_member *members, uint32_t count, uint32_t group_count,
                          uint32_t *groups) {
    const size_t room = (size_t)count + WINDOW + LANES;
    g_autofree float *traits = g_new(float, TRAIT_COUNT *room);
    g_autofree uint32_t *leaders = g_new(uint32_t, room);
    g_autofree uint32_t *offers = g_new(uint32_t, room);
    g_autofree uint32_t *by_cost = g_new(uint32_t, room);
    g_autofree uint8_t *fates = g_new(uint8_t, room);
    clustering self = {count, {NULL}, leaders, groups, offers, by_cost, fates};
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        self.traits[trait] = traits + trait * room;
    }
    describe(&self, members);

    while (self.count > group_count) {
        find_partners(&self);
        rank_offers(&self);
        accept_offers(&self, self.count - group_count);
        join_pairs(&self);
    }

    uint32_t next = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_leader = groups[i] == i;
        groups[i] = is_leader ? next : groups[groups[i]];
        next += is_leader;
    }
}
