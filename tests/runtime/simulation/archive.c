#include "tests/runtime/simulation/archive.h"

#include <string.h>

#define NEW_ARRAY(type) g_array_new(FALSE, TRUE, sizeof(type))

archive *archive_new(void) {
    archive *self = g_new(archive, 1);
    *self = (archive){
        .layers = NEW_ARRAY(cellar_layer_record),
        .cells = NEW_ARRAY(cellar_cell_record),
        .geometries = NEW_ARRAY(cellar_geometry_record),
        .parts = NEW_ARRAY(cellar_part_record),
        .materials = NEW_ARRAY(cellar_material_record),
        .textures = NEW_ARRAY(cellar_texture_record),
        .assets = NEW_ARRAY(cellar_asset_record),
        .nodes = NEW_ARRAY(cellar_node_record),
        .dynamics = NEW_ARRAY(cellar_dynamic_record),
        .blobs = NEW_ARRAY(cellar_blob_record),
        .paks = NEW_ARRAY(cellar_pak_record),
        .indices = NEW_ARRAY(uint32_t),
        .text = g_string_new_len("", 1),
        .facts = NEW_ARRAY(blob_fact),
        .open_pak = g_byte_array_new(),
        .files =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
    };
    return self;
}

void archive_free(archive *self) {
    GArray *arrays[] = {self->layers,    self->cells,    self->geometries, self->parts,
                        self->materials, self->textures, self->assets,     self->blobs,
                        self->paks,      self->indices,  self->facts,      self->nodes,
                        self->dynamics};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
    }
    g_string_free(self->text, TRUE);
    g_byte_array_unref(self->open_pak);
    g_hash_table_unref(self->files);
    g_free(self);
}

cellar_text_offset archive_add_text(archive *self, const char *text) {
    const cellar_text_offset offset = self->text->len;
    g_string_append_len(self->text, text, (gssize)strlen(text) + 1);
    return offset;
}

cellar_range archive_add_indices(archive *self, const uint32_t *indices, uint32_t count) {
    const cellar_range range = {self->indices->len, count};
    g_array_append_vals(self->indices, indices, count);
    return range;
}

uint32_t archive_add_blob(archive *self, cellar_blob_kind kind, const void *payload,
                          size_t payload_bytes, size_t decoded_bytes, blob_fact fact) {
    g_autofree uint8_t *stored = g_malloc(payload_bytes);
    cellar_blob_record blob = cellar_blob_pack(kind, payload, payload_bytes, decoded_bytes, stored);
    blob.pak = self->paks->len;
    blob.offset = CELLAR_PAK_BLOBS_OFFSET + self->open_pak->len;
    g_byte_array_append(self->open_pak, stored, blob.stored_bytes);
    g_array_append_val(self->blobs, blob);
    g_array_append_val(self->facts, fact);
    return self->blobs->len - 1;
}

void archive_end_pak(archive *self) {
    if (self->open_pak->len == 0) {
        return;
    }
    const size_t size = cellar_pak_size(self->open_pak->len);
    void *file = g_malloc(size);
    const cellar_pak_record pak = cellar_pak_write(self->open_pak->data, self->open_pak->len, file);
    g_array_append_val(self->paks, pak);
    g_byte_array_set_size(self->open_pak, 0);

    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&pak, name);
    g_hash_table_insert(self->files, g_strdup(name), g_bytes_new_take(file, size));
}

void archive_seal(archive *self) {
    archive_end_pak(self);
    self->manifest = (cellar_manifest){
        .world = &self->world,
        .layers = (const void *)self->layers->data,
        .cells = (const void *)self->cells->data,
        .geometries = (const void *)self->geometries->data,
        .parts = (const void *)self->parts->data,
        .materials = (const void *)self->materials->data,
        .textures = (const void *)self->textures->data,
        .assets = (const void *)self->assets->data,
        .nodes = (const void *)self->nodes->data,
        .dynamics = (const void *)self->dynamics->data,
        .blobs = (const void *)self->blobs->data,
        .paks = (const void *)self->paks->data,
        .indices = (const void *)self->indices->data,
        .text = self->text->str,
        .layer_count = self->layers->len,
        .cell_count = self->cells->len,
        .geometry_count = self->geometries->len,
        .part_count = self->parts->len,
        .material_count = self->materials->len,
        .texture_count = self->textures->len,
        .asset_count = self->assets->len,
        .node_count = self->nodes->len,
        .dynamic_count = self->dynamics->len,
        .blob_count = self->blobs->len,
        .pak_count = self->paks->len,
        .index_count = self->indices->len,
        .text_bytes = self->text->len,
    };

    const size_t size = cellar_manifest_size(&self->manifest);
    void *file = g_malloc(size);
    cellar_manifest_write(&self->manifest, file);
    g_hash_table_insert(self->files, g_strdup(CELLAR_MANIFEST_NAME), g_bytes_new_take(file, size));
}

uint32_t archive_revision(uint32_t edition, uint64_t thing) {
    /* Edits take turns: to one thing in many, to a third of all, and to everything. */
    static const uint32_t STRIDES[] = {1, 40, 3, 200};
    for (; edition > 0; edition--) {
        const uint64_t both[] = {edition, thing};
        const uint32_t stride = STRIDES[edition % G_N_ELEMENTS(STRIDES)];
        if (cellar_hash_bytes(both, sizeof(both)).low % stride == 0) {
            break;
        }
    }
    return edition;
}

uint32_t archive_index(const archive *self, cellar_range range, uint32_t place) {
    g_assert_cmpuint(place, <, range.count);
    return g_array_index(self->indices, uint32_t, range.first + place);
}

blob_fact archive_fact(const archive *self, uint32_t blob) {
    g_assert_cmpuint(blob, <, self->facts->len);
    return g_array_index(self->facts, blob_fact, blob);
}
