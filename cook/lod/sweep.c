/* Garland and Heckbert's quadrics, with no queue: each sweep goes through the vertices in the order
 * of memory, and moves those that cost less than its threshold onto a neighbour. A vertex's cost
 * seldom falls, so it is worked out anew only once a threshold has passed the old one. */
#include "cook/lod/sweep.h"

#include "cook/lod/probes.h"

#include <float.h>
#include <string.h>

enum {
    /* With this many, a star is one cache line. */
    MAX_RING = 12,
    CACHE_LINE_BYTES = 64,
    THRESHOLD_SAMPLES = 1024,
    MAX_SWEEPS = 64,
};

/* The shares of the vertices that a sweep tries. Fewer is nearer to a queue's order, and slower. */
static const double MAX_SWEEP_SHARE = 0.4;
static const double MIN_SWEEP_SHARE = 0.03;

/* A triangle may not turn by more than 75 degrees in one step. */
static const float MIN_TURN_COSINE = 0.25f;

/* Of an edge's squared length, added to its cost, so that flat ground loses short edges first. */
static const float LENGTH_COST = 1e-6f;

typedef struct star {
    cellar_vec position; /* In the mesh's extents, which keeps every product in a float's range. */
    uint32_t count;      /* 0 if the vertex must stay, or is gone. */
    uint32_t ring[MAX_RING]; /* Its neighbours, in the triangles' turning order. */
} star;

/* The sum of squared distances to planes, weighted by area. It takes an offset from its own vertex:
 * with a common origin, a dense surface's errors would be lost in rounding. */
typedef struct quadric {
    cellar_vec squares;  /* xx, yy and zz. Their sum is the weight. */
    cellar_vec products; /* yz, zx and xy. */
    cellar_vec slope;    /* Half of the gradient at the vertex. */
    float constant;
} quadric;

typedef struct sweeper {
    star *stars;
    quadric *quadrics;
    float *costs;       /* As last worked out; infinite for a vertex that cannot move. */
    uint32_t *moved_to; /* Itself, while it is there. */
    uint32_t *movable;  /* The vertices of finite cost. */
    uint32_t movable_count;
    size_t wanted_count; /* Of collapses, each of which takes two triangles. */
    float highest_cost;
} sweeper;

static void clear_sweeper(sweeper *self) {
    g_aligned_free(self->stars);
    g_free(self->quadrics);
    g_free(self->costs);
    g_free(self->moved_to);
    g_free(self->movable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sweeper, clear_sweeper)

/* Half of the gradient of its terms of the second degree. */
static inline cellar_vec bend(const quadric *q, cellar_vec offset) {
    const float *s = q->squares.at;
    const float *p = q->products.at;
    const float *d = offset.at;
    return (cellar_vec){{s[0] * d[0] + p[2] * d[1] + p[1] * d[2],
                         p[2] * d[0] + s[1] * d[1] + p[0] * d[2],
                         p[1] * d[0] + p[0] * d[1] + s[2] * d[2]}};
}

static inline float quadric_at(const quadric *q, cellar_vec offset) {
    const cellar_vec twice_slope = cellar_vec_add(q->slope, q->slope);
    return cellar_vec_dot(offset, cellar_vec_add(bend(q, offset), twice_slope)) + q->constant;
}

/* `offset` leads from the vertex of `added` to that of `sum`. */
static void add_quadric(quadric *sum, const quadric *added, cellar_vec offset) {
    sum->squares = cellar_vec_add(sum->squares, added->squares);
    sum->products = cellar_vec_add(sum->products, added->products);
    sum->slope = cellar_vec_add(sum->slope, cellar_vec_add(added->slope, bend(added, offset)));
    sum->constant += quadric_at(added, offset);
}

static inline void find_spokes(const sweeper *self, const star *centre, cellar_vec *spokes) {
    for (uint32_t i = 0; i < centre->count; i++) {
        spokes[i] = cellar_vec_sub(self->stars[centre->ring[i]].position, centre->position);
    }
}

static quadric quadric_of_fan(const cellar_vec *spokes, uint32_t count) {
    quadric q = {0};
    cellar_vec last = spokes[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        const cellar_vec cross = cellar_vec_cross(last, spokes[i]);
        const cellar_vec unit =
            cellar_vec_scale(cross, 1 / sqrtf(cellar_vec_dot(cross, cross) + FLT_MIN));
        for (int axis = 0; axis < 3; axis++) {
            q.squares.at[axis] += cross.at[axis] * unit.at[axis];
            q.products.at[axis] += cross.at[(axis + 1) % 3] * unit.at[(axis + 2) % 3];
        }
        last = spokes[i];
    }
    return q;
}

/* The mean squared distance that each spoke's end has from the planes. Returns the least. */
static inline float price_spokes(const quadric *q, const cellar_vec *spokes, uint32_t count,
                                 float *costs) {
    const float per_weight = 1 / (q->squares.at[0] + q->squares.at[1] + q->squares.at[2] + FLT_MIN);
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        costs[i] = fabsf(quadric_at(q, spokes[i])) * per_weight +
                   LENGTH_COST * cellar_vec_dot(spokes[i], spokes[i]);
        least = MIN(least, costs[i]);
    }
    return least;
}

/* Where the vertex first is in the ring, or MAX_RING. The slots are compared four at a time. */
static inline uint32_t find_in_ring(const star *centre, uint32_t vertex) {
    typedef uint32_t four __attribute__((vector_size(4 * sizeof(uint32_t))));
    four bits = {0};
    for (uint32_t i = 0; i < MAX_RING; i += 4) {
        four slots;
        memcpy(&slots, &centre->ring[i], sizeof(slots));
        bits |= (four)(slots == vertex) & (four){1, 2, 4, 8} << i;
    }
    const uint32_t matches = (bits[0] | bits[1] | bits[2] | bits[3]) & ((1u << centre->count) - 1);
    return (uint32_t)__builtin_ctz(matches | 1u << MAX_RING);
}

/* The ring holds the start of each triangle's far edge, and `ends` its end. False unless those
 * edges make exactly one loop. */
static bool order_ring(star *centre, const uint32_t *ends) {
    const uint32_t count = centre->count;
    if (count < 3 || count > MAX_RING) {
        return false;
    }
    /* All are looked up first, so that no search waits for another. */
    uint32_t following[MAX_RING];
    for (uint32_t i = 0; i < count; i++) {
        following[i] = find_in_ring(centre, ends[i]);
    }
    uint32_t ordered[MAX_RING] = {0};
    uint32_t edge = 0;
    for (uint32_t i = 0; i < count; i++) {
        ordered[i] = centre->ring[edge];
        edge = following[edge];
        if (edge == MAX_RING || (edge == 0) != (i + 1 == count)) {
            return false;
        }
    }
    memcpy(centre->ring, ordered, sizeof(ordered));
    return true;
}

static inline void add_far_edge(sweeper *self, uint32_t *ends, uint32_t vertex, uint32_t start,
                                uint32_t end) {
    star *centre = &self->stars[vertex];
    const uint32_t slot = MIN(centre->count, MAX_RING - 1);
    centre->ring[slot] = start;
    ends[(size_t)vertex * MAX_RING + slot] = end;
    centre->count++;
}

static void make_stars(sweeper *self, const cellar_collapse *job, float extent) {
    for (size_t i = 0; i < job->vertex_count; i++) {
        self->stars[i] = (star){.position = cellar_vec_scale(job->positions[i], 1 / extent)};
    }
    g_autofree uint32_t *ends = g_new(uint32_t, job->vertex_count * MAX_RING);
    for (const uint32_t *at = job->indices; at < job->indices + job->index_count; at += 3) {
        add_far_edge(self, ends, at[0], at[1], at[2]);
        add_far_edge(self, ends, at[1], at[2], at[0]);
        add_far_edge(self, ends, at[2], at[0], at[1]);
    }

    for (uint32_t i = 0; i < job->vertex_count; i++) {
        star *centre = &self->stars[i];
        self->moved_to[i] = i;
        const bool is_locked = job->locks != NULL && job->locks[i];
        if (is_locked || !order_ring(centre, &ends[(size_t)i * MAX_RING])) {
            centre->count = 0;
            continue;
        }
        cellar_vec spokes[MAX_RING];
        float costs[MAX_RING];
        find_spokes(self, centre, spokes);
        self->quadrics[i] = quadric_of_fan(spokes, centre->count);
        self->costs[i] = price_spokes(&self->quadrics[i], spokes, centre->count, costs);
        self->movable[self->movable_count++] = i;
    }
}

/* A vertex's ring, turned to start at the neighbour that it would move to. The second and the last
 * are the wings: the far corners of the two triangles that would go. */
typedef struct move {
    uint32_t vertex;
    uint32_t count;
    uint32_t ring[MAX_RING];
    cellar_vec spokes[MAX_RING];
} move;

static bool turns_a_triangle(const move *way) {
    bool turns = false;
    for (uint32_t i = 1; i + 1 < way->count; i++) {
        const cellar_vec before = cellar_vec_cross(way->spokes[i], way->spokes[i + 1]);
        const cellar_vec after =
            cellar_vec_cross(cellar_vec_sub(way->spokes[i], way->spokes[0]),
                             cellar_vec_sub(way->spokes[i + 1], way->spokes[0]));
        const double along = cellar_vec_dot(before, after);
        const double squares =
            (double)cellar_vec_dot(before, before) * cellar_vec_dot(after, after);
        turns |= along * fabs(along) <= MIN_TURN_COSINE * MIN_TURN_COSINE * squares;
    }
    return turns;
}

/* Every ring must stay a loop that fits, and no new edge may be there already. Between two vertices
 * that stay it might be, even in another cell, so none is made there. */
static bool keeps_rings_whole(const sweeper *self, const move *way) {
    const star *target = &self->stars[way->ring[0]];
    const uint32_t joined_count = target->count + way->count - 4;
    if (self->stars[way->ring[1]].count == 3 || self->stars[way->ring[way->count - 1]].count == 3 ||
        (target->count > 0 && (joined_count < 3 || joined_count > MAX_RING))) {
        return false;
    }
    for (uint32_t i = 2; i + 1 < way->count; i++) {
        const star *other = &self->stars[way->ring[i]];
        const uint32_t found = target->count > 0 ? find_in_ring(target, way->ring[i])
                                                 : find_in_ring(other, way->ring[0]);
        if (found != MAX_RING || target->count + other->count == 0) {
            return false;
        }
    }
    return true;
}

/* Puts `added_count` vertices in the place of one. */
static inline void splice_ring(star *centre, uint32_t vertex, const uint32_t *added,
                               uint32_t added_count) {
    if (centre->count == 0) {
        return;
    }
    /* Whole rings are copied, since a copy of fixed size takes no loop. */
    const uint32_t at = find_in_ring(centre, vertex);
    uint32_t twice[2 * MAX_RING] = {0};
    memcpy(twice, centre->ring, sizeof(centre->ring));
    memcpy(&twice[centre->count], centre->ring, sizeof(centre->ring));
    memcpy(centre->ring, &twice[at + 1], sizeof(centre->ring));
    centre->count--;
    for (uint32_t i = 0; i < added_count; i++) {
        centre->ring[centre->count++] = added[i];
    }
}

static void make_move(sweeper *self, const move *way) {
    const uint32_t target = way->ring[0];
    splice_ring(&self->stars[way->ring[1]], way->vertex, NULL, 0);
    splice_ring(&self->stars[way->ring[way->count - 1]], way->vertex, NULL, 0);
    splice_ring(&self->stars[target], way->vertex, &way->ring[2], way->count - 3);
    for (uint32_t i = 2; i + 1 < way->count; i++) {
        star *other = &self->stars[way->ring[i]];
        for (uint32_t k = 0; k < MAX_RING; k++) {
            other->ring[k] = other->ring[k] == way->vertex ? target : other->ring[k];
        }
    }

    if (self->stars[target].count > 0) {
        add_quadric(&self->quadrics[target], &self->quadrics[way->vertex], way->spokes[0]);
    }
    self->stars[way->vertex].count = 0;
    self->moved_to[way->vertex] = target;
    self->wanted_count--;
}

/* Takes its cheapest sound move within the threshold. Returns its cost from now on. */
static float try_to_move(sweeper *self, uint32_t vertex, float threshold) {
    const star *centre = &self->stars[vertex];
    const uint32_t count = centre->count;
    cellar_vec spokes[MAX_RING];
    float costs[MAX_RING];
    find_spokes(self, centre, spokes);
    float least = price_spokes(&self->quadrics[vertex], spokes, count, costs);

    while (least <= threshold) {
        uint32_t cheapest = 0;
        for (uint32_t i = 0; i < count; i++) {
            cheapest = costs[i] == least ? i : cheapest;
        }
        move way = {.vertex = vertex, .count = count};
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t from = cheapest + i < count ? cheapest + i : cheapest + i - count;
            way.ring[i] = centre->ring[from];
            way.spokes[i] = spokes[from];
        }
        if (!turns_a_triangle(&way) && keeps_rings_whole(self, &way)) {
            make_move(self, &way);
            self->highest_cost = MAX(self->highest_cost, least);
            return INFINITY;
        }

        costs[cheapest] = INFINITY;
        least = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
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

static void sweep(sweeper *self, float threshold) {
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < self->movable_count && self->wanted_count > 0; i++) {
        const uint32_t vertex = self->movable[i];
        if (self->costs[vertex] <= threshold) {
            self->costs[vertex] = try_to_move(self, vertex, threshold);
        }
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
        .stars = g_aligned_alloc(count, sizeof(star), CACHE_LINE_BYTES),
        .quadrics = g_new(quadric, count),
        .costs = g_new(float, count),
        .moved_to = g_new(uint32_t, count),
        .movable = g_new(uint32_t, count),
        .wanted_count = (excess / 3 + 1) / 2,
    };
    /* A power of two, so that scaling rounds nothing. */
    const float extent = ldexpf(1, ilogbf(fmaxf(cellar_collapse_extent(job), FLT_MIN)));
    make_stars(&self, job, extent);

    const float max_error = MIN(job->max_error / extent, 1);
    const float max_cost = max_error * max_error;
    for (int i = 0; i < MAX_SWEEPS && self.wanted_count > 0; i++) {
        if (self.movable_count < self.wanted_count) {
            return 0;
        }
        sweep(&self, fminf(choose_threshold(&self), max_cost));
    }
    *error = sqrtf(self.highest_cost) * extent;
    return self.wanted_count == 0 ? list_triangles_left(&self, job, out) : 0;
}
