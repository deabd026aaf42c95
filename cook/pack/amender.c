#include "cook/pack/amender.h"

#include "formats/amendment.h"

#include <string.h>
#include <xxhash.h>

/* What is compared at a time. Each span costs its reader a read, which is worth a page of bytes. */
enum { BLOCK_BYTES = 4096 };

typedef struct amender {
    const uint8_t *base_file;
    GArray *spans; /* Never empty. */
    GByteArray *own;
    size_t max_own_bytes;
    XXH3_state_t *checksum;
} amender;

static cellar_span_record *last_span(const amender *self) {
    return &g_array_index(self->spans, cellar_span_record, self->spans->len - 1);
}

static void add_own(amender *self, const uint8_t *bytes, size_t size) {
    XXH3_128bits_update(self->checksum, bytes, size);
    g_byte_array_append(self->own, bytes, (guint)size);
    last_span(self)->own_bytes += (uint32_t)size;
}

static void add_from_base(amender *self, const uint8_t *bytes, size_t size) {
    XXH3_128bits_update(self->checksum, bytes, size);
    const uint32_t offset = (uint32_t)(bytes - self->base_file);
    cellar_span_record *last = last_span(self);
    if (last->own_bytes == 0 && last->base_offset + last->base_bytes == offset) {
        last->base_bytes += (uint32_t)size;
    } else {
        const cellar_span_record span = {.base_offset = offset, .base_bytes = (uint32_t)size};
        g_array_append_val(self->spans, span);
    }
}

static bool is_too_large(const amender *self) {
    return self->own->len > self->max_own_bytes;
}

/* `room` is the section's size with its padding. */
static void add_section(amender *self, const cellar_section *section, const cellar_section *old,
                        size_t room) {
    const uint8_t *bytes = section->records;
    const uint8_t *old_bytes = old->records;
    const size_t size = section->count * section->record_bytes;
    const size_t common = MIN(size, old->count * old->record_bytes);
    for (size_t done = 0; done < common && !is_too_large(self); done += BLOCK_BYTES) {
        const size_t count = MIN(common - done, BLOCK_BYTES);
        if (memcmp(bytes + done, old_bytes + done, count) == 0) {
            add_from_base(self, old_bytes + done, count);
        } else {
            add_own(self, bytes + done, count);
        }
    }
    if (size > common) {
        add_own(self, bytes + common, size - common);
    }
    static const uint8_t PADDING[CELLAR_SECTION_ALIGNMENT] = {0};
    add_own(self, PADDING, room - size);
}

/* Returns the header of the whole. */
static cellar_file_header add_manifest(amender *self, const cellar_manifest *base,
                                       const cellar_manifest *manifest) {
    enum { COUNT = CELLAR_MANIFEST_SECTION_COUNT };
    cellar_section sections[COUNT];
    cellar_section old[COUNT];
    cellar_manifest_list_sections(manifest, sections);
    cellar_manifest_list_sections(base, old);

    cellar_section_entry table[COUNT];
    cellar_file_header header =
        cellar_sections_lay_out(CELLAR_MANIFEST_FILE, sections, COUNT, table);
    XXH3_128bits_reset(self->checksum);
    XXH3_128bits_update(self->checksum, (const uint8_t *)&header + CELLAR_FILE_CHECKED_FROM,
                        sizeof(header) - CELLAR_FILE_CHECKED_FROM);
    add_own(self, (const uint8_t *)table, sizeof(table));
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint64_t end = i + 1 < COUNT ? table[i + 1].offset : header.file_bytes;
        add_section(self, &sections[i], &old[i], end - table[i].offset);
    }

    const XXH128_hash_t checksum = XXH3_128bits_digest(self->checksum);
    header.checksum = (cellar_hash){.low = checksum.low64, .high = checksum.high64};
    return header;
}

GBytes *cellar_amend(GBytes *base_file, const cellar_manifest *base,
                     const cellar_manifest *manifest) {
    g_autoptr(GArray) spans = g_array_new(FALSE, TRUE, sizeof(cellar_span_record));
    g_array_set_size(spans, 1);
    g_autoptr(GByteArray) own = g_byte_array_new();
    amender self = {
        .base_file = g_bytes_get_data(base_file, NULL),
        .spans = spans,
        .own = own,
        .max_own_bytes = cellar_manifest_size(manifest) / 2,
        .checksum = XXH3_createState(),
    };
    if (self.checksum == NULL) {
        return NULL;
    }
    const cellar_amendment_record record = {
        .base = base->checksum,
        .base_bytes = g_bytes_get_size(base_file),
        .whole = add_manifest(&self, base, manifest),
    };
    XXH3_freeState(self.checksum);
    if (is_too_large(&self)) {
        return NULL;
    }

    const cellar_amendment amendment = {&record, (const cellar_span_record *)spans->data, own->data,
                                        spans->len, own->len};
    const size_t size = cellar_amendment_size(&amendment);
    void *bytes = g_malloc(size);
    cellar_amendment_write(&amendment, bytes);
    return g_bytes_new_take(bytes, size);
}
