#include "cook/image/png.h"

#include <libdeflate.h>
#include <string.h>

#include "cook/image/codecs.h"

static const uint8_t SIGNATURE[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

/* A chunk is its length, its type, its data and a checksum of the last two. */
enum { WORD_BYTES = 4, CHUNK_FRAME_BYTES = 3 * WORD_BYTES };

uint32_t cellar_png_word(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_BE(word);
}

bool cellar_png_has_signature(const uint8_t *bytes, size_t size) {
    return size >= sizeof SIGNATURE && memcmp(bytes, SIGNATURE, sizeof SIGNATURE) == 0;
}

cellar_png_chunks cellar_png_chunks_of(const uint8_t *bytes, size_t size) {
    return (cellar_png_chunks){bytes + sizeof SIGNATURE, size - sizeof SIGNATURE};
}

bool cellar_png_next_chunk(cellar_png_chunks *chunks, cellar_png_chunk *chunk) {
    if (chunks->size < CHUNK_FRAME_BYTES ||
        cellar_png_word(chunks->bytes) > chunks->size - CHUNK_FRAME_BYTES) {
        return false;
    }
    const uint8_t *type = chunks->bytes + WORD_BYTES;
    *chunk = (cellar_png_chunk){type, type + WORD_BYTES, cellar_png_word(chunks->bytes)};
    chunks->bytes += CHUNK_FRAME_BYTES + chunk->size;
    chunks->size -= CHUNK_FRAME_BYTES + chunk->size;
    return true;
}

bool cellar_png_chunk_is(const cellar_png_chunk *chunk, const char *type) {
    return memcmp(chunk->type, type, WORD_BYTES) == 0;
}

bool cellar_png_chunk_is_critical(const cellar_png_chunk *chunk) {
    return g_ascii_isupper(chunk->type[0]);
}

static bool has_right_checksum(const cellar_png_chunk *chunk) {
    return libdeflate_crc32(0, chunk->type, WORD_BYTES + chunk->size) ==
           cellar_png_word(chunk->data + chunk->size);
}

bool cellar_png_check(const uint8_t *bytes, size_t size, uint32_t max_side, GError **error) {
    cellar_png_chunks chunks = cellar_png_chunks_of(bytes, size);
    cellar_png_chunk chunk;
    while (size <= G_MAXINT && cellar_png_next_chunk(&chunks, &chunk)) {
        if (cellar_png_chunk_is(&chunk, "IHDR") && chunk.size == CELLAR_PNG_HEADER_BYTES &&
            !cellar_image_check_size(cellar_png_word(chunk.data),
                                     cellar_png_word(chunk.data + WORD_BYTES), max_side, error)) {
            return false;
        }
        /* Tools often get the others' checksums wrong, and the pixels do not depend on them. */
        if (cellar_png_chunk_is_critical(&chunk) && !has_right_checksum(&chunk)) {
            break;
        }
        if (cellar_png_chunk_is(&chunk, "IEND")) {
            return true;
        }
    }

    cellar_image_set_damaged(error, "PNG");
    return false;
}
