#include "cook/lod/levels.h"

#include "cook/lod/kept.h"

static const cellar_level *level_at(const GArray *levels, guint index) {
    return &g_array_index(levels, cellar_level, index);
}

static void add_levels(cellar_draft *draft, const GArray *levels, uint32_t use) {
    for (guint i = 0; i < levels->len; i++) {
        cellar_level level = *level_at(levels, i);
        level.uses &= use;
        if (level.uses != 0) {
            CELLAR_DRAFT_ADD(draft, CELLAR_LEVELS_TAG, level);
        }
    }
}

/* `probes` is filled, and borrowed by the result. */
static cellar_chain_desc describe_part(const cellar_chain_desc *whole, const cellar_trimesh *part,
                                       cellar_probes *probes, cellar_draft *draft) {
    cellar_probes_scatter(part, whole->palette, probes);
    cellar_encoded encoded = cellar_encode(part, whole->palette);
    cellar_chain_desc desc = *whole;
    desc.base = part;
    desc.probes = probes;
    desc.base_level.pieces = cellar_encoded_commit(&encoded, draft);
    desc.base_level.triangles = part->triangle_count;
    if (whole->hand_made_count > 0) {
        desc.uses = CELLAR_LEVEL_FOR_PROXIES;
        desc.hand_made_count = 0;
    }
    return desc;
}

/* The coarsest for that use within the error; an empty level if there is none. */
static cellar_level pick(const GArray *levels, uint32_t use, float error) {
    cellar_level picked = {0};
    for (guint i = 0; i < levels->len; i++) {
        if ((level_at(levels, i)->uses & use) && level_at(levels, i)->error <= error) {
            picked = *level_at(levels, i);
        }
    }
    return picked;
}

/* The least error above this one that a level has, or infinity. */
static float next_error(const GArray *levels, float error) {
    for (guint i = 0; i < levels->len; i++) {
        if (level_at(levels, i)->error > error) {
            return level_at(levels, i)->error;
        }
    }
    return INFINITY;
}

/* The base, and then a level at each error at which either chain has something lighter. */
static void add_paired_levels(cellar_level base, const GArray *rest, const GArray *kept,
                              cellar_draft *draft) {
    base.uses = CELLAR_LEVEL_FOR_INSTANCES;
    CELLAR_DRAFT_ADD(draft, CELLAR_LEVELS_TAG, base);

    uint32_t fewest_triangles = base.triangles;
    float error = base.error;
    while (isfinite(error)) {
        const cellar_level of_rest = pick(rest, CELLAR_LEVEL_FOR_INSTANCES, error);
        const cellar_level of_kept = pick(kept, CELLAR_LEVEL_BESIDE_PROXIES, error);
        const cellar_level pair = {
            .pieces = of_rest.pieces,
            .kept_pieces = of_kept.pieces,
            .triangles = of_rest.triangles + of_kept.triangles,
            .error = error,
            .uses = CELLAR_LEVEL_FOR_INSTANCES,
        };
        if (pair.triangles < fewest_triangles) {
            CELLAR_DRAFT_ADD(draft, CELLAR_LEVELS_TAG, pair);
            fewest_triangles = pair.triangles;
        }
        error = fminf(next_error(rest, error), next_error(kept, error));
    }
}

static GArray *build_rest(const cellar_chain_desc *whole, const cellar_trimesh *mesh,
                          cellar_draft *draft) {
    if (mesh->triangle_count == 0) {
        return g_array_new(FALSE, FALSE, sizeof(cellar_level));
    }
    g_autofree cellar_probes *probes = g_new(cellar_probes, 1);
    const cellar_chain_desc desc = describe_part(whole, mesh, probes, draft);
    cellar_model_outline outline;
    GArray *levels = cellar_chain_build(&desc, draft, &outline);
    CELLAR_DRAFT_ADD(draft, CELLAR_OUTLINE_TAG, outline);
    return levels;
}

static GArray *build_kept(const cellar_chain_desc *whole, const cellar_trimesh *mesh,
                          cellar_draft *draft) {
    g_autofree cellar_probes *probes = g_new(cellar_probes, 1);
    const cellar_chain_desc desc = describe_part(whole, mesh, probes, draft);
    return cellar_chain_build_kept(&desc, draft);
}

/* Such levels are drawn as their author made them, with whatever materials they have. */
static void add_hand_made_levels(cellar_chain_desc whole, cellar_draft *draft) {
    whole.uses = CELLAR_LEVEL_FOR_INSTANCES;
    cellar_model_outline unused;
    g_autoptr(GArray) levels = cellar_chain_build(&whole, draft, &unused);
    add_levels(draft, levels, whole.uses);
}

void cellar_levels_build(const cellar_chain_desc *whole, cellar_draft *draft) {
    cellar_kept_split split;
    if (!cellar_kept_set_apart(whole->base, whole->palette, &split)) {
        cellar_model_outline outline;
        g_autoptr(GArray) levels = cellar_chain_build(whole, draft, &outline);
        add_levels(draft, levels, whole->uses);
        CELLAR_DRAFT_ADD(draft, CELLAR_OUTLINE_TAG, outline);
        return;
    }

    g_autoptr(GArray) rest = build_rest(whole, split.rest, draft);
    g_autoptr(GArray) kept = build_kept(whole, split.kept, draft);
    cellar_trimesh_free(split.rest);
    cellar_trimesh_free(split.kept);
    if (whole->hand_made_count > 0) {
        add_hand_made_levels(*whole, draft);
    } else {
        add_paired_levels(whole->base_level, rest, kept, draft);
    }
    add_levels(draft, rest, CELLAR_LEVEL_FOR_PROXIES);
    add_levels(draft, kept, CELLAR_LEVEL_BESIDE_PROXIES);
}
