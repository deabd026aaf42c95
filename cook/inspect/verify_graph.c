#include "cook/inspect/verify_graph.h"

#include "cook/inspect/mip_chain.h"

typedef struct verifier {
    const cellar_cooked *cooked;
    const cellar_manifest *manifest;
    const cellar_blob_facts *facts;
    uint32_t *last_visitor; /* For each asset: one more than the last cell that reached it. */
} verifier;

static const char *text_at(const verifier *self, cellar_text_offset offset) {
    return self->manifest->text + offset;
}

static uint32_t item_at(const verifier *self, cellar_range list, uint32_t index) {
    return self->manifest->indices[list.first + index];
}

static bool check_geometry(const verifier *self, uint32_t index, GError **error) {
    const cellar_geometry_record *geometry = &self->manifest->geometries[index];
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < geometry->parts.count; i++) {
        const cellar_part_record *part = &self->manifest->parts[geometry->parts.first + i];
        if (part->triangles != self->facts[part->mesh].count) {
            return cellar_cooked_contradiction(
                self->cooked, error, "it gives %u triangles for blob %u, which holds %u",
                part->triangles, part->mesh, self->facts[part->mesh].count);
        }
        triangles += part->triangles;
    }
    if (triangles != geometry->triangles) {
        return cellar_cooked_contradiction(
            self->cooked, error, "the triangles of geometry %u are not its parts' sum", index);
    }
    return true;
}

static bool check_texture(const verifier *self, uint32_t index, GError **error) {
    const cellar_texture_record *texture = &self->manifest->textures[index];
    cellar_mip_chain chain = cellar_mip_chain_start(texture);
    bool is_unbroken = true;
    for (uint32_t i = 0; is_unbroken && i < texture->blobs.count; i++) {
        const uint32_t blob = item_at(self, texture->blobs, i);
        is_unbroken = cellar_mip_chain_extend(&chain, &self->facts[blob].mips);
    }
    if (!is_unbroken || chain.whole_mip != 0) {
        return cellar_cooked_contradiction(self->cooked, error,
                                           "the blobs of texture \"%s\" do not make up its mips",
                                           text_at(self, texture->name));
    }
    return true;
}

static bool check_data_asset(const verifier *self, uint32_t index, GError **error) {
    const cellar_asset_record *asset = &self->manifest->assets[index];
    if (asset->kind != CELLAR_ASSET_RECORD_DATA) {
        return true;
    }

    bool is_unbroken = true;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < asset->blobs.count; i++) {
        const cellar_page_header *page = &self->facts[item_at(self, asset->blobs, i)].page;
        is_unbroken &= page->asset_id == asset->id && page->offset == offset &&
                       page->asset_bytes == asset->data_bytes;
        offset += page->page_bytes;
    }
    if (!is_unbroken || offset != asset->data_bytes) {
        return cellar_cooked_contradiction(self->cooked, error,
                                           "the pages of asset \"%s\" do not make up its data",
                                           text_at(self, asset->name));
    }
    return true;
}

/* An asset on the path of a depth-first search, and how many of its needs have been followed. */
typedef struct path_step {
    uint32_t asset;
    uint32_t needs_done;
} path_step;

typedef enum search_mark { UNSEEN, ON_PATH, FINISHED } search_mark;

static bool fail_with_cycle(const verifier *self, const GArray *path, uint32_t again,
                            GError **error) {
    g_autoptr(GString) chain = g_string_new(NULL);
    for (guint i = 0; i < path->len; i++) {
        const uint32_t asset = g_array_index(path, path_step, i).asset;
        if (asset == again || chain->len > 0) {
            g_string_append_printf(chain, "%s -> ",
                                   text_at(self, self->manifest->assets[asset].name));
        }
    }
    return cellar_cooked_contradiction(self->cooked, error, "assets need each other: %s%s",
                                       chain->str,
                                       text_at(self, self->manifest->assets[again].name));
}

static bool follow_needs(const verifier *self, uint32_t start, search_mark *marks, GError **error) {
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(path_step));
    g_array_append_vals(path, &(path_step){.asset = start}, 1);
    while (path->len > 0) {
        path_step *step = &g_array_index(path, path_step, path->len - 1);
        const cellar_range needs = self->manifest->assets[step->asset].needs;
        if (step->needs_done == needs.count) {
            marks[step->asset] = FINISHED;
            g_array_set_size(path, path->len - 1);
            continue;
        }

        marks[step->asset] = ON_PATH;
        const uint32_t need = item_at(self, needs, step->needs_done++);
        if (marks[need] == ON_PATH) {
            return fail_with_cycle(self, path, need, error);
        }
        if (marks[need] == UNSEEN) {
            g_array_append_vals(path, &(path_step){.asset = need}, 1);
        }
    }
    return true;
}

static bool check_needs(const verifier *self, GError **error) {
    g_autofree search_mark *marks = g_new0(search_mark, self->manifest->asset_count);
    for (uint32_t i = 0; i < self->manifest->asset_count; i++) {
        if (marks[i] == UNSEEN && !follow_needs(self, i, marks, error)) {
            return false;
        }
    }
    return true;
}

/* The next ones return what is wrong with the cell, or NULL. */

static const char *find_drawing_fault(const verifier *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->manifest;
    uint64_t triangles = 0;
    uint64_t splats = 0;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t own = item_at(self, cell->geometries, i);
        if (manifest->geometries[own].model_id == 0) {
            triangles += manifest->geometries[own].triangles;
            splats += cellar_manifest_geometry_splats(manifest, own);
        }
    }

    if (cell->draw_list != CELLAR_NO_INDEX) {
        const cellar_blob_facts *list = &self->facts[cell->draw_list];
        if (list->is_misflagged) {
            return "its draw list is wrong about which instances mirror";
        }
        for (guint i = 0; i < list->groups->len; i++) {
            const cellar_draw_group *group = &g_array_index(list->groups, cellar_draw_group, i);
            const uint32_t model = cellar_manifest_find_geometry(manifest, cell, group->model_id);
            if (model == CELLAR_NO_INDEX) {
                return "its draw list names a model that it has no geometry for";
            }
            triangles += (uint64_t)group->instance_count * manifest->geometries[model].triangles;
            splats += group->instance_count * cellar_manifest_geometry_splats(manifest, model);
        }
    }
    if (splats != cell->splats) {
        return "it does not draw the splats that it states";
    }
    return triangles == cell->triangles ? NULL : "it does not draw the triangles that it states";
}

/* Whether the closure has the texture's blobs from the coarsest on, up to a whole mip. */
static bool holds_mips(const verifier *self, cellar_range closure, uint32_t index) {
    const cellar_texture_record *texture = &self->manifest->textures[index];
    cellar_mip_chain chain = cellar_mip_chain_start(texture);
    for (uint32_t i = 0; i < texture->blobs.count; i++) {
        const uint32_t blob = item_at(self, texture->blobs, i);
        if (cellar_manifest_closure_has(self->manifest, closure, blob) &&
            !cellar_mip_chain_extend(&chain, &self->facts[blob].mips)) {
            return false;
        }
    }
    return chain.whole_mip < texture->mip_count && chain.next_row == 0;
}

static const char *find_texture_fault(const verifier *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->manifest;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_range parts = manifest->geometries[item_at(self, cell->geometries, i)].parts;
        for (uint32_t part = parts.first; part < parts.first + parts.count; part++) {
            if (cellar_part_is_splats(&manifest->parts[part])) {
                continue;
            }
            const cellar_slot_record *slots =
                manifest->materials[manifest->parts[part].material].slots;
            for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
                const uint32_t texture = slots[slot].texture;
                if (texture != CELLAR_NO_INDEX && !holds_mips(self, cell->closure, texture)) {
                    return "its closure lacks mips of a texture that it draws with";
                }
            }
        }
    }
    return NULL;
}

/* Empties `pending`, which holds assets, following their needs. */
static bool holds_data(const verifier *self, uint32_t cell, GArray *pending) {
    const cellar_range closure = self->manifest->cells[cell].play_closure;
    while (pending->len > 0) {
        const uint32_t index = g_array_index(pending, uint32_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        if (self->last_visitor[index] == cell + 1) {
            continue;
        }
        self->last_visitor[index] = cell + 1;

        const cellar_asset_record *asset = &self->manifest->assets[index];
        for (uint32_t i = 0; asset->kind == CELLAR_ASSET_RECORD_DATA && i < asset->blobs.count;
             i++) {
            const uint32_t page = item_at(self, asset->blobs, i);
            if (!cellar_manifest_closure_has(self->manifest, closure, page)) {
                return false;
            }
        }
        g_array_append_vals(pending, self->manifest->indices + asset->needs.first,
                            asset->needs.count);
    }
    return true;
}

static const char *find_play_fault(const verifier *self, uint32_t index) {
    const cellar_cell_record *cell = &self->manifest->cells[index];
    if (cell->play == CELLAR_NO_INDEX || self->facts[cell->play].asset_ids == NULL) {
        return NULL;
    }
    const cellar_blob_facts *play = &self->facts[cell->play];
    if (play->count != cell->entities) {
        return "its play blob does not hold the entities that it states";
    }

    g_autoptr(GArray) assets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < play->asset_ids->len; i++) {
        const uint64_t id = g_array_index(play->asset_ids, uint64_t, i);
        const uint32_t asset = cellar_manifest_find_asset(self->manifest, id);
        if (asset == CELLAR_NO_INDEX) {
            return "one of its entities is of an asset that the world lacks";
        }
        g_array_append_val(assets, asset);
    }
    return holds_data(self, index, assets) ? NULL : "its closure lacks data that an entity needs";
}

/* Fills `solids` with the ids of those that the cell has shapes of, and finds its colliders. */
static const char *survey_collision(const verifier *self, const cellar_cell_record *cell,
                                    GHashTable *solids, const cellar_blob_facts **colliders) {
    for (uint32_t i = 0; i < cell->play_closure.count; i++) {
        const uint32_t blob = item_at(self, cell->play_closure, i);
        const cellar_collision_header *shape = &self->facts[blob].collision;
        const uint8_t kind = self->manifest->blobs[blob].kind;
        if (kind == CELLAR_BLOB_COLLIDERS && *colliders != NULL) {
            return "it has two lists of colliders";
        }
        if (kind == CELLAR_BLOB_COLLIDERS) {
            *colliders = &self->facts[blob];
        }
        if (kind != CELLAR_BLOB_COLLISION) {
            continue;
        }

        if (cellar_manifest_find_asset(self->manifest, shape->asset_id) == CELLAR_NO_INDEX) {
            return "it has collision of an asset that the world lacks";
        }
        if (shape->solid_id == 0 && cell->frame == CELLAR_NO_INDEX) {
            return "it has a big asset's collision, but no frame";
        }
        if (shape->solid_id != 0) {
            g_hash_table_add(solids, (gpointer)&shape->solid_id);
        }
    }
    return NULL;
}

static const char *find_collision_fault(const verifier *self, const cellar_cell_record *cell) {
    g_autoptr(GHashTable) solids = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) placed = g_hash_table_new(g_int64_hash, g_int64_equal);
    const cellar_blob_facts *colliders = NULL;
    const char *fault = survey_collision(self, cell, solids, &colliders);
    if (fault != NULL) {
        return fault;
    }
    if (colliders != NULL && colliders->is_misflagged) {
        return "its colliders are wrong about which of them mirror";
    }

    for (guint i = 0; colliders != NULL && i < colliders->groups->len; i++) {
        uint64_t *id = &g_array_index(colliders->groups, cellar_draw_group, i).model_id;
        if (!g_hash_table_contains(solids, id)) {
            return "its closure lacks the shapes of one of its colliders";
        }
        g_hash_table_add(placed, id);
    }
    return g_hash_table_size(placed) == g_hash_table_size(solids)
               ? NULL
               : "it has collision shapes that none of its colliders places";
}

static const char *find_tree_fault(const verifier *self, const cellar_cell_record *cell) {
    const bool leads_to_play = cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY;
    if (cell->play_closure.count > 0 && !leads_to_play) {
        return "it has play, but is not marked so";
    }
    if (cell->parent == CELLAR_NO_INDEX) {
        return NULL;
    }

    const cellar_cell_record *parent = &self->manifest->cells[cell->parent];
    if (leads_to_play && !(parent->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY)) {
        return "it leads to play, but its parent is not marked so";
    }
    for (int axis = 0; axis < 3; axis++) {
        if (cell->bounds.min[axis] < parent->bounds.min[axis] ||
            cell->bounds.max[axis] > parent->bounds.max[axis]) {
            return "it reaches outside its parent's bounds";
        }
    }
    return NULL;
}

static bool check_cell(const verifier *self, uint32_t index, GError **error) {
    const cellar_cell_record *cell = &self->manifest->cells[index];
    const char *faults[] = {find_drawing_fault(self, cell), find_texture_fault(self, cell),
                            find_play_fault(self, index), find_collision_fault(self, cell),
                            find_tree_fault(self, cell)};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (faults[i] != NULL) {
            return cellar_cooked_contradiction(self->cooked, error, "cell %s: %s",
                                               text_at(self, cell->name), faults[i]);
        }
    }
    return true;
}

static void check_each(const verifier *self, uint32_t count,
                       bool (*check)(const verifier *self, uint32_t index, GError **error),
                       GPtrArray *problems) {
    for (uint32_t i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        if (!check(self, i, &error)) {
            g_ptr_array_add(problems, g_strdup(error->message));
            return;
        }
    }
}

void cellar_verify_graph(const cellar_cooked *cooked, const cellar_blob_facts *facts,
                         GPtrArray *problems) {
    const cellar_manifest *manifest = &cooked->manifest;
    g_autofree uint32_t *last_visitor = g_new0(uint32_t, manifest->asset_count);
    const verifier self = {cooked, manifest, facts, last_visitor};

    check_each(&self, manifest->geometry_count, check_geometry, problems);
    check_each(&self, manifest->texture_count, check_texture, problems);
    check_each(&self, manifest->asset_count, check_data_asset, problems);
    check_each(&self, manifest->cell_count, check_cell, problems);

    g_autoptr(GError) error = NULL;
    if (!check_needs(&self, &error)) {
        g_ptr_array_add(problems, g_strdup(error->message));
    }
}
