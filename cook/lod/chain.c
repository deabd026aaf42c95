/* Several methods each offer levels, every offer is measured, and those that another beats in both
 * triangles and error are dropped. So no rule has to guess which method suits a model. */
#include "cook/lod/chain.h"

#include "cook/lod/hull.h"
#include "cook/lod/kept.h"

enum {
    /* Below this only the fitted hulls look like the model. */
    MIN_COLLAPSED_TRIANGLES = 12,
    MAX_BAKED_WHOLE_TRIANGLES = 256,
    MAX_BAKED_TRIANGLES = 8192,
};

static const double STEP_SHARE = 0.45;

/* A method has stalled when it keeps more than this share. */
static const double STALLED_SHARE = 0.8;

/* A face that is only deeper shows less than one that has moved across the picture. */
static const float DEPTH_SHARE = 0.5f;

/* Shares of the model's extent. */
static const float MAX_COLLAPSE_ERROR = 0.125f;
static const float MIN_BAKE_REACH = 0.01f;
static const float NEAR_ERROR = 0.01f;
static const float PIN_REACH = 0.03f;

/* Smaller errors are rounding. They tie, so that a baked level cannot oust a textured one by luck.
 */
static const float LEAST_ERROR = 1e-5f;

/* A fern that has lost most of its fronds is still near all of them, so its error does not show it;
 * but a field of those is bare. A collapsed level with less cover than this is left to the hull. */
static const float LEAST_COVER = 0.75f;

/* A tile covers this share of its bounds from above. */
static const double TILE_COVER = 0.97;

/* In choosing a corner's vertex, height counts this much beside being outermost. */
static const double PIN_HEIGHT_WEIGHT = 0.25;

typedef enum offer_origin { OFFER_COLLAPSED, OFFER_FITTED } offer_origin;

typedef struct offer {
    cellar_trimesh *mesh; /* NULL for the base. */
    cellar_level level;
    uint32_t fit_for;
} offer;

typedef struct chain_builder {
    const cellar_chain_desc *desc;
    cellar_original original;
    cellar_silhouette silhouette;
    float extent;
    cellar_numbering pins; /* Lattice positions that no level moves. */
    GArray *offers;
} chain_builder;

/* Takes the mesh. */
static void add_offer(chain_builder *builder, cellar_trimesh *mesh, uint32_t fit_for,
                      offer_origin origin) {
    if (mesh->triangle_count == 0) {
        cellar_trimesh_free(mesh);
        return;
    }
    const cellar_chain_desc *desc = builder->desc;
    const cellar_likeness likeness =
        cellar_silhouette_compare(&builder->silhouette, mesh, desc->palette);
    const float measured = fmaxf(cellar_probes_error(desc->probes, mesh, desc->palette),
                                 DEPTH_SHARE * likeness.depth_error);
    const float error = fmaxf(measured, builder->extent * LEAST_ERROR);
    const bool is_too_thin =
        origin == OFFER_COLLAPSED && !desc->is_cut && likeness.cover < LEAST_COVER;
    const offer made = {
        .mesh = mesh,
        .level = {.triangles = mesh->triangle_count, .error = MAX(error, desc->base_level.error)},
        .fit_for = is_too_thin ? 0 : fit_for,
    };
    g_array_append_val(builder->offers, made);
}

static uint32_t baked_uses(const chain_builder *builder) {
    const cellar_chain_desc *desc = builder->desc;
    if (desc->hand_made_count > 0 || cellar_palette_has_second_uvs(desc->palette)) {
        return CELLAR_LEVEL_FOR_PROXIES;
    }
    return CELLAR_LEVEL_FOR_PROXIES | CELLAR_LEVEL_FOR_INSTANCES;
}

static bool has_progressed(const cellar_trimesh *after, const cellar_trimesh *before) {
    return after->triangle_count > 0 &&
           after->triangle_count <= STALLED_SHARE * before->triangle_count;
}

/* A model that fills its rectangle is laid edge to edge with others, and gaps would open between
 * them if its corners moved. Of those at one corner, the outermost high and low ones stay. */
static void pin_tile_corners(chain_builder *builder) {
    const cellar_bounds *bounds = &builder->silhouette.bounds;
    const double rectangle = cellar_bounds_size(bounds, 0) * cellar_bounds_size(bounds, 2);
    if (builder->silhouette.along[1].area < TILE_COVER * rectangle) {
        return;
    }

    const cellar_trimesh *base = builder->desc->base;
    const float step = cellar_trimesh_step(base);
    for (int corner = 0; corner < 8; corner++) {
        const double x = (corner & 1) ? bounds->max[0] : bounds->min[0];
        const double z = (corner & 2) ? bounds->max[2] : bounds->min[2];
        const double upward = (corner & 4) ? PIN_HEIGHT_WEIGHT : -PIN_HEIGHT_WEIGHT;
        const cellar_vertex *best = NULL;
        double best_score = -INFINITY;
        for (const cellar_vertex *vertex = base->vertices;
             vertex < base->vertices + base->vertex_count; vertex++) {
            const cellar_vec at = cellar_vertex_position(vertex, step);
            const double gap = fabs(at.at[0] - x) + fabs(at.at[2] - z);
            if (gap < builder->extent * PIN_REACH && upward * at.at[1] - gap > best_score) {
                best = vertex;
                best_score = upward * at.at[1] - gap;
            }
        }
        if (best != NULL) {
            cellar_numbering_add(&builder->pins, best->packed.position);
        }
    }
}

static bool is_pinned(const void *pins, const int32_t position[3]) {
    return cellar_numbering_find(pins, position) != CELLAR_NO_INDEX;
}

/* The mesh is NULL if the method has stalled. */
static cellar_simplified reduce(const chain_builder *builder, const cellar_trimesh *mesh,
                                cellar_simplify_method method, uint32_t target) {
    cellar_simplify_desc desc = {
        .method = method,
        .target_triangles = target,
        .max_error = builder->extent * MAX_COLLAPSE_ERROR,
        .is_locked = builder->pins.count > 0 ? is_pinned : NULL,
        .lock_data = &builder->pins,
    };

    /* A big model's open edges usually meet another tile's, so they are kept while they can be. */
    const bool may_lock = builder->desc->is_cut && method != CELLAR_SIMPLIFY_ON_GRID;
    for (int attempt = may_lock ? 0 : 1; attempt < 2; attempt++) {
        desc.lock_borders = attempt == 0;
        desc.may_prune = !desc.lock_borders;
        const cellar_simplified result = cellar_simplify(mesh, &desc);
        if (has_progressed(result.mesh, mesh)) {
            return result;
        }
        cellar_trimesh_free(result.mesh);
    }
    return (cellar_simplified){0};
}

static uint32_t next_target(const cellar_trimesh *mesh) {
    return (uint32_t)(mesh->triangle_count * STEP_SHARE);
}

static void offer_textured_levels(chain_builder *builder) {
    const cellar_trimesh *mesh = builder->desc->base;
    while (mesh->triangle_count > 2) {
        const uint32_t target = MAX(next_target(mesh), 2);
        cellar_trimesh *next = reduce(builder, mesh, CELLAR_SIMPLIFY_KEEPING_SEAMS, target).mesh;
        if (next == NULL) {
            return;
        }
        add_offer(builder, next, CELLAR_LEVEL_FOR_INSTANCES, OFFER_COLLAPSED);
        mesh = next;
    }
}

static void offer_baked(chain_builder *builder, const cellar_trimesh *shape, float reach) {
    cellar_trimesh *baked = cellar_bake(shape, &builder->original, reach);
    if (!builder->desc->is_cut && builder->pins.count == 0) {
        cellar_silhouette_restore(&builder->silhouette, baked);
    }
    add_offer(builder, baked, baked_uses(builder), OFFER_COLLAPSED);
}

static void offer_baked_levels(chain_builder *builder) {
    const cellar_trimesh *mesh = builder->desc->base;
    float reach = builder->extent * MIN_BAKE_REACH;

    g_autoptr(cellar_trimesh) shape = NULL;
    while (next_target(mesh) >= MIN_COLLAPSED_TRIANGLES) {
        const uint32_t target = MIN(next_target(mesh), MAX_BAKED_TRIANGLES);
        cellar_simplified next = reduce(builder, mesh, CELLAR_SIMPLIFY_SHAPE, target);
        if (next.mesh == NULL) {
            next = reduce(builder, mesh, CELLAR_SIMPLIFY_ON_GRID, target);
            next.error = builder->extent / sqrtf((float)target);
        }
        if (next.mesh == NULL) {
            return;
        }
        g_clear_pointer(&shape, cellar_trimesh_free);
        shape = next.mesh;
        mesh = shape;
        reach += 2 * next.error;
        offer_baked(builder, shape, reach);
    }
}

static void offer_hulls(chain_builder *builder) {
    const int32_t lattice_log2 = builder->desc->base->lattice_log2;
    const cellar_cover cover = cellar_cover_trace(&builder->original, &builder->silhouette.bounds);
    g_autoptr(cellar_trimesh) block = cellar_hull_block(&builder->silhouette, &cover, lattice_log2);
    g_autoptr(cellar_trimesh) plate = cellar_hull_plate(&builder->silhouette, lattice_log2);
    add_offer(builder, cellar_bake(block, &builder->original, builder->extent), baked_uses(builder),
              OFFER_FITTED);
    if (plate != NULL) {
        add_offer(builder, cellar_bake(plate, &builder->original, builder->extent),
                  baked_uses(builder), OFFER_FITTED);
    }
}

/* A proxy is as wrong as its worst model. So one that no method could keep near its shape, or that
 * costs little, is also baked as it is. */
static void offer_baked_whole(chain_builder *builder) {
    float least_error = INFINITY;
    for (guint i = 0; i < builder->offers->len; i++) {
        const offer *made = &g_array_index(builder->offers, offer, i);
        if (made->fit_for & CELLAR_LEVEL_FOR_PROXIES) {
            least_error = fminf(least_error, made->level.error);
        }
    }
    const cellar_trimesh *base = builder->desc->base;
    if (base->triangle_count <= MAX_BAKED_WHOLE_TRIANGLES || isinf(least_error) ||
        (least_error > builder->extent * NEAR_ERROR &&
         base->triangle_count <= MAX_BAKED_TRIANGLES)) {
        offer_baked(builder, base, builder->extent * MIN_BAKE_REACH);
    }
}

static void offer_one_kind(void *builders, size_t index) {
    chain_builder *builder = (chain_builder *)builders + index;
    if (index == 1) {
        offer_baked_levels(builder);
        offer_hulls(builder);
    } else if (builder->desc->hand_made_count == 0) {
        offer_textured_levels(builder);
    }
}

/* The textured and the baked ones need nothing of each other. */
static void offer_levels(chain_builder *builder) {
    g_autoptr(GArray) baked = g_array_new(FALSE, FALSE, sizeof(offer));
    chain_builder builders[2] = {*builder, *builder};
    builders[1].offers = baked;
    cellar_jobs_for_each(builder->desc->jobs, G_N_ELEMENTS(builders), offer_one_kind, builders);
    g_array_append_vals(builder->offers, baked->data, baked->len);
}

static gint compare_offers(gconstpointer a, gconstpointer b) {
    const cellar_level *first = &((const offer *)a)->level;
    const cellar_level *second = &((const offer *)b)->level;
    if (first->error != second->error) {
        return first->error < second->error ? -1 : 1;
    }
    return 0;
}

/* The sort is stable, so the base stays first, and textured levels before baked ones. */
static void choose_levels(GArray *offers, uint32_t uses) {
    g_array_sort(offers, compare_offers);
    for (uint32_t use = CELLAR_LEVEL_FOR_INSTANCES; use <= uses; use *= 2) {
        double most_triangles = INFINITY;
        for (guint i = 0; i < offers->len; i++) {
            offer *candidate = &g_array_index(offers, offer, i);
            if ((candidate->fit_for & uses & use) && candidate->level.triangles <= most_triangles) {
                candidate->level.uses |= use;
                most_triangles = candidate->level.triangles * STALLED_SHARE;
            }
        }
    }
}

static GArray *commit_levels(const chain_builder *builder, cellar_draft *draft) {
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(cellar_level));
    for (guint i = 0; i < builder->offers->len; i++) {
        offer *chosen = &g_array_index(builder->offers, offer, i);
        if (chosen->level.uses != 0 && chosen->mesh != NULL) {
            cellar_encoded encoded = cellar_encode(chosen->mesh, builder->desc->palette);
            chosen->level.pieces = cellar_encoded_commit(&encoded, draft);
        }
        if (chosen->level.uses != 0) {
            g_array_append_val(levels, chosen->level);
        }
        g_clear_pointer(&chosen->mesh, cellar_trimesh_free);
    }
    return levels;
}

static cellar_model_outline outline_of(const cellar_silhouette *silhouette) {
    cellar_model_outline outline = {.bounds = silhouette->bounds,
                                    .top_area = silhouette->along[1].area,
                                    .top_color = silhouette->along[1].color};
    float all_sides = 0;
    for (int i = 0; i < CELLAR_SILHOUETTE_VIEWS; i++) {
        const float area = i != 1 ? silhouette->along[i].area : 0;
        outline.side_color =
            cellar_vec_add_scaled(outline.side_color, silhouette->along[i].color, area);
        all_sides += area;
    }
    outline.side_color = cellar_vec_scale(outline.side_color, all_sides > 0 ? 1 / all_sides : 0);
    outline.side_area = all_sides / (CELLAR_SILHOUETTE_VIEWS - 1);
    return outline;
}

GArray *cellar_chain_build(const cellar_chain_desc *desc, cellar_draft *draft,
                           cellar_model_outline *outline) {
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(desc->base);
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(offer));
    const cellar_bounds bounds = cellar_trimesh_bounds(desc->base);
    chain_builder builder = {
        .desc = desc,
        .original = {desc->base, bvh, desc->palette},
        .extent = (float)cellar_bounds_extent(&bounds),
        .pins = cellar_numbering_make(3 * sizeof(int32_t), 0),
        .offers = offers,
    };
    cellar_silhouette_trace(&builder.original, &bounds, &builder.silhouette);
    pin_tile_corners(&builder);

    const offer base = {.level = desc->base_level, .fit_for = CELLAR_LEVEL_FOR_INSTANCES};
    g_array_append_val(offers, base);
    for (uint32_t i = 0; i < desc->hand_made_count; i++) {
        add_offer(&builder, cellar_trimesh_join(&desc->hand_made[i], 1), CELLAR_LEVEL_FOR_INSTANCES,
                  OFFER_FITTED);
    }
    offer_levels(&builder);
    offer_baked_whole(&builder);

    cellar_numbering_clear(&builder.pins);

    choose_levels(offers, desc->uses);
    *outline = outline_of(&builder.silhouette);
    return commit_levels(&builder, draft);
}

/* Each is made from the base, so that the simplifier's estimate is of the whole way. That counts
 * here, because no probe lies in a bay that has been filled. */
static void offer_kept_levels(chain_builder *builder) {
    const cellar_chain_desc *desc = builder->desc;
    const cellar_trimesh *mesh = desc->base;
    while (mesh->triangle_count > 2) {
        const cellar_simplify_desc aim = {.target_triangles = MAX(next_target(mesh), 2),
                                          .max_error = builder->extent * MAX_COLLAPSE_ERROR};
        const cellar_simplified next = cellar_kept_simplify(desc->base, aim);
        if (!has_progressed(next.mesh, mesh)) {
            cellar_trimesh_free(next.mesh);
            return;
        }
        const float error =
            fmaxf(next.error, cellar_probes_error(desc->probes, next.mesh, desc->palette));
        const offer made = {
            .mesh = next.mesh,
            .level = {.triangles = next.mesh->triangle_count,
                      .error = fmaxf(error, desc->base_level.error)},
            .fit_for = CELLAR_LEVEL_BESIDE_PROXIES,
        };
        g_array_append_val(builder->offers, made);
        mesh = next.mesh;
    }
}

GArray *cellar_chain_build_kept(const cellar_chain_desc *desc, cellar_draft *draft) {
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(offer));
    const cellar_bounds bounds = cellar_trimesh_bounds(desc->base);
    chain_builder builder = {
        .desc = desc, .extent = (float)cellar_bounds_extent(&bounds), .offers = offers};

    const offer base = {.level = desc->base_level, .fit_for = CELLAR_LEVEL_BESIDE_PROXIES};
    g_array_append_val(offers, base);
    offer_kept_levels(&builder);
    choose_levels(offers, CELLAR_LEVEL_BESIDE_PROXIES);
    return commit_levels(&builder, draft);
}
