/* Sander, Nehab and Barczak, "Fast Triangle Reordering for Vertex Locality and Reduced Overdraw",
 * 2007, with each fan taken in turning order. */
#include "cook/geometry/fans.h"

#include "formats/format.h"

#include <glib.h>

enum {
    /* How many vertices a GPU, and the index codec, can be trusted to remember. */
    CACHE_VERTICES = 16,
    /* Bounds the choice at a pole where thousands of faces meet. */
    MAX_CHOICES = 8,
};

/* A triangle as one of its corners sees it. */
typedef struct blade {
    uint32_t triangle;
    uint32_t next;
    uint32_t previous;
} blade;

typedef struct hub {
    uint32_t first_blade;
    uint32_t blade_count;
    uint32_t waiting_count; /* Of its blades, those not yet written. */
    uint32_t cached_at;     /* In cache misses. */
    uint32_t used_at;       /* In indices written. */
} hub;

typedef struct fanner {
    hub *hubs;
    blade *blades;
    bool *is_written; /* For each triangle. */
    uint32_t *out;
    uint32_t out_count;
    uint32_t miss_count;
    uint32_t *trail; /* The vertices passed, to go back to from a dead end. */
    uint32_t trail_count;
} fanner;

static void list_blades(fanner *self, const uint32_t *indices, uint32_t index_count,
                        uint32_t vertex_count) {
    for (uint32_t i = 0; i < index_count; i++) {
        self->hubs[indices[i]].waiting_count++;
    }
    for (uint32_t i = 1; i < vertex_count; i++) {
        self->hubs[i].first_blade = self->hubs[i - 1].first_blade + self->hubs[i - 1].waiting_count;
    }
    for (uint32_t triangle = 0; triangle < index_count / 3; triangle++) {
        const uint32_t *at = &indices[3 * (size_t)triangle];
        hub *const corners[3] = {&self->hubs[at[0]], &self->hubs[at[1]], &self->hubs[at[2]]};
        self->blades[corners[0]->first_blade + corners[0]->blade_count++] =
            (blade){triangle, at[1], at[2]};
        self->blades[corners[1]->first_blade + corners[1]->blade_count++] =
            (blade){triangle, at[2], at[0]};
        self->blades[corners[2]->first_blade + corners[2]->blade_count++] =
            (blade){triangle, at[0], at[1]};
    }
}

static inline void write_corner(fanner *self, uint32_t vertex) {
    hub *corner = &self->hubs[vertex];
    const bool is_miss = self->miss_count - corner->cached_at > CACHE_VERTICES;
    corner->cached_at = is_miss ? self->miss_count : corner->cached_at;
    self->miss_count += is_miss;
    self->trail[self->trail_count] = vertex;
    self->trail_count += is_miss;

    self->out[self->out_count++] = vertex;
    corner->used_at = self->out_count;
    corner->waiting_count--;
}

/* The blade beside the triangle that was written last. */
static uint32_t choose_blade(const fanner *self, const blade *blades, uint32_t count) {
    uint32_t best = 0;
    uint32_t latest = 0;
    for (uint32_t i = 0; i < MIN(count, MAX_CHOICES); i++) {
        const uint32_t used_at =
            MAX(self->hubs[blades[i].next].used_at, self->hubs[blades[i].previous].used_at);
        best = used_at > latest ? i : best;
        latest = MAX(latest, used_at);
    }
    return best;
}

static void write_fan(fanner *self, uint32_t centre) {
    blade *blades = &self->blades[self->hubs[centre].first_blade];
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->hubs[centre].blade_count; i++) {
        const blade found = blades[i];
        blades[count] = found;
        count += !self->is_written[found.triangle];
    }

    for (; count > 0; count--, blades++) {
        const uint32_t choice = choose_blade(self, blades, count);
        const blade chosen = blades[choice];
        blades[choice] = blades[0];
        /* A triangle that names the centre twice is two blades. */
        if (!self->is_written[chosen.triangle]) {
            self->is_written[chosen.triangle] = true;
            write_corner(self, centre);
            write_corner(self, chosen.next);
            write_corner(self, chosen.previous);
        }
    }
}

/* Of the last fan's corners, the oldest that will stay in the cache while its own fan is drawn. */
static uint32_t choose_centre(const fanner *self, uint32_t fan_start) {
    uint32_t best = CELLAR_NO_INDEX;
    uint32_t best_rank = 0;
    for (uint32_t i = fan_start; i < self->out_count; i++) {
        const hub *corner = &self->hubs[self->out[i]];
        const uint32_t age = self->miss_count - corner->cached_at;
        const bool will_stay = age + 2 * corner->waiting_count <= CACHE_VERTICES;
        const uint32_t rank = (corner->waiting_count > 0) * (1 + will_stay * age);
        best = rank > best_rank ? self->out[i] : best;
        best_rank = MAX(best_rank, rank);
    }
    return best;
}

static uint32_t go_back(fanner *self) {
    while (self->trail_count > 0) {
        const uint32_t vertex = self->trail[--self->trail_count];
        if (self->hubs[vertex].waiting_count > 0) {
            return vertex;
        }
    }
    return CELLAR_NO_INDEX;
}

void cellar_fans_order(const uint32_t *indices, uint32_t index_count, uint32_t vertex_count,
                       uint32_t *out) {
    g_autofree hub *hubs = g_new0(hub, vertex_count);
    g_autofree blade *blades = g_new(blade, index_count);
    g_autofree bool *is_written = g_new0(bool, index_count / 3);
    g_autofree uint32_t *trail = g_new(uint32_t, index_count);
    fanner self = {.hubs = hubs,
                   .blades = blades,
                   .is_written = is_written,
                   .miss_count = CACHE_VERTICES + 1,
                   .trail = trail};
    self.out = out;
    list_blades(&self, indices, index_count, vertex_count);

    for (uint32_t start = 0; start < vertex_count; start++) {
        uint32_t centre = hubs[start].waiting_count > 0 ? start : CELLAR_NO_INDEX;
        while (centre != CELLAR_NO_INDEX) {
            const uint32_t fan_start = self.out_count;
            write_fan(&self, centre);
            centre = choose_centre(&self, fan_start);
            centre = centre != CELLAR_NO_INDEX ? centre : go_back(&self);
        }
    }
}
