#include "formats/amendment.h"

#include "formats/manifest.h"

#include <string.h>

static const cellar_file_kind AMENDMENT_FILE = {.magic = "CLRA", .version = 1};
static const char BASE_SUFFIX[] = ".base";

enum { RECORD, SPANS, OWN, SECTION_COUNT };

static void list_sections(const cellar_amendment *amendment, cellar_section out[SECTION_COUNT]) {
    out[RECORD] = (cellar_section){"AMND", sizeof(cellar_amendment_record), 1, amendment->record};
    out[SPANS] = (cellar_section){"SPAN", sizeof(cellar_span_record), amendment->span_count,
                                  amendment->spans};
    out[OWN] = (cellar_section){"DATA", 1, amendment->own_bytes, amendment->own};
}

bool cellar_is_amendment(const void *bytes, size_t size) {
    const size_t magic_bytes = strlen(AMENDMENT_FILE.magic);
    return size >= magic_bytes && memcmp(bytes, AMENDMENT_FILE.magic, magic_bytes) == 0;
}

size_t cellar_amendment_size(const cellar_amendment *amendment) {
    cellar_section sections[SECTION_COUNT];
    list_sections(amendment, sections);
    return cellar_sections_size(sections, SECTION_COUNT);
}

void cellar_amendment_write(const cellar_amendment *amendment, void *out) {
    cellar_section sections[SECTION_COUNT];
    list_sections(amendment, sections);
    cellar_sections_write(AMENDMENT_FILE, sections, SECTION_COUNT, out);
}

/* No byte of the base is used twice, so two small files cannot ask for a vast one. */
static bool spans_are_sound(const cellar_amendment *amendment) {
    const cellar_amendment_record *record = amendment->record;
    uint64_t base_end = 0;
    uint64_t base_bytes = 0;
    uint64_t own_bytes = 0;
    for (uint32_t i = 0; i < amendment->span_count; i++) {
        const cellar_span_record *span = &amendment->spans[i];
        if (span->base_offset < base_end) {
            return false;
        }
        base_end = (uint64_t)span->base_offset + span->base_bytes;
        base_bytes += span->base_bytes;
        own_bytes += span->own_bytes;
    }
    return base_end <= record->base_bytes && own_bytes == amendment->own_bytes &&
           sizeof(record->whole) + base_bytes + own_bytes == record->whole.file_bytes &&
           record->whole.file_bytes <= CELLAR_MANIFEST_MAX_BYTES;
}

cellar_format_status cellar_amendment_read(void *bytes, size_t size, cellar_amendment *out) {
    cellar_section sections[SECTION_COUNT];
    list_sections(&(cellar_amendment){0}, sections);
    const cellar_format_status status =
        cellar_sections_read(AMENDMENT_FILE, bytes, size, sections, SECTION_COUNT);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }

    const cellar_amendment amendment = {
        .record = sections[RECORD].records,
        .spans = sections[SPANS].records,
        .own = sections[OWN].records,
        .span_count = (uint32_t)sections[SPANS].count,
        .own_bytes = (uint32_t)sections[OWN].count,
    };
    cellar_file_header peeked;
    if (size > CELLAR_MANIFEST_MAX_BYTES || sections[RECORD].count != 1 ||
        !cellar_amendment_peek(bytes, size, &peeked) ||
        memcmp(&peeked, &amendment.record->whole, sizeof(peeked)) != 0 ||
        !spans_are_sound(&amendment)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = amendment;
    return CELLAR_FORMAT_OK;
}

bool cellar_amendment_peek(const void *bytes, size_t size, cellar_file_header *out) {
    const uint8_t *file = bytes;
    size = size < CELLAR_AMENDMENT_PEEK_BYTES ? size : CELLAR_AMENDMENT_PEEK_BYTES;
    if (size < sizeof(*out)) {
        return false;
    }
    if (!cellar_is_amendment(bytes, size)) {
        memcpy(out, file, sizeof(*out));
        return true;
    }

    cellar_section_entry first;
    if (size < sizeof(*out) + sizeof(first)) {
        return false;
    }
    memcpy(&first, file + sizeof(*out), sizeof(first));
    if (first.offset > size || size - first.offset < sizeof(cellar_amendment_record)) {
        return false;
    }
    memcpy(out, file + first.offset + offsetof(cellar_amendment_record, whole), sizeof(*out));
    return true;
}

bool cellar_amendment_apply(const cellar_amendment *amendment, cellar_base_reader *read, void *user,
                            void *out) {
    memcpy(out, &amendment->record->whole, sizeof(cellar_file_header));
    uint8_t *next = (uint8_t *)out + sizeof(cellar_file_header);
    const uint8_t *own = amendment->own;
    for (uint32_t i = 0; i < amendment->span_count; i++) {
        const cellar_span_record *span = &amendment->spans[i];
        if (span->base_bytes > 0 && !read(user, span->base_offset, span->base_bytes, next)) {
            return false;
        }
        next += span->base_bytes;
        memcpy(next, own, span->own_bytes);
        next += span->own_bytes;
        own += span->own_bytes;
    }
    return true;
}

void cellar_base_name(cellar_hash base, char name[CELLAR_BASE_NAME_BYTES]) {
    cellar_hash_format(base, name);
    memcpy(name + strlen(name), BASE_SUFFIX, sizeof(BASE_SUFFIX));
}

bool cellar_base_is_name(const char *name) {
    return cellar_hash_names_file(name, BASE_SUFFIX);
}
