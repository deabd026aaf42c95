#include "tests/runtime/simulation/stock.h"

#include "formats/collision.h"
#include "formats/data_page.h"
#include "formats/draw_list.h"
#include "formats/play.h"
#include "formats/terrain.h"
#include "formats/texture.h"

#include <string.h>

enum { MAX_TEXTURE_SIDE = 72, MAX_PAGES = 4, MAX_PAGE_BYTES = 6000, MAX_TILE_SPAN = 8 };
enum { MAX_SPLATS = 150 };

uint64_t stock_entity_id(uint32_t cell, uint32_t place) {
    return (uint64_t)(cell + 1) << 32 | place;
}

uint32_t stock_entity_cell(uint64_t id) {
    return (uint32_t)(id >> 32) - 1;
}

uint32_t stock_entity_place(uint64_t id) {
    return (uint32_t)id;
}

/* Half of them are noise, which is stored without compression. */
static uint8_t *make_marked_bytes(dice *chance, size_t size, uint32_t mark) {
    uint8_t *bytes = g_malloc0(size + sizeof(uint64_t));
    const bool is_noise = dice_chance(chance, 0.5);
    for (size_t i = 0; i < size && is_noise; i += sizeof(uint64_t)) {
        const uint64_t noise = dice_bits(chance);
        memcpy(bytes + i, &noise, sizeof(noise));
    }
    for (size_t i = 0; i < size; i += STOCK_MARK_STRIDE) {
        bytes[i] = (uint8_t)mark;
    }
    return bytes;
}

static void add_mips(archive *world, dice *chance, const cellar_mips_header *header) {
    const blob_fact fact = {.owner = world->textures->len, .mip = header->first_mip};
    const size_t texel_bytes = cellar_mips_texel_size(header);
    const size_t size = sizeof(*header) + texel_bytes;
    g_autofree uint8_t *texels = make_marked_bytes(chance, texel_bytes, fact.owner);
    g_autofree void *payload = g_malloc(size);
    cellar_mips_write(header, texels, payload);
    const uint32_t blob = archive_add_blob(world, CELLAR_BLOB_MIPS, payload, size, size, fact);
    archive_add_indices(world, &blob, 1);
}

static void add_banded_mip(archive *world, dice *chance, cellar_mips_header header) {
    const uint32_t height = cellar_mip_side(header.height, header.first_mip);
    const uint32_t band_rows = CELLAR_TEXELS_BLOCK_SIDE * dice_int(chance, 2, 12);
    header.mip_count = 1;
    for (uint32_t row = 0; row < height; row += band_rows) {
        header.first_row = row;
        header.row_count = MIN(band_rows, height - row);
        add_mips(world, chance, &header);
    }
}

void stock_add_texture(archive *world, dice *chance) {
    cellar_mips_header header = {.header_bytes = sizeof(header)};
    header.texture_id = world->textures->len + 1;
    header.format = dice_int(chance, CELLAR_TEXELS_RGBA8, CELLAR_TEXELS_BC5);
    header.width = dice_int(chance, 1, MAX_TEXTURE_SIDE);
    header.height = dice_int(chance, 1, MAX_TEXTURE_SIDE);
    header.texture_mip_count = cellar_texels_mip_count(header.width, header.height);
    header.mip_count = dice_int(chance, 1, header.texture_mip_count);
    header.first_mip = header.texture_mip_count - header.mip_count;
    header.row_count = cellar_mip_side(header.height, header.first_mip);

    const uint32_t first_index = world->indices->len;
    add_mips(world, chance, &header);
    while (header.first_mip > 0) {
        header.first_mip--;
        add_banded_mip(world, chance, header);
    }

    const cellar_texture_record texture = {
        .id = header.texture_id,
        .width = header.width,
        .height = header.height,
        .format = header.format,
        .mip_count = header.texture_mip_count,
        .blobs = {first_index, world->indices->len - first_index},
    };
    g_array_append_val(world->textures, texture);
}

void stock_add_material(archive *world, dice *chance) {
    cellar_material_record material = {.id = world->materials->len + 1};
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const bool is_mapped = world->textures->len > 0 && dice_chance(chance, 0.25);
        material.slots[slot].texture =
            is_mapped ? dice_int(chance, 0, world->textures->len - 1) : CELLAR_NO_INDEX;
    }
    g_array_append_val(world->materials, material);
}

void stock_add_data_asset(archive *world, dice *chance) {
    const blob_fact fact = {.owner = world->assets->len};
    const uint32_t page_bytes = STOCK_MARK_STRIDE * dice_int(chance, 1, MAX_PAGE_BYTES / 4);
    cellar_asset_record asset = {
        .id = fact.owner + 1,
        .data_bytes = dice_chance(chance, 0.1) ? 0 : dice_int(chance, 1, MAX_PAGES * page_bytes),
        .name = archive_add_text(world, "sound"),
        .kind = CELLAR_ASSET_RECORD_DATA,
        .blobs.first = world->indices->len,
    };

    cellar_page_header header = {sizeof(header), 0, asset.id, 0, asset.data_bytes};
    do {
        header.page_bytes = MIN(page_bytes, asset.data_bytes - header.offset);
        const size_t size = sizeof(header) + header.page_bytes;
        g_autofree uint8_t *bytes = make_marked_bytes(chance, header.page_bytes, fact.owner);
        g_autofree void *payload = g_malloc(size);
        cellar_page_write(&header, bytes, payload);
        const uint32_t blob = archive_add_blob(world, CELLAR_BLOB_DATA, payload, size, size, fact);
        archive_add_indices(world, &blob, 1);
        asset.blobs.count++;
        header.offset += header.page_bytes;
    } while (header.offset < asset.data_bytes);
    g_array_append_val(world->assets, asset);
}

static cellar_part_record make_mesh(archive *world, dice *chance) {
    const uint32_t triangles = (uint32_t)dice_scale(chance, 1, 100);
    const uint32_t vertex_count = triangles + 2;
    g_autofree cellar_packed_vertex *vertices = g_new0(cellar_packed_vertex, vertex_count);
    g_autofree uint32_t *indices = g_new(uint32_t, 3 * triangles);
    vertices[0].position[1] = (int32_t)world->blobs->len;
    vertices[0].position[0] = (int32_t)archive_revision(world->edition, world->blobs->len);
    for (uint32_t i = 0; i < 3 * triangles; i++) {
        indices[i] = i / 3 + i % 3;
    }

    const cellar_mesh_source source = {
        .channels = dice_int(chance, 0, 2 * CELLAR_MESH_HAS_UV1 - 1),
        .vertex_count = vertex_count,
        .index_count = 3 * triangles,
        .vertices = vertices,
        .indices = indices,
    };
    g_autofree void *payload = g_malloc(cellar_mesh_encode_bound(&source));
    const size_t size = cellar_mesh_encode(&source, payload);
    const size_t decoded_bytes =
        cellar_mesh_decoded_size(source.channels, vertex_count, source.index_count);
    return (cellar_part_record){
        .mesh =
            archive_add_blob(world, CELLAR_BLOB_MESH, payload, size, decoded_bytes, (blob_fact){0}),
        .triangles = triangles,
    };
}

/* Meshes are shared, between models and between cells; terrain is not. */
static cellar_part_record choose_mesh(archive *world, dice *chance) {
    if (world->parts->len > 0 && dice_chance(chance, 0.3)) {
        const uint32_t index = dice_int(chance, 0, world->parts->len - 1);
        const cellar_part_record old = g_array_index(world->parts, cellar_part_record, index);
        if (g_array_index(world->blobs, cellar_blob_record, old.mesh).kind == CELLAR_BLOB_MESH) {
            return old;
        }
    }
    return make_mesh(world, chance);
}

static void add_part(archive *world, dice *chance, cellar_geometry_record *geometry,
                     cellar_part_record part) {
    part.material = dice_int(chance, 0, world->materials->len - 1);
    g_array_append_val(world->parts, part);
    geometry->parts.count++;
    geometry->triangles += part.triangles;
}

uint32_t stock_add_geometry(archive *world, dice *chance, uint64_t model_id) {
    cellar_geometry_record geometry = {model_id, {world->parts->len, 0}, CELLAR_NO_INDEX, 0};
    do {
        add_part(world, chance, &geometry, choose_mesh(world, chance));
    } while (dice_chance(chance, 0.25));
    g_array_append_val(world->geometries, geometry);
    return world->geometries->len - 1;
}

static size_t encode_marked(const archive *world, uint32_t band, uint32_t count, void *out) {
    const uint32_t blob = world->blobs->len;
    const float revision = (float)archive_revision(world->edition, blob);
    if (band == 0) {
        g_autofree cellar_splat_values *splats = g_new(cellar_splat_values, count);
        for (uint32_t i = 0; i < count; i++) {
            splats[i] = (cellar_splat_values){.position = {revision, (float)blob, (float)i},
                                              .rotation = {0, 0, 0, 1}};
        }
        return cellar_splats_encode(splats, count, 0, out);
    }
    const uint32_t quotient = blob / STOCK_BAND_BASE;
    const float values[CELLAR_SPLATS_MAX_BAND_VALUES] = {
        revision * STOCK_BAND_STEP, (float)quotient * STOCK_BAND_STEP,
        (float)(blob % STOCK_BAND_BASE) * STOCK_BAND_STEP};
    g_autofree uint8_t *record = g_malloc(cellar_splats_stride(band));
    cellar_splats_pack_band(band, values, 0, 1, record, 0);
    return cellar_splats_encode_band(band, record, 0, count, out);
}

void stock_add_splats(archive *world, dice *chance) {
    const uint32_t count = (uint32_t)dice_scale(chance, 1, MAX_SPLATS);
    const blob_fact fact = {.degree = dice_int(chance, 0, CELLAR_SPLATS_MAX_DEGREE)};
    for (uint32_t band = 0; band <= fact.degree; band++) {
        g_autofree void *payload = g_malloc(cellar_splats_encode_bound(band, count));
        const size_t size = encode_marked(world, band, count, payload);
        const cellar_part_record part = {
            .mesh = archive_add_blob(world, cellar_splats_kind(band), payload, size,
                                     cellar_splats_decoded_size(band, count), fact),
            .material = CELLAR_NO_INDEX,
        };
        g_array_append_val(world->parts, part);
        g_array_index(world->geometries, cellar_geometry_record, world->geometries->len - 1)
            .parts.count++;
    }
}

uint32_t stock_add_terrain(archive *world, dice *chance, uint32_t cell, uint32_t *ground_blob) {
    static const uint16_t FLAT[(MAX_TILE_SPAN + 3) * (MAX_TILE_SPAN + 3)];
    const cellar_bounds box = g_array_index(world->cells, cellar_cell_record, cell).bounds;
    cellar_terrain_grid grid = {.tile.stride = 1, .samples = FLAT};
    cellar_terrain_tile *tile = &grid.tile;
    tile->span_x = dice_int(chance, 1, MAX_TILE_SPAN);
    tile->span_z = dice_int(chance, 1, MAX_TILE_SPAN);
    tile->spacing_x_m = (box.max[0] - box.min[0]) / tile->span_x;
    tile->spacing_z_m = (box.max[2] - box.min[2]) / tile->span_z;
    tile->height_offset_m = world->blobs->len + 0.5;

    const size_t size = cellar_terrain_payload_size(tile);
    const size_t grid_bytes = cellar_terrain_grid_size(tile);
    const blob_fact fact = {.owner = cell};
    g_autofree void *payload = g_malloc(size);
    cellar_terrain_encode(&grid, payload);
    const cellar_part_record part = {
        .mesh = archive_add_blob(world, CELLAR_BLOB_TERRAIN, payload, size,
                                 grid_bytes + cellar_terrain_mesh_size(tile), fact),
        .triangles = cellar_terrain_triangles(tile),
    };
    if (ground_blob != NULL) {
        *ground_blob = archive_add_blob(world, CELLAR_BLOB_GROUND, payload, size, grid_bytes, fact);
    }

    cellar_geometry_record geometry = {0, {world->parts->len, 0}, CELLAR_NO_INDEX, 0};
    add_part(world, chance, &geometry, part);
    g_array_append_val(world->geometries, geometry);
    return world->geometries->len - 1;
}

uint32_t stock_add_draw_list(archive *world, uint32_t cell, const uint32_t *geometries,
                             const uint32_t *counts, uint32_t geometry_count) {
    g_autofree cellar_draw_group *groups = g_new0(cellar_draw_group, geometry_count);
    cellar_draw_list_view list = {.groups = groups, .group_count = geometry_count};
    for (uint32_t i = 0; i < geometry_count; i++) {
        groups[i].model_id =
            g_array_index(world->geometries, cellar_geometry_record, geometries[i]).model_id;
        groups[i].first_instance = list.instance_count;
        groups[i].instance_count = counts[i];
        list.instance_count += counts[i];
    }
    g_autofree cellar_instance_record *instances =
        g_new(cellar_instance_record, list.instance_count);
    for (uint32_t i = 0; i < list.instance_count; i++) {
        instances[i] = (cellar_instance_record){{{1}, {0, 1}, {0, 0, 1}}, stock_entity_id(cell, i)};
    }
    list.instances = instances;

    const size_t size = cellar_draw_list_size(&list);
    g_autofree void *payload = g_malloc(size);
    cellar_draw_list_write(&list, payload);
    return archive_add_blob(world, CELLAR_BLOB_DRAW_LIST, payload, size, size, (blob_fact){0});
}

uint32_t stock_add_play(archive *world, uint32_t cell, uint32_t entity_count) {
    static const char TEXT[] = "\0team\0red";
    const double *origin = g_array_index(world->cells, cellar_cell_record, cell).origin;
    cellar_entity_record entities[STOCK_MAX_ENTITIES];
    for (uint32_t i = 0; i < entity_count; i++) {
        entities[i] = (cellar_entity_record){
            .id = stock_entity_id(cell, i),
            .asset_id = archive_revision(world->edition, stock_entity_id(cell, i)),
            .position = {origin[0], origin[1], origin[2]},
            .linear = {{1}, {0, 1}, {0, 0, 1}},
            .properties = 1,
            .property_count = 1,
        };
    }

    const cellar_play_view play = {entities, TEXT, entity_count, sizeof(TEXT)};
    const size_t size = cellar_play_size(&play);
    g_autofree void *payload = g_malloc(size);
    cellar_play_write(&play, payload);
    return archive_add_blob(world, CELLAR_BLOB_PLAY, payload, size, size, (blob_fact){0});
}

uint32_t stock_add_shape(archive *world, uint32_t solid) {
    static const uint32_t INDICES[] = {0, 1, 2};
    const float revision = (float)archive_revision(world->edition, world->blobs->len);
    const float positions[] = {revision, (float)world->blobs->len, 0, -1, 0, 0, 0, 0, 1};
    const cellar_collision_view shape = {
        {.solid_id = solid, .vertex_count = 3, .triangle_count = 1}, positions, INDICES};

    const size_t size = cellar_collision_size(&shape);
    g_autofree void *payload = g_malloc(size);
    cellar_collision_write(&shape, payload);
    return archive_add_blob(world, CELLAR_BLOB_COLLISION, payload, size, size, (blob_fact){0});
}

uint32_t stock_solid_of(uint32_t place) {
    return 1 + place / STOCK_COLLIDERS_PER_SOLID;
}

uint32_t stock_add_colliders(archive *world, uint32_t cell, uint32_t count) {
    cellar_draw_group groups[STOCK_SOLIDS] = {0};
    cellar_instance_record instances[STOCK_MAX_COLLIDERS];
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t id = stock_entity_id(cell, i);
        const float east_m = (float)archive_revision(world->edition, id);
        instances[i] = (cellar_instance_record){{{1, 0, 0, east_m}, {0, 1}, {0, 0, 1}}, id};
        cellar_draw_group *group = &groups[stock_solid_of(i) - 1];
        group->model_id = stock_solid_of(i);
        group->first_instance = i - group->instance_count++;
    }

    const cellar_draw_list_view list = {groups, instances, stock_solid_of(count - 1), count};
    const size_t size = cellar_draw_list_size(&list);
    g_autofree void *payload = g_malloc(size);
    cellar_draw_list_write(&list, payload);
    return archive_add_blob(world, CELLAR_BLOB_COLLIDERS, payload, size, size,
                            (blob_fact){.collider_count = count});
}
