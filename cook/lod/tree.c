#include "cook/lod/tree.h"

#include "cook/lod/bake.h"
#include "cook/lod/kept.h"
#include "cook/lod/limits.h"
#include "cook/lod/loose.h"
#include "cook/lod/simplify.h"

#include <stdatomic.h>

/* Giving up the materials must save at least this share of the triangles. */
static const double BAKED_SHARE = 0.6;

typedef struct tree_builder {
    const cellar_surface *surface;
    const cellar_palette *palette;
    cellar_progress *progress;
} tree_builder;

typedef struct tree_node {
    const tree_builder *builder;
    const cellar_model_cut_node *cut;
    struct tree_node *parent;
    struct tree_node *children;
    _Atomic uint32_t unbuilt_count; /* Of its children. */
    cellar_branch branch;
    cellar_encoded encoded;
    /* Kept only until the parent is built. */
    cellar_trimesh *mesh;
    cellar_probes *probes;
} tree_node;

static void clear_node(tree_node *node) {
    for (uint32_t i = 0; node->children != NULL && i < node->cut->child_count; i++) {
        clear_node(&node->children[i]);
    }
    g_free(node->children);
    cellar_encoded_clear(&node->encoded);
    g_clear_pointer(&node->mesh, cellar_trimesh_free);
    g_free(node->probes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tree_node, clear_node)

static bool is_on_cut(const void *cut, const int32_t position[3]) {
    return cellar_model_cut_is_shared(cut, position);
}

/* The ways to reduce a parent, in the order in which they are tried: each gives up more. */
typedef struct attempt {
    cellar_simplify_method method;
    float error_limits;
    bool lock_borders;
} attempt;

static const attempt ATTEMPTS[] = {
    {CELLAR_SIMPLIFY_KEEPING_SEAMS, 1, true}, {CELLAR_SIMPLIFY_SHAPE, 1, true},
    {CELLAR_SIMPLIFY_KEEPING_SEAMS, 4, true}, {CELLAR_SIMPLIFY_SHAPE, 4, true},
    {CELLAR_SIMPLIFY_SHAPE, 16, false},       {CELLAR_SIMPLIFY_ON_GRID, 0, false},
};

typedef struct reduction {
    cellar_simplified result;
    bool needs_baking;
} reduction;

static cellar_simplify_desc describe_attempt(const tree_node *node, uint32_t target, size_t index) {
    const attempt *way = &ATTEMPTS[index];
    const double error_limit =
        cellar_bounds_extent(&node->branch.bounds) / CELLAR_WIDTHS_PER_ERROR_LIMIT;
    return (cellar_simplify_desc){
        .method = way->method,
        .target_triangles = way->error_limits == 1 ? target : CELLAR_CELL_MAX_TRIANGLES,
        .max_error = (float)error_limit * way->error_limits,
        .lock_borders = way->lock_borders,
        /* A cut is an open edge, so locked borders include it. */
        .is_locked = way->lock_borders ? NULL : is_on_cut,
        .lock_data = node->cut,
    };
}

static reduction try_attempt(const tree_node *node, const cellar_trimesh *joined, uint32_t target,
                             size_t index) {
    const cellar_simplify_desc desc = describe_attempt(node, target, index);
    return (reduction){cellar_simplify(joined, &desc),
                       desc.method != CELLAR_SIMPLIFY_KEEPING_SEAMS};
}

static bool fits_a_cell(const cellar_simplified *result) {
    return result->mesh->triangle_count <= CELLAR_CELL_MAX_TRIANGLES + result->border_triangles;
}

static reduction reduce(const tree_node *node, const cellar_trimesh *joined, uint32_t target) {
    reduction best = try_attempt(node, joined, target, 0);
    const bool is_near_target = best.result.mesh->triangle_count <= 2 * target;
    const bool may_bake_early = !cellar_palette_has_second_uvs(node->builder->palette);

    for (size_t i = may_bake_early ? 1 : 2; i < G_N_ELEMENTS(ATTEMPTS); i++) {
        if (fits_a_cell(&best.result) && (is_near_target || i > 1)) {
            break;
        }
        const reduction next = try_attempt(node, joined, target, i);
        const double triangles = next.result.mesh->triangle_count;
        const double best_triangles = best.result.mesh->triangle_count;
        const double share = fits_a_cell(&best.result) ? BAKED_SHARE : 1;
        const bool is_better = triangles > 0 && triangles < share * best_triangles;
        cellar_trimesh_free(is_better ? best.result.mesh : next.result.mesh);
        best = is_better ? next : best;
    }
    return best;
}

static cellar_trimesh *join_children(tree_node *node) {
    cellar_trimesh *meshes[CELLAR_MODEL_CUT_MAX_CHILDREN];
    const cellar_probes *probes[CELLAR_MODEL_CUT_MAX_CHILDREN];
    const uint32_t count = node->cut->child_count;
    node->branch.bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        meshes[i] = node->children[i].mesh;
        probes[i] = node->children[i].probes;
        cellar_bounds_add(&node->branch.bounds, &node->children[i].branch.bounds);
        node->branch.error = MAX(node->branch.error, node->children[i].branch.error);
    }

    cellar_probes_join(probes, count, node->probes);
    cellar_trimesh *joined = cellar_trimesh_join(meshes, count);
    for (uint32_t i = 0; i < count; i++) {
        g_clear_pointer(&node->children[i].mesh, cellar_trimesh_free);
        g_clear_pointer(&node->children[i].probes, g_free);
    }
    return joined;
}

/* Raises the node's error to the simplifier's estimate. The result may have no triangles. */
static cellar_trimesh *coarsen(tree_node *node, const cellar_trimesh *mesh, uint32_t target) {
    const reduction reduced = reduce(node, mesh, target);
    node->branch.error = MAX(node->branch.error, reduced.result.error);
    if (!reduced.needs_baking) {
        return reduced.result.mesh;
    }

    g_autoptr(cellar_trimesh) shape = reduced.result.mesh;
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    const float width = (float)cellar_bounds_extent(&node->branch.bounds);
    const float reach = 2 * reduced.result.error + width / CELLAR_WIDTHS_PER_ERROR_LIMIT;
    return cellar_bake(shape, &(cellar_original){mesh, bvh, node->builder->palette}, reach);
}

static uint32_t quarter_of(const cellar_trimesh *mesh) {
    return MIN(mesh->triangle_count / CELLAR_PARENT_REDUCTION, CELLAR_CELL_MAX_TRIANGLES);
}

static cellar_trimesh *coarsen_crowd(tree_node *node, const cellar_trimesh *joined,
                                     cellar_loose_split split) {
    g_autoptr(cellar_trimesh) loose = split.loose;
    g_autoptr(cellar_trimesh) rest = split.rest;
    g_autoptr(cellar_trimesh) few =
        coarsen(node, loose, MAX(quarter_of(loose), split.least_triangles));
    g_autoptr(cellar_trimesh) coarse_rest = coarsen(node, rest, quarter_of(rest));
    cellar_trimesh *both = cellar_trimesh_join((cellar_trimesh *[]){few, coarse_rest}, 2);
    cellar_loose_regrow(both, joined, node->cut, &node->branch.bounds);
    return both;
}

static cellar_trimesh *coarsen_freely(tree_node *node, const cellar_trimesh *mesh) {
    cellar_loose_split split;
    if (cellar_loose_set_apart(mesh, node->cut, &node->branch.bounds, &split)) {
        return coarsen_crowd(node, mesh, split);
    }
    return coarsen(node, mesh, quarter_of(mesh));
}

/* The attempts again, for as long as it is too full, but only for their errors and locks. */
static cellar_trimesh *coarsen_kept(tree_node *node, const cellar_trimesh *mesh) {
    cellar_simplified result = {0};
    for (size_t i = 0; ATTEMPTS[i].method != CELLAR_SIMPLIFY_ON_GRID; i++) {
        g_clear_pointer(&result.mesh, cellar_trimesh_free);
        result = cellar_kept_simplify(mesh, describe_attempt(node, quarter_of(mesh), i));
        if (fits_a_cell(&result)) {
            break;
        }
    }
    node->branch.error = MAX(node->branch.error, result.error);
    return result.mesh;
}

static cellar_trimesh *coarsen_apart(tree_node *node, cellar_kept_split split) {
    g_autoptr(cellar_trimesh) kept = split.kept;
    g_autoptr(cellar_trimesh) rest = split.rest;
    g_autoptr(cellar_trimesh) coarse_kept = coarsen_kept(node, kept);
    if (rest->triangle_count == 0) {
        return g_steal_pointer(&coarse_kept);
    }
    g_autoptr(cellar_trimesh) coarse_rest = coarsen_freely(node, rest);
    return cellar_trimesh_join((cellar_trimesh *[]){coarse_kept, coarse_rest}, 2);
}

static void build_parent(tree_node *node) {
    g_autoptr(cellar_trimesh) joined = join_children(node);
    cellar_kept_split split;
    if (cellar_kept_set_apart(joined, node->builder->palette, &split)) {
        node->mesh = coarsen_apart(node, split);
    } else {
        node->mesh = coarsen_freely(node, joined);
    }
    if (node->mesh->triangle_count == 0) {
        /* All of it is smaller than the error, or has no area; but a cell draws something. */
        cellar_trimesh_free(node->mesh);
        joined->triangle_count = 1;
        node->mesh = g_steal_pointer(&joined);
    }

    const float width = (float)cellar_bounds_extent(&node->branch.bounds);
    const float measured = cellar_probes_error(node->probes, node->mesh, node->builder->palette);
    node->branch.error =
        fmaxf(node->branch.error, fmaxf(measured, width / CELLAR_WIDTHS_PER_ERROR_FLOOR));
}

static void build_node(tree_node *node) {
    const tree_builder *builder = node->builder;
    const cellar_model_cut_node *cut = node->cut;
    node->probes = g_new(cellar_probes, 1);
    if (cut->child_count > 0) {
        build_parent(node);
    } else {
        node->mesh = cellar_surface_mesh(builder->surface, cut->triangles, cut->triangle_count);
        node->branch.bounds = cellar_trimesh_bounds(node->mesh);
        cellar_probes_scatter(node->mesh, builder->palette, node->probes);
        cellar_progress_finish(builder->progress, cut->triangle_count);
    }
    node->branch.triangles = node->mesh->triangle_count;
    node->encoded = cellar_encode(node->mesh, builder->palette);
}

/* Makes the nodes below this one, and lists the leaves depth first. */
static void grow_below(tree_node *node, GPtrArray *leaves) {
    const uint32_t count = node->cut->child_count;
    node->children = g_new0(tree_node, count);
    node->unbuilt_count = count;
    for (uint32_t i = 0; i < count; i++) {
        tree_node *child = &node->children[i];
        child->builder = node->builder;
        child->cut = node->cut->children[i];
        child->parent = node;
        grow_below(child, leaves);
    }
    if (count == 0) {
        g_ptr_array_add(leaves, node);
    }
}

/* Whichever thread builds a node's last child builds the node too. With a loop for each node's
 * children instead, a thread would stand idle while another built the last of them. The two halves
 * of the leaves take turns, so that their last ancestors are built side by side too. */
static void build_from_leaf(void *data, size_t turn) {
    const GPtrArray *leaves = data;
    const size_t first = turn % 2 == 0 ? 0 : (leaves->len + 1) / 2;
    tree_node *node = leaves->pdata[first + turn / 2];
    while (!cellar_progress_is_cancelled(node->builder->progress)) {
        build_node(node);
        node = node->parent;
        if (node == NULL || atomic_fetch_sub(&node->unbuilt_count, 1) > 1) {
            return;
        }
    }
}

/* Siblings stream together, and then their subtrees: the blobs are stored in that order. */
static void commit_below(tree_node *node, cellar_draft *draft) {
    for (uint32_t i = 0; i < node->cut->child_count; i++) {
        tree_node *child = &node->children[i];
        child->branch.pieces = cellar_encoded_commit(&child->encoded, draft);
    }
    for (uint32_t i = 0; i < node->cut->child_count; i++) {
        commit_below(&node->children[i], draft);
    }
}

static void commit_branches(tree_node *top, cellar_draft *draft) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, top);
    for (guint i = 0; i < queue->len; i++) {
        tree_node *node = queue->pdata[i];
        node->branch.children = (cellar_range){queue->len, node->cut->child_count};
        for (uint32_t k = 0; k < node->cut->child_count; k++) {
            g_ptr_array_add(queue, &node->children[k]);
        }
        CELLAR_DRAFT_ADD(draft, CELLAR_BRANCHES_TAG, node->branch);
    }
}

bool cellar_tree_build(const cellar_surface *surface, const cellar_model_cut_node *root,
                       const cellar_palette *palette, cellar_jobs *jobs, cellar_progress *progress,
                       cellar_draft *draft, cellar_tree_top *top) {
    const tree_builder builder = {surface, palette, progress};
    g_auto(tree_node) node = {.builder = &builder, .cut = root};
    cellar_progress_expect(progress, root->triangle_count);
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    grow_below(&node, leaves);
    cellar_jobs_for_each(jobs, leaves->len, build_from_leaf, leaves);
    if (node.mesh == NULL) {
        return false;
    }

    node.branch.pieces = cellar_encoded_commit(&node.encoded, draft);
    commit_below(&node, draft);
    commit_branches(&node, draft);
    *top = (cellar_tree_top){
        .mesh = g_steal_pointer(&node.mesh),
        .level = {.pieces = node.branch.pieces,
                  .triangles = node.branch.triangles,
                  .error = node.branch.error},
        .bounds = node.branch.bounds,
        .probes = *node.probes,
    };
    return true;
}
