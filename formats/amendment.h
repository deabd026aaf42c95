/* An amendment stands in `world.cellar` for a manifest that differs little from an earlier one, its
 * *base*, which lies beside it. It spells the manifest's bytes as spans of the base and of its own.
 * What comes of it is read as any manifest is, so its checksum also finds a wrong or damaged base.
 */
#ifndef CELLAR_FORMATS_AMENDMENT_H
#define CELLAR_FORMATS_AMENDMENT_H

#include "formats/sections.h"

enum {
    /* The hash in hexadecimal, ".base" and a terminator. */
    CELLAR_BASE_NAME_BYTES = CELLAR_HASH_TEXT_BYTES + 5,
    /* The amendment's record is its first section, and ends within this many bytes. */
    CELLAR_AMENDMENT_PEEK_BYTES = 512,
};

typedef struct cellar_amendment_record {
    cellar_hash base; /* The checksum in its header, which names its file. */
    uint64_t base_bytes;
    cellar_file_header whole; /* The manifest's. The spans are what follows it. */
} cellar_amendment_record;
CELLAR_STORED_SIZE(cellar_amendment_record, 64);

/* Some bytes of the base, and then the next of the amendment's own. Either may be none. */
typedef struct cellar_span_record {
    uint32_t base_offset; /* Not before the end of the last span's. */
    uint32_t base_bytes;
    uint32_t own_bytes;
} cellar_span_record;
CELLAR_STORED_SIZE(cellar_span_record, 12);

/* A view. It owns nothing. */
typedef struct cellar_amendment {
    const cellar_amendment_record *record;
    const cellar_span_record *spans;
    const uint8_t *own;
    uint32_t span_count;
    uint32_t own_bytes;
} cellar_amendment;

/* Whether a file that starts with these bytes claims to be one. */
bool cellar_is_amendment(const void *bytes, size_t size);

size_t cellar_amendment_size(const cellar_amendment *amendment);

/* `out` holds cellar_amendment_size() bytes. */
void cellar_amendment_write(const cellar_amendment *amendment, void *out);

/* Makes *out a view of `bytes`, which it may rearrange and which must outlive it. After success the
 * spans lie inside the base, and fill a manifest that is within its limit. */
cellar_format_status cellar_amendment_read(void *bytes, size_t size, cellar_amendment *out);

/* The header of the manifest that a file is or stands for, from its first bytes and unchecked. */
bool cellar_amendment_peek(const void *bytes, size_t size, cellar_file_header *out);

typedef bool cellar_base_reader(void *user, uint64_t offset, size_t size, void *out);

/* `out` holds record->whole.file_bytes. False if a read fails. */
bool cellar_amendment_apply(const cellar_amendment *amendment, cellar_base_reader *read, void *user,
                            void *out);

void cellar_base_name(cellar_hash base, char name[CELLAR_BASE_NAME_BYTES]);

/* Whether cellar_base_name() could have given this file name. */
bool cellar_base_is_name(const char *name);

#endif
