#include "cook/collision/plan.h"

#include <string.h>

/* A loose solid that lies farther than this from its asset's origin gets one of its own. */
static const double FAR_M = 1024;
/* Copies of a node share their solid if their parts stand alike to within this. */
static const double SAME_POSE = 1e-5;

typedef struct planner {
    const cellar_collision_plan *plan;
    cellar_solid_writer writer;
    cellar_affine to_asset;
    uint32_t *node_solids;
    cellar_soup loose; /* In the asset's space. */
} planner;

/* Adds one solid, or one for each branch of a big model. Returns the first. */
static uint32_t attach(const planner *self, const cellar_soup *soup, const cellar_model *model,
                       uint64_t id) {
    const uint32_t first = cellar_draft_count(self->writer.draft, CELLAR_SOLIDS_TAG);
    if (model->branch_count > 0) {
        cellar_solid_write_branches(&self->writer, soup, model->branches, model->branch_count);
    } else {
        cellar_solid_write(&self->writer, soup, cellar_soup_grains(soup), (cellar_solid){.id = id});
    }
    return first;
}

static uint64_t name_solid(const planner *self, const char *own_name) {
    g_autofree char *name = g_strconcat(self->plan->asset->name, "\ncollision\n", own_name, NULL);
    return cellar_hash_name(name, strlen(name));
}

static void add_drawn(const planner *self, uint32_t model, const cellar_affine *space,
                      cellar_soup *soup) {
    const cellar_recipe *recipe = self->plan->recipe;
    const cellar_range parts = recipe->models[model].parts;
    for (uint32_t i = 0; i < parts.count && recipe->parts[parts.first + i].level == 0; i++) {
        const cellar_recipe_part *part = &recipe->parts[parts.first + i];
        const cellar_affine matrix = cellar_affine_multiply(space, &part->matrix);
        cellar_soup_add_primitive(
            soup, &self->plan->scene->meshes[part->mesh].primitives[part->primitive], &matrix);
    }
}

static void plan_each_model(const planner *self, bool is_convex) {
    const cellar_recipe *recipe = self->plan->recipe;
    g_autofree uint32_t *model_solids = g_new(uint32_t, recipe->model_count);
    for (uint32_t i = 0; i < recipe->model_count; i++) {
        g_auto(cellar_soup) drawn = cellar_soup_make();
        g_auto(cellar_soup) hull = cellar_soup_make();
        add_drawn(self, i, &CELLAR_AFFINE_IDENTITY, &drawn);
        if (is_convex) {
            cellar_soup_add_hull(&hull, &drawn);
        }
        const cellar_model *model = self->plan->models[i];
        model_solids[i] = attach(self, is_convex ? &hull : &drawn, model, model->id);
    }
    for (uint32_t i = 0; i < recipe->node_count; i++) {
        if (recipe->nodes[i].model != CELLAR_NO_INDEX) {
            self->node_solids[i] = model_solids[recipe->nodes[i].model];
        }
    }
}

static void gather_one_hull(planner *self) {
    const cellar_recipe *recipe = self->plan->recipe;
    g_auto(cellar_soup) drawn = cellar_soup_make();
    for (uint32_t i = 0; i < recipe->node_count; i++) {
        if (recipe->nodes[i].model != CELLAR_NO_INDEX) {
            add_drawn(self, recipe->nodes[i].model, &recipe->nodes[i].matrix, &drawn);
        }
    }
    cellar_soup_add_hull(&self->loose, &drawn);
}

static cellar_affine in_space(const cellar_affine *space, const cellar_scene_node *node) {
    cellar_affine own;
    memcpy(own.m, node->matrix.m, sizeof(own.m));
    return cellar_affine_multiply(space, &own);
}

static void add_node(const planner *self, const cellar_scene_node *node, const cellar_affine *space,
                     cellar_soup *soup) {
    const cellar_scene_mesh *mesh = &self->plan->scene->meshes[node->mesh];
    const cellar_affine matrix = in_space(space, node);
    g_auto(cellar_soup) inside = cellar_soup_make();
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        cellar_soup_add_primitive(node->is_convex ? &inside : soup, &mesh->primitives[i], &matrix);
    }
    if (node->is_convex) {
        cellar_soup_add_hull(soup, &inside);
    }
}

/* A file with collision nodes gives those alone; any other gives all its meshes. */
static void gather_nodes(planner *self) {
    const cellar_scene *scene = self->plan->scene;
    cellar_scene_role role = CELLAR_SCENE_ROLE_MESH;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].role == CELLAR_SCENE_ROLE_COLLISION) {
            role = CELLAR_SCENE_ROLE_COLLISION;
        }
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].role == role) {
            add_node(self, &scene->nodes[i], &self->to_asset, &self->loose);
        }
    }
}

static cellar_hash hash_arrangement(const GPtrArray *nodes, const cellar_affine *space,
                                    const cellar_model *model) {
    cellar_key key = cellar_key_begin("arrangement");
    cellar_key_add_count(&key, model->id);
    for (guint i = 0; i < nodes->len; i++) {
        const cellar_scene_node *node = nodes->pdata[i];
        const cellar_affine matrix = in_space(space, node);
        cellar_key_add_count(&key, node->mesh);
        cellar_key_add_count(&key, node->is_convex);
        for (int k = 0; k < 12; k++) {
            cellar_key_add_real(&key, round(matrix.m[k / 4][k % 4] / SAME_POSE) + 0.0);
        }
    }
    return cellar_key_finish(&key);
}

/* `known` leads from the hash of an arrangement to its solid. */
static void plan_owner(const planner *self, uint32_t index, const GPtrArray *nodes,
                       GHashTable *known) {
    const cellar_recipe_node *owner = &self->plan->recipe->nodes[index];
    const cellar_model *model = self->plan->models[owner->model];
    cellar_affine to_owner;
    if (!cellar_affine_invert(&owner->matrix, &to_owner)) {
        return;
    }
    const cellar_affine space = cellar_affine_multiply(&to_owner, &self->to_asset);
    const cellar_hash arrangement = hash_arrangement(nodes, &space, model);

    gpointer solid = NULL;
    if (!g_hash_table_lookup_extended(known, &arrangement, NULL, &solid)) {
        g_auto(cellar_soup) soup = cellar_soup_make();
        for (guint i = 0; i < nodes->len; i++) {
            add_node(self, nodes->pdata[i], &space, &soup);
        }
        const char *name = cellar_product_text(self->plan->recipe->product, owner->id);
        solid = GUINT_TO_POINTER(attach(self, &soup, model, name_solid(self, name)));
        g_hash_table_insert(known, g_memdup2(&arrangement, sizeof(arrangement)), solid);
    }
    self->node_solids[index] = GPOINTER_TO_UINT(solid);
}

/* In a scene a collision node goes with the entity that owns it, so that it moves with that. */
static void plan_owned_nodes(planner *self) {
    const cellar_scene *scene = self->plan->scene;
    g_autoptr(GHashTable) by_owner =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const cellar_scene_node *node = &scene->nodes[i];
        if (node->role == CELLAR_SCENE_ROLE_COLLISION && node->owner == CELLAR_SCENE_NONE) {
            add_node(self, node, &self->to_asset, &self->loose);
        } else if (node->role == CELLAR_SCENE_ROLE_COLLISION) {
            const char *id = scene->nodes[node->owner].id;
            if (!g_hash_table_contains(by_owner, id)) {
                g_hash_table_insert(by_owner, (gpointer)id, g_ptr_array_new());
            }
            g_ptr_array_add(g_hash_table_lookup(by_owner, id), (gpointer)node);
        }
    }

    const cellar_recipe *recipe = self->plan->recipe;
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(cellar_hash_table_hash, cellar_hash_table_equal, g_free, NULL);
    for (uint32_t i = 0; i < recipe->node_count; i++) {
        const char *id = cellar_product_text(recipe->product, recipe->nodes[i].id);
        const GPtrArray *nodes = g_hash_table_lookup(by_owner, id);
        if (nodes != NULL && recipe->nodes[i].model != CELLAR_NO_INDEX) {
            plan_owner(self, i, nodes, known);
        }
    }
}

/* The node that stands for the whole asset: an ordinary asset's own model, or for a collision file
 * the only mesh of a scene. Else CELLAR_NO_INDEX. */
static uint32_t find_main_node(const cellar_collision_plan *plan) {
    const bool is_file = plan->asset->collision == CELLAR_SOURCE_COLLISION_FILE;
    uint32_t found = CELLAR_NO_INDEX;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->recipe->node_count; i++) {
        const uint32_t model = plan->recipe->nodes[i].model;
        if (model != CELLAR_NO_INDEX &&
            (plan->asset->scene ? is_file : plan->models[model]->id == plan->asset->id)) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : CELLAR_NO_INDEX;
}

/* False if the loose collision should rather come in pieces of its own. */
static bool give_to_main_node(const planner *self, bool is_one_piece) {
    const uint32_t index = find_main_node(self->plan);
    if (index == CELLAR_NO_INDEX) {
        return false;
    }
    const cellar_recipe_node *node = &self->plan->recipe->nodes[index];
    const cellar_model *model = self->plan->models[node->model];
    const bool is_suited = is_one_piece || model->branch_count > 0 || model->is_dynamic;
    cellar_affine to_node;
    if (!is_suited || !cellar_affine_invert(&node->matrix, &to_node)) {
        return false;
    }

    for (guint i = 0; i < self->loose.points->len; i++) {
        cellar_point *point = &g_array_index(self->loose.points, cellar_point, i);
        const cellar_point in_asset = *point;
        cellar_affine_apply(&to_node, in_asset.at, point->at);
    }
    const uint32_t triangles = self->loose.indices->len / 3;
    for (size_t i = 0; cellar_affine_determinant(&to_node) < 0 && i < triangles; i++) {
        uint32_t *corners = &g_array_index(self->loose.indices, uint32_t, 3 * i);
        const uint32_t first = corners[0];
        corners[0] = corners[2];
        corners[2] = first;
    }
    self->node_solids[index] = attach(self, &self->loose, model, model->id);
    return true;
}

static void plan_loose(const planner *self) {
    g_autoptr(GArray) pieces =
        cellar_soup_split(&self->loose, cellar_soup_grains(&self->loose), self->plan->cell_size_m);
    if (pieces->len == 0 || give_to_main_node(self, pieces->len == 1)) {
        return;
    }

    for (guint i = 0; i < pieces->len; i++) {
        const cellar_grains grains = g_array_index(pieces, cellar_grains, i);
        const cellar_bounds bounds = cellar_soup_bounds(&self->loose, grains);
        g_autofree char *name = g_strdup_printf("\n%u", i);
        cellar_solid solid = {.id = name_solid(self, name)};
        for (int axis = 0; axis < 3; axis++) {
            solid.origin[axis] = trunc(cellar_bounds_centre(&bounds, axis) / FAR_M) * FAR_M;
        }
        const uint32_t index = cellar_draft_count(self->writer.draft, CELLAR_SOLIDS_TAG);
        CELLAR_DRAFT_ADD(self->writer.draft, CELLAR_LOOSE_SOLIDS_TAG, index);
        cellar_solid_write(&self->writer, &self->loose, grains, solid);
    }
}

static bool check_reach(const planner *self, GError **error) {
    const cellar_scene *scene = self->plan->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const cellar_scene_node *node = &scene->nodes[i];
        if (node->mesh == CELLAR_SCENE_NONE) {
            continue;
        }
        const float *min = scene->meshes[node->mesh].min;
        const float *max = scene->meshes[node->mesh].max;
        const cellar_affine matrix = in_space(&self->to_asset, node);
        const cellar_bounds own = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
        const cellar_bounds bounds = cellar_bounds_transform(&own, &matrix);
        for (int axis = 0; axis < 3; axis++) {
            if (!(fmax(-bounds.min[axis], bounds.max[axis]) <= CELLAR_WORLD_MAX_COORDINATE_M)) {
                g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                            "%s: its collision \"%s\" reaches past the limit of 10,000 km from its "
                            "origin; check its units",
                            self->plan->asset->file.name, node->id);
                return false;
            }
        }
    }
    return true;
}

static void plan_solids(planner *self) {
    const cellar_source_collision source = self->plan->asset->collision;
    const bool is_scene = self->plan->asset->scene;
    const bool is_convex = source == CELLAR_SOURCE_COLLISION_CONVEX;
    if (source == CELLAR_SOURCE_COLLISION_MESH || (is_convex && is_scene)) {
        plan_each_model(self, is_convex);
    } else if (is_convex) {
        gather_one_hull(self);
    } else if (source == CELLAR_SOURCE_COLLISION_NODES && is_scene) {
        plan_owned_nodes(self);
    } else {
        gather_nodes(self);
    }
    plan_loose(self);
}

bool cellar_collision_plan_write(const cellar_collision_plan *plan, cellar_draft *draft,
                                 GError **error) {
    planner self = {.plan = plan, .writer = {draft, plan->asset->id}};
    double linear[9];
    cellar_source_asset_matrix(plan->asset, linear);
    for (size_t row = 0; row < 3; row++) {
        memcpy(self.to_asset.m[row], &linear[3 * row], 3 * sizeof(double));
    }
    if (!check_reach(&self, error)) {
        return false;
    }

    const uint32_t node_count = plan->recipe->node_count;
    g_autofree uint32_t *node_solids = g_new(uint32_t, node_count);
    for (uint32_t i = 0; i < node_count; i++) {
        node_solids[i] = CELLAR_NO_INDEX;
    }
    self.node_solids = node_solids;
    self.loose = cellar_soup_make();
    plan_solids(&self);
    cellar_soup_clear(&self.loose);
    cellar_draft_add(draft, CELLAR_NODE_SOLIDS_TAG, node_solids, sizeof(uint32_t), node_count);
    return true;
}
