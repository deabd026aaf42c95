#include "cook/partition/items.h"

#include <inttypes.h>
#include <string.h>

/* A model's centre counts only in whole steps of this, so that reshaping a tree moves none of its
 * placements to another cell, while a model far from its own origin still lands where it is. */
static const double ANCHOR_STEP_M = 16;

static bool is_scene_node(const cellar_item *item) {
    return item->kind->node != NULL && item->kind->asset->source->scene;
}

static bool is_loose_solid(const cellar_item *item) {
    return item->kind->node == NULL && item->kind->solid != NULL;
}

static const char *node_text(const cellar_item *item, uint32_t offset) {
    return cellar_product_text(item->kind->asset->recipe.product, offset);
}

static cellar_affine row_matrix(const cellar_placement *row) {
    cellar_affine matrix;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            matrix.m[i][k] = row->linear[3 * i + k];
        }
        matrix.m[i][3] = row->position[i];
    }
    return matrix;
}

cellar_affine cellar_item_matrix(const cellar_item *item) {
    const cellar_affine placed = row_matrix(item->row);
    if (is_loose_solid(item)) {
        const double *at = item->kind->solid->origin;
        const cellar_affine shift = {{{1, 0, 0, at[0]}, {0, 1, 0, at[1]}, {0, 0, 1, at[2]}}};
        return cellar_affine_multiply(&placed, &shift);
    }
    return item->kind->node != NULL ? cellar_affine_multiply(&placed, &item->kind->node->matrix)
                                    : placed;
}

cellar_affine cellar_item_entity_matrix(const cellar_item *item) {
    return is_scene_node(item) ? cellar_item_matrix(item) : row_matrix(item->row);
}

cellar_bounds cellar_item_bounds(const cellar_item *item) {
    const cellar_affine matrix = cellar_item_matrix(item);
    if (is_loose_solid(item)) {
        return cellar_bounds_transform(&item->kind->solid->bounds, &matrix);
    }
    const cellar_bounds point = {0};
    return cellar_bounds_transform(item->kind->model != NULL ? &item->kind->model->bounds : &point,
                                   &matrix);
}

void cellar_item_write_name(const cellar_item *item, GString *text) {
    const char *row_id = cellar_placement_id(item->kind->file, item->row);
    g_string_append(text, row_id);
    if (is_scene_node(item)) {
        g_string_append(text, row_id[0] != '\0' ? "/" : "");
        g_string_append(text, node_text(item, item->kind->node->id));
    }
    g_string_append_c(text, '\0');
}

static const char *next_property(const char *property) {
    const char *value = property + strlen(property) + 1;
    return value + strlen(value) + 1;
}

/* Both lists are sorted. Where they have the same key, the node's own value holds. */
uint32_t cellar_item_write_properties(const cellar_item *item, GString *text) {
    size_t row_bytes = 0;
    const char *row = cellar_placement_properties(item->kind->file, item->row, &row_bytes);
    const char *row_end = row + row_bytes;
    const char *node = is_scene_node(item) ? node_text(item, item->kind->node->properties) : "";
    const char *node_end = node + (is_scene_node(item) ? item->kind->node->properties_bytes : 0);

    uint32_t count = 0;
    for (; row < row_end || node < node_end; count++) {
        int order = row < row_end ? -1 : 1;
        if (row < row_end && node < node_end) {
            order = strcmp(row, node);
        }
        const char *property = order < 0 ? row : node;
        g_string_append_len(text, property, next_property(property) - property);
        row = order <= 0 ? next_property(row) : row;
        node = order >= 0 ? next_property(node) : node;
    }
    return count;
}

size_t cellar_item_text_bound(const cellar_item *item) {
    size_t size = 0;
    cellar_placement_properties(item->kind->file, item->row, &size);
    size += strlen(cellar_placement_id(item->kind->file, item->row)) + 1;
    if (is_scene_node(item)) {
        size +=
            strlen(node_text(item, item->kind->node->id)) + 1 + item->kind->node->properties_bytes;
    }
    return size;
}

/* The runtime moves and hides an entity's colliders, and keeps them due, by its one leaf. */
static bool must_stay_together(const cellar_asset *asset) {
    return asset != NULL && asset->source->dynamic && !asset->source->scene &&
           asset->recipe.node_count != 1;
}

static void set_anchor(cellar_item *item) {
    if (must_stay_together(item->kind->asset)) {
        for (int axis = 0; axis < 3; axis++) {
            item->anchor[axis] = item->row->position[axis];
        }
        return;
    }

    double centre[3] = {0};
    for (int axis = 0; axis < 3 && item->kind->model != NULL; axis++) {
        centre[axis] = cellar_bounds_centre(&item->kind->model->bounds, axis);
        if (item->kind->model->id == item->kind->asset->source->id) {
            centre[axis] = trunc(centre[axis] / ANCHOR_STEP_M) * ANCHOR_STEP_M;
        }
    }
    for (int axis = 0; axis < 3 && is_loose_solid(item); axis++) {
        const double own = cellar_bounds_centre(&item->kind->solid->bounds, axis);
        centre[axis] = trunc(own / ANCHOR_STEP_M) * ANCHOR_STEP_M;
    }
    const cellar_affine matrix = cellar_item_matrix(item);
    cellar_affine_apply(&matrix, centre, item->anchor);
}

/* The hash of "ROW/NODE". A row without an id is spelled as its own hash; and the one file that is
 * a whole world has no row to speak of. */
static uint64_t scene_entity(const cellar_context *context, const cellar_item *item) {
    g_autoptr(GString) name = g_string_new(NULL);
    if (!context->world->single_file &&
        cellar_placement_id(item->kind->file, item->row)[0] == '\0') {
        g_string_printf(name, "%016" PRIx64 "/", item->row->entity);
    }
    cellar_item_write_name(item, name);
    /* So a row keeps its nodes' ids when its own is spelled out. */
    const char *row_id = cellar_placement_id(item->kind->file, item->row);
    g_string_erase(name, 0, cellar_hash_is_spelled(row_id, strlen(row_id)) ? 1 : 0);
    return cellar_hash_name(name->str, name->len - 1);
}

/* An ordinary asset of several models is one entity, in an item of its own, and an item a model. */
static size_t items_of(const cellar_asset *asset) {
    if (asset == NULL) {
        return 1;
    }
    if (!asset->is_cooked) {
        return 0;
    }
    const uint32_t nodes = asset->recipe.node_count;
    return nodes == 1 || (nodes > 0 && asset->source->scene) ? nodes : nodes + 1;
}

static bool is_within_limits(const cellar_context *context, const cellar_item *item) {
    const cellar_bounds bounds = cellar_item_bounds(item);
    for (int axis = 0; axis < 3; axis++) {
        if (!(fmax(-bounds.min[axis], bounds.max[axis]) <= 2 * CELLAR_WORLD_MAX_COORDINATE_M)) {
            cellar_report_error(context->report, item->kind->file->name, item->row->line,
                                "\"%s\" reaches past the limit of 20,000 km from the origin; give "
                                "it a smaller scale",
                                item->kind->asset->source->name);
            return false;
        }
    }
    return true;
}

static void add_node_kinds(const cellar_placements *file, const cellar_asset *asset,
                           GArray *kinds) {
    const size_t count = items_of(asset);
    const size_t nodes = asset != NULL ? asset->recipe.node_count : 0;
    for (size_t i = 0; i < count; i++) {
        cellar_item_kind kind = {.file = file, .asset = asset, .is_placement = i + 1 == count};
        if (i < nodes) {
            kind.node = &asset->recipe.nodes[i];
            kind.model =
                kind.node->model != CELLAR_NO_INDEX ? asset->models[kind.node->model] : NULL;
            kind.solid = cellar_asset_collision_of_node(&asset->collision, i);
            kind.is_placement = kind.is_placement || asset->source->scene;
        }
        g_array_append_val(kinds, kind);
    }
}

/* Collision that belongs to no node goes to the cells that it lies in. */
static void add_loose_kinds(const cellar_placements *file, const cellar_asset *asset,
                            GArray *kinds) {
    for (uint32_t i = 0; asset != NULL && i < asset->collision.loose_count; i++) {
        const cellar_item_kind kind = {
            .file = file,
            .asset = asset,
            .solid = &asset->collision.solids[asset->collision.loose[i]],
        };
        g_array_append_vals(kinds, &kind, kind.solid->blobs.count > 0);
    }
}

/* False if it is left out. */
static bool make_item(const cellar_context *context, const cellar_placement *row,
                      const cellar_item_kind *kind, cellar_item *item) {
    *item = (cellar_item){.entity = row->entity, .row = row, .kind = kind};
    if (is_scene_node(item)) {
        item->entity = scene_entity(context, item);
    }
    set_anchor(item);
    return (kind->node == NULL && kind->solid == NULL) || is_within_limits(context, item);
}

static const cellar_asset *asset_of(const cellar_assets *assets, const cellar_placement *row) {
    return row->asset != CELLAR_WORLD_NO_ASSET ? &assets->at[row->asset] : NULL;
}

size_t cellar_items_count(const cellar_placements *file, const cellar_assets *assets) {
    size_t count = 0;
    for (size_t i = 0; i < file->count; i++) {
        const cellar_asset *asset = asset_of(assets, &file->rows[i]);
        count += items_of(asset) + (asset != NULL ? asset->collision.loose_count : 0);
    }
    return count;
}

/* Adds the kinds of each asset that the file places, and returns for each row where its are. */
static cellar_range *list_kinds(const cellar_placements *file, const cellar_assets *assets,
                                GArray *kinds) {
    cellar_range *ranges = g_new(cellar_range, file->count);
    g_autoptr(GHashTable) first_uses = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < file->count; i++) {
        const cellar_asset *asset = asset_of(assets, &file->rows[i]);
        const cellar_range *known = g_hash_table_lookup(first_uses, asset);
        if (known != NULL) {
            ranges[i] = *known;
            continue;
        }
        const uint32_t first = kinds->len;
        add_node_kinds(file, asset, kinds);
        add_loose_kinds(file, asset, kinds);
        ranges[i] = (cellar_range){first, kinds->len - first};
        g_hash_table_insert(first_uses, (gpointer)asset, &ranges[i]);
    }
    return ranges;
}

cellar_item *cellar_items_gather(const cellar_context *context, const cellar_placements *file,
                                 const cellar_assets *assets, size_t *count) {
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(cellar_item_kind));
    g_autofree cellar_range *ranges = list_kinds(file, assets, listed);

    /* The kinds follow the items, in one block. */
    const size_t room = MAX(cellar_items_count(file, assets), 1);
    cellar_item *items =
        g_malloc(room * sizeof(cellar_item) + listed->len * sizeof(cellar_item_kind));
    cellar_item_kind *kinds = (cellar_item_kind *)(items + room);
    for (guint i = 0; i < listed->len; i++) {
        kinds[i] = g_array_index(listed, cellar_item_kind, i);
    }

    *count = 0;
    for (size_t i = 0; i < file->count; i++) {
        for (uint32_t k = 0; k < ranges[i].count; k++) {
            *count +=
                make_item(context, &file->rows[i], &kinds[ranges[i].first + k], &items[*count]);
        }
    }
    return items;
}

void cellar_items_append(cellar_items *list, cellar_items more) {
    for (size_t i = 0; i < more.count; i++) {
        list->at[list->count++] = more.at[i];
    }
}
