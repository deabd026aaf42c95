#include "cook/pack/layout.h"

#include "formats/pak.h"

/* Large enough that a flight opens few files, small enough that a patch is a few megabytes. */
enum { PAK_BYTES = 4 << 20 };

typedef struct blob_identity {
    cellar_hash hash;
    uint64_t kind;
} blob_identity;

typedef struct packer {
    cellar_pak_layout *layout;
    uint32_t first_blob; /* Of the open pak. */
    uint32_t pak_bytes;
} packer;

static blob_identity identity_of(const cellar_blob_record *record) {
    return (blob_identity){record->hash, record->kind};
}

static void close_pak(packer *self) {
    const cellar_range pak = {self->first_blob, self->layout->blobs->len - self->first_blob};
    if (pak.count > 0) {
        g_array_append_val(self->layout->paks, pak);
    }
    self->first_blob += pak.count;
    self->pak_bytes = 0;
}

/* A blob that has a place already keeps it. */
static void place(packer *self, cellar_blob_ref blob) {
    cellar_pak_layout *layout = self->layout;
    cellar_blob_record record = *cellar_blob_ref_record(blob);
    const blob_identity identity = identity_of(&record);
    if (cellar_numbering_add(&layout->index, &identity) < layout->blobs->len) {
        return;
    }

    /* A tile's ground follows its terrain, and is the same bytes. */
    const cellar_blob_record *last =
        self->pak_bytes > 0
            ? &g_array_index(layout->blobs, cellar_blob_record, layout->blobs->len - 1)
            : NULL;
    if (last != NULL && cellar_hash_equal(last->hash, record.hash)) {
        record.offset = last->offset;
    } else {
        if (self->pak_bytes + record.stored_bytes > PAK_BYTES) {
            close_pak(self);
        }
        record.offset = CELLAR_PAK_BLOBS_OFFSET + self->pak_bytes;
        self->pak_bytes += record.stored_bytes;
    }
    record.pak = layout->paks->len;
    g_array_append_val(layout->blobs, record);
    g_array_append_val(layout->sources, blob);
}

/* The first blobs of a product, shared by whoever names `id`. */
typedef struct bundle {
    uint64_t id;
    const cellar_product *product;
    uint32_t blob_count;
    uint64_t bytes;
} bundle;

static void add_bundle(GArray *bundles, uint64_t id, const cellar_product *product,
                       uint32_t blob_count) {
    bundle made = {id, product, blob_count, 0};
    for (uint32_t i = 0; i < blob_count; i++) {
        made.bytes += product->blobs[i].stored_bytes;
    }
    g_array_append_val(bundles, made);
}

static void add_asset_bundles(GArray *bundles, GHashTable *textures, const cellar_asset *asset) {
    if (asset->pages != NULL) {
        add_bundle(bundles, asset->source->id, asset->pages, asset->pages->blob_count);
    }
    const cellar_product *collision = asset->collision.product;
    if (collision != NULL) {
        /* Under an id of its own, so that where paks are many, editing it leaves the meshes'. */
        add_bundle(bundles, ~asset->source->id, collision, collision->blob_count);
    }
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        const cellar_model *model = asset->models[i];
        add_bundle(bundles, model->id, model->product, model->product->blob_count);
    }
    for (uint32_t i = 0; i < asset->recipe.material_count; i++) {
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            const cellar_cooked_texture *texture = &asset->materials[i].textures[slot];
            if (texture->product != NULL &&
                g_hash_table_add(textures, (gpointer)texture->product)) {
                add_bundle(bundles, texture->slices->texture_id, texture->product,
                           texture->slice_count);
            }
        }
    }
}

static gint compare_bundles(gconstpointer a, gconstpointer b) {
    const uint64_t first = ((const bundle *)a)->id;
    const uint64_t second = ((const bundle *)b)->id;
    return (first > second) - (first < second);
}

/* Halves the ids, a bit at a time, until each bucket fits a pak. */
static void place_bucket(packer *self, const bundle *bundles, size_t count, uint64_t bit) {
    uint64_t bytes = 0;
    size_t low_count = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += bundles[i].bytes;
        low_count += (bundles[i].id & bit) == 0;
    }
    if (bytes > PAK_BYTES && count > 1 && bit != 0) {
        place_bucket(self, bundles, low_count, bit >> 1);
        place_bucket(self, bundles + low_count, count - low_count, bit >> 1);
        return;
    }

    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < bundles[i].blob_count; k++) {
            place(self, (cellar_blob_ref){bundles[i].product, k});
        }
    }
    close_pak(self);
}

/* All of an asset's levels are packed, used or not: moving a placement must not rewrite them. */
static void place_assets(packer *self, const cellar_assets *assets) {
    g_autoptr(GArray) bundles = g_array_new(FALSE, FALSE, sizeof(bundle));
    g_autoptr(GHashTable) textures = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < assets->count; i++) {
        add_asset_bundles(bundles, textures, &assets->at[i]);
    }
    g_array_sort(bundles, compare_bundles);
    place_bucket(self, (const bundle *)bundles->data, bundles->len, UINT64_C(1) << 63);
}

static void add_blob(GArray *blobs, cellar_blob_ref blob) {
    if (blob.product != NULL) {
        g_array_append_val(blobs, blob);
    }
}

static void list_own_blobs(const cellar_cell *cell, GArray *blobs) {
    g_array_set_size(blobs, 0);
    add_blob(blobs, cell->draw_list);
    for (uint32_t i = 0; cell->own_shape != NULL && i < cell->own_shape->part_count; i++) {
        add_blob(blobs, cell->own_shape->parts[i].mesh);
    }
    add_blob(blobs, cell->play);
    add_blob(blobs, cell->colliders);
    for (int slot = 0; cell->own_material != NULL && slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const cellar_cooked_texture *texture = &cell->own_material->textures[slot];
        for (uint32_t i = 0; i < texture->slice_count; i++) {
            add_blob(blobs, (cellar_blob_ref){texture->product, i});
        }
    }
}

typedef struct tree_packer {
    packer *packer;
    GArray *own_blobs;  /* Scratch. */
    GHashTable *packed; /* The tops of the subtrees that have their pak. */
    uint32_t tables_number;
} tree_packer;

/* Level by level, as it streams. */
static void place_subtrees(tree_packer *self, gpointer const *tops, guint count) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(queue, tops[i]);
    }
    for (guint i = 0; i < queue->len; i++) {
        cellar_cell *cell = queue->pdata[i];
        if (g_hash_table_contains(self->packed, cell) ||
            cellar_cell_is_described_in(cell, self->tables_number)) {
            continue;
        }
        list_own_blobs(cell, self->own_blobs);
        for (guint k = 0; k < self->own_blobs->len; k++) {
            place(self->packer, g_array_index(self->own_blobs, cellar_blob_ref, k));
        }
        if (cell->children != NULL) {
            g_ptr_array_extend(queue, cell->children, NULL, NULL);
        }
    }
    close_pak(self->packer);
}

static uint64_t own_bytes(const tree_packer *self, const cellar_cell *cell) {
    list_own_blobs(cell, self->own_blobs);
    uint64_t bytes = 0;
    for (guint i = 0; i < self->own_blobs->len; i++) {
        const cellar_blob_record *blob =
            cellar_blob_ref_record(g_array_index(self->own_blobs, cellar_blob_ref, i));
        bytes += blob->kind != CELLAR_BLOB_GROUND ? blob->stored_bytes : 0;
    }
    return bytes;
}

/* Gives the heaviest subtrees paks of their own until the rest fit one with `bytes` more. Returns
 * the size of that rest. A small subtree is never worth a file. */
static uint64_t place_heavy(tree_packer *self, const GPtrArray *cells, uint64_t bytes) {
    if (cells == NULL) {
        return bytes;
    }
    g_autofree uint64_t *waiting = g_new(uint64_t, cells->len);
    for (guint i = 0; i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        const bool is_placed = cellar_cell_is_described_in(cell, self->tables_number);
        waiting[i] = is_placed ? 0 : place_heavy(self, cell->children, own_bytes(self, cell));
        bytes += waiting[i];
    }

    for (uint64_t heavy = PAK_BYTES / 2; heavy >= PAK_BYTES / 16; heavy /= 2) {
        for (guint i = 0; i < cells->len && bytes > PAK_BYTES; i++) {
            if (waiting[i] >= heavy) {
                place_subtrees(self, &cells->pdata[i], 1);
                g_hash_table_add(self->packed, cells->pdata[i]);
                bytes -= waiting[i];
                waiting[i] = 0;
            }
        }
    }
    return bytes;
}

cellar_pak_layout cellar_pak_layout_make(const cellar_assets *assets) {
    cellar_pak_layout layout = {
        .blobs = g_array_new(FALSE, FALSE, sizeof(cellar_blob_record)),
        .sources = g_array_new(FALSE, FALSE, sizeof(cellar_blob_ref)),
        .paks = g_array_new(FALSE, FALSE, sizeof(cellar_range)),
        .index = cellar_numbering_make(sizeof(blob_identity), 0),
    };
    packer self = {.layout = &layout};
    place_assets(&self, assets);
    return layout;
}

void cellar_pak_layout_add_cells(cellar_pak_layout *layout, const cellar_graph *graph,
                                 uint32_t tables_number) {
    packer self = {.layout = layout, .first_blob = layout->blobs->len};
    g_autoptr(GArray) own_blobs = g_array_new(FALSE, FALSE, sizeof(cellar_blob_ref));
    g_autoptr(GHashTable) packed = g_hash_table_new(NULL, NULL);
    tree_packer trees = {&self, own_blobs, packed, tables_number};
    for (guint i = 0; i < graph->layers->len; i++) {
        const GPtrArray *roots = g_array_index(graph->layers, cellar_graph_layer, i).roots;
        place_heavy(&trees, roots, 0);
        place_subtrees(&trees, roots->pdata, roots->len);
    }
}

void cellar_pak_layout_clear(cellar_pak_layout *layout) {
    g_array_unref(layout->blobs);
    g_array_unref(layout->sources);
    g_array_unref(layout->paks);
    cellar_numbering_clear(&layout->index);
}

uint32_t cellar_pak_layout_find(const cellar_pak_layout *layout, cellar_blob_ref blob) {
    if (blob.product == NULL) {
        return CELLAR_NO_INDEX;
    }
    const blob_identity identity = identity_of(cellar_blob_ref_record(blob));
    return cellar_numbering_find(&layout->index, &identity);
}
