/* A pak: stored blobs back to back in one section. The manifest says where each lies, so the
 * runtime reads a blob without looking at the rest of the file. */
#ifndef CELLAR_FORMATS_PAK_H
#define CELLAR_FORMATS_PAK_H

#include "formats/sections.h"

enum {
    /* Where the first blob starts. */
    CELLAR_PAK_BLOBS_OFFSET = sizeof(cellar_file_header) + sizeof(cellar_section_entry),
    /* The hash in hexadecimal, ".pak" and a terminator. */
    CELLAR_PAK_NAME_BYTES = CELLAR_HASH_TEXT_BYTES + 4,
};

typedef struct cellar_pak_record {
    cellar_hash hash; /* Names the file: the checksum in its header, which covers its blobs. */
    uint64_t file_bytes;
} cellar_pak_record;
CELLAR_STORED_SIZE(cellar_pak_record, 24);

size_t cellar_pak_size(size_t blobs_bytes);

/* `out` holds cellar_pak_size() bytes. */
cellar_pak_record cellar_pak_write(const void *blobs, size_t blobs_bytes, void *out);

/* Checks that a whole file is sound, and is this pak. */
cellar_format_status cellar_pak_check(const cellar_pak_record *pak, const void *bytes, size_t size);

void cellar_pak_name(const cellar_pak_record *pak, char name[CELLAR_PAK_NAME_BYTES]);

/* Whether cellar_pak_name() could have given this file name. */
bool cellar_pak_is_name(const char *name);

#endif
