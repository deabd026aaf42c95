#include "cook/inspect/deps.h"

#include "cook/inspect/cut.h"
#include "cook/inspect/labels.h"
#include "cook/world/report.h"
#include "cook/world/suggest.h"

typedef struct builder {
    const cellar_manifest *manifest;
    cellar_deps_detail detail;
    GPtrArray *nodes;
    uint32_t first_material;   /* Assets come first, so that an asset's index is its node's. */
    GHashTable *edges;         /* Of two node ids in a uint64_t. */
    GHashTable *groups;        /* From a key to the node that stands for many records. */
    cellar_node **meshes;      /* For each geometry, once it has been met. */
    cellar_node **blob_owners; /* For each blob: the data asset that it begins, or its collision. */
} builder;

static void free_node(void *pointer) {
    cellar_node *node = pointer;
    g_free(node->name);
    g_ptr_array_unref(node->needs);
    g_ptr_array_unref(node->users);
    g_free(node);
}

static cellar_node *add_node(builder *self, cellar_node_kind kind, const char *name) {
    cellar_node *node = g_new(cellar_node, 1);
    *node = (cellar_node){
        .id = self->nodes->len,
        .kind = kind,
        .name = g_strdup(name[0] == '\0' ? "(unnamed)" : name),
        .needs = g_ptr_array_new(),
        .users = g_ptr_array_new(),
    };
    g_ptr_array_add(self->nodes, node);
    return node;
}

/* GLib's own hash of 64 bits ignores the high half in some versions. */
static guint hash_edge(const void *edge) {
    return (guint)cellar_hash_name(edge, sizeof(uint64_t));
}

static void add_edge(builder *self, cellar_node *user, cellar_node *need) {
    const uint64_t edge = (uint64_t)user->id << 32 | need->id;
    if (!g_hash_table_contains(self->edges, &edge)) {
        g_hash_table_add(self->edges, g_memdup2(&edge, sizeof(edge)));
        g_ptr_array_add(user->needs, need);
        g_ptr_array_add(need->users, user);
    }
}

static void add_assets(builder *self) {
    const cellar_manifest *manifest = self->manifest;
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        const cellar_asset_record *asset = &manifest->assets[i];
        cellar_node *node = add_node(self, CELLAR_NODE_ASSET, manifest->text + asset->name);
        node->triangles = asset->triangles;
        node->splats = cellar_manifest_asset_splats(manifest, i);
        if (asset->kind == CELLAR_ASSET_RECORD_DATA && asset->blobs.count > 0) {
            node->bytes = cellar_closure_bytes(manifest, asset->blobs);
            self->blob_owners[manifest->indices[asset->blobs.first]] = node;
        }
    }
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        const cellar_range needs = manifest->assets[i].needs;
        for (uint32_t k = 0; k < needs.count; k++) {
            const uint32_t need = manifest->indices[needs.first + k];
            add_edge(self, self->nodes->pdata[i], self->nodes->pdata[need]);
        }
    }
}

/* All of an asset's shapes are one node. */
static void add_collision(builder *self, uint32_t index) {
    const cellar_manifest *manifest = self->manifest;
    const cellar_asset_record *asset = &manifest->assets[index];
    cellar_node *node = NULL;
    for (uint32_t i = 0; i < asset->blobs.count; i++) {
        const uint32_t blob = manifest->indices[asset->blobs.first + i];
        if (manifest->blobs[blob].kind != CELLAR_BLOB_COLLISION) {
            continue;
        }
        if (node == NULL) {
            node = add_node(self, CELLAR_NODE_COLLISION, manifest->text + asset->name);
            add_edge(self, node, self->nodes->pdata[index]);
        }
        node->bytes += manifest->blobs[blob].decoded_bytes;
        self->blob_owners[blob] = node;
    }
}

static void add_textures_and_materials(builder *self) {
    const cellar_manifest *manifest = self->manifest;
    const uint32_t first_texture = self->nodes->len;
    for (uint32_t i = 0; i < manifest->texture_count; i++) {
        const cellar_texture_record *texture = &manifest->textures[i];
        cellar_node *node = add_node(self, CELLAR_NODE_TEXTURE, manifest->text + texture->name);
        node->bytes = cellar_closure_bytes(manifest, texture->blobs);
    }

    self->first_material = self->nodes->len;
    for (uint32_t i = 0; i < manifest->material_count; i++) {
        const cellar_material_record *material = &manifest->materials[i];
        cellar_node *node = add_node(self, CELLAR_NODE_MATERIAL, manifest->text + material->name);
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            const uint32_t texture = material->slots[slot].texture;
            if (texture != CELLAR_NO_INDEX) {
                add_edge(self, node, self->nodes->pdata[first_texture + texture]);
            }
        }
    }
}

/* The node of this kind and name that stands for many records. */
static cellar_node *group_node(builder *self, cellar_node_kind kind, const char *name) {
    g_autofree char *key = g_strdup_printf("%d %s", kind, name);
    cellar_node *node = g_hash_table_lookup(self->groups, key);
    if (node == NULL) {
        node = add_node(self, kind, name);
        g_hash_table_insert(self->groups, g_steal_pointer(&key), node);
    }
    return node;
}

static cellar_node *cell_node(builder *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->manifest;
    if (self->detail == CELLAR_DEPS_BY_CELL) {
        return add_node(self, CELLAR_NODE_CELL, manifest->text + cell->name);
    }
    g_autofree char *name = g_strdup_printf(
        "%s, level %u", manifest->text + manifest->layers[cell->layer].name, cell->level);
    return group_node(self, CELLAR_NODE_CELL, name);
}

/* A shared mesh is named for the first cell that draws it, which is of the finest level. */
static cellar_node *new_mesh_node(builder *self, const cellar_cell_record *cell,
                                  const cellar_geometry_record *geometry) {
    const cellar_manifest *manifest = self->manifest;
    const cellar_text_offset owner = geometry->asset == CELLAR_NO_INDEX
                                         ? manifest->layers[cell->layer].name
                                         : manifest->assets[geometry->asset].name;
    const bool is_proxy = cell->flags & CELLAR_CELL_RECORD_PROXY;
    const char *own_form = is_proxy ? " proxies" : " pieces";
    g_autofree char *name = g_strdup_printf("%s%s, level %u", manifest->text + owner,
                                            geometry->model_id == 0 ? own_form : "", cell->level);
    if (geometry->model_id == 0 && self->detail == CELLAR_DEPS_BY_LEVEL) {
        return group_node(self, CELLAR_NODE_MESH, name);
    }
    return add_node(self, CELLAR_NODE_MESH, name);
}

static cellar_node *mesh_node(builder *self, const cellar_cell_record *cell, uint32_t index) {
    if (self->meshes[index] != NULL) {
        return self->meshes[index];
    }
    const cellar_manifest *manifest = self->manifest;
    const cellar_geometry_record *geometry = &manifest->geometries[index];
    cellar_node *node = new_mesh_node(self, cell, geometry);
    self->meshes[index] = node;

    node->triangles += geometry->triangles;
    node->splats += cellar_manifest_geometry_splats(manifest, index);
    if (geometry->asset != CELLAR_NO_INDEX) {
        add_edge(self, node, self->nodes->pdata[geometry->asset]);
    }
    for (uint32_t i = 0; i < geometry->parts.count; i++) {
        const cellar_part_record *part = &manifest->parts[geometry->parts.first + i];
        node->bytes += manifest->blobs[part->mesh].decoded_bytes;
        if (!cellar_part_is_splats(part)) {
            add_edge(self, node, self->nodes->pdata[self->first_material + part->material]);
        }
    }
    return node;
}

static void add_cell(builder *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->manifest;
    cellar_node *node = cell_node(self, cell);
    node->cells++;
    node->triangles += cell->triangles;
    node->splats += cell->splats;
    if (cell->draw_list != CELLAR_NO_INDEX) {
        node->bytes += manifest->blobs[cell->draw_list].decoded_bytes;
    }
    if (cell->play != CELLAR_NO_INDEX) {
        node->bytes += manifest->blobs[cell->play].decoded_bytes;
    }

    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        cellar_node *mesh = mesh_node(self, cell, manifest->indices[cell->geometries.first + i]);
        mesh->cells++;
        add_edge(self, node, mesh);
    }
    const cellar_node *last = NULL;
    for (uint32_t i = 0; i < cell->play_closure.count; i++) {
        const uint32_t blob = manifest->indices[cell->play_closure.first + i];
        if (manifest->blobs[blob].kind == CELLAR_BLOB_COLLIDERS) {
            node->bytes += manifest->blobs[blob].decoded_bytes;
        }
        /* An asset's blobs are neighbours, so this counts the cell once for all its shapes. */
        cellar_node *data = self->blob_owners[blob];
        if (data != NULL && data != last) {
            last = data;
            data->cells++;
            add_edge(self, node, data);
        }
    }
}

GPtrArray *cellar_deps_new(const cellar_manifest *manifest, cellar_deps_detail detail) {
    g_autoptr(GHashTable) edges = g_hash_table_new_full(hash_edge, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree cellar_node **meshes = g_new0(cellar_node *, manifest->geometry_count);
    g_autofree cellar_node **blob_owners = g_new0(cellar_node *, manifest->blob_count);
    builder self = {
        .manifest = manifest,
        .detail = detail,
        .nodes = g_ptr_array_new_with_free_func(free_node),
        .edges = edges,
        .groups = groups,
        .meshes = meshes,
        .blob_owners = blob_owners,
    };
    add_assets(&self);
    add_textures_and_materials(&self);
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        add_collision(&self, i);
    }

    const uint32_t level_count = cellar_cut_level_count(manifest);
    for (uint32_t level = 0; level < level_count; level++) {
        for (uint32_t i = 0; i < manifest->cell_count; i++) {
            if (manifest->cells[i].level == level) {
                add_cell(&self, &manifest->cells[i]);
            }
        }
    }
    return self.nodes;
}

const cellar_node *cellar_deps_find(const GPtrArray *graph, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < graph->len; i++) {
        const cellar_node *node = graph->pdata[i];
        if (node->kind == CELLAR_NODE_MESH || node->kind == CELLAR_NODE_CELL) {
            continue;
        }
        if (strcmp(node->name, name) == 0) {
            return node;
        }
        g_ptr_array_add(names, node->name);
    }

    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = cellar_suggest_phrase(name, (const char *const *)names->pdata);
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                "no asset, material or texture is named \"%s\"%s; without --why, all are listed",
                name, suggestion);
    return NULL;
}

GPtrArray *cellar_deps_users(const GPtrArray *graph, const cellar_node *node) {
    g_autofree bool *is_listed = g_new0(bool, graph->len);
    GPtrArray *found = g_ptr_array_new();
    g_ptr_array_add(found, (void *)node);
    is_listed[node->id] = true;

    for (guint i = 0; i < found->len; i++) {
        const GPtrArray *users = ((const cellar_node *)found->pdata[i])->users;
        for (guint k = 0; k < users->len; k++) {
            cellar_node *user = users->pdata[k];
            if (!is_listed[user->id]) {
                is_listed[user->id] = true;
                g_ptr_array_add(found, user);
            }
        }
    }
    return found;
}

char *cellar_node_weight_text(const cellar_node *node) {
    return node->splats > 0 ? cellar_label_count(node->splats, "splat")
                            : cellar_label_count(node->triangles, "triangle");
}

const char *cellar_node_kind_name(const cellar_node *node) {
    static const char *const NAMES[] = {
        [CELLAR_NODE_ASSET] = "asset",     [CELLAR_NODE_MATERIAL] = "material",
        [CELLAR_NODE_TEXTURE] = "texture", [CELLAR_NODE_MESH] = "mesh",
        [CELLAR_NODE_CELL] = "cell",       [CELLAR_NODE_COLLISION] = "collision",
    };
    return node->kind == CELLAR_NODE_MESH && node->splats > 0 ? "splats" : NAMES[node->kind];
}
