/* A data blob: one page of an asset that Cellar does not interpret, such as a sound.
 *
 * The payload is a cellar_page_header and the page's bytes. An empty asset has one empty page. */
#ifndef CELLAR_FORMATS_DATA_PAGE_H
#define CELLAR_FORMATS_DATA_PAGE_H

#include "formats/format.h"

typedef struct cellar_page_header {
    uint32_t header_bytes; /* sizeof(cellar_page_header) */
    uint32_t page_bytes;
    uint64_t asset_id;
    uint64_t offset; /* Of this page in the asset. */
    uint64_t asset_bytes;
} cellar_page_header;
CELLAR_STORED_SIZE(cellar_page_header, 32);

typedef struct cellar_page_view {
    cellar_page_header header;
    const uint8_t *bytes;
} cellar_page_view;

/* `out` holds the header and header->page_bytes more. */
void cellar_page_write(const cellar_page_header *header, const void *bytes, void *out);

/* *out points into the payload. */
cellar_format_status cellar_page_read(const void *payload, size_t payload_bytes,
                                      cellar_page_view *out);

#endif
