#include "cook/steps/draft.h"

#include <string.h>

const cellar_file_kind CELLAR_DRAFT_FILE = {.magic = "CLRS", .version = 1};

enum { MAX_ARRAYS = 16 };

struct cellar_draft {
    const char *tags[MAX_ARRAYS];
    GArray *arrays[MAX_ARRAYS];
    uint32_t array_count;
    GPtrArray *blobs;
    uint64_t blob_bytes;
};

cellar_loose_blob *cellar_loose_blob_new(cellar_blob_kind kind, const void *payload,
                                         size_t payload_bytes, size_t decoded_bytes) {
    cellar_loose_blob *blob = g_malloc(sizeof(*blob) + payload_bytes);
    blob->record = cellar_blob_pack(kind, payload, payload_bytes, decoded_bytes, blob->stored);
    return g_realloc(blob, sizeof(*blob) + blob->record.stored_bytes);
}

cellar_draft *cellar_draft_new(void) {
    cellar_draft *draft = g_new0(cellar_draft, 1);
    draft->blobs = g_ptr_array_new_with_free_func(g_free);
    return draft;
}

void cellar_draft_free(cellar_draft *draft) {
    for (uint32_t i = 0; i < draft->array_count; i++) {
        g_array_unref(draft->arrays[i]);
    }
    g_ptr_array_unref(draft->blobs);
    g_free(draft);
}

static GArray *find_array(const cellar_draft *draft, const char *tag) {
    for (uint32_t i = 0; i < draft->array_count; i++) {
        if (strcmp(draft->tags[i], tag) == 0) {
            return draft->arrays[i];
        }
    }
    return NULL;
}

uint32_t cellar_draft_add(cellar_draft *draft, const char *tag, const void *records,
                          size_t record_bytes, size_t count) {
    GArray *array = find_array(draft, tag);
    if (array == NULL) {
        g_assert(draft->array_count < MAX_ARRAYS);
        array = g_array_new(FALSE, FALSE, (guint)record_bytes);
        draft->tags[draft->array_count] = tag;
        draft->arrays[draft->array_count++] = array;
    }
    g_assert(g_array_get_element_size(array) == record_bytes);

    const uint32_t first = array->len;
    g_array_append_vals(array, records, (guint)count);
    return first;
}

uint32_t cellar_draft_count(const cellar_draft *draft, const char *tag) {
    const GArray *array = find_array(draft, tag);
    return array != NULL ? array->len : 0;
}

uint32_t cellar_draft_add_text(cellar_draft *draft, const char *text) {
    return cellar_draft_add(draft, CELLAR_DRAFT_TEXT_TAG, text, 1, strlen(text) + 1);
}

uint32_t cellar_draft_add_blob(cellar_draft *draft, cellar_loose_blob *blob) {
    blob->record.offset = (uint32_t)draft->blob_bytes;
    draft->blob_bytes += blob->record.stored_bytes;
    g_ptr_array_add(draft->blobs, blob);
    return CELLAR_DRAFT_ADD(draft, CELLAR_DRAFT_BLOBS_TAG, blob->record);
}

uint8_t *cellar_draft_write_arrays(const cellar_draft *draft, size_t *size) {
    cellar_section sections[MAX_ARRAYS];
    for (uint32_t i = 0; i < draft->array_count; i++) {
        sections[i] = (cellar_section){
            .tag = draft->tags[i],
            .record_bytes = g_array_get_element_size(draft->arrays[i]),
            .count = draft->arrays[i]->len,
            .records = draft->arrays[i]->data,
        };
    }

    *size = cellar_sections_size(sections, draft->array_count);
    uint8_t *file = g_malloc(*size);
    cellar_sections_write(CELLAR_DRAFT_FILE, sections, draft->array_count, file);
    return file;
}

const GPtrArray *cellar_draft_blobs(const cellar_draft *draft) {
    return draft->blobs;
}

bool cellar_draft_fits(const cellar_draft *draft) {
    return draft->blob_bytes <= UINT32_MAX;
}
