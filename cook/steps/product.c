#include "cook/steps/product.h"

#include "cook/steps/store.h"

cellar_product *cellar_product_new(cellar_hash key, uint8_t *arrays) {
    cellar_product *product = g_new0(cellar_product, 1);
    product->key = key;
    product->arrays = arrays;
    product->fd = -1;
    product->blobs = CELLAR_PRODUCT_ARRAY(product, CELLAR_DRAFT_BLOBS_TAG, cellar_blob_record,
                                          &product->blob_count);
    return product;
}

void cellar_product_free(cellar_product *product) {
    cellar_store_release(product);
    g_free(product->arrays);
    g_free(product);
}

const void *cellar_product_array(const cellar_product *product, const char *tag,
                                 size_t record_bytes, uint32_t *count) {
    /* The key covers the cooker's build, so records have this very size and none is moved. */
    cellar_section section = {.tag = tag, .record_bytes = (uint32_t)record_bytes};
    cellar_sections_find(product->arrays, &section);
    if (count != NULL) {
        *count = (uint32_t)section.count;
    }
    return section.records;
}

const char *cellar_product_text(const cellar_product *product, uint32_t offset) {
    return CELLAR_PRODUCT_ARRAY(product, CELLAR_DRAFT_TEXT_TAG, char, NULL) + offset;
}

const cellar_blob_record *cellar_blob_ref_record(cellar_blob_ref blob) {
    return &blob.product->blobs[blob.index];
}

bool cellar_blob_ref_read(cellar_blob_ref blob, void *stored, GError **error) {
    return cellar_store_read_blob(blob, stored, error);
}

void *cellar_blob_ref_read_payload(cellar_blob_ref blob, GError **error) {
    const cellar_blob_record *record = cellar_blob_ref_record(blob);
    g_autofree void *stored = g_malloc(record->stored_bytes);
    if (!cellar_blob_ref_read(blob, stored, error)) {
        return NULL;
    }

    void *payload = g_malloc(record->payload_bytes);
    const cellar_format_status status = cellar_blob_unpack(record, stored, payload);
    g_assert(status == CELLAR_FORMAT_OK);
    return payload;
}
