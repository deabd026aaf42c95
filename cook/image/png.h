/* The framing of a PNG file. */
#ifndef CELLAR_COOK_IMAGE_PNG_H
#define CELLAR_COOK_IMAGE_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CELLAR_PNG_HEADER_BYTES = 13 };

typedef struct cellar_png_chunk {
    const uint8_t *type; /* Four letters. */
    const uint8_t *data;
    size_t size;
} cellar_png_chunk;

/* The rest of a file. */
typedef struct cellar_png_chunks {
    const uint8_t *bytes;
    size_t size;
} cellar_png_chunks;

uint32_t cellar_png_word(const uint8_t *bytes);

/* The file has the signature. */
cellar_png_chunks cellar_png_chunks_of(const uint8_t *bytes, size_t size);

/* False if no whole chunk is left. */
bool cellar_png_next_chunk(cellar_png_chunks *chunks, cellar_png_chunk *chunk);

bool cellar_png_chunk_is(const cellar_png_chunk *chunk, const char *type);
bool cellar_png_chunk_is_critical(const cellar_png_chunk *chunk);

#endif
