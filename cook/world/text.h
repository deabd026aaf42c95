/* Text files in the encodings that editors and spreadsheets save, as UTF-8. */
#ifndef CELLAR_COOK_WORLD_TEXT_H
#define CELLAR_COOK_WORLD_TEXT_H

#include "cook/world/report.h"

/* Offsets into the decoded text then fit 32 bits, whatever the encoding. */
#define CELLAR_TEXT_MAX_BYTES ((size_t)1 << 30)

typedef enum cellar_encoding {
    CELLAR_ENCODING_UTF8,
    CELLAR_ENCODING_UTF16_LE,
    CELLAR_ENCODING_UTF16_BE,
    CELLAR_ENCODING_WINDOWS_1252,
} cellar_encoding;

typedef struct cellar_text_form {
    cellar_encoding encoding;
    bool byte_order_mark;
} cellar_text_form;

/* Valid UTF-8 with no mark and no zero byte, not terminated. It may point into `bytes`, which must
 * outlive it. On failure it reports why under `name` and returns NULL. */
GBytes *cellar_text_decode(const void *bytes, size_t size, const char *name, cellar_text_form *form,
                           cellar_report *report);

/* The reverse, to save a file as it was found. Fails on a character that the encoding lacks. */
GBytes *cellar_text_encode(const char *text, size_t size, cellar_text_form form, GError **error);

#endif
