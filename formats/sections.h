/* The frame of every Cellar file: a magic, a version, a checksum and tagged arrays of records.
 * Readers skip tags that they do not know and the tail of a record that has grown, so a later
 * writer can add either without a new version. */
#ifndef CELLAR_FORMATS_SECTIONS_H
#define CELLAR_FORMATS_SECTIONS_H

#include "formats/format.h"
#include "formats/hash.h"

typedef struct cellar_file_header {
    char magic[4];
    uint32_t version;     /* Raised only by a change that an older reader would misread. */
    cellar_hash checksum; /* Of every byte after this field. */
    uint64_t file_bytes;
    uint32_t section_count; /* That many cellar_section_entry follow. */
    uint32_t reserved;
} cellar_file_header;
CELLAR_STORED_SIZE(cellar_file_header, 40);

enum {
    CELLAR_FILE_CHECKED_FROM = offsetof(cellar_file_header, file_bytes),
    CELLAR_SECTION_ALIGNMENT = 8,
};

typedef struct cellar_section_entry {
    char tag[4];
    uint32_t record_bytes;
    uint64_t count;
    uint64_t offset; /* From the start of the file: a multiple of 8, past the section before. */
} cellar_section_entry;
CELLAR_STORED_SIZE(cellar_section_entry, 24);

typedef struct cellar_file_kind {
    const char *magic; /* Four characters. */
    uint32_t version;
} cellar_file_kind;

typedef struct cellar_section {
    const char *tag; /* Four characters. */
    uint32_t record_bytes;
    uint64_t count;
    const void *records;
} cellar_section;

size_t cellar_sections_size(const cellar_section *sections, uint32_t count);

/* Where section `index` will start in the file. */
size_t cellar_sections_offset(const cellar_section *sections, uint32_t count, uint32_t index);

/* Fills the table of `count` entries, and returns the header but for its checksum. */
cellar_file_header cellar_sections_lay_out(cellar_file_kind kind, const cellar_section *sections,
                                           uint32_t count, void *table);

/* `out` holds cellar_sections_size() bytes. */
void cellar_sections_write(cellar_file_kind kind, const cellar_section *sections, uint32_t count,
                           void *out);

/* Checks the magic, version, length, checksum and section table of a whole file. */
cellar_format_status cellar_sections_check(cellar_file_kind kind, const void *bytes, size_t size);

/* Sets `count` and `records` of the section with section->tag, in a file that passed the check; an
 * absent section is empty. Records longer than section->record_bytes are shortened in place, so
 * find each section once. */
cellar_format_status cellar_sections_find(void *bytes, cellar_section *section);

/* Checks a file, and finds each of the sections. */
cellar_format_status cellar_sections_read(cellar_file_kind kind, void *bytes, size_t size,
                                          cellar_section *sections, uint32_t count);

#endif
