/* The framing of a PNG file. */
#include <string.h>
#include <zlib.h>

#include "cook/image/codecs.h"

static const uint8_t SIGNATURE[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

/* A chunk is its length, its type, its data and a checksum of the last two. */
enum { WORD_BYTES = 4, CHUNK_FRAME_BYTES = 3 * WORD_BYTES, HEADER_DATA_BYTES = 13 };

static uint32_t read_word(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_BE(word);
}

bool cellar_png_has_signature(const uint8_t *bytes, size_t size) {
    return size >= sizeof SIGNATURE && memcmp(bytes, SIGNATURE, sizeof SIGNATURE) == 0;
}

bool cellar_png_check(const uint8_t *bytes, size_t size, uint32_t max_side, GError **error) {
    size_t offset = sizeof SIGNATURE;
    while (size <= G_MAXINT && size - offset >= CHUNK_FRAME_BYTES) {
        size_t length = read_word(bytes + offset);
        const uint8_t *type = bytes + offset + WORD_BYTES;
        const uint8_t *data = type + WORD_BYTES;
        if (length > size - offset - CHUNK_FRAME_BYTES) {
            break;
        }
        if (memcmp(type, "IHDR", WORD_BYTES) == 0 && length == HEADER_DATA_BYTES &&
            !cellar_image_check_size(read_word(data), read_word(data + WORD_BYTES), max_side,
                                     error)) {
            return false;
        }

        /* Tools often get the others' checksums wrong, and the pixels do not depend on them. */
        bool critical = g_ascii_isupper(type[0]);
        if (critical && crc32_z(0, type, WORD_BYTES + length) != read_word(data + length)) {
            break;
        }
        if (memcmp(type, "IEND", WORD_BYTES) == 0) {
            return true;
        }
        offset += CHUNK_FRAME_BYTES + length;
    }

    cellar_image_set_damaged(error, "PNG");
    return false;
}
