/* What all of Cellar's byte layouts share.
 *
 * Stored records are the structs of these headers, little-endian and without padding, so that a
 * reader checks them and uses them in place. Nothing in this folder allocates, prints or keeps
 * state: the caller supplies every buffer, aligned as malloc() would. */
#ifndef CELLAR_FORMATS_FORMAT_H
#define CELLAR_FORMATS_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Cellar's formats are used in place, which needs a little-endian processor"
#endif

/* An index that points at nothing. */
#define CELLAR_NO_INDEX UINT32_MAX

/* Pins a stored record's size, which also shows that the compiler added no padding. */
#define CELLAR_STORED_SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " changed")

typedef enum cellar_format_status {
    CELLAR_FORMAT_OK,
    CELLAR_FORMAT_TRUNCATED,
    CELLAR_FORMAT_WRONG_KIND,
    CELLAR_FORMAT_TOO_NEW,
    CELLAR_FORMAT_BAD_CHECKSUM,
    CELLAR_FORMAT_MALFORMED,
} cellar_format_status;

/* Completes "FILE: ", as in "it is cut short". */
const char *cellar_format_status_text(cellar_format_status status);

/* Copies a blob's header into `header`. Each starts with its own size as a uint32_t, a multiple of
 * 8, so that a later cooker can add fields; what follows the header is returned in *body. */
cellar_format_status cellar_format_read_header(const void *bytes, size_t size, void *header,
                                               size_t header_bytes, const uint8_t **body,
                                               size_t *body_bytes);

bool cellar_floats_are_finite(const float *values, size_t count);
bool cellar_doubles_are_finite(const double *values, size_t count);

#endif
