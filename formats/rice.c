#include "formats/rice.h"

#include <string.h>

enum {
    CODE_BITS = 5,
    /* Any other code is the width plus one. */
    CODE_ZEROS = 0,
    CODE_WHOLE = 31,
    WHOLE_BITS = 32,
};

/* The sign goes in the lowest bit, so that a number near zero has few. */
static uint32_t fold(int32_t number) {
    return ((uint32_t)number << 1) ^ (number < 0 ? UINT32_MAX : 0);
}

static int32_t unfold(uint32_t folded) {
    return (int32_t)((folded >> 1) ^ (0 - (folded & 1)));
}

static uint32_t width_of(uint32_t code) {
    return code == CODE_WHOLE ? WHOLE_BITS : code - 1;
}

/* At most 56 bits. It writes ahead, into the room of the padding. */
static void put_bits(cellar_rice_writer *writer, uint64_t bits, uint32_t count) {
    const uint64_t pending = writer->pending | bits << writer->pending_bits;
    const uint32_t total = writer->pending_bits + count;
    memcpy(writer->next, &pending, sizeof(pending));
    writer->next += total / 8;
    writer->pending = pending >> (total / 8 * 8);
    writer->pending_bits = total % 8;
}

/* The width leaves rests of under two on average, so all their unary codes fit in 48 bits. */
static uint32_t choose_code(uint64_t sum) {
    uint32_t code = sum > 0;
    while (code != CODE_ZEROS && code != CODE_WHOLE && sum >> (code - 1) >= 2 * CELLAR_RICE_BLOCK) {
        code++;
    }
    return code;
}

void cellar_rice_write(cellar_rice_writer *writer, const int32_t numbers[CELLAR_RICE_BLOCK]) {
    uint32_t folded[CELLAR_RICE_BLOCK];
    uint64_t sum = 0;
    for (int i = 0; i < CELLAR_RICE_BLOCK; i++) {
        folded[i] = fold(numbers[i]);
        sum += folded[i];
    }

    /* A copy, which the compiler can tell that the written bytes are no part of. */
    cellar_rice_writer out = *writer;
    const uint32_t code = choose_code(sum);
    put_bits(&out, code, CODE_BITS);
    if (code != CODE_ZEROS) {
        const uint32_t width = width_of(code);
        uint64_t unary = 0;
        uint32_t unary_bits = 0;
        for (int i = 0; i < CELLAR_RICE_BLOCK; i++) {
            put_bits(&out, folded[i] & ((UINT64_C(1) << width) - 1), width);
            unary_bits += (uint32_t)((uint64_t)folded[i] >> width);
            unary |= UINT64_C(1) << unary_bits++;
        }
        put_bits(&out, unary, unary_bits);
    }
    *writer = out;
}

uint8_t *cellar_rice_finish(cellar_rice_writer *writer) {
    put_bits(writer, 0, (8 - writer->pending_bits) % 8);
    memset(writer->next, 0, CELLAR_RICE_PADDING_BYTES);
    return writer->next + CELLAR_RICE_PADDING_BYTES;
}

/* At least 57 of them are the stream's. */
static uint64_t peek_bits(const uint8_t *bytes, uint64_t bit) {
    uint64_t word = 0;
    memcpy(&word, bytes + bit / 8, sizeof(word));
    return word >> bit % 8;
}

/* 63 if none is set. */
static uint32_t lowest_set_bit(uint64_t bits) {
    bits |= UINT64_C(1) << 63;
#if defined(__GNUC__) || defined(__clang__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    while ((bits >> place & 1) == 0) {
        place++;
    }
    return place;
#endif
}

static bool has_bits(const cellar_rice_reader *reader, uint64_t count) {
    return (reader->bit + count + 7) / 8 + CELLAR_RICE_PADDING_BYTES <= reader->size;
}

bool cellar_rice_read(cellar_rice_reader *reader, int32_t numbers[CELLAR_RICE_BLOCK]) {
    if (!has_bits(reader, CODE_BITS)) {
        return false;
    }
    const uint8_t *bytes = reader->bytes;
    const uint32_t code = (uint32_t)peek_bits(bytes, reader->bit) % (1 << CODE_BITS);
    reader->bit += CODE_BITS;
    if (code == CODE_ZEROS) {
        memset(numbers, 0, CELLAR_RICE_BLOCK * sizeof(*numbers));
        return true;
    }

    const uint32_t width = width_of(code);
    const uint64_t low_bits = (uint64_t)CELLAR_RICE_BLOCK * width;
    if (!has_bits(reader, low_bits)) {
        return false;
    }
    const uint64_t mask = (UINT64_C(1) << width) - 1;
    uint64_t bit = reader->bit;
    uint64_t unary = peek_bits(bytes, bit + low_bits);
    uint32_t unary_bits = 0;
    for (int i = 0; i < CELLAR_RICE_BLOCK; i++, bit += width) {
        const uint32_t stop = lowest_set_bit(unary);
        const uint64_t rest = stop - unary_bits;
        numbers[i] = (int32_t)(rest << width | (peek_bits(bytes, bit) & mask));
        unary &= unary - 1;
        unary_bits = stop + 1;
    }
    for (int i = 0; i < CELLAR_RICE_BLOCK; i++) {
        numbers[i] = unfold((uint32_t)numbers[i]);
    }
    reader->bit += low_bits + unary_bits;
    return has_bits(reader, 0);
}
