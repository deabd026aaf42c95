/* A step's product while it is being built: tagged arrays, which stay in memory for the rest of the
 * cook, and blobs, which wait on disk until they are packed. */
#ifndef CELLAR_COOK_STEPS_DRAFT_H
#define CELLAR_COOK_STEPS_DRAFT_H

#include "formats/blob.h"
#include "formats/sections.h"

#include <glib.h>

/* A serialised draft is a file of this kind, followed by the blobs' stored bytes. */
extern const cellar_file_kind CELLAR_DRAFT_FILE;

/* Of cellar_blob_record, with offsets from the first blob. */
#define CELLAR_DRAFT_BLOBS_TAG "BLOB"
#define CELLAR_DRAFT_TEXT_TAG "TEXT"

/* A compressed blob that belongs to no draft yet, so that any thread can make one. */
typedef struct cellar_loose_blob {
    cellar_blob_record record;
    uint8_t stored[];
} cellar_loose_blob;

/* Free it with g_free(). */
cellar_loose_blob *cellar_loose_blob_new(cellar_blob_kind kind, const void *payload,
                                         size_t payload_bytes, size_t decoded_bytes);

/* Threads: use a draft from one thread at a time. */
typedef struct cellar_draft cellar_draft;

cellar_draft *cellar_draft_new(void);
void cellar_draft_free(cellar_draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_draft, cellar_draft_free)

/* Appends to the array with this four-letter tag, which is a literal. Records hold no pointers.
 * Returns the index of the first one added. */
uint32_t cellar_draft_add(cellar_draft *draft, const char *tag, const void *records,
                          size_t record_bytes, size_t count);
#define CELLAR_DRAFT_ADD(draft, tag, record) \
    cellar_draft_add((draft), (tag), &(record), sizeof(record), 1)

uint32_t cellar_draft_count(const cellar_draft *draft, const char *tag);

/* Returns the offset for cellar_product_text(). */
uint32_t cellar_draft_add_text(cellar_draft *draft, const char *text);

/* Takes the blob, and returns its index. */
uint32_t cellar_draft_add_blob(cellar_draft *draft, cellar_loose_blob *blob);

/* The arrays, as a file. The caller frees it. */
uint8_t *cellar_draft_write_arrays(const cellar_draft *draft, size_t *size);

/* Of cellar_loose_blob. */
const GPtrArray *cellar_draft_blobs(const cellar_draft *draft);

/* False once the blobs have outgrown their 32-bit offsets. */
bool cellar_draft_fits(const cellar_draft *draft);

#endif
