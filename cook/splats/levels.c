#include "cook/splats/levels.h"

#include "cook/lod/levels.h"
#include "cook/lod/limits.h"
#include "cook/splats/divide.h"
#include "cook/splats/exposure.h"
#include "cook/splats/merge.h"
#include "cook/splats/order.h"
#include "cook/splats/pieces.h"
#include "cook/steps/memory.h"

enum {
    MAX_CHILDREN = 5, /* Four quarters, and the strays. */
    /* So few are not worth cutting, however far apart they are. */
    MAX_UNCUT_SPLATS = 1024,
    /* Levels below this are drawn from well outside the capture. */
    MAX_EXPOSED_SPLATS = 4096,
};

typedef struct splat_node {
    const cellar_splat_levels_desc *desc;
    cellar_spots spots;
    struct splat_node *children;
    uint32_t child_count;
    uint32_t height;

    cellar_cloud *cloud; /* Until its parent is built. NULL if the cook was cancelled. */
    cellar_encoded encoded;
    cellar_range pieces;
    cellar_bounds authored;
    cellar_bounds bounds; /* Of its own splats too. */
    float error;
} splat_node;

static bool is_too_much(const cellar_splat_levels_desc *desc, cellar_spots spots) {
    if (spots.count > CELLAR_CELL_MAX_SPLATS || spots.count <= MAX_UNCUT_SPLATS) {
        return spots.count > CELLAR_CELL_MAX_SPLATS;
    }
    const cellar_bounds bounds = cellar_spots_bounds(spots);
    return cellar_bounds_extent(&bounds) > desc->max_width;
}

static void add_children(splat_node *node, cellar_spots spots, int halvings) {
    if (halvings > 0 && is_too_much(node->desc, spots)) {
        const uint32_t low = cellar_spots_halve(spots);
        add_children(node, (cellar_spots){spots.at, low}, halvings - 1);
        add_children(node, (cellar_spots){spots.at + low, spots.count - low}, halvings - 1);
    } else if (spots.count > 0) {
        node->children[node->child_count++] = (splat_node){.desc = node->desc, .spots = spots};
    }
}

/* Strays get a branch of their own. Spread over all, they would make every cell seem near. */
static void divide(splat_node *node) {
    const cellar_spots spots = node->spots;
    const cellar_bounds core = cellar_spots_find_core(spots);
    const uint32_t gathered = cellar_spots_gather(spots, &core);
    const uint32_t near_count = gathered > spots.count / 2 ? gathered : spots.count;
    node->children = g_new(splat_node, MAX_CHILDREN);
    add_children(node, (cellar_spots){spots.at, near_count}, 2);
    add_children(node, (cellar_spots){spots.at + near_count, spots.count - near_count}, 0);
}

static void build_leaf(splat_node *node) {
    cellar_spots_sort(node->spots);
    node->cloud = cellar_cloud_select(node->desc->source, node->spots);
    node->authored = cellar_cloud_bounds(node->cloud);
    node->bounds = node->authored;
    cellar_progress_finish(node->desc->progress, node->spots.count);
}

/* A level that claimed to be exact would never give way to the finer one. */
static float error_of(const cellar_cloud *cloud, float finer_error, const cellar_bounds *bounds) {
    const float least = (float)(cellar_bounds_extent(bounds) / CELLAR_SPLATS_POSITION_STEPS);
    return fmaxf(fmaxf(cellar_cloud_error(cloud), finer_error), least);
}

static void build_parent(splat_node *node) {
    cellar_cloud *clouds[MAX_CHILDREN];
    uint32_t count = 0;
    node->authored = CELLAR_BOUNDS_EMPTY;
    node->bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const splat_node *child = &node->children[i];
        clouds[i] = child->cloud;
        count += child->cloud->count;
        node->height = MAX(node->height, child->height + 1);
        node->error = MAX(node->error, child->error);
        cellar_bounds_add(&node->authored, &child->authored);
        cellar_bounds_add(&node->bounds, &child->bounds);
    }

    const uint32_t wanted = CLAMP(count / CELLAR_PARENT_REDUCTION, 1, CELLAR_CELL_MAX_SPLATS);
    node->cloud = cellar_clouds_merge(clouds, node->child_count, wanted, node->height == 1);
    const cellar_bounds own = cellar_cloud_bounds(node->cloud);
    cellar_bounds_add(&node->bounds, &own);
    node->error = error_of(node->cloud, node->error, &node->authored);
    for (uint32_t i = 0; i < node->child_count; i++) {
        g_clear_pointer(&node->children[i].cloud, cellar_cloud_free);
    }
}

static bool has_all_children(const splat_node *node) {
    bool has_all = true;
    for (uint32_t i = 0; i < node->child_count; i++) {
        has_all = has_all && node->children[i].cloud != NULL;
    }
    return has_all;
}

static void build_node(void *nodes, size_t index) {
    splat_node *node = (splat_node *)nodes + index;
    if (cellar_progress_is_cancelled(node->desc->progress)) {
        return;
    }

    if (is_too_much(node->desc, node->spots)) {
        divide(node);
        cellar_jobs_for_each(node->desc->jobs, node->child_count, build_node, node->children);
        if (!has_all_children(node)) {
            return;
        }
        build_parent(node);
    } else {
        build_leaf(node);
    }
    node->encoded = cellar_cloud_encode(node->cloud);
}

static void clear_node(splat_node *node) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        clear_node(&node->children[i]);
    }
    g_free(node->children);
    g_clear_pointer(&node->cloud, cellar_cloud_free);
    cellar_encoded_clear(&node->encoded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(splat_node, clear_node)

/* Coarse before fine, as they stream. */
static void commit_tree(splat_node *top, bool has_branches, cellar_draft *draft) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, top);
    for (guint i = 0; i < queue->len; i++) {
        splat_node *node = queue->pdata[i];
        node->pieces = cellar_encoded_commit(&node->encoded, draft);
        const cellar_branch branch = {
            .bounds = node->bounds,
            .pieces = node->pieces,
            .children = {node->child_count > 0 ? queue->len : 0, node->child_count},
            .error = node->error,
        };
        if (has_branches) {
            CELLAR_DRAFT_ADD(draft, CELLAR_BRANCHES_TAG, branch);
        }
        for (uint32_t k = 0; k < node->child_count; k++) {
            g_ptr_array_add(queue, &node->children[k]);
        }
    }
}

static float overhang_of(const cellar_bounds *drawn, const cellar_bounds *authored) {
    double overhang = 0;
    for (int axis = 0; axis < 3; axis++) {
        overhang = fmax(overhang, authored->min[axis] - drawn->min[axis]);
        overhang = fmax(overhang, drawn->max[axis] - authored->max[axis]);
    }
    return (float)overhang;
}

/* Lists the pieces of the coarsest nodes up to a height once more, as those of one level. A piece
 * has the number of its blob. */
static void add_cut(const splat_node *node, uint32_t height, const cellar_bounds *authored,
                    cellar_draft *draft, cellar_level *level) {
    if (node->height > height) {
        for (uint32_t i = 0; i < node->child_count; i++) {
            add_cut(&node->children[i], height, authored, draft, level);
        }
        return;
    }
    for (uint32_t i = 0; i < node->pieces.count; i++) {
        const cellar_piece piece = {.blob = node->pieces.first + i};
        CELLAR_DRAFT_ADD(draft, CELLAR_PIECES_TAG, piece);
    }
    level->pieces.count += node->pieces.count;
    level->error = MAX(level->error, node->error);
    level->overhang = fmaxf(level->overhang, overhang_of(&node->bounds, authored));
}

static void add_tree_levels(const splat_node *top, uint32_t first_height, cellar_draft *draft) {
    for (uint32_t height = first_height; height <= top->height; height++) {
        cellar_level level = {.pieces.first = cellar_draft_count(draft, CELLAR_PIECES_TAG),
                              .uses = CELLAR_LEVEL_FOR_INSTANCES};
        add_cut(top, height, &top->authored, draft, &level);
        CELLAR_DRAFT_ADD(draft, CELLAR_LEVELS_TAG, level);
    }
}

/* Past the first, these cost next to nothing, so they only halve: cells can choose more finely. */
static void add_chain(splat_node *top, cellar_draft *draft) {
    float error = top->error;
    for (uint32_t reduction = CELLAR_PARENT_REDUCTION; top->cloud->count > 1; reduction = 2) {
        g_autoptr(cellar_cloud) finer = top->cloud;
        if (finer->count <= MAX_EXPOSED_SPLATS) {
            cellar_cloud_expose(finer);
        }
        top->cloud = cellar_clouds_merge(&finer, 1, MAX(finer->count / reduction, 1), false);
        error = error_of(top->cloud, error, &top->authored);

        const cellar_bounds drawn = cellar_cloud_bounds(top->cloud);
        cellar_encoded encoded = cellar_cloud_encode(top->cloud);
        const cellar_level level = {
            .pieces = cellar_encoded_commit(&encoded, draft),
            .error = error,
            .uses = CELLAR_LEVEL_FOR_INSTANCES,
            .overhang = overhang_of(&drawn, &top->authored),
        };
        CELLAR_DRAFT_ADD(draft, CELLAR_LEVELS_TAG, level);
    }
}

bool cellar_splat_levels_build(const cellar_splat_levels_desc *desc, cellar_draft *draft,
                               cellar_bounds *bounds) {
    cellar_memory_keep_more();
    cellar_progress_expect(desc->progress, desc->spots.count);
    g_auto(splat_node) top = {.desc = desc, .spots = desc->spots};
    build_node(&top, 0);
    if (top.cloud == NULL) {
        return false;
    }

    const bool has_branches = top.child_count > 0 && isfinite(desc->max_width);
    commit_tree(&top, has_branches, draft);
    add_tree_levels(&top, has_branches ? top.height : 0, draft);
    add_chain(&top, draft);
    *bounds = top.authored;
    return true;
}
