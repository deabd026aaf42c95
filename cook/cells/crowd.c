#include "cook/cells/crowd.h"

#include "cook/geometry/percentile.h"
#include "cook/lod/limits.h"

enum { PROBE_COUNT = 4096 };

/* Up to this many, trying a clump's triangles one by one is quicker than a search of all. */
enum { MAX_TRIED_TRIANGLES = 128 };

/* With this many probes, that leaves well under one percent of the surface farther off. */
static const double PROBE_PERCENTILE = 0.997;

/* A clump's members lie within about a third of a bin from it. */
static const float BINS_PER_ERROR = 3;

/* A model with less top than this share of its side is a card, and grows by its side instead. */
static const float CARD_SHARE = 0.05f;

/* Members that cover this much of their bounds are tiles, and their clump covers all of it. */
static const float PAVED_SHARE = 0.75f;

/* One thing in the crowd, relative to the cell's origin. */
typedef struct member {
    const cellar_item *item;
    cellar_model *model; /* The item's, which would be a wait for memory away. */
    cellar_vec low;
    cellar_vec size;
    float scale;
    float top_area;
    float side_area;
} member;

struct cellar_crowd {
    member *members;
    uint32_t count;
    double origin[3];
    uint32_t *clump_of; /* For each member, once they have been clumped. */
};

static cellar_affine matrix_of(const cellar_crowd *crowd, const cellar_item *item) {
    cellar_affine matrix = cellar_item_matrix(item);
    for (int axis = 0; axis < 3; axis++) {
        matrix.m[axis][3] -= crowd->origin[axis];
    }
    return matrix;
}

static member make_member(const cellar_crowd *crowd, const cellar_item *item) {
    const cellar_affine matrix = matrix_of(crowd, item);
    const cellar_model *model = item->kind->model;
    const cellar_bounds *merged =
        model->stands_beside_proxies ? &model->outline->bounds : &model->bounds;
    const cellar_bounds bounds = cellar_bounds_transform(merged, &matrix);
    member made = {
        .item = item, .model = item->kind->model, .scale = (float)cellar_affine_stretch(&matrix)};
    cellar_vec scales;
    for (int axis = 0; axis < 3; axis++) {
        made.low.at[axis] = (float)bounds.min[axis];
        made.size.at[axis] = (float)cellar_bounds_size(&bounds, axis);
        scales.at[axis] = cellar_vec_length((cellar_vec){
            {(float)matrix.m[0][axis], (float)matrix.m[1][axis], (float)matrix.m[2][axis]}});
    }

    /* A model that lies on its side shows that to the sky. */
    const cellar_model_outline *outline = item->kind->model->outline;
    const float top = outline->top_area * scales.at[0] * scales.at[2];
    const float side = outline->side_area * scales.at[1] * (scales.at[0] + scales.at[2]) / 2;
    const float upright = scales.at[1] > 0 ? fabsf((float)matrix.m[1][1]) / scales.at[1] : 1;
    made.top_area = top * upright + side * (1 - upright);
    made.side_area = side * upright + top * (1 - upright);
    return made;
}

cellar_crowd *cellar_crowd_new(cellar_items items, const double origin[3]) {
    cellar_crowd *crowd = g_new(cellar_crowd, 1);
    *crowd = (cellar_crowd){.members = g_new(member, items.count),
                            .origin = {origin[0], origin[1], origin[2]},
                            .clump_of = g_new(uint32_t, items.count)};
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = cellar_items_fetch(items, i);
        if (item->kind->model != NULL && item->kind->model->can_merge) {
            crowd->members[crowd->count++] = make_member(crowd, item);
        }
    }
    return crowd;
}

void cellar_crowd_free(cellar_crowd *crowd) {
    g_free(crowd->clump_of);
    g_free(crowd->members);
    g_free(crowd);
}

static float weight_of(const member *one) {
    return one->top_area + one->side_area;
}

static float centre_of(const member *one, int axis) {
    return one->low.at[axis] + one->size.at[axis] / 2;
}

static bool can_stand_for_neighbours(const member *one, float bin_m) {
    return MAX(one->size.at[0], one->size.at[2]) <= bin_m && one->size.at[1] <= 4 * bin_m;
}

/* Returns the number of bins. `leaders` gets each bin's largest member; `bin_of`, unless it is
 * NULL, each member's bin. One that is too large has a bin of its own. It stops at `max_bins`. */
static uint32_t fill_bins(const cellar_crowd *crowd, float bin_m, uint32_t max_bins,
                          uint32_t *leaders, uint32_t *bin_of) {
    g_auto(cellar_numbering) places = cellar_numbering_make(sizeof(cellar_vec), 0);
    g_autofree uint32_t *bin_at = g_new(uint32_t, crowd->count);
    uint32_t bin_count = 0;
    for (uint32_t i = 0; i < crowd->count && bin_count < max_bins; i++) {
        const member *one = &crowd->members[i];
        uint32_t bin = bin_count;
        if (can_stand_for_neighbours(one, bin_m)) {
            /* Twice as tall as wide, and centred on the ground that most worlds have at 0. */
            const cellar_vec key = {{floorf(centre_of(one, 0) / bin_m),
                                     floorf(centre_of(one, 1) / (2 * bin_m) + 0.5f),
                                     floorf(centre_of(one, 2) / bin_m)}};
            const uint32_t places_before = places.count;
            const uint32_t place = cellar_numbering_add(&places, &key);
            bin = place < places_before ? bin_at[place] : bin;
            bin_at[place] = bin;
        }

        if (bin == bin_count || weight_of(one) > weight_of(&crowd->members[leaders[bin]])) {
            leaders[bin] = i;
        }
        bin_count += bin == bin_count;
        if (bin_of != NULL) {
            bin_of[i] = bin;
        }
    }
    return bin_count;
}

static uint32_t level_of(const member *leader, double error_m) {
    return cellar_model_pick(leader->model, CELLAR_LEVEL_FOR_PROXIES, error_m / leader->scale);
}

uint64_t cellar_crowd_triangles(const cellar_crowd *crowd, double error_m) {
    g_autofree uint32_t *leaders = g_new(uint32_t, crowd->count);
    const uint32_t bin_count = fill_bins(crowd, (float)error_m * BINS_PER_ERROR,
                                         CELLAR_CELL_MAX_TRIANGLES + 1, leaders, NULL);
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < bin_count; i++) {
        const member *leader = &crowd->members[leaders[i]];
        triangles += leader->model->levels[level_of(leader, error_m)].triangles;
    }
    return triangles;
}

/* What a bin's members come to together. Means are still sums, to be divided by their weights. */
typedef struct bin_sums {
    uint32_t count;
    cellar_bounds bounds;
    float top_area;
    float side_area;
    float footprint;
    cellar_vec foot; /* The middle of its underside, by footprint. */
    float height;    /* By side area, like the side's colour. */
    cellar_vec top_color;
    cellar_vec side_color;
} bin_sums;

static cellar_vec foot_of(const member *one) {
    return (cellar_vec){{centre_of(one, 0), one->low.at[1], centre_of(one, 2)}};
}

static float footprint_of(const member *one) {
    return fmaxf(one->top_area, CARD_SHARE * one->side_area);
}

static void add_member(bin_sums *sums, const member *one) {
    const cellar_model_outline *outline = one->model->outline;
    if (sums->count++ == 0) {
        sums->bounds = CELLAR_BOUNDS_EMPTY;
    }
    cellar_bounds_add_vec(&sums->bounds, one->low);
    cellar_bounds_add_vec(&sums->bounds, cellar_vec_add(one->low, one->size));
    sums->top_area += one->top_area;
    sums->side_area += one->side_area;
    sums->foot = cellar_vec_add_scaled(sums->foot, foot_of(one), footprint_of(one));
    sums->footprint += footprint_of(one);
    sums->height += one->size.at[1] * one->side_area;
    sums->top_color = cellar_vec_add_scaled(sums->top_color, outline->top_color, one->top_area);
    sums->side_color = cellar_vec_add_scaled(sums->side_color, outline->side_color, one->side_area);
}

static float ratio(float a, float b) {
    return b > 0 ? a / b : 1;
}

/* Things strewn at random hide one another, which clumps, one to a bin, hardly do. */
static float left_by_overlap(const bin_sums *sums, float bin_m) {
    const float density = sums->top_area / (bin_m * bin_m);
    return ratio(-expm1f(-density), density);
}

/* The clump is no wider than its members' bounds, and tiles that fill those give a clump that does.
 * To hide as much of the ground behind it as they did, it may be taller by the error. */
static cellar_vec growth_of(const bin_sums *sums, const member *leader, float bin_m) {
    cellar_vec room;
    for (int axis = 0; axis < 3; axis++) {
        room.at[axis] =
            ratio((float)cellar_bounds_size(&sums->bounds, axis), leader->size.at[axis]);
    }
    const float side_growth = ratio(sums->side_area, leader->side_area);
    const bool is_card = leader->top_area < CARD_SHARE * leader->side_area;
    const float area_growth =
        is_card ? side_growth * side_growth : ratio(sums->top_area, leader->top_area);

    const bool is_paved = sums->top_area >= PAVED_SHARE * cellar_bounds_size(&sums->bounds, 0) *
                                                cellar_bounds_size(&sums->bounds, 2);
    const float cover = is_paved ? INFINITY : area_growth * left_by_overlap(sums, bin_m);

    cellar_vec growth;
    growth.at[2] = fminf(sqrtf(cover), room.at[2]);
    growth.at[0] = fminf(ratio(cover, growth.at[2]), room.at[0]);
    growth.at[2] = fminf(ratio(cover, growth.at[0]), room.at[2]);

    const float mean_height = ratio(sums->height, sums->side_area);
    const float to_keep_side = ratio(side_growth, (growth.at[0] + growth.at[2]) / 2);
    const float greatest_height = mean_height + (is_paved ? 0 : bin_m / BINS_PER_ERROR);
    growth.at[1] = fminf(to_keep_side, ratio(greatest_height, leader->size.at[1]));
    return growth;
}

static cellar_vec tint_toward(cellar_vec color_sum, float weight, cellar_vec own_color) {
    if (weight <= 0) {
        return (cellar_vec){{0}};
    }
    return cellar_vec_sub(cellar_vec_scale(color_sum, 1 / weight), own_color);
}

static void grow_clump(cellar_clump *clump, const bin_sums *sums, const member *leader,
                       float bin_m) {
    const cellar_vec growth = growth_of(sums, leader, bin_m);
    const cellar_vec own_foot = foot_of(leader);
    cellar_affine grow = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double size = leader->size.at[axis] * growth.at[axis];
        const double mean = sums->foot.at[axis] / sums->footprint;
        /* Means lie near the middle of their bins, and would stand in rows like an orchard. */
        const double wish = (mean + own_foot.at[axis]) / 2;
        const double inside =
            fmax(fmin(wish, sums->bounds.max[axis] - size / 2), sums->bounds.min[axis] + size / 2);
        const double foot = axis == 1 ? mean : inside;
        grow.m[axis][axis] = growth.at[axis];
        grow.m[axis][3] = foot - (double)own_foot.at[axis] * growth.at[axis];
    }
    clump->matrix = cellar_affine_multiply(&grow, &clump->matrix);

    const cellar_model_outline *outline = clump->model->outline;
    clump->top_tint = tint_toward(sums->top_color, sums->top_area, outline->top_color);
    clump->side_tint = tint_toward(sums->side_color, sums->side_area, outline->side_color);
}

GArray *cellar_crowd_clump(cellar_crowd *crowd, double error_m) {
    g_autofree uint32_t *leaders = g_new(uint32_t, crowd->count);
    const float bin_m = (float)error_m * BINS_PER_ERROR;
    const uint32_t bin_count = fill_bins(crowd, bin_m, UINT32_MAX, leaders, crowd->clump_of);
    g_autofree bin_sums *sums = g_new0(bin_sums, bin_count);
    for (uint32_t i = 0; i < crowd->count; i++) {
        add_member(&sums[crowd->clump_of[i]], &crowd->members[i]);
    }

    GArray *clumps = g_array_sized_new(FALSE, FALSE, sizeof(cellar_clump), bin_count);
    for (uint32_t i = 0; i < bin_count; i++) {
        const member *leader = &crowd->members[leaders[i]];
        cellar_clump clump = {
            .model = leader->model,
            .level = level_of(leader, error_m),
            .member_count = sums[i].count,
            .matrix = matrix_of(crowd, leader->item),
        };
        clump.for_normals = cellar_affine_for_normals(&clump.matrix);
        clump.error_m = clump.model->levels[clump.level].error * leader->scale;
        if (sums[i].count > 1 && weight_of(leader) > 0) {
            grow_clump(&clump, &sums[i], leader, bin_m);
            clump.error_m = MAX(clump.error_m, (float)error_m);
        }
        g_array_append_val(clumps, clump);
    }
    return clumps;
}

static double area_of(const member *one) {
    return (double)one->model->area * one->scale * one->scale;
}

static bool is_near_clump(cellar_vec point, const cellar_clump *clump, const cellar_trimesh *mesh,
                          float reach_m) {
    const cellar_range range = clump->triangles;
    const float step = cellar_trimesh_step(mesh);
    for (uint32_t i = 0; i < range.count && range.count <= MAX_TRIED_TRIANGLES; i++) {
        const cellar_triangle triangle = cellar_trimesh_triangle(mesh, range.first + i, step);
        if (cellar_triangle_nearest(&triangle, point).distance <= reach_m) {
            return true;
        }
    }
    return false;
}

/* Spreads probes over the crowd by area, and returns how many. Nearly all are within `reach_m` of
 * their own clump; the others go to `strays`. */
static uint32_t find_strays(const cellar_crowd *crowd, const GArray *clumps,
                            const cellar_trimesh *mesh, float reach_m, GArray *strays) {
    double area = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        area += area_of(&crowd->members[i]);
    }

    uint32_t count = 0;
    double passed = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const member *one = &crowd->members[i];
        const cellar_model *model = one->model;
        const cellar_clump *clump = &g_array_index(clumps, cellar_clump, crowd->clump_of[i]);
        passed += area_of(one);
        while (count < PROBE_COUNT && model->probe_count > 0 &&
               (count + 0.5) * area / PROBE_COUNT < passed) {
            const cellar_affine matrix = matrix_of(crowd, one->item);
            const cellar_vec probe =
                cellar_affine_apply_vec(&matrix, model->probes[count++ % model->probe_count]);
            if (!is_near_clump(probe, clump, mesh, reach_m)) {
                g_array_append_val(strays, probe);
            }
        }
    }
    return count;
}

float cellar_crowd_distance(const cellar_crowd *crowd, const GArray *clumps,
                            const cellar_trimesh *mesh, float least_m) {
    g_autoptr(GArray) strays = g_array_new(FALSE, FALSE, sizeof(cellar_vec));
    const uint32_t count = find_strays(crowd, clumps, mesh, least_m, strays);
    if (count - strays->len > PROBE_PERCENTILE * count) {
        return least_m;
    }

    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    g_autofree float *distances = g_new0(float, PROBE_COUNT);
    for (guint i = 0; i < strays->len; i++) {
        distances[i] = cellar_bvh_nearest(bvh, g_array_index(strays, cellar_vec, i)).distance;
    }
    return fmaxf(least_m, cellar_percentile(distances, count, PROBE_PERCENTILE));
}
