/* An edge collapse with no queue: each sweep goes through the vertices in the order
 * of memory, and moves those that cost less than its threshold onto a neighbour. A vertex's cost
 * seldom falls, so it is worked out anew only once a threshold has passed the old one. */
#include "cook/lod/sweep.h"

#include "cook/geometry/percentile.h"
#include "cook/lod/quadric.h"
#include "cook/lod/star.h"

#include <float.h>
#include <glib.h>

enum {
    MAX_RING = CELLAR_STAR_MAX_RING,
    CACHE_LINE_BYTES = 64,
    THRESHOLD_SAMPLES = 1024,
    MAX_SWEEPS = 64,
    FETCHED_AHEAD = 3,
};

/* The shares of the vertices that a sweep tries. Fewer is nearer to a queue's order, and slower. */
static const double MAX_SWEEP_SHARE = 0.4;
static const double MIN_SWEEP_SHARE = 0.03;

/* A triangle may not turn by more than 75 degrees in one step. */
static const float MIN_TURN_COSINE = 0.25f;

/* Of an edge's squared length, added to its cost, so that flat ground loses short edges first. */
static const float LENGTH_COST = 1e-6f;

/* Positions are scaled to about this extent, which keeps every product in a float's range. */
static const float WORKING_EXTENT = 4096;

typedef struct sweeper {
    cellar_star *stars;
    cellar_quadric *quadrics;
    float *costs;       /* As last worked out; infinite for a vertex that cannot move. */
    uint32_t *moved_to; /* Itself, while it is there. */
    uint32_t *movable;  /* The vertices of finite cost. */
    uint32_t movable_count;
    uint32_t *tried;     /* Those of them that this sweep tries. */
    size_t wanted_count; /* Of collapses, each of which takes two triangles. */
    float highest_cost;
} sweeper;

static void clear_sweeper(sweeper *self) {
    g_aligned_free(self->stars);
    g_free(self->quadrics);
    g_free(self->costs);
    g_free(self->moved_to);
    g_free(self->movable);
    g_free(self->tried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sweeper, clear_sweeper)

/* From a vertex to its neighbours. After the last, the first is repeated to beyond the lanes' end.
 */
typedef struct spokes {
    uint32_t count;
    float x[MAX_RING + 1];
    float y[MAX_RING + 1];
    float z[MAX_RING + 1];
} spokes;

static inline cellar_vecs spokes_at(const spokes *all, uint32_t first) {
    return (cellar_vecs){cellar_floats_load(&all->x[first]), cellar_floats_load(&all->y[first]),
                         cellar_floats_load(&all->z[first])};
}

static inline void find_spokes(const sweeper *self, const cellar_star *centre, spokes *out) {
    out->count = centre->count;
    uint32_t first = 0;
    do {
        const float *ends[CELLAR_LANES];
        for (uint32_t lane = 0; lane < CELLAR_LANES; lane++) {
            const uint32_t slot = (first + lane) * (first + lane < centre->count);
            ends[lane] = self->stars[centre->ring[slot]].position.at;
        }
        const cellar_vecs positions = {{ends[0][0], ends[1][0], ends[2][0], ends[3][0]},
                                       {ends[0][1], ends[1][1], ends[2][1], ends[3][1]},
                                       {ends[0][2], ends[1][2], ends[2][2], ends[3][2]}};
        const cellar_vecs offsets = cellar_vecs_sub(positions, centre->position);
        cellar_floats_store(&out->x[first], offsets.x);
        cellar_floats_store(&out->y[first], offsets.y);
        cellar_floats_store(&out->z[first], offsets.z);
        first += CELLAR_LANES;
    } while (first < centre->count);
    out->x[first] = out->x[0];
    out->y[first] = out->y[0];
    out->z[first] = out->z[0];
}

static cellar_quadric quadric_of_fan(const spokes *all) {
    cellar_vecs squares = {0};
    cellar_vecs products = {0};
    for (uint32_t i = 0; i < all->count; i += CELLAR_LANES) {
        const cellar_vecs cross = cellar_vecs_cross(spokes_at(all, i), spokes_at(all, i + 1));
        const cellar_floats scale = 1 / cellar_floats_sqrt(cellar_vecs_dot(cross, cross) + FLT_MIN);
        const cellar_vecs unit = {cross.x * scale, cross.y * scale, cross.z * scale};
        squares.x += cross.x * unit.x;
        squares.y += cross.y * unit.y;
        squares.z += cross.z * unit.z;
        products.x += cross.y * unit.z;
        products.y += cross.z * unit.x;
        products.z += cross.x * unit.y;
    }
    return (cellar_quadric){
        .xx = cellar_floats_sum(squares.x),
        .yy = cellar_floats_sum(squares.y),
        .zz = cellar_floats_sum(squares.z),
        .yz = cellar_floats_sum(products.x),
        .zx = cellar_floats_sum(products.y),
        .xy = cellar_floats_sum(products.z),
    };
}

/* The mean squared distance that each spoke's end has from the planes. Returns the least. */
static inline float price_spokes(const cellar_quadric *quadric, const spokes *all,
                                 float costs[MAX_RING]) {
    const float per_weight = 1 / (cellar_quadric_weight(quadric) + FLT_MIN);
    float least = INFINITY;
    for (uint32_t i = 0; i < all->count; i += CELLAR_LANES) {
        const cellar_vecs ends = spokes_at(all, i);
        const cellar_floats errors = cellar_floats_abs(cellar_quadric_at(quadric, ends));
        const cellar_floats sums = errors * per_weight + LENGTH_COST * cellar_vecs_dot(ends, ends);
        cellar_floats_store(&costs[i], sums);
        least = MIN(least, cellar_floats_least(sums));
    }
    return least;
}

static void make_stars(sweeper *self, const cellar_collapse *job, float scale) {
    for (size_t i = 0; i < job->vertex_count; i++) {
        self->stars[i] = (cellar_star){.position = cellar_vec_scale(job->positions[i], scale)};
    }
    cellar_stars_link(self->stars, job->vertex_count, job->indices, job->index_count);

    spokes all = {0};
    float costs[MAX_RING];
    for (uint32_t i = 0; i < job->vertex_count; i++) {
        cellar_star *centre = &self->stars[i];
        self->moved_to[i] = i;
        if (job->locks != NULL && job->locks[i]) {
            centre->count = 0;
        }
        if (centre->count > 0) {
            find_spokes(self, centre, &all);
            self->quadrics[i] = quadric_of_fan(&all);
            self->costs[i] = price_spokes(&self->quadrics[i], &all, costs);
            self->movable[self->movable_count++] = i;
        }
    }
}

static inline cellar_vec spoke_at(const spokes *all, uint32_t slot) {
    return (cellar_vec){{all->x[slot], all->y[slot], all->z[slot]}};
}

/* If the vertex went along that spoke. The two triangles beside it would go, and do not count. */
static bool turns_a_triangle(const spokes *all, uint32_t slot) {
    const cellar_vec step = spoke_at(all, slot);
    uint32_t turned = 0;
    for (uint32_t i = 0; i < all->count; i += CELLAR_LANES) {
        const cellar_vecs starts = spokes_at(all, i);
        const cellar_vecs ends = spokes_at(all, i + 1);
        const cellar_vecs before = cellar_vecs_cross(starts, ends);
        const cellar_vecs after =
            cellar_vecs_cross(cellar_vecs_sub(starts, step), cellar_vecs_sub(ends, step));
        const cellar_floats along = cellar_vecs_dot(before, after);
        const cellar_floats least = MIN_TURN_COSINE * MIN_TURN_COSINE *
                                    cellar_vecs_dot(before, before) * cellar_vecs_dot(after, after);
        turned |= cellar_ints_bits(along * cellar_floats_abs(along) <= least) << i;
    }
    const uint32_t slot_before = (slot > 0 ? slot : all->count) - 1;
    const uint32_t staying = ((1u << all->count) - 1) & ~(1u << slot | 1u << slot_before);
    return (turned & staying) != 0;
}

/* A vertex's ring, turned to start at the neighbour that it would move to. The second and the last
 * are the wings: the far corners of the two triangles that would go. */
typedef struct move {
    uint32_t vertex;
    uint32_t count;
    uint32_t ring[MAX_RING];
} move;

/* Every ring must stay a loop that fits, and no new edge may be there already. Between two vertices
 * that stay it might be, even in another cell, so none is made there. */
static bool keeps_rings_whole(const sweeper *self, const move *way) {
    const cellar_star *target = &self->stars[way->ring[0]];
    const uint32_t joined_count = target->count + way->count - 4;
    if (self->stars[way->ring[1]].count == 3 || self->stars[way->ring[way->count - 1]].count == 3 ||
        (target->count > 0 && (joined_count < 3 || joined_count > MAX_RING))) {
        return false;
    }
    for (uint32_t i = 2; i + 1 < way->count; i++) {
        const cellar_star *other = &self->stars[way->ring[i]];
        const uint32_t found = target->count > 0 ? cellar_star_find(target, way->ring[i])
                                                 : cellar_star_find(other, way->ring[0]);
        if (found != MAX_RING || target->count + other->count == 0) {
            return false;
        }
    }
    return true;
}

static void make_move(sweeper *self, const move *way, cellar_vec step) {
    const uint32_t target = way->ring[0];
    cellar_star_splice(&self->stars[way->ring[1]], way->vertex, NULL, 0);
    cellar_star_splice(&self->stars[way->ring[way->count - 1]], way->vertex, NULL, 0);
    cellar_star_splice(&self->stars[target], way->vertex, &way->ring[2], way->count - 3);
    for (uint32_t i = 2; i + 1 < way->count; i++) {
        cellar_star_replace(&self->stars[way->ring[i]], way->vertex, target);
    }

    if (self->stars[target].count > 0) {
        cellar_quadric_add(&self->quadrics[target], &self->quadrics[way->vertex], step);
    }
    self->stars[way->vertex].count = 0;
    self->moved_to[way->vertex] = target;
    self->wanted_count--;
}

static uint32_t find_cost(const float costs[MAX_RING], float cost) {
    uint32_t matches = 0;
    for (uint32_t i = 0; i < MAX_RING; i += CELLAR_LANES) {
        matches |= cellar_ints_bits(cellar_floats_load(&costs[i]) == cost) << i;
    }
    return (uint32_t)__builtin_ctz(matches);
}

/* Takes its cheapest sound move within the threshold. Returns its cost from now on. */
static float try_to_move(sweeper *self, uint32_t vertex, float threshold, spokes *all) {
    const cellar_star *centre = &self->stars[vertex];
    float costs[MAX_RING] = {0};
    find_spokes(self, centre, all);
    float least = price_spokes(&self->quadrics[vertex], all, costs);

    while (least <= threshold) {
        const uint32_t slot = find_cost(costs, least);
        __builtin_prefetch(&self->quadrics[centre->ring[slot]]);
        move way = {.vertex = vertex, .count = centre->count};
        cellar_star_read_from(centre, slot, way.ring);
        if (!turns_a_triangle(all, slot) && keeps_rings_whole(self, &way)) {
            make_move(self, &way, spoke_at(all, slot));
            self->highest_cost = MAX(self->highest_cost, least);
            return INFINITY;
        }

        costs[slot] = INFINITY;
        least = INFINITY;
        for (uint32_t i = 0; i < centre->count; i++) {
            least = MIN(least, costs[i]);
        }
    }
    return least;
}

/* It tries no more vertices than are wanted, or the last sweep would thin only its first ones. */
static float choose_threshold(const sweeper *self) {
    float samples[THRESHOLD_SAMPLES];
    const size_t count = MIN(self->movable_count, THRESHOLD_SAMPLES);
    for (size_t i = 0; i < count; i++) {
        samples[i] = self->costs[self->movable[i * self->movable_count / count]];
    }
    const double share = (double)self->wanted_count / self->movable_count;
    return cellar_percentile(samples, count, CLAMP(share, MIN_SWEEP_SHARE, MAX_SWEEP_SHARE));
}

/* A cell's stars outgrow the processor's nearer caches. Slots past a ring's end are vertices too.
 */
static inline void fetch_early(const sweeper *self, uint32_t soon, uint32_t later) {
    __builtin_prefetch(&self->stars[later]);
    __builtin_prefetch(&self->quadrics[later]);
    for (uint32_t i = 0; i < 2 * CELLAR_LANES; i++) {
        __builtin_prefetch(&self->stars[self->stars[soon].ring[i]]);
    }
}

static void sweep(sweeper *self, float threshold) {
    /* Listing them first takes no branch, and lets their stars be fetched early. */
    uint32_t tried_count = 0;
    for (uint32_t i = 0; i < self->movable_count; i++) {
        self->tried[tried_count] = self->movable[i];
        tried_count += self->costs[self->movable[i]] <= threshold;
    }

    spokes all = {0};
    for (uint32_t i = 0; i < tried_count && self->wanted_count > 0; i++) {
        fetch_early(self, self->tried[MIN(i + FETCHED_AHEAD, tried_count - 1)],
                    self->tried[MIN(i + 2 * FETCHED_AHEAD, tried_count - 1)]);
        self->costs[self->tried[i]] = try_to_move(self, self->tried[i], threshold, &all);
    }

    uint32_t left_count = 0;
    for (uint32_t i = 0; i < self->movable_count; i++) {
        const uint32_t vertex = self->movable[i];
        self->movable[left_count] = vertex;
        left_count += self->costs[vertex] < INFINITY;
    }
    self->movable_count = left_count;
}

static size_t list_triangles_left(sweeper *self, const cellar_collapse *job, uint32_t *out) {
    uint32_t *moved_to = self->moved_to;
    for (size_t i = 0; i < job->vertex_count; i++) {
        while (moved_to[i] != moved_to[moved_to[i]]) {
            moved_to[i] = moved_to[moved_to[i]];
        }
    }
    size_t count = 0;
    for (const uint32_t *at = job->indices; at < job->indices + job->index_count; at += 3) {
        const uint32_t a = moved_to[at[0]];
        const uint32_t b = moved_to[at[1]];
        const uint32_t c = moved_to[at[2]];
        out[count] = a;
        out[count + 1] = b;
        out[count + 2] = c;
        count += 3 * (size_t)((a != b) & (b != c) & (c != a));
    }
    return count;
}

size_t cellar_sweep_run(const cellar_collapse *job, uint32_t *out, float *error) {
    const size_t count = job->vertex_count;
    const size_t excess = job->index_count - MIN(job->target_index_count, job->index_count);
    g_auto(sweeper) self = {
        .stars = g_aligned_alloc(count, sizeof(cellar_star), CACHE_LINE_BYTES),
        .quadrics = g_new(cellar_quadric, count),
        .costs = g_new(float, count),
        .moved_to = g_new(uint32_t, count),
        .movable = g_new(uint32_t, count),
        .tried = g_new(uint32_t, count),
        .wanted_count = (excess / 3 + 1) / 2,
    };
    /* A power of two, so that scaling rounds nothing. */
    const float extent = fmaxf(cellar_collapse_extent(job), WORKING_EXTENT * FLT_MIN);
    const float scale = ldexpf(WORKING_EXTENT, -ilogbf(extent));
    make_stars(&self, job, scale);

    const float max_error = MIN(job->max_error, extent) * scale;
    const float max_cost = max_error * max_error;
    for (int i = 0; i < MAX_SWEEPS && self.wanted_count > 0; i++) {
        if (self.movable_count < self.wanted_count) {
            return 0;
        }
        sweep(&self, fminf(choose_threshold(&self), max_cost));
    }
    *error = sqrtf(self.highest_cost) / scale;
    return self.wanted_count == 0 ? list_triangles_left(&self, job, out) : 0;
}
