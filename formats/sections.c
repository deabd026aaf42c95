#include "formats/sections.h"

#include <string.h>

static size_t align_up(size_t size) {
    return (size + CELLAR_SECTION_ALIGNMENT - 1) / CELLAR_SECTION_ALIGNMENT *
           CELLAR_SECTION_ALIGNMENT;
}

static size_t table_end(uint32_t count) {
    return sizeof(cellar_file_header) + (size_t)count * sizeof(cellar_section_entry);
}

static cellar_section_entry entry_at(const uint8_t *file, uint32_t index) {
    cellar_section_entry entry;
    memcpy(&entry, file + table_end(index), sizeof(entry));
    return entry;
}

static cellar_hash checksum_of(const uint8_t *file, size_t size) {
    return cellar_hash_bytes(file + CELLAR_FILE_CHECKED_FROM, size - CELLAR_FILE_CHECKED_FROM);
}

size_t cellar_sections_offset(const cellar_section *sections, uint32_t count, uint32_t index) {
    size_t offset = table_end(count);
    for (uint32_t i = 0; i < index; i++) {
        offset += align_up((size_t)sections[i].count * sections[i].record_bytes);
    }
    return offset;
}

size_t cellar_sections_size(const cellar_section *sections, uint32_t count) {
    return cellar_sections_offset(sections, count, count);
}

cellar_file_header cellar_sections_lay_out(cellar_file_kind kind, const cellar_section *sections,
                                           uint32_t count, void *table) {
    size_t offset = table_end(count);
    for (uint32_t i = 0; i < count; i++) {
        cellar_section_entry entry = {
            .record_bytes = sections[i].record_bytes, .count = sections[i].count, .offset = offset};
        memcpy(entry.tag, sections[i].tag, sizeof(entry.tag));
        memcpy((uint8_t *)table + i * sizeof(entry), &entry, sizeof(entry));
        offset += align_up((size_t)entry.count * entry.record_bytes);
    }

    cellar_file_header header = {
        .version = kind.version, .file_bytes = offset, .section_count = count};
    memcpy(header.magic, kind.magic, sizeof(header.magic));
    return header;
}

void cellar_sections_write(cellar_file_kind kind, const cellar_section *sections, uint32_t count,
                           void *out) {
    uint8_t *file = out;
    cellar_file_header header = cellar_sections_lay_out(kind, sections, count, file + table_end(0));
    for (uint32_t i = 0; i < count; i++) {
        const cellar_section_entry entry = entry_at(file, i);
        const size_t size = (size_t)entry.count * entry.record_bytes;
        if (size > 0) {
            memcpy(file + entry.offset, sections[i].records, size);
        }
        memset(file + entry.offset + size, 0, align_up(size) - size);
    }

    memcpy(file, &header, sizeof(header));
    header.checksum = checksum_of(file, (size_t)header.file_bytes);
    memcpy(file, &header, sizeof(header));
}

static bool table_is_sound(const uint8_t *file, size_t size, uint32_t count) {
    if (count > (size - sizeof(cellar_file_header)) / sizeof(cellar_section_entry)) {
        return false;
    }

    /* Sections must not overlap: shortening one's records would change another after its check. */
    uint64_t end = table_end(count);
    for (uint32_t i = 0; i < count; i++) {
        const cellar_section_entry entry = entry_at(file, i);
        if (entry.offset < end || entry.offset > size ||
            entry.offset % CELLAR_SECTION_ALIGNMENT != 0) {
            return false;
        }
        /* The count comes from the file: multiplying first could wrap around and pass. */
        if (entry.record_bytes == 0 || entry.count > (size - entry.offset) / entry.record_bytes) {
            return false;
        }
        end = entry.offset + entry.count * entry.record_bytes;
    }
    return true;
}

cellar_format_status cellar_sections_check(cellar_file_kind kind, const void *bytes, size_t size) {
    cellar_file_header header;
    if (size >= sizeof(header.magic) && memcmp(bytes, kind.magic, sizeof(header.magic)) != 0) {
        return CELLAR_FORMAT_WRONG_KIND;
    }
    if (size < sizeof(header)) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    memcpy(&header, bytes, sizeof(header));
    if (header.version > kind.version) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    if (header.file_bytes > size) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    const uint8_t *file = bytes;
    const cellar_hash checksum = checksum_of(file, size);
    if (!cellar_hash_equal(checksum, header.checksum)) {
        return CELLAR_FORMAT_BAD_CHECKSUM;
    }
    if (header.version == 0 || header.file_bytes != size ||
        !table_is_sound(file, size, header.section_count)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    return CELLAR_FORMAT_OK;
}

cellar_format_status cellar_sections_find(void *bytes, cellar_section *section) {
    uint8_t *file = bytes;
    cellar_file_header header;
    memcpy(&header, file, sizeof(header));
    section->count = 0;
    section->records = file;

    for (uint32_t i = 0; i < header.section_count; i++) {
        const cellar_section_entry entry = entry_at(file, i);
        if (memcmp(entry.tag, section->tag, sizeof(entry.tag)) != 0) {
            continue;
        }
        if (entry.record_bytes < section->record_bytes) {
            return CELLAR_FORMAT_MALFORMED;
        }

        uint8_t *records = file + entry.offset;
        if (entry.record_bytes > section->record_bytes) {
            for (size_t k = 1; k < entry.count; k++) {
                memmove(records + k * section->record_bytes, records + k * entry.record_bytes,
                        section->record_bytes);
            }
        }
        section->count = entry.count;
        section->records = records;
        break;
    }
    return CELLAR_FORMAT_OK;
}

cellar_format_status cellar_sections_read(cellar_file_kind kind, void *bytes, size_t size,
                                          cellar_section *sections, uint32_t count) {
    cellar_format_status status = cellar_sections_check(kind, bytes, size);
    for (uint32_t i = 0; i < count && status == CELLAR_FORMAT_OK; i++) {
        status = cellar_sections_find(bytes, &sections[i]);
    }
    return status;
}
