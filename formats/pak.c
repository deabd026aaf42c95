#include "formats/pak.h"

#include <string.h>

static const cellar_file_kind PAK_FILE = {.magic = "CLRP", .version = 1};
static const char SUFFIX[] = ".pak";
enum { HASH_DIGITS = CELLAR_HASH_TEXT_BYTES - 1 };

static cellar_section blobs_section(const void *blobs, size_t size) {
    return (cellar_section){.tag = "BLOB", .record_bytes = 1, .count = size, .records = blobs};
}

static cellar_pak_record describe(const void *file) {
    cellar_file_header header;
    memcpy(&header, file, sizeof(header));
    return (cellar_pak_record){.hash = header.checksum, .file_bytes = header.file_bytes};
}

size_t cellar_pak_size(size_t blobs_bytes) {
    const cellar_section section = blobs_section(NULL, blobs_bytes);
    return cellar_sections_size(&section, 1);
}

cellar_pak_record cellar_pak_write(const void *blobs, size_t blobs_bytes, void *out) {
    const cellar_section section = blobs_section(blobs, blobs_bytes);
    cellar_sections_write(PAK_FILE, &section, 1, out);
    return describe(out);
}

cellar_format_status cellar_pak_check(const cellar_pak_record *pak, const void *bytes,
                                      size_t size) {
    const cellar_format_status status = cellar_sections_check(PAK_FILE, bytes, size);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }

    const cellar_pak_record found = describe(bytes);
    if (!cellar_hash_equal(found.hash, pak->hash) || found.file_bytes != pak->file_bytes) {
        return CELLAR_FORMAT_BAD_CHECKSUM;
    }
    return CELLAR_FORMAT_OK;
}

void cellar_pak_name(const cellar_pak_record *pak, char name[CELLAR_PAK_NAME_BYTES]) {
    cellar_hash_format(pak->hash, name);
    memcpy(name + HASH_DIGITS, SUFFIX, sizeof(SUFFIX));
}

bool cellar_pak_is_name(const char *name) {
    return cellar_hash_names_file(name, SUFFIX);
}
