#include "formats/manifest.h"

#include "formats/splats.h"

#include <string.h>

enum {
    WORLD,
    LAYERS,
    CELLS,
    FRAMES,
    GEOMETRIES,
    PARTS,
    MATERIALS,
    TEXTURES,
    ASSETS,
    NODES,
    FIXTURES,
    DYNAMICS,
    BLOBS,
    PAKS,
    INDICES,
    TEXT,
    SECTION_COUNT,
};
_Static_assert((int)SECTION_COUNT == CELLAR_MANIFEST_SECTION_COUNT, "the sections changed");

#define SECTION(tag, records, count)                  \
    (cellar_section) {                                \
        (tag), sizeof(*(records)), (count), (records) \
    }

void cellar_manifest_list_sections(const cellar_manifest *manifest,
                                   cellar_section out[CELLAR_MANIFEST_SECTION_COUNT]) {
    out[WORLD] = SECTION("WRLD", manifest->world, 1);
    out[LAYERS] = SECTION("LAYR", manifest->layers, manifest->layer_count);
    out[CELLS] = SECTION("CELL", manifest->cells, manifest->cell_count);
    out[FRAMES] = SECTION("FRAM", manifest->frames, manifest->frame_count);
    out[GEOMETRIES] = SECTION("GEOM", manifest->geometries, manifest->geometry_count);
    out[PARTS] = SECTION("PART", manifest->parts, manifest->part_count);
    out[MATERIALS] = SECTION("MATL", manifest->materials, manifest->material_count);
    out[TEXTURES] = SECTION("TEXR", manifest->textures, manifest->texture_count);
    out[ASSETS] = SECTION("ASET", manifest->assets, manifest->asset_count);
    out[NODES] = SECTION("NODE", manifest->nodes, manifest->node_count);
    out[FIXTURES] = SECTION("FIXT", manifest->fixtures, manifest->fixture_count);
    out[DYNAMICS] = SECTION("DYNA", manifest->dynamics, manifest->dynamic_count);
    out[BLOBS] = SECTION("BLOB", manifest->blobs, manifest->blob_count);
    out[PAKS] = SECTION("PAKS", manifest->paks, manifest->pak_count);
    out[INDICES] = SECTION("INDX", manifest->indices, manifest->index_count);
    out[TEXT] = SECTION("TEXT", manifest->text, manifest->text_bytes);
}

static cellar_manifest view_sections(const cellar_section sections[SECTION_COUNT]) {
    return (cellar_manifest){
        .world = sections[WORLD].records,
        .layers = sections[LAYERS].records,
        .cells = sections[CELLS].records,
        .frames = sections[FRAMES].records,
        .geometries = sections[GEOMETRIES].records,
        .parts = sections[PARTS].records,
        .materials = sections[MATERIALS].records,
        .textures = sections[TEXTURES].records,
        .assets = sections[ASSETS].records,
        .nodes = sections[NODES].records,
        .fixtures = sections[FIXTURES].records,
        .dynamics = sections[DYNAMICS].records,
        .blobs = sections[BLOBS].records,
        .paks = sections[PAKS].records,
        .indices = sections[INDICES].records,
        .text = sections[TEXT].records,
        .layer_count = (uint32_t)sections[LAYERS].count,
        .cell_count = (uint32_t)sections[CELLS].count,
        .frame_count = (uint32_t)sections[FRAMES].count,
        .geometry_count = (uint32_t)sections[GEOMETRIES].count,
        .part_count = (uint32_t)sections[PARTS].count,
        .material_count = (uint32_t)sections[MATERIALS].count,
        .texture_count = (uint32_t)sections[TEXTURES].count,
        .asset_count = (uint32_t)sections[ASSETS].count,
        .node_count = (uint32_t)sections[NODES].count,
        .fixture_count = (uint32_t)sections[FIXTURES].count,
        .dynamic_count = (uint32_t)sections[DYNAMICS].count,
        .blob_count = (uint32_t)sections[BLOBS].count,
        .pak_count = (uint32_t)sections[PAKS].count,
        .index_count = (uint32_t)sections[INDICES].count,
        .text_bytes = (uint32_t)sections[TEXT].count,
    };
}

size_t cellar_manifest_size(const cellar_manifest *manifest) {
    cellar_section sections[SECTION_COUNT];
    cellar_manifest_list_sections(manifest, sections);
    return cellar_sections_size(sections, SECTION_COUNT);
}

void cellar_manifest_write(const cellar_manifest *manifest, void *out) {
    cellar_section sections[SECTION_COUNT];
    cellar_manifest_list_sections(manifest, sections);
    cellar_sections_write(CELLAR_MANIFEST_FILE, sections, SECTION_COUNT, out);
}

cellar_format_status cellar_manifest_view(void *bytes, size_t size, cellar_manifest *out) {
    cellar_section sections[SECTION_COUNT];
    cellar_manifest_list_sections(&(cellar_manifest){0}, sections);
    const cellar_format_status status =
        cellar_sections_read(CELLAR_MANIFEST_FILE, bytes, size, sections, SECTION_COUNT);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (size > CELLAR_MANIFEST_MAX_BYTES || sections[WORLD].count != 1) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = view_sections(sections);
    out->checksum = ((const cellar_file_header *)bytes)->checksum;
    return CELLAR_FORMAT_OK;
}

cellar_format_status cellar_manifest_read(void *bytes, size_t size, cellar_manifest *out) {
    cellar_manifest manifest;
    cellar_format_status status = cellar_manifest_view(bytes, size, &manifest);
    if (status == CELLAR_FORMAT_OK) {
        status = cellar_manifest_check(&manifest, NULL);
    }
    if (status == CELLAR_FORMAT_OK) {
        *out = manifest;
    }
    return status;
}

uint32_t cellar_manifest_find_asset(const cellar_manifest *manifest, uint64_t id) {
    uint32_t low = 0;
    uint32_t high = manifest->asset_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (manifest->assets[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < manifest->asset_count && manifest->assets[low].id == id ? low : CELLAR_NO_INDEX;
}

uint32_t cellar_manifest_find_dynamic(const cellar_manifest *manifest, uint64_t id) {
    uint32_t low = 0;
    uint32_t high = manifest->dynamic_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (manifest->dynamics[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool is_found = low < manifest->dynamic_count && manifest->dynamics[low].id == id;
    return is_found ? low : CELLAR_NO_INDEX;
}

uint32_t cellar_manifest_find_geometry(const cellar_manifest *manifest,
                                       const cellar_cell_record *cell, uint64_t model_id) {
    const uint32_t *geometries = manifest->indices + cell->geometries.first;
    uint32_t low = 0;
    uint32_t high = cell->geometries.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (manifest->geometries[geometries[middle]].model_id < model_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == cell->geometries.count ||
        manifest->geometries[geometries[low]].model_id != model_id) {
        return CELLAR_NO_INDEX;
    }
    return geometries[low];
}

bool cellar_manifest_closure_has(const cellar_manifest *manifest, cellar_range closure,
                                 uint32_t blob) {
    const uint32_t *blobs = manifest->indices + closure.first;
    uint32_t low = 0;
    uint32_t high = closure.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (blobs[middle] < blob) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < closure.count && blobs[low] == blob;
}

uint64_t cellar_manifest_geometry_splats(const cellar_manifest *manifest, uint32_t geometry) {
    const cellar_range parts = manifest->geometries[geometry].parts;
    uint64_t splats = 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        const cellar_blob_record *blob = &manifest->blobs[manifest->parts[parts.first + i].mesh];
        splats += blob->kind == CELLAR_BLOB_SPLATS ? cellar_splats_count(blob) : 0;
    }
    return splats;
}

uint64_t cellar_manifest_asset_splats(const cellar_manifest *manifest, uint32_t asset) {
    const cellar_range nodes = manifest->assets[asset].nodes;
    uint64_t splats = 0;
    for (uint32_t i = 0; i < nodes.count; i++) {
        const uint32_t geometry = manifest->nodes[nodes.first + i].geometry;
        splats += cellar_manifest_geometry_splats(manifest, geometry);
    }
    return splats;
}

uint32_t cellar_manifest_asset_degree(const cellar_manifest *manifest, uint32_t asset) {
    const cellar_range blobs = manifest->assets[asset].blobs;
    uint32_t degree = 0;
    for (uint32_t i = 0; i < blobs.count; i++) {
        const cellar_blob_kind kind = manifest->blobs[manifest->indices[blobs.first + i]].kind;
        if (cellar_blob_kind_is_splats(kind) && cellar_splats_band(kind) > degree) {
            degree = cellar_splats_band(kind);
        }
    }
    return degree;
}

uint64_t cellar_manifest_material_id(const cellar_manifest *manifest,
                                     const cellar_part_record *part) {
    return cellar_part_is_splats(part) ? 0 : manifest->materials[part->material].id;
}
