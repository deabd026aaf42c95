/* What a step made. It never changes, so any thread may read it. */
#ifndef CELLAR_COOK_STEPS_PRODUCT_H
#define CELLAR_COOK_STEPS_PRODUCT_H

#include "cook/steps/draft.h"

typedef struct cellar_store cellar_store;

typedef struct cellar_product {
    cellar_hash key;
    uint8_t *arrays; /* From cellar_draft_write_arrays(). */
    const cellar_blob_record *blobs;
    uint32_t blob_count;

    /* The blobs' bytes start at `blobs_offset` in `fd`, or if that is -1, in the cache's entry. */
    cellar_store *store;
    int fd; /* Borrowed. */
    uint64_t blobs_offset;
} cellar_product;

/* One blob of a product. */
typedef struct cellar_blob_ref {
    const cellar_product *product; /* NULL for none. */
    uint32_t index;
} cellar_blob_ref;

/* Takes `arrays`. The store that calls this says where the blobs are. */
cellar_product *cellar_product_new(cellar_hash key, uint8_t *arrays);
void cellar_product_free(cellar_product *product);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_product, cellar_product_free)

/* What cellar_draft_add() put under the tag, which may be nothing. `count` may be NULL. */
const void *cellar_product_array(const cellar_product *product, const char *tag,
                                 size_t record_bytes, uint32_t *count);
#define CELLAR_PRODUCT_ARRAY(product, tag, type, count) \
    ((const type *)cellar_product_array((product), (tag), sizeof(type), (count)))

const char *cellar_product_text(const cellar_product *product, uint32_t offset);

const cellar_blob_record *cellar_blob_ref_record(cellar_blob_ref blob);

/* Fills `stored` with the blob's stored bytes, checked. */
bool cellar_blob_ref_read(cellar_blob_ref blob, void *stored, GError **error);

/* The caller frees it. */
void *cellar_blob_ref_read_payload(cellar_blob_ref blob, GError **error);

#endif
