#include "formats/format.h"

#include <math.h>
#include <string.h>

const char *cellar_format_status_text(cellar_format_status status) {
    switch (status) {
    case CELLAR_FORMAT_OK:
        return "it is sound";
    case CELLAR_FORMAT_TRUNCATED:
        return "it is empty or cut short";
    case CELLAR_FORMAT_WRONG_KIND:
        return "it is another kind of file";
    case CELLAR_FORMAT_TOO_NEW:
        return "it needs a newer version of Cellar";
    case CELLAR_FORMAT_BAD_CHECKSUM:
        return "it is damaged (its checksum is wrong)";
    case CELLAR_FORMAT_MALFORMED:
        break;
    }
    return "its contents contradict each other";
}

cellar_format_status cellar_format_read_header(const void *bytes, size_t size, void *header,
                                               size_t header_bytes, const uint8_t **body,
                                               size_t *body_bytes) {
    if (size < header_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    uint32_t stored_bytes = 0;
    memcpy(&stored_bytes, bytes, sizeof(stored_bytes));
    if (stored_bytes < header_bytes || stored_bytes % 8 != 0) {
        return CELLAR_FORMAT_MALFORMED;
    }
    if (stored_bytes > size) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    memcpy(header, bytes, header_bytes);
    *body = (const uint8_t *)bytes + stored_bytes;
    *body_bytes = size - stored_bytes;
    return CELLAR_FORMAT_OK;
}

bool cellar_floats_are_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}

bool cellar_doubles_are_finite(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}
