#include "formats/link.h"

#include "formats/manifest.h"

#include <lz4.h>
#include <string.h>

typedef struct shape {
    cellar_link_kind kind;
    size_t record_bytes;
    size_t entry_bytes; /* The tail is a whole number of these. */
    size_t max_entries;
} shape;

static const shape SHAPES[] = {
    {CELLAR_LINK_HELLO, sizeof(cellar_link_hello), 1, CELLAR_LINK_MAX_TOKEN_BYTES},
    {CELLAR_LINK_FETCH, sizeof(cellar_link_fetch), 1, 0},
    {CELLAR_LINK_WANT, 0, sizeof(cellar_link_want), CELLAR_LINK_MAX_LIST},
    {CELLAR_LINK_WITHDRAW, 0, sizeof(cellar_hash), CELLAR_LINK_MAX_LIST},
    {CELLAR_LINK_TELEPORT, 0, 1, 0},
    {CELLAR_LINK_ACK, sizeof(cellar_link_ack), 1, 0},
    {CELLAR_LINK_WELCOME, sizeof(cellar_link_hello), 1, 0},
    {CELLAR_LINK_REFUSAL, sizeof(cellar_link_refusal), 1, CELLAR_LINK_MAX_TEXT_BYTES},
    {CELLAR_LINK_GENERATION, sizeof(cellar_link_generation), 1, 0},
    {CELLAR_LINK_CHUNK, sizeof(cellar_link_chunk), 1, CELLAR_LINK_CHUNK_BYTES},
    {CELLAR_LINK_BATCH, sizeof(cellar_link_batch), 1, 0},
    {CELLAR_LINK_BLOB, sizeof(cellar_hash), 1, CELLAR_BLOB_MAX_BYTES},
    {CELLAR_LINK_MISSING, 0, sizeof(cellar_hash), CELLAR_LINK_MAX_LIST},
    {CELLAR_LINK_PING, 0, 1, 0},
};

static shape shape_of(uint32_t kind) {
    for (size_t i = 0; i < sizeof(SHAPES) / sizeof(*SHAPES); i++) {
        if ((uint32_t)SHAPES[i].kind == kind) {
            return SHAPES[i];
        }
    }
    return (shape){.entry_bytes = 1, .max_entries = CELLAR_LINK_MAX_REQUEST_BYTES};
}

size_t cellar_link_record_bytes(uint32_t kind) {
    return shape_of(kind).record_bytes;
}

bool cellar_link_header_is_sound(const cellar_link_header *header) {
    const shape expected = shape_of(header->kind);
    if (header->kind > INT16_MAX || header->body_bytes < expected.record_bytes) {
        return false;
    }
    const size_t tail_bytes = header->body_bytes - expected.record_bytes;
    return tail_bytes % expected.entry_bytes == 0 &&
           tail_bytes / expected.entry_bytes <= expected.max_entries;
}

static bool chunk_is_sound(const cellar_link_chunk *chunk, size_t tail_bytes) {
    return chunk->plain_bytes <= CELLAR_LINK_CHUNK_BYTES && tail_bytes > 0 &&
           tail_bytes <= chunk->plain_bytes &&
           chunk->offset <= (uint64_t)CELLAR_MANIFEST_MAX_BYTES - chunk->plain_bytes;
}

static bool record_is_sound(const cellar_link_message *message) {
    switch (message->kind) {
    case CELLAR_LINK_HELLO:
    case CELLAR_LINK_WELCOME:
        return memcmp(message->record.hello.magic, CELLAR_LINK_MAGIC, 4) == 0;
    case CELLAR_LINK_FETCH:
        return message->record.fetch.offset % CELLAR_LINK_CHUNK_BYTES == 0;
    case CELLAR_LINK_GENERATION:
        return message->record.generation.file_bytes <= CELLAR_MANIFEST_MAX_BYTES;
    case CELLAR_LINK_CHUNK:
        return chunk_is_sound(&message->record.chunk, message->tail_bytes);
    case CELLAR_LINK_BATCH:
        return message->record.batch.blob_count <= CELLAR_LINK_MAX_BATCH_BLOBS;
    default:
        return true;
    }
}

cellar_format_status cellar_link_read(const void *bytes, size_t size, cellar_link_message *out,
                                      size_t *used_bytes) {
    cellar_link_header header;
    if (size < sizeof(header)) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    memcpy(&header, bytes, sizeof(header));
    if (!cellar_link_header_is_sound(&header)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    if (size - sizeof(header) < header.body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    const uint8_t *body = (const uint8_t *)bytes + sizeof(header);
    const size_t record_bytes = cellar_link_record_bytes(header.kind);
    cellar_link_message message = {
        .kind = (cellar_link_kind)header.kind,
        .tail = body + record_bytes,
        .tail_bytes = header.body_bytes - record_bytes,
    };
    memcpy(&message.record, body, record_bytes);
    if (!record_is_sound(&message)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = message;
    *used_bytes = sizeof(header) + header.body_bytes;
    return CELLAR_FORMAT_OK;
}

size_t cellar_link_size(const cellar_link_message *message) {
    return sizeof(cellar_link_header) + cellar_link_record_bytes(message->kind) +
           message->tail_bytes;
}

void cellar_link_write(const cellar_link_message *message, void *out) {
    const size_t record_bytes = cellar_link_record_bytes(message->kind);
    const cellar_link_header header = {message->kind,
                                       (uint32_t)(record_bytes + message->tail_bytes)};
    uint8_t *body = (uint8_t *)out + sizeof(header);
    memcpy(out, &header, sizeof(header));
    memcpy(body, &message->record, record_bytes);
    if (message->tail != NULL) {
        memcpy(body + record_bytes, message->tail, message->tail_bytes);
    }
}

size_t cellar_link_list_count(const cellar_link_message *message) {
    return message->tail_bytes / shape_of(message->kind).entry_bytes;
}

cellar_link_want cellar_link_want_at(const cellar_link_message *message, size_t index) {
    cellar_link_want want;
    memcpy(&want, message->tail + index * sizeof(want), sizeof(want));
    return want;
}

cellar_hash cellar_link_hash_at(const cellar_link_message *message, size_t index) {
    cellar_hash hash;
    memcpy(&hash, message->tail + index * sizeof(hash), sizeof(hash));
    return hash;
}

size_t cellar_link_pack_chunk(const void *plain, size_t plain_bytes, void *out) {
    const int packed_bytes =
        LZ4_compress_default(plain, out, (int)plain_bytes, (int)plain_bytes - 1);
    if (packed_bytes > 0) {
        return (size_t)packed_bytes;
    }
    memcpy(out, plain, plain_bytes);
    return plain_bytes;
}

cellar_format_status cellar_link_unpack_chunk(const cellar_link_message *message, void *out) {
    const int plain_bytes = (int)message->record.chunk.plain_bytes;
    if (message->tail_bytes == (size_t)plain_bytes) {
        memcpy(out, message->tail, message->tail_bytes);
        return CELLAR_FORMAT_OK;
    }
    const int unpacked_bytes = LZ4_decompress_safe((const char *)message->tail, out,
                                                   (int)message->tail_bytes, plain_bytes);
    return unpacked_bytes == plain_bytes ? CELLAR_FORMAT_OK : CELLAR_FORMAT_MALFORMED;
}
