#include "cook/inspect/content.h"

static cellar_format_status decode_terrain(const cellar_blob_record *blob, cellar_decoded *out) {
    const cellar_format_status status = cellar_terrain_decode(
        out->payload, blob->payload_bytes, out->decoded, blob->decoded_bytes, &out->grid);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }

    const bool has_mesh = blob->kind == CELLAR_BLOB_TERRAIN;
    const size_t grid_bytes = cellar_terrain_grid_size(&out->grid.tile);
    const size_t mesh_bytes = has_mesh ? cellar_terrain_mesh_size(&out->grid.tile) : 0;
    if (blob->decoded_bytes != grid_bytes + mesh_bytes) {
        return CELLAR_FORMAT_MALFORMED;
    }
    if (has_mesh) {
        out->mesh = cellar_terrain_mesh(&out->grid, (uint8_t *)out->decoded + grid_bytes);
    }
    return CELLAR_FORMAT_OK;
}

cellar_format_status cellar_decoded_decode(const cellar_blob_record *blob, const void *stored,
                                           cellar_decoded *out) {
    out->payload = g_malloc(blob->payload_bytes);
    const cellar_format_status status = cellar_blob_unpack(blob, stored, out->payload);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (cellar_blob_kind_has_decoder(blob->kind)) {
        out->decoded = g_malloc(blob->decoded_bytes);
    }

    switch ((cellar_blob_kind)blob->kind) {
    case CELLAR_BLOB_COLLISION:
        return cellar_collision_read(out->payload, blob->payload_bytes, &out->collision);
    case CELLAR_BLOB_COLLIDERS:
    case CELLAR_BLOB_DRAW_LIST:
        return cellar_draw_list_read(out->payload, blob->payload_bytes, &out->draw_list);
    case CELLAR_BLOB_PLAY:
        return cellar_play_read(out->payload, blob->payload_bytes, &out->play);
    case CELLAR_BLOB_MESH:
        return cellar_mesh_decode(out->payload, blob->payload_bytes, out->decoded,
                                  blob->decoded_bytes, &out->mesh);
    case CELLAR_BLOB_SPLATS:
    case CELLAR_BLOB_BAND_1:
    case CELLAR_BLOB_BAND_2:
    case CELLAR_BLOB_BAND_3:
        return cellar_splats_decode(cellar_splats_band(blob->kind), out->payload,
                                    blob->payload_bytes, out->decoded, blob->decoded_bytes,
                                    &out->splats);
    case CELLAR_BLOB_TERRAIN:
    case CELLAR_BLOB_GROUND:
        return decode_terrain(blob, out);
    case CELLAR_BLOB_MIPS:
        return cellar_mips_read(out->payload, blob->payload_bytes, &out->mips);
    case CELLAR_BLOB_DATA:
        return cellar_page_read(out->payload, blob->payload_bytes, &out->page);
    }
    return CELLAR_FORMAT_OK;
}

void cellar_decoded_clear(cellar_decoded *content) {
    g_free(content->payload);
    g_free(content->decoded);
    *content = (cellar_decoded){0};
}
