#include "cook/lod/model_cut.h"

#include "cook/geometry/percentile.h"
#include "cook/lod/limits.h"

enum {
    /* Cutting something lighter for its width alone would cost more draws than it saves. */
    MIN_WIDE_TRIANGLES = 4096,
    MEDIAN_SAMPLES = 1023,
    TRIANGLES_PER_JOB = 1 << 18,
    RADIX_BITS = 11,
    RADIX = 1 << RADIX_BITS,
};

/* A triangle as a box, in lattice steps. */
typedef struct speck {
    cellar_vec centre;
    float radius;
    uint32_t triangle;
} speck;

typedef struct speck_span {
    speck *specks;
    uint32_t count;
} speck_span;

typedef struct cutter {
    const cellar_surface *surface;
    cellar_jobs *jobs;
    double max_width_steps;
    speck_span all;
} cutter;

/* Whether so many triangles over such a width are more than one cell should hold. */
static bool exceeds_a_cell(uint64_t triangles, double width, double max_width) {
    return triangles > CELLAR_CELL_MAX_TRIANGLES ||
           (triangles > MIN_WIDE_TRIANGLES && width > max_width);
}

static void make_specks(void *data, size_t job) {
    const cutter *self = data;
    const size_t end = MIN((job + 1) * TRIANGLES_PER_JOB, self->all.count);
    for (size_t i = job * TRIANGLES_PER_JOB; i < end; i++) {
        int32_t corners[3][3];
        cellar_surface_corners(self->surface, (uint32_t)i, corners);
        speck made = {.triangle = (uint32_t)i};
        for (int axis = 0; axis < 3; axis++) {
            const float a = (float)corners[0][axis];
            const float b = (float)corners[1][axis];
            const float c = (float)corners[2][axis];
            const float low = MIN(a, MIN(b, c));
            const float high = MAX(a, MAX(b, c));
            made.centre.at[axis] = (low + high) / 2;
            /* The whole side and not half of it, which more than covers rounding. */
            made.radius = MAX(made.radius, high - low);
        }
        self->all.specks[i] = made;
    }
}

static const speck *sample_of(speck_span span, size_t index, size_t sample_count) {
    return &span.specks[index * span.count / sample_count];
}

static cellar_bounds sample_bounds(speck_span span) {
    const size_t count = MIN(span.count, MEDIAN_SAMPLES);
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) {
        cellar_bounds_add_vec(&bounds, sample_of(span, i, count)->centre);
    }
    return bounds;
}

static bool is_too_much(const cutter *self, speck_span span) {
    const cellar_bounds bounds = sample_bounds(span);
    return exceeds_a_cell(span.count, cellar_bounds_extent(&bounds), self->max_width_steps);
}

/* The exact median, by Hoare's selection. An estimate would leave some leaves just over the limit,
 * and each of those would need a parent of its own. */
static void select_median(speck_span span, int axis) {
    const ptrdiff_t wanted = span.count / 2;
    ptrdiff_t first = 0;
    ptrdiff_t last = (ptrdiff_t)span.count - 1;
    while (first < last) {
        const speck_span rest = {&span.specks[first], (uint32_t)(last - first + 1)};
        const size_t count = MIN(rest.count / 16 + 1, MEDIAN_SAMPLES);
        float samples[MEDIAN_SAMPLES];
        for (size_t i = 0; i < count; i++) {
            samples[i] = sample_of(rest, i, count)->centre.at[axis];
        }
        const float pivot =
            cellar_percentile(samples, count, (double)(wanted - first) / rest.count);

        ptrdiff_t low = first;
        ptrdiff_t high = last;
        while (low <= high) {
            while (span.specks[low].centre.at[axis] < pivot) {
                low++;
            }
            while (span.specks[high].centre.at[axis] > pivot) {
                high--;
            }
            if (low <= high) {
                const speck swapped = span.specks[low];
                span.specks[low++] = span.specks[high];
                span.specks[high--] = swapped;
            }
        }
        first = high < wanted ? low : first;
        last = wanted < low ? high : last;
    }
}

/* If triangles on both sides share a corner, one of them reaches across the plane to it. */
static void note_shared(const cutter *self, speck_span span, int axis, cellar_numbering *shared) {
    const float plane = span.specks[span.count / 2].centre.at[axis];
    for (uint32_t i = 0; i < span.count; i++) {
        const speck *near = &span.specks[i];
        if (fabsf(near->centre.at[axis] - plane) > near->radius) {
            continue;
        }
        int32_t corners[3][3];
        cellar_surface_corners(self->surface, near->triangle, corners);
        for (int k = 0; k < 3; k++) {
            const float coordinate = (float)corners[k][axis];
            if (i < span.count / 2 ? coordinate >= plane : coordinate <= plane) {
                cellar_numbering_add(shared, corners[k]);
            }
        }
    }
}

typedef struct halving {
    const cutter *cutter;
    speck_span span;
    speck_span halves[2];
    cellar_numbering shared;
} halving;

static void halve(void *halvings, size_t index) {
    halving *job = (halving *)halvings + index;
    const speck_span span = job->span;
    const cellar_bounds bounds = sample_bounds(span);
    const int axis = cellar_bounds_longest_axis(&bounds);
    select_median(span, axis);
    job->shared = cellar_numbering_make(3 * sizeof(int32_t), 0);
    note_shared(job->cutter, span, axis, &job->shared);
    job->halves[0] = (speck_span){span.specks, span.count / 2};
    job->halves[1] = (speck_span){span.specks + span.count / 2, span.count - span.count / 2};
}

/* Returns the positions that the quarters may share. */
static cellar_numbering quarter(const cutter *self, speck_span span, speck_span out[4]) {
    halving whole = {.cutter = self, .span = span};
    halve(&whole, 0);
    halving halves[2] = {{.cutter = self, .span = whole.halves[0]},
                         {.cutter = self, .span = whole.halves[1]}};
    cellar_jobs_for_each(self->jobs, 2, halve, halves);

    for (size_t i = 0; i < 2; i++) {
        out[2 * i] = halves[i].halves[0];
        out[2 * i + 1] = halves[i].halves[1];
        for (size_t k = 0; k < halves[i].shared.count; k++) {
            cellar_numbering_add(&whole.shared, &halves[i].shared.keys[3 * k]);
        }
        cellar_numbering_clear(&halves[i].shared);
    }
    return whole.shared;
}

/* In the file's order, in which neighbours lie near each other in memory: every later step is the
 * faster for it. A radix sort, as comparing would cost more than that saves. */
static uint32_t *list_triangles(speck_span span) {
    uint32_t *triangles = g_new(uint32_t, span.count);
    g_autofree uint32_t *spare = g_new(uint32_t, span.count);
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        triangles[i] = span.specks[i].triangle;
        lowest = MIN(lowest, triangles[i]);
        highest = MAX(highest, triangles[i]);
    }

    for (uint32_t shift = 0; shift < 32 && (highest - lowest) >> shift != 0; shift += RADIX_BITS) {
        uint32_t starts[RADIX + 1] = {0};
        for (uint32_t i = 0; i < span.count; i++) {
            starts[((triangles[i] - lowest) >> shift) % RADIX + 1]++;
        }
        for (uint32_t digit = 1; digit < RADIX; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (uint32_t i = 0; i < span.count; i++) {
            spare[starts[((triangles[i] - lowest) >> shift) % RADIX]++] = triangles[i];
        }
        uint32_t *sorted = spare;
        spare = triangles;
        triangles = sorted;
    }
    return triangles;
}

typedef struct child_cuts {
    const cutter *cutter;
    cellar_model_cut_node *parent;
    speck_span spans[CELLAR_MODEL_CUT_MAX_CHILDREN];
} child_cuts;

static cellar_model_cut_node *cut_span(const cutter *self, speck_span span,
                                       const cellar_model_cut_node *parent);

static void cut_child(void *data, size_t index) {
    child_cuts *cuts = data;
    cuts->parent->children[index] = cut_span(cuts->cutter, cuts->spans[index], cuts->parent);
}

static cellar_model_cut_node *cut_span(const cutter *self, speck_span span,
                                       const cellar_model_cut_node *parent) {
    cellar_model_cut_node *node = g_new0(cellar_model_cut_node, 1);
    node->parent = parent;
    node->triangle_count = span.count;
    if (!is_too_much(self, span)) {
        node->triangles = list_triangles(span);
        return node;
    }

    child_cuts cuts = {.cutter = self, .parent = node};
    node->shared = quarter(self, span, cuts.spans);
    node->child_count = CELLAR_MODEL_CUT_MAX_CHILDREN;
    cellar_jobs_for_each(self->jobs, node->child_count, cut_child, &cuts);
    return node;
}

cellar_model_cut_node *cellar_model_cut(const cellar_surface *surface, double max_width,
                                        cellar_jobs *jobs) {
    const uint32_t count = cellar_surface_triangle_count(surface);
    g_autofree speck *specks = g_new(speck, count);
    cutter self = {
        .surface = surface,
        .jobs = jobs,
        .max_width_steps = ldexp(max_width, -cellar_surface_lattice_log2(surface)),
        .all = {specks, count},
    };
    cellar_jobs_for_each(jobs, count / TRIANGLES_PER_JOB + 1, make_specks, &self);
    return cut_span(&self, self.all, NULL);
}

void cellar_model_cut_free(cellar_model_cut_node *root) {
    for (uint32_t i = 0; i < root->child_count; i++) {
        cellar_model_cut_free(root->children[i]);
    }
    cellar_numbering_clear(&root->shared);
    g_free(root->triangles);
    g_free(root);
}

bool cellar_model_cut_is_shared(const cellar_model_cut_node *node, const int32_t position[3]) {
    for (const cellar_model_cut_node *above = node->parent; above != NULL; above = above->parent) {
        if (cellar_numbering_find(&above->shared, position) != CELLAR_NO_INDEX) {
            return true;
        }
    }
    return false;
}
