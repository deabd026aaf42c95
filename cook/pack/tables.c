#include "cook/pack/tables.h"

#include <string.h>

#define NEW_ARRAY(type) g_array_new(FALSE, FALSE, sizeof(type))

cellar_tables cellar_tables_make(const cellar_pak_layout *layout) {
    return (cellar_tables){
        .layout = layout,
        .layers = NEW_ARRAY(cellar_layer_record),
        .cells = NEW_ARRAY(cellar_cell_record),
        .frames = NEW_ARRAY(cellar_frame_record),
        .geometries = NEW_ARRAY(cellar_geometry_record),
        .parts = NEW_ARRAY(cellar_part_record),
        .materials = NEW_ARRAY(cellar_material_record),
        .textures = NEW_ARRAY(cellar_texture_record),
        .assets = NEW_ARRAY(cellar_asset_record),
        .nodes = NEW_ARRAY(cellar_node_record),
        .fixtures = NEW_ARRAY(cellar_fixture_record),
        .dynamics = NEW_ARRAY(cellar_dynamic_record),
        .indices = NEW_ARRAY(uint32_t),
        /* Offset 0 is the empty string. */
        .text = g_string_new_len("", 1),
        .frame_numbers = cellar_numbering_make(sizeof(cellar_frame_record), 0),
        .shared_shapes = g_hash_table_new(NULL, NULL),
        .material_numbers = cellar_numbering_make(sizeof(uint64_t), 0),
        .texture_numbers = cellar_numbering_make(sizeof(uint64_t), 0),
        .list_numbers = cellar_numbering_make(sizeof(cellar_hash), 0),
        .lists = NEW_ARRAY(cellar_range),
    };
}

void cellar_tables_clear(cellar_tables *tables) {
    GArray *arrays[] = {tables->layers, tables->cells,     tables->frames,   tables->geometries,
                        tables->parts,  tables->materials, tables->textures, tables->assets,
                        tables->nodes,  tables->fixtures,  tables->dynamics, tables->indices,
                        tables->lists};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
    }
    g_string_free(tables->text, TRUE);
    cellar_numbering_clear(&tables->frame_numbers);
    g_hash_table_unref(tables->shared_shapes);
    cellar_numbering_clear(&tables->material_numbers);
    cellar_numbering_clear(&tables->texture_numbers);
    cellar_numbering_clear(&tables->list_numbers);
}

cellar_text_offset cellar_tables_add_text(cellar_tables *tables, const char *text) {
    if (text[0] == '\0') {
        return 0;
    }
    const cellar_text_offset offset = (cellar_text_offset)tables->text->len;
    g_string_append_len(tables->text, text, (gssize)strlen(text) + 1);
    return offset;
}

cellar_range cellar_tables_add_list(cellar_tables *tables, const GArray *list) {
    if (list->len == 0) {
        return (cellar_range){0};
    }
    const cellar_hash hash = cellar_hash_bytes(list->data, list->len * sizeof(uint32_t));
    const uint32_t number = cellar_numbering_add(&tables->list_numbers, &hash);
    if (number == tables->lists->len) {
        const cellar_range range = {tables->indices->len, list->len};
        g_array_append_val(tables->lists, range);
        g_array_append_vals(tables->indices, list->data, list->len);
    }
    return g_array_index(tables->lists, cellar_range, number);
}

uint32_t cellar_tables_add_frame(cellar_tables *tables, const cellar_frame_record *frame) {
    if (frame == NULL) {
        return CELLAR_NO_INDEX;
    }
    const uint32_t number = cellar_numbering_add(&tables->frame_numbers, frame);
    if (number == tables->frames->len) {
        g_array_append_vals(tables->frames, frame, 1);
    }
    return number;
}

static uint32_t add_texture(cellar_tables *tables, const cellar_cooked_texture *texture) {
    if (texture->product == NULL) {
        return CELLAR_NO_INDEX;
    }
    const cellar_mips_header *tail = texture->slices;
    const uint32_t number = cellar_numbering_add(&tables->texture_numbers, &tail->texture_id);
    if (number < tables->textures->len) {
        return number;
    }

    g_autoptr(GArray) blobs = NEW_ARRAY(uint32_t);
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        const uint32_t blob =
            cellar_pak_layout_find(tables->layout, (cellar_blob_ref){texture->product, i});
        g_array_append_val(blobs, blob);
    }
    const cellar_texture_record record = {
        .id = tail->texture_id,
        .name = cellar_tables_add_text(tables, texture->name),
        .width = tail->width,
        .height = tail->height,
        .format = tail->format,
        .flags = tail->flags,
        .mip_count = tail->texture_mip_count,
        .blobs = cellar_tables_add_list(tables, blobs),
    };
    g_array_append_val(tables->textures, record);
    return number;
}

static uint32_t add_material(cellar_tables *tables, const cellar_cooked_material *material) {
    if (material == NULL) {
        return CELLAR_NO_INDEX;
    }
    const uint32_t number = cellar_numbering_add(&tables->material_numbers, &material->record.id);
    if (number < tables->materials->len) {
        return number;
    }

    cellar_material_record record = material->record;
    record.name = cellar_tables_add_text(tables, material->name);
    record.extras = cellar_tables_add_text(tables, material->extras);
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        record.slots[slot].texture = add_texture(tables, &material->textures[slot]);
    }
    g_array_append_val(tables->materials, record);
    return number;
}

uint32_t cellar_tables_add_geometry(cellar_tables *tables, const cellar_shape *shape) {
    /* A cell's own shape is met once, and the tables may outlive its address. */
    const uint32_t number = tables->geometries->len;
    if (shape->asset_id != 0) {
        const uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(tables->shared_shapes, shape));
        if (known != 0) {
            return known - 1;
        }
        g_hash_table_insert(tables->shared_shapes, (gpointer)shape, GUINT_TO_POINTER(number + 1));
    }

    const cellar_manifest so_far = cellar_tables_view(tables);
    const cellar_geometry_record record = {
        .model_id = shape->model_id,
        .parts = {tables->parts->len, shape->part_count},
        .asset = cellar_manifest_find_asset(&so_far, shape->asset_id),
        .triangles = shape->triangles,
    };
    g_array_append_val(tables->geometries, record);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const cellar_part_record part = {
            .mesh = cellar_pak_layout_find(tables->layout, shape->parts[i].mesh),
            .material = add_material(tables, shape->parts[i].material),
            .triangles = shape->parts[i].triangles,
        };
        g_array_append_val(tables->parts, part);
    }
    return number;
}

static const void *records_of(const GArray *array) {
    return array->data;
}

cellar_manifest cellar_tables_view(const cellar_tables *tables) {
    return (cellar_manifest){
        .layers = records_of(tables->layers),
        .cells = records_of(tables->cells),
        .frames = records_of(tables->frames),
        .geometries = records_of(tables->geometries),
        .parts = records_of(tables->parts),
        .materials = records_of(tables->materials),
        .textures = records_of(tables->textures),
        .assets = records_of(tables->assets),
        .nodes = records_of(tables->nodes),
        .fixtures = records_of(tables->fixtures),
        .dynamics = records_of(tables->dynamics),
        .blobs = records_of(tables->layout->blobs),
        .indices = records_of(tables->indices),
        .text = tables->text->str,
        .layer_count = tables->layers->len,
        .cell_count = tables->cells->len,
        .frame_count = tables->frames->len,
        .geometry_count = tables->geometries->len,
        .part_count = tables->parts->len,
        .material_count = tables->materials->len,
        .texture_count = tables->textures->len,
        .asset_count = tables->assets->len,
        .node_count = tables->nodes->len,
        .fixture_count = tables->fixtures->len,
        .dynamic_count = tables->dynamics->len,
        .blob_count = tables->layout->blobs->len,
        .index_count = tables->indices->len,
        .text_bytes = (uint32_t)tables->text->len,
    };
}
