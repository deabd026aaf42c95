#include "formats/blob.h"

#include "formats/splats.h"

#include <assert.h>
#include <lz4.h>
#include <string.h>

const char *cellar_blob_kind_name(cellar_blob_kind kind) {
    switch (kind) {
    case CELLAR_BLOB_DRAW_LIST:
        return "draw list";
    case CELLAR_BLOB_PLAY:
        return "play";
    case CELLAR_BLOB_MESH:
        return "mesh";
    case CELLAR_BLOB_TERRAIN:
        return "terrain";
    case CELLAR_BLOB_GROUND:
        return "ground";
    case CELLAR_BLOB_MIPS:
        return "mips";
    case CELLAR_BLOB_DATA:
        return "data";
    case CELLAR_BLOB_COLLISION:
        return "collision";
    case CELLAR_BLOB_COLLIDERS:
        return "colliders";
    case CELLAR_BLOB_SPLATS:
        return "splats";
    case CELLAR_BLOB_BAND_1:
    case CELLAR_BLOB_BAND_2:
    case CELLAR_BLOB_BAND_3:
        return "harmonics";
    }
    return "unknown";
}

bool cellar_blob_kind_has_decoder(cellar_blob_kind kind) {
    return kind == CELLAR_BLOB_MESH || kind == CELLAR_BLOB_TERRAIN || kind == CELLAR_BLOB_GROUND ||
           cellar_blob_kind_is_splats(kind);
}

cellar_blob_record cellar_blob_pack(cellar_blob_kind kind, const void *payload,
                                    size_t payload_bytes, size_t decoded_bytes, void *stored) {
    assert(payload_bytes > 0 && payload_bytes <= CELLAR_BLOB_MAX_BYTES);
    assert(decoded_bytes <= CELLAR_BLOB_MAX_BYTES);
    cellar_blob_record blob = {
        .stored_bytes = (uint32_t)payload_bytes,
        .payload_bytes = (uint32_t)payload_bytes,
        .decoded_bytes = (uint32_t)decoded_bytes,
        .kind = (uint8_t)kind,
        .codec = CELLAR_CODEC_NONE,
    };

    /* With room for less than the payload, LZ4 gives up on what it cannot shrink. */
    const int size = (int)payload_bytes;
    const int compressed_bytes = LZ4_compress_default(payload, stored, size, size - 1);
    if (compressed_bytes > 0) {
        blob.codec = CELLAR_CODEC_LZ4;
        blob.stored_bytes = (uint32_t)compressed_bytes;
    } else {
        memcpy(stored, payload, payload_bytes);
    }
    blob.hash = cellar_hash_bytes(stored, blob.stored_bytes);
    return blob;
}

cellar_format_status cellar_blob_unpack(const cellar_blob_record *blob, const void *stored,
                                        void *payload) {
    if (!cellar_hash_equal(cellar_hash_bytes(stored, blob->stored_bytes), blob->hash)) {
        return CELLAR_FORMAT_BAD_CHECKSUM;
    }

    if (blob->codec == CELLAR_CODEC_LZ4) {
        const int wanted = (int)blob->payload_bytes;
        const int got = LZ4_decompress_safe(stored, payload, (int)blob->stored_bytes, wanted);
        return got == wanted ? CELLAR_FORMAT_OK : CELLAR_FORMAT_MALFORMED;
    }
    if (blob->codec != CELLAR_CODEC_NONE) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    if (blob->stored_bytes != blob->payload_bytes) {
        return CELLAR_FORMAT_MALFORMED;
    }
    if (payload != stored) {
        memcpy(payload, stored, blob->payload_bytes);
    }
    return CELLAR_FORMAT_OK;
}
