#include "runtime/load/content.h"

#include "runtime/base/memory.h"
#include "runtime/load/expand.h"

#include <limits.h>
#include <string.h>

enum { MARK_BITS = 2, MARK_MASK = (1 << MARK_BITS) - 1, MARKS_PER_BYTE = CHAR_BIT / MARK_BITS };

static size_t mark_bytes(const cellar_blob_record *blob) {
    if (blob->kind != CELLAR_BLOB_PLAY) {
        return 0;
    }
    return blob->decoded_bytes / sizeof(cellar_entity_record) / MARKS_PER_BYTE + 1;
}

uint64_t cellar_content_cost(const cellar_blob_record *blob) {
    return sizeof(cellar_content) + blob->decoded_bytes + mark_bytes(blob);
}

static bool needs_decoding(const cellar_blob_record *blob) {
    return cellar_blob_kind_has_decoder(blob->kind) || cellar_expand_is_due(blob);
}

uint32_t cellar_content_scratch_bytes(const cellar_blob_record *blob) {
    return needs_decoding(blob) ? blob->payload_bytes : 0;
}

/* Divides the decoded bytes between the runtime and the host. */
static cellar_format_status find_kept_bytes(const cellar_blob_record *blob, const void *payload,
                                            size_t *kept_bytes) {
    if (blob->kind != CELLAR_BLOB_TERRAIN && blob->kind != CELLAR_BLOB_GROUND) {
        const bool is_kept = blob->kind == CELLAR_BLOB_DRAW_LIST ||
                             blob->kind == CELLAR_BLOB_PLAY || blob->kind == CELLAR_BLOB_COLLIDERS;
        *kept_bytes = is_kept ? blob->decoded_bytes : 0;
        return CELLAR_FORMAT_OK;
    }

    cellar_terrain_tile tile;
    const cellar_format_status status =
        cellar_terrain_read_tile(payload, blob->payload_bytes, &tile);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    /* The host is promised an even grid. */
    if (blob->kind == CELLAR_BLOB_GROUND && tile.stride != 1) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *kept_bytes = cellar_terrain_grid_size(&tile);
    const size_t mesh_bytes =
        blob->kind == CELLAR_BLOB_TERRAIN ? cellar_terrain_mesh_size(&tile) : 0;
    return *kept_bytes + mesh_bytes == blob->decoded_bytes ? CELLAR_FORMAT_OK
                                                           : CELLAR_FORMAT_MALFORMED;
}

cellar_content *cellar_content_new(const cellar_blob_record *blob, size_t kept_bytes,
                                   const cellar_allocator *allocator) {
    const size_t bytes = sizeof(cellar_content) + kept_bytes + mark_bytes(blob);
    cellar_content *content = cellar_allocate(allocator, bytes);
    if (content == NULL) {
        return NULL;
    }
    *content = (cellar_content){
        .bytes = bytes,
        .upload_bytes = blob->decoded_bytes - kept_bytes,
        .marks = (uint8_t *)content->kept + kept_bytes,
    };
    memset(content->marks, 0, mark_bytes(blob));

    if (content->upload_bytes > 0) {
        content->upload = cellar_allocate_to_fill(allocator, content->upload_bytes);
        if (content->upload == NULL) {
            cellar_free(allocator, content, bytes);
            return NULL;
        }
    }
    return content;
}

static cellar_format_status decode_payload(const cellar_blob_record *blob, const void *payload,
                                           cellar_content *content) {
    if (blob->kind == CELLAR_BLOB_MESH) {
        return cellar_mesh_decode(payload, blob->payload_bytes, content->upload,
                                  content->upload_bytes, &content->mesh);
    }
    if (cellar_blob_kind_is_splats(blob->kind)) {
        return cellar_splats_decode(cellar_splats_band(blob->kind), payload, blob->payload_bytes,
                                    content->upload, content->upload_bytes, &content->splats);
    }
    if (blob->kind == CELLAR_BLOB_MIPS) {
        return cellar_expand_mips(blob, payload, content->upload, &content->mips);
    }

    const size_t grid_bytes = blob->decoded_bytes - content->upload_bytes;
    const cellar_format_status status = cellar_terrain_decode(
        payload, blob->payload_bytes, content->kept, grid_bytes, &content->grid);
    if (status == CELLAR_FORMAT_OK && blob->kind == CELLAR_BLOB_TERRAIN) {
        content->mesh = cellar_terrain_mesh(&content->grid, content->upload);
    }
    return status;
}

static cellar_format_status unpack_in_place(const cellar_blob_record *blob, const void *stored,
                                            cellar_content *content) {
    void *payload = content->upload != NULL ? content->upload : content->kept;
    const cellar_format_status status = cellar_blob_unpack(blob, stored, payload);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }

    switch (blob->kind) {
    case CELLAR_BLOB_COLLISION:
        return cellar_collision_read(payload, blob->payload_bytes, &content->solid);
    case CELLAR_BLOB_DRAW_LIST:
    case CELLAR_BLOB_COLLIDERS:
        return cellar_draw_list_read(payload, blob->payload_bytes, &content->draw_list);
    case CELLAR_BLOB_PLAY:
        return cellar_play_read(payload, blob->payload_bytes, &content->play);
    case CELLAR_BLOB_MIPS:
        return cellar_mips_read(payload, blob->payload_bytes, &content->mips);
    default:
        return cellar_page_read(payload, blob->payload_bytes, &content->page);
    }
}

cellar_content *cellar_content_decode(const cellar_blob_record *blob, const void *stored,
                                      void *scratch, const cellar_allocator *allocator,
                                      const char **problem) {
    const bool has_decoder = needs_decoding(blob);
    cellar_format_status status = CELLAR_FORMAT_OK;
    if (has_decoder) {
        status = cellar_blob_unpack(blob, stored, scratch);
    } else if (blob->kind < CELLAR_BLOB_DRAW_LIST || blob->kind > CELLAR_BLOB_COLLIDERS) {
        status = CELLAR_FORMAT_TOO_NEW;
    }

    size_t kept_bytes = 0;
    if (status == CELLAR_FORMAT_OK) {
        status = find_kept_bytes(blob, scratch, &kept_bytes);
    }
    if (status != CELLAR_FORMAT_OK) {
        *problem = cellar_format_status_text(status);
        return NULL;
    }

    cellar_content *content = cellar_content_new(blob, kept_bytes, allocator);
    if (content == NULL) {
        *problem = cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY);
        return NULL;
    }
    status = has_decoder ? decode_payload(blob, scratch, content)
                         : unpack_in_place(blob, stored, content);
    if (status != CELLAR_FORMAT_OK) {
        *problem = cellar_format_status_text(status);
        cellar_content_free(content, allocator);
        return NULL;
    }
    return content;
}

cellar_content *cellar_content_stand_in(const cellar_blob_record *blob,
                                        const cellar_allocator *allocator) {
    const size_t bytes = sizeof(cellar_content) + mark_bytes(blob);
    cellar_content *content = cellar_allocate(allocator, bytes);
    if (content == NULL) {
        return NULL;
    }
    memset(content, 0, bytes);
    content->bytes = bytes;
    content->marks = (uint8_t *)content->kept;
    if (blob->kind == CELLAR_BLOB_PLAY) {
        content->play.text = "";
        content->play.entity_count = blob->decoded_bytes / (uint32_t)sizeof(cellar_entity_record);
    }
    return content;
}

cellar_entity_mark cellar_content_mark(const cellar_content *content, uint32_t entity) {
    const uint32_t shift = entity % MARKS_PER_BYTE * MARK_BITS;
    return (cellar_entity_mark)(content->marks[entity / MARKS_PER_BYTE] >> shift & MARK_MASK);
}

void cellar_content_set_mark(cellar_content *content, uint32_t entity, cellar_entity_mark mark) {
    const uint32_t shift = entity % MARKS_PER_BYTE * MARK_BITS;
    uint8_t *byte = &content->marks[entity / MARKS_PER_BYTE];
    *byte = (uint8_t)((*byte & ~((uint32_t)MARK_MASK << shift)) | (uint32_t)mark << shift);
}

void cellar_content_shed(cellar_content *content, const cellar_allocator *allocator) {
    cellar_free(allocator, content->upload, content->upload_bytes);
    content->upload = NULL;
}

void cellar_content_free(cellar_content *content, const cellar_allocator *allocator) {
    if (content != NULL) {
        cellar_content_shed(content, allocator);
        cellar_free(allocator, content, content->bytes);
    }
}
