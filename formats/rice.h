/* Rice codes for signed numbers that are mostly small. A block of them is a 5-bit width, each
 * number's low bits, and then each one's rest in unary. Bits fill a byte from its lowest. */
#ifndef CELLAR_FORMATS_RICE_H
#define CELLAR_FORMATS_RICE_H

#include "formats/format.h"

enum {
    CELLAR_RICE_BLOCK = 16,
    /* Zeros end a stream, so that it can be read eight bytes at a time. */
    CELLAR_RICE_PADDING_BYTES = 8,
};

/* The most that a block takes, if its numbers fit in so many bits. */
static inline size_t cellar_rice_block_bound(uint32_t number_bits) {
    return (5 + CELLAR_RICE_BLOCK * ((size_t)number_bits + 2) + 7) / 8;
}

/* Start with `next` alone set, at room for the blocks and the padding. */
typedef struct cellar_rice_writer {
    uint8_t *next;
    uint64_t pending;
    uint32_t pending_bits;
} cellar_rice_writer;

void cellar_rice_write(cellar_rice_writer *writer, const int32_t numbers[CELLAR_RICE_BLOCK]);

/* Returns the stream's end. */
uint8_t *cellar_rice_finish(cellar_rice_writer *writer);

typedef struct cellar_rice_reader {
    const uint8_t *bytes;
    size_t size;
    uint64_t bit; /* Starts at 0. */
} cellar_rice_reader;

/* False if the stream ends too soon. */
bool cellar_rice_read(cellar_rice_reader *reader, int32_t numbers[CELLAR_RICE_BLOCK]);

#endif
