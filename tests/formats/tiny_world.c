#include "tests/formats/tiny_world.h"

#include "formats/data_page.h"
#include "formats/draw_list.h"
#include "formats/play.h"
#include "formats/terrain.h"
#include "formats/texture.h"
#include "tests/support/support.h"

enum { MODEL_ID = 7, TEXTURE_ID = 9, PAYLOAD_WORDS = 4096, TILE_TRIANGLES = 8 };

static uint64_t id_of(const char *name) {
    return cellar_hash_name(name, strlen(name));
}

cellar_text_offset tiny_world_add_text(tiny_world *tiny, const char *text) {
    const cellar_text_offset offset = tiny->manifest.text_bytes;
    tiny->manifest.text_bytes += g_strlcpy(tiny->text + offset, text, TINY_MAX_TEXT - offset) + 1;
    g_assert_cmpuint(tiny->manifest.text_bytes, <=, TINY_MAX_TEXT);
    return offset;
}

cellar_range tiny_world_add_list(tiny_world *tiny, const uint32_t *items, size_t count) {
    const cellar_range list = {tiny->manifest.index_count, (uint32_t)count};
    tiny->manifest.index_count += list.count;
    g_assert_cmpuint(tiny->manifest.index_count, <=, TINY_MAX_INDICES);
    memcpy(tiny->indices + list.first, items, count * sizeof(*items));
    return list;
}

/* Until seal_paks(), a pak's file holds just its blobs. */
static void add_blob(tiny_world *tiny, cellar_blob_kind kind, const void *payload, size_t size,
                     size_t decoded_bytes) {
    const uint32_t index = tiny->manifest.blob_count++;
    g_autofree uint8_t *stored = g_malloc(size);
    cellar_blob_record *blob = &tiny->blobs[index];
    *blob = cellar_blob_pack(kind, payload, size, decoded_bytes, stored);
    blob->pak = index < TINY_DRAW_LIST ? 0 : 1;
    blob->offset = CELLAR_PAK_BLOBS_OFFSET + tiny->pak_files[blob->pak]->len;
    g_byte_array_append(tiny->pak_files[blob->pak], stored, blob->stored_bytes);
}

static void seal_paks(tiny_world *tiny) {
    for (int i = 0; i < TINY_PAKS; i++) {
        GByteArray *file = tiny->pak_files[i];
        const size_t size = file->len;
        g_autofree void *blobs = g_memdup2(file->data, size);
        g_byte_array_set_size(file, (guint)cellar_pak_size(size));
        tiny->paks[i] = cellar_pak_write(blobs, size, file->data);
    }
}

static void add_mesh(tiny_world *tiny, uint32_t triangles) {
    static const uint32_t INDICES[] = {1, 2, 3, 0, 2, 1, 0, 1, 3, 0, 3, 2};
    cellar_packed_vertex vertices[4] = {0};
    for (int i = 0; i < 4; i++) {
        memset(vertices[i].color, 128, sizeof(vertices[i].color));
        if (i > 0) {
            vertices[i].position[i - 1] = 1024;
        }
    }
    const cellar_mesh_source source = {CELLAR_MESH_HAS_COLOR, -10,      4,
                                       3 * triangles,         vertices, INDICES};
    g_autofree void *payload = g_malloc(cellar_mesh_encode_bound(&source));
    cellar_mesh_pin_codecs();
    add_blob(tiny, CELLAR_BLOB_MESH, payload, cellar_mesh_encode(&source, payload),
             cellar_mesh_decoded_size(source.channels, 4, source.index_count));
}

/* Every byte of the blob's texels is `shade`. */
static void add_mips(tiny_world *tiny, cellar_range mips, uint16_t first_row, uint8_t shade) {
    const cellar_mips_header header = {
        .header_bytes = sizeof(header),
        .format = CELLAR_TEXELS_RGBA8,
        .texture_mip_count = 4,
        .texture_id = TEXTURE_ID,
        .width = TINY_TEXTURE_SIDE,
        .height = TINY_TEXTURE_SIDE,
        .first_mip = (uint16_t)mips.first,
        .mip_count = (uint16_t)mips.count,
        .first_row = first_row,
        .row_count = TINY_TEXTURE_SIDE / 2,
    };
    uint8_t texels[TINY_TEXTURE_SIDE * TINY_TEXTURE_SIDE * 4];
    memset(texels, shade, sizeof(texels));
    uint64_t payload[PAYLOAD_WORDS];
    cellar_mips_write(&header, texels, payload);
    const size_t size = sizeof(header) + cellar_mips_texel_size(&header);
    add_blob(tiny, CELLAR_BLOB_MIPS, payload, size, size);
}

static void add_page(tiny_world *tiny, uint64_t offset) {
    const cellar_page_header header = {sizeof(header), 4, id_of("chatter"), offset, 8};
    uint64_t payload[PAYLOAD_WORDS];
    cellar_page_write(&header, "blah", payload);
    add_blob(tiny, CELLAR_BLOB_DATA, payload, sizeof(header) + 4, sizeof(header) + 4);
}

static void add_placements(tiny_world *tiny) {
    const cellar_draw_group groups[] = {{MODEL_ID, 0, 2, 0, 0},
                                        {MODEL_ID, 2, 1, CELLAR_DRAW_GROUP_MIRRORED, 0}};
    const cellar_instance_record instances[] = {
        {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 1},
        {{{1, 2, 0, 10}, {0, 1, 0, 0}, {0, 0, 2, 0}}, 2},
        {{{-3, 0, 0, 20}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 3},
    };
    const cellar_draw_list_view list = {groups, instances, 2, 3};
    uint64_t payload[PAYLOAD_WORDS];
    cellar_draw_list_write(&list, payload);
    add_blob(tiny, CELLAR_BLOB_DRAW_LIST, payload, cellar_draw_list_size(&list),
             cellar_draw_list_size(&list));

    const cellar_entity_record entity = {.id = 1, .asset_id = id_of("wedge")};
    const cellar_play_view play = {&entity, "", 1, 1};
    cellar_play_write(&play, payload);
    add_blob(tiny, CELLAR_BLOB_PLAY, payload, cellar_play_size(&play), cellar_play_size(&play));
}

static void add_terrain(tiny_world *tiny) {
    static const uint16_t SAMPLES[5 * 5] = {0};
    const cellar_terrain_tile tile = {
        .flags = CELLAR_TERRAIN_SKIRT_WEST | CELLAR_TERRAIN_SKIRT_SOUTH,
        .stride = 1,
        .span_x = 2,
        .span_z = 2,
        .skirt_depth_m = 5,
        .spacing_x_m = 2,
        .spacing_z_m = 2,
    };
    uint64_t payload[PAYLOAD_WORDS];
    cellar_terrain_encode(&(cellar_terrain_grid){tile, SAMPLES}, payload);
    const size_t size = cellar_terrain_payload_size(&tile);
    const size_t grid_bytes = cellar_terrain_grid_size(&tile);
    add_blob(tiny, CELLAR_BLOB_TERRAIN, payload, size,
             grid_bytes + cellar_terrain_mesh_size(&tile));
    add_blob(tiny, CELLAR_BLOB_GROUND, payload, size, grid_bytes);
}

static void add_blobs(tiny_world *tiny) {
    add_mesh(tiny, 4);
    add_mesh(tiny, 1);
    add_mips(tiny, (cellar_range){1, 3}, 0, 50);
    add_mips(tiny, (cellar_range){0, 1}, 0, 100);
    add_mips(tiny, (cellar_range){0, 1}, TINY_TEXTURE_SIDE / 2, 200);
    add_page(tiny, 0);
    add_page(tiny, 4);
    add_placements(tiny);
    add_terrain(tiny);
    seal_paks(tiny);
}

static void add_assets(tiny_world *tiny) {
    tiny->wedge = id_of("wedge") < id_of("chatter") ? 0 : 1;
    tiny->chatter = 1 - tiny->wedge;
    cellar_asset_record *wedge = &tiny->assets[tiny->wedge];
    *wedge = (cellar_asset_record){.id = id_of("wedge"), .triangles = 4, .placements = 4};
    wedge->name = tiny_world_add_text(tiny, "wedge");
    wedge->needs = TINY_LIST(tiny, tiny->chatter);
    wedge->blobs = TINY_LIST(tiny, TINY_FINE_MESH);

    tiny->assets[tiny->chatter] = (cellar_asset_record){
        .id = id_of("chatter"),
        .data_bytes = 8,
        .name = tiny_world_add_text(tiny, "chatter"),
        .kind = CELLAR_ASSET_RECORD_DATA,
        .blobs = TINY_LIST(tiny, TINY_FIRST_PAGE, TINY_SECOND_PAGE),
    };
}

static void add_looks(tiny_world *tiny) {
    tiny->texture = (cellar_texture_record){
        .id = TEXTURE_ID,
        .name = tiny_world_add_text(tiny, "grain.png"),
        .width = TINY_TEXTURE_SIDE,
        .height = TINY_TEXTURE_SIDE,
        .format = CELLAR_TEXELS_RGBA8,
        .mip_count = 4,
        .blobs = TINY_LIST(tiny, TINY_SMALL_MIPS, TINY_TOP_BAND, TINY_BOTTOM_BAND),
    };
    for (uint32_t i = 0; i < 2; i++) {
        cellar_material_record *material = &tiny->materials[i];
        *material = (cellar_material_record){.id = i + 1, .base_color = {1, 1, 1, 1}};
        material->name = tiny_world_add_text(tiny, i == 0 ? "wood" : "grass");
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            material->slots[slot] = (cellar_slot_record){CELLAR_NO_INDEX, .scale = {1, 1}};
        }
    }
    tiny->materials[0].slots[CELLAR_SLOT_RECORD_BASE_COLOR].texture = 0;

    const cellar_part_record parts[] = {{TINY_FINE_MESH, 0, 4},
                                        {TINY_COARSE_MESH, 0, 1},
                                        {TINY_FINE_MESH, 0, 4},
                                        {TINY_TERRAIN, 1, TILE_TRIANGLES}};
    for (uint32_t i = 0; i < TINY_GEOMETRIES; i++) {
        tiny->parts[i] = parts[i];
        tiny->geometries[i] = (cellar_geometry_record){
            .model_id = i <= TINY_COARSE ? MODEL_ID : 0,
            .parts = {i, 1},
            .asset = i == TINY_HEIGHTS ? CELLAR_NO_INDEX : tiny->wedge,
            .triangles = parts[i].triangles,
        };
    }
}

static cellar_cell_record *add_cell(tiny_world *tiny, const char *name, uint32_t geometry,
                                    uint32_t triangles) {
    cellar_cell_record *cell = &tiny->cells[tiny->manifest.cell_count++];
    *cell = (cellar_cell_record){
        .id = id_of(name),
        .bounds = tiny->world.bounds,
        .name = tiny_world_add_text(tiny, name),
        .frame = CELLAR_NO_INDEX,
        .parent = CELLAR_NO_INDEX,
        .triangles = triangles,
        .draw_list = CELLAR_NO_INDEX,
        .geometries = TINY_LIST(tiny, geometry),
        .play = CELLAR_NO_INDEX,
    };
    return cell;
}

static void add_cells(tiny_world *tiny) {
    cellar_cell_record *root = add_cell(tiny, "root", TINY_COARSE, 3);
    root->children = (cellar_range){TINY_FAR_LEAF, 2};
    root->level = 1;
    root->error_m = 0.5f;
    root->closure = TINY_LIST(tiny, TINY_COARSE_MESH, TINY_SMALL_MIPS, TINY_DRAW_LIST);

    cellar_cell_record *far = add_cell(tiny, "far", TINY_FINE, 12);
    far->closure = TINY_LIST(tiny, TINY_FINE_MESH, TINY_SMALL_MIPS, TINY_TOP_BAND, TINY_BOTTOM_BAND,
                             TINY_DRAW_LIST);
    far->play = TINY_PLAY;
    far->entities = 1;
    far->play_closure = TINY_LIST(tiny, TINY_FIRST_PAGE, TINY_SECOND_PAGE, TINY_PLAY);

    cellar_cell_record *piece = add_cell(tiny, "piece", TINY_PIECE, 4);
    piece->closure = TINY_LIST(tiny, TINY_FINE_MESH, TINY_SMALL_MIPS);
    piece->frame = 0;
    tiny->frame = (cellar_frame_record){{{0, 0, 1, -9}, {0, 4, 0, 0}, {1, 0, 0, 0}}, 4};

    cellar_cell_record *tile = add_cell(tiny, "tile", TINY_HEIGHTS, TILE_TRIANGLES);
    tile->layer = 1;
    tile->closure = TINY_LIST(tiny, TINY_TERRAIN);
    tile->play = TINY_GROUND;
    tile->play_closure = TINY_LIST(tiny, TINY_GROUND);

    far->parent = piece->parent = TINY_ROOT;
    root->origin[0] = far->origin[0] = 447600.001;
    root->draw_list = far->draw_list = TINY_DRAW_LIST;
    root->flags = far->flags = tile->flags = CELLAR_CELL_RECORD_LEADS_TO_PLAY;
}

static void add_layer(tiny_world *tiny, const char *name, cellar_range cells, uint32_t flags) {
    tiny->layers[tiny->manifest.layer_count++] = (cellar_layer_record){
        .id = id_of(name),
        .name = tiny_world_add_text(tiny, name),
        .flags = flags,
        .root_count = 1,
        .cells = cells,
    };
}

static void point_at_arrays(tiny_world *tiny) {
    tiny->manifest = (cellar_manifest){
        .world = &tiny->world,
        .layers = tiny->layers,
        .cells = tiny->cells,
        .frames = &tiny->frame,
        .geometries = tiny->geometries,
        .parts = tiny->parts,
        .materials = tiny->materials,
        .textures = &tiny->texture,
        .assets = tiny->assets,
        .blobs = tiny->blobs,
        .paks = tiny->paks,
        .indices = tiny->indices,
        .text = tiny->text,
        .frame_count = 1,
        .geometry_count = TINY_GEOMETRIES,
        .part_count = TINY_GEOMETRIES,
        .material_count = 2,
        .texture_count = 1,
        .asset_count = 2,
        .pak_count = TINY_PAKS,
        .text_bytes = 1,
    };
}

tiny_world *tiny_world_new(void) {
    tiny_world *tiny = g_new0(tiny_world, 1);
    g_test_queue_free(tiny);
    for (int i = 0; i < TINY_PAKS; i++) {
        tiny->pak_files[i] = g_byte_array_new();
        g_test_queue_destroy((GDestroyNotify)g_byte_array_unref, tiny->pak_files[i]);
    }
    point_at_arrays(tiny);

    tiny->world = (cellar_world_record){
        .bounds = {{-9, 0, 0}, {447620.001, 4, 4}},
        .cell_size_m = 128,
        .placements = 4,
        .name = tiny_world_add_text(tiny, "tiny"),
    };
    add_blobs(tiny);
    add_assets(tiny);
    add_looks(tiny);
    add_cells(tiny);
    add_layer(tiny, "world", (cellar_range){TINY_ROOT, 3}, 0);
    add_layer(tiny, "terrain", (cellar_range){TINY_TILE, 1}, CELLAR_LAYER_RECORD_TERRAIN);
    return tiny;
}

GBytes *tiny_world_manifest_file(const tiny_world *tiny) {
    const size_t size = cellar_manifest_size(&tiny->manifest);
    void *file = g_malloc(size);
    cellar_manifest_write(&tiny->manifest, file);
    return g_bytes_new_take(file, size);
}

const char *tiny_world_save(const tiny_world *tiny) {
    const char *folder = test_folder();
    g_autoptr(GBytes) manifest = tiny_world_manifest_file(tiny);
    test_write(folder, CELLAR_MANIFEST_NAME, g_bytes_get_data(manifest, NULL),
               (gssize)g_bytes_get_size(manifest));
    for (int i = 0; i < TINY_PAKS; i++) {
        char name[CELLAR_PAK_NAME_BYTES];
        cellar_pak_name(&tiny->paks[i], name);
        test_write(folder, name, tiny->pak_files[i]->data, tiny->pak_files[i]->len);
    }
    return folder;
}

const char *tiny_world_pak_path(const tiny_world *tiny, const char *folder, uint32_t pak) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&tiny->paks[pak], name);
    return test_path(folder, name);
}
