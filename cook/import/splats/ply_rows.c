#include "cook/import/splats/ply_file.h"

#include "cook/steps/io.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    WINDOW_BYTES = 64 << 10,
    MAX_WORD_BYTES = 400, /* Holds any double in full. */
};

typedef union any_number {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    float f32;
    double f64;
} any_number;

/* Reads the file from front to back. */
typedef struct cursor {
    const cellar_ply_file *file;
    uint64_t offset;
    uint64_t window_offset;
    size_t window_size;
    int cause; /* Of a failed read. */
    bool ended;
    uint8_t window[WINDOW_BYTES];
} cursor;

double cellar_ply_number(cellar_ply_type type, const uint8_t *bytes) {
    any_number number = {.f64 = 0};
    memcpy(&number, bytes, cellar_ply_type_bytes(type));
    switch (type) {
    case CELLAR_PLY_CHAR:
        return number.i8;
    case CELLAR_PLY_UCHAR:
        return number.u8;
    case CELLAR_PLY_SHORT:
        return number.i16;
    case CELLAR_PLY_USHORT:
        return number.u16;
    case CELLAR_PLY_INT:
        return number.i32;
    case CELLAR_PLY_UINT:
        return number.u32;
    case CELLAR_PLY_FLOAT:
        return number.f32;
    default:
        return number.f64;
    }
}

void cellar_ply_gather_rows(const uint8_t *rows, size_t row_bytes, size_t row_count,
                            const cellar_ply_property *const *properties, size_t count,
                            float *values) {
    for (size_t k = 0; k < count; k++) {
        const cellar_ply_type type = properties[k]->type;
        const uint8_t *column = rows + properties[k]->offset;
        if (type != CELLAR_PLY_FLOAT) {
            for (size_t i = 0; i < row_count; i++) {
                values[i * count + k] = (float)cellar_ply_number(type, column + i * row_bytes);
            }
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < row_count; i++) {
            memcpy(&values[i * count + k], column + i * row_bytes, sizeof(float));
        }
    }
}

static void reverse_bytes(uint8_t *bytes, uint32_t size) {
    for (uint32_t i = 0; i < size / 2; i++) {
        const uint8_t byte = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = byte;
    }
}

static bool take_byte(cursor *at, uint8_t *byte) {
    const cellar_capture_reading *reading = at->file->reading;
    if (at->offset >= reading->size) {
        at->ended = true;
        return false;
    }
    if (at->offset - at->window_offset >= at->window_size) {
        at->window_offset = at->offset;
        at->window_size = MIN(reading->size - at->offset, WINDOW_BYTES);
        if (!cellar_io_read_at(reading->fd, at->window, at->window_size, at->offset)) {
            at->cause = errno;
            return false;
        }
    }
    *byte = at->window[at->offset++ - at->window_offset];
    return true;
}

/* False if the type cannot hold it. */
static bool store_number(double value, cellar_ply_type type, uint8_t *bytes) {
    if (type == CELLAR_PLY_DOUBLE) {
        memcpy(bytes, &value, sizeof value);
        return true;
    }
    if (type == CELLAR_PLY_FLOAT) {
        const float single = (float)value;
        memcpy(bytes, &single, sizeof single);
        return true;
    }
    if (!(fabs(value) <= UINT32_MAX)) {
        return false;
    }
    const int64_t whole = (int64_t)value;
    memcpy(bytes, &whole, cellar_ply_type_bytes(type));
    return cellar_ply_number(type, bytes) == value;
}

static bool take_word(cursor *at, cellar_ply_type type, uint8_t *bytes) {
    char word[MAX_WORD_BYTES + 1];
    size_t length = 0;
    uint8_t byte = 0;
    while (length < MAX_WORD_BYTES && take_byte(at, &byte)) {
        if (!g_ascii_isspace(byte)) {
            word[length++] = (char)byte;
        } else if (length > 0) {
            break;
        }
    }
    if (length == 0 || length == MAX_WORD_BYTES || at->cause != 0) {
        return false;
    }

    word[length] = '\0';
    char *end = NULL;
    const double value = g_ascii_strtod(word, &end);
    return end == word + length && store_number(value, type, bytes);
}

static bool take_number(cursor *at, cellar_ply_type type, uint8_t *bytes) {
    if (at->file->encoding == CELLAR_PLY_TEXT) {
        return take_word(at, type, bytes);
    }
    const uint32_t size = cellar_ply_type_bytes(type);
    for (uint32_t i = 0; i < size; i++) {
        if (!take_byte(at, &bytes[i])) {
            return false;
        }
    }
    if (at->file->encoding == CELLAR_PLY_BIG_ENDIAN) {
        reverse_bytes(bytes, size);
    }
    return true;
}

static bool skip_list(cursor *at, const cellar_ply_property *list) {
    uint8_t bytes[sizeof(any_number)] = {0};
    if (!take_number(at, list->length_type, bytes)) {
        return false;
    }
    const double length = cellar_ply_number(list->length_type, bytes);
    if (!(length >= 0 && length <= UINT32_MAX)) {
        return false;
    }
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        if (!take_number(at, list->type, bytes)) {
            return false;
        }
    }
    return true;
}

static bool fail_in_row(const cursor *at, const cellar_ply_element *element, uint64_t row,
                        const cellar_ply_property *property, GError **error) {
    const cellar_capture_reading *reading = at->file->reading;
    if (at->cause != 0) {
        cellar_io_set_error(error, reading->name, "read", at->cause);
        return false;
    }
    if (at->ended) {
        return cellar_capture_fail_damaged(reading, error,
                                           "it is cut short in %s %" PRIu64 " of %" PRIu64,
                                           element->name, row + 1, element->count);
    }
    return cellar_capture_fail_damaged(reading, error,
                                       "in %s %" PRIu64 ", \"%s\" is no number of its type",
                                       element->name, row + 1, property->name);
}

static bool parse_rows(cursor *at, cellar_ply_element *element, GError **error) {
    const cellar_capture_reading *reading = at->file->reading;
    element->parsed_rows =
        cellar_capture_allocate(reading, element->count * element->row_bytes + 1, error);
    if (element->parsed_rows == NULL) {
        return false;
    }

    for (uint64_t row = 0; row < element->count; row++) {
        if (g_cancellable_set_error_if_cancelled(reading->desc->cancellable, error)) {
            return false;
        }
        uint8_t *bytes = element->parsed_rows + row * element->row_bytes;
        for (guint i = 0; i < element->properties->len; i++) {
            const cellar_ply_property *property =
                &g_array_index(element->properties, cellar_ply_property, i);
            const bool taken = property->is_list
                                   ? skip_list(at, property)
                                   : take_number(at, property->type, bytes + property->offset);
            if (!taken) {
                return fail_in_row(at, element, row, property, error);
            }
        }
    }
    return true;
}

static bool locate_element(cursor *at, cellar_ply_element *element, GError **error) {
    const cellar_capture_reading *reading = at->file->reading;
    const bool is_text = at->file->encoding == CELLAR_PLY_TEXT;
    const bool is_even = !is_text && !element->has_lists;
    const uint64_t least_row_bytes =
        is_text ? element->properties->len : element->row_bytes + element->has_lists;
    if (least_row_bytes == 0) {
        return true;
    }

    const uint64_t room = (reading->size - at->offset) / least_row_bytes;
    if (element->count > room) {
        return cellar_capture_fail_damaged(reading, error,
                                           "it is cut short: its header promises %" PRIu64
                                           " of \"%s\", but it has room for %" PRIu64,
                                           element->count, element->name, room);
    }
    if (!is_even) {
        return parse_rows(at, element, error);
    }
    element->file_offset = at->offset;
    at->offset += element->count * element->row_bytes;
    return true;
}

/* A count that is too low, or a copy that changed line ends, would otherwise go unnoticed. */
static void warn_of_excess(cursor *at) {
    const uint64_t excess = at->file->reading->size - at->offset;
    uint8_t byte = 0;
    while (take_byte(at, &byte)) {
        if (!g_ascii_isspace(byte)) {
            cellar_capture_warn(at->file->reading,
                                "it is %" PRIu64 " bytes longer than its header says; if splats "
                                "are missing or wrong, export it again",
                                excess);
            return;
        }
    }
}

bool cellar_ply_locate_rows(cellar_ply_file *file, GError **error) {
    g_autofree cursor *at = g_new0(cursor, 1);
    at->file = file;
    at->offset = file->header_bytes;
    for (guint i = 0; i < file->elements->len; i++) {
        if (!locate_element(at, &g_array_index(file->elements, cellar_ply_element, i), error)) {
            return false;
        }
    }
    warn_of_excess(at);
    return true;
}

static void reverse_row(const cellar_ply_element *element, uint8_t *row) {
    for (guint i = 0; i < element->properties->len; i++) {
        const cellar_ply_property *property =
            &g_array_index(element->properties, cellar_ply_property, i);
        reverse_bytes(row + property->offset, cellar_ply_type_bytes(property->type));
    }
}

uint8_t *cellar_ply_read_rows(const cellar_ply_file *file, const cellar_ply_element *element,
                              uint64_t first, uint32_t count, GError **error) {
    const size_t size = (size_t)count * element->row_bytes;
    const uint64_t offset = first * element->row_bytes;
    if (element->parsed_rows != NULL) {
        return g_memdup2(element->parsed_rows + offset, size);
    }

    g_autofree uint8_t *rows = g_malloc(size);
    if (!cellar_capture_read_at(file->reading, rows, size, element->file_offset + offset, error)) {
        return NULL;
    }
    if (file->encoding == CELLAR_PLY_BIG_ENDIAN) {
        for (size_t i = 0; i < count; i++) {
            reverse_row(element, rows + i * element->row_bytes);
        }
    }
    return g_steal_pointer(&rows);
}
