#include "runtime/sim/audit/blame.h"

#include <string.h>

/* The accounts that come after those of the assets. */
typedef enum other_account { TERRAIN, MERGED, PLACEMENTS, OTHER_COUNT } other_account;

static const char *const OTHER_NAMES[OTHER_COUNT] = {
    [TERRAIN] = "(terrain)",
    [MERGED] = "(far levels)",
    [PLACEMENTS] = "(placements)",
};

typedef struct account {
    uint32_t index;
    uint64_t asked[CELLAR_AUDIT_BUDGET_COUNT];
} account;

typedef struct ledger {
    cellar_rig *rig;
    account *accounts;
    uint32_t *owners;        /* By blob: the asset that lists it, or CELLAR_NO_INDEX. */
    cellar_source **folders; /* By origin. The rig's own sources read no pak. */
} ledger;

static account *other(const ledger *self, other_account which) {
    return &self->accounts[self->rig->manifest->asset_count + which];
}

static bool is_terrain(const ledger *self, const cellar_cell_record *cell) {
    return (self->rig->manifest->layers[cell->layer].flags & CELLAR_LAYER_RECORD_TERRAIN) != 0;
}

static const cellar_geometry_record *geometry_of(const cellar_manifest *manifest,
                                                 const cellar_cell_record *cell, uint32_t place) {
    return &manifest->geometries[manifest->indices[cell->geometries.first + place]];
}

static account *account_of(const ledger *self, const cellar_cell_record *cell,
                           const cellar_geometry_record *geometry) {
    if (geometry->asset != CELLAR_NO_INDEX) {
        return &self->accounts[geometry->asset];
    }
    return other(self, is_terrain(self, cell) ? TERRAIN : MERGED);
}

/* A blob that several share is charged to the first that is met. */
static void charge_blob(const ledger *self, account *payer, uint32_t blob) {
    if (cellar_rig_is_new(self->rig, blob)) {
        payer->asked[CELLAR_AUDIT_MEMORY] += self->rig->catalog->blobs[blob].cost_bytes;
    }
}

static void charge_textures(const ledger *self, account *payer, const cellar_cell_record *cell,
                            const cellar_material_record *material) {
    const cellar_manifest *manifest = self->rig->manifest;
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const uint32_t texture = material->slots[slot].texture;
        const cellar_range blobs =
            texture != CELLAR_NO_INDEX ? manifest->textures[texture].blobs : (cellar_range){0};
        for (uint32_t i = 0; i < blobs.count; i++) {
            const uint32_t blob = manifest->indices[blobs.first + i];
            if (cellar_manifest_closure_has(manifest, cell->closure, blob)) {
                charge_blob(self, payer, blob);
            }
        }
    }
}

static void charge_models(const ledger *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->rig->manifest;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry = geometry_of(manifest, cell, i);
        account *payer = account_of(self, cell, geometry);
        for (uint32_t k = 0; k < geometry->parts.count; k++) {
            const cellar_part_record *part = &manifest->parts[geometry->parts.first + k];
            if (cellar_catalog_reads(self->rig->catalog, part->mesh)) {
                charge_blob(self, payer, part->mesh);
            }
            if (!cellar_part_is_splats(part)) {
                charge_textures(self, payer, cell, &manifest->materials[part->material]);
            }
        }
    }
}

static void charge_rest(const ledger *self, uint32_t index, cellar_side side) {
    const cellar_closure closure = cellar_catalog_closure(self->rig->catalog, index, side);
    const bool is_ground = is_terrain(self, &self->rig->manifest->cells[index]);
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t owner = self->owners[closure.blobs[i]];
        account *unowned = other(self, is_ground ? TERRAIN : PLACEMENTS);
        charge_blob(self, owner != CELLAR_NO_INDEX ? &self->accounts[owner] : unowned,
                    closure.blobs[i]);
    }
}

/* Returns the payload that `list` points into, or NULL. */
static void *read_draw_list(const ledger *self, uint32_t index, cellar_draw_list_view *list) {
    const cellar_manifest *manifest = self->rig->manifest;
    const cellar_blob_record *blob = &manifest->blobs[index];
    const cellar_source *folder = self->folders[self->rig->catalog->blobs[index].origin->number];
    char file[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&manifest->paks[blob->pak], file);
    g_autofree void *stored = g_malloc(blob->stored_bytes);
    g_autofree void *payload = g_malloc(blob->payload_bytes);
    const cellar_read read = CELLAR_STRUCT(cellar_read, .file = file, .offset = blob->offset,
                                           .byte_count = blob->stored_bytes, .destination = stored);
    const bool is_read =
        folder != NULL && folder->read(folder->user, &read) == CELLAR_OK &&
        cellar_blob_unpack(blob, stored, payload) == CELLAR_FORMAT_OK &&
        cellar_draw_list_read(payload, blob->payload_bytes, list) == CELLAR_FORMAT_OK;
    return is_read ? g_steal_pointer(&payload) : NULL;
}

static void charge_drawing(const ledger *self, const cellar_cell_record *cell) {
    const cellar_manifest *manifest = self->rig->manifest;
    cellar_draw_list_view list = {0};
    g_autofree void *payload =
        cell->draw_list != CELLAR_NO_INDEX ? read_draw_list(self, cell->draw_list, &list) : NULL;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry = geometry_of(manifest, cell, i);
        uint64_t count = geometry->model_id == 0 || payload == NULL ? 1 : 0;
        for (uint32_t k = 0; payload != NULL && k < list.group_count; k++) {
            const cellar_draw_group *group = &list.groups[k];
            count += group->model_id == geometry->model_id ? group->instance_count : 0;
        }
        account *payer = account_of(self, cell, geometry);
        payer->asked[CELLAR_AUDIT_TRIANGLES] += count * geometry->triangles;
        payer->asked[CELLAR_AUDIT_SPLATS] +=
            count * cellar_manifest_geometry_splats(manifest,
                                                    manifest->indices[cell->geometries.first + i]);
    }
}

static void charge_plan(const ledger *self, const cellar_plan *plan) {
    const cellar_manifest *manifest = self->rig->manifest;
    cellar_rig_forget_blobs(self->rig);
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        const cellar_cell_record *cell = &manifest->cells[plan->cells[i].cell];
        charge_models(self, cell);
        charge_rest(self, plan->cells[i].cell, CELLAR_SIDE_DRAW);
        if (plan->cells[i].first_child == CELLAR_NO_INDEX &&
            cellar_rig_layer_streams(self->rig, cell->layer)) {
            charge_drawing(self, cell);
        }
    }
    for (uint32_t i = 0; i < plan->play_count; i++) {
        charge_rest(self, plan->plays[i].cell, CELLAR_SIDE_PLAY);
    }
}

static uint32_t *find_owners(const cellar_manifest *manifest) {
    uint32_t *owners = g_new(uint32_t, manifest->blob_count);
    for (uint32_t blob = 0; blob < manifest->blob_count; blob++) {
        owners[blob] = CELLAR_NO_INDEX;
    }
    for (uint32_t asset = 0; asset < manifest->asset_count; asset++) {
        const cellar_range blobs = manifest->assets[asset].blobs;
        for (uint32_t i = 0; i < blobs.count; i++) {
            owners[manifest->indices[blobs.first + i]] = asset;
        }
    }
    return owners;
}

static int compare_heaviest_first(const void *a, const void *b, void *user) {
    const cellar_audit_budget budget = *(const cellar_audit_budget *)user;
    const uint64_t first = ((const account *)a)->asked[budget];
    const uint64_t second = ((const account *)b)->asked[budget];
    return (first < second) - (first > second);
}

static void list_heaviest(const cellar_manifest *manifest, GArray *accounts, cellar_audit *audit) {
    g_array_sort_with_data(accounts, compare_heaviest_first, &audit->worst.budget);
    for (guint i = 0; i < MIN(accounts->len, CELLAR_AUDIT_MAX_ASSETS); i++) {
        const account *payer = &g_array_index(accounts, account, i);
        if (payer->asked[audit->worst.budget] == 0) {
            break;
        }
        cellar_audit_asset *asset = &audit->assets[audit->asset_count++];
        asset->name = g_strdup(payer->index < manifest->asset_count
                                   ? manifest->text + manifest->assets[payer->index].name
                                   : OTHER_NAMES[payer->index - manifest->asset_count]);
        memcpy(asset->asked, payer->asked, sizeof(asset->asked));
    }
}

void cellar_blame_assets(cellar_rig *rig, cellar_audit *audit) {
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(account));
    for (uint32_t i = 0; i < rig->manifest->asset_count + OTHER_COUNT; i++) {
        const account empty = {.index = i};
        g_array_append_val(accounts, empty);
    }
    g_autoptr(GPtrArray) folders =
        g_ptr_array_new_with_free_func((GDestroyNotify)cellar_folder_close);
    for (uint32_t i = 0; i < rig->world->origins.count; i++) {
        g_ptr_array_add(folders,
                        cellar_folder_open(rig->world->origins.items[i].folder.path, NULL));
    }
    g_autofree uint32_t *owners = find_owners(rig->manifest);

    const ledger self = {rig, &g_array_index(accounts, account, 0), owners,
                         (cellar_source **)folders->pdata};
    charge_plan(&self, cellar_rig_plan(rig, audit->worst.position, CELLAR_RIG_UNLIMITED));
    list_heaviest(rig->manifest, accounts, audit);
}
