#include "formats/data_page.h"

#include <string.h>

void cellar_page_write(const cellar_page_header *header, const void *bytes, void *out) {
    memcpy(out, header, sizeof(*header));
    if (header->page_bytes > 0) {
        memcpy((uint8_t *)out + sizeof(*header), bytes, header->page_bytes);
    }
}

cellar_format_status cellar_page_read(const void *payload, size_t payload_bytes,
                                      cellar_page_view *out) {
    cellar_page_view view;
    size_t body_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &view.header, sizeof(view.header), &view.bytes, &body_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (view.header.page_bytes > body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    if (view.header.offset > view.header.asset_bytes ||
        view.header.page_bytes > view.header.asset_bytes - view.header.offset) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = view;
    return CELLAR_FORMAT_OK;
}
