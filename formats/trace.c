#include "formats/trace.h"

#include <string.h>

static const cellar_trace_header HEADER = {.magic = {'C', 'L', 'R', 'T'}, .version = 1};

typedef struct record_header {
    uint16_t kind;
    uint16_t field_bytes;
    uint32_t tail_bytes;
} record_header;
CELLAR_STORED_SIZE(record_header, 8);

typedef enum tail_form { UNKNOWN_KIND, TAIL_NONE, TAIL_TEXT, TAIL_STRUCT } tail_form;

typedef struct record_form {
    tail_form tail;
    uint16_t field_bytes;
    uint16_t finite_count; /* The fields start with this many doubles that must be finite. */
} record_form;

static const record_form FORMS[] = {
    [CELLAR_TRACE_BEGIN] = {TAIL_TEXT, 0, 0},
    [CELLAR_TRACE_END] = {TAIL_NONE, 0, 0},
    [CELLAR_TRACE_MOUNT] = {TAIL_TEXT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_RGBA_TEXTURES] = {TAIL_NONE, 0, 0},
    [CELLAR_TRACE_NO_SPLATS] = {TAIL_NONE, 0, 0},
    [CELLAR_TRACE_SETTINGS] = {TAIL_STRUCT, 0, 0},
    [CELLAR_TRACE_VIEWER] = {TAIL_STRUCT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_POSE] = {TAIL_STRUCT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_VIEWER_GONE] = {TAIL_NONE, sizeof(uint64_t), 0},
    [CELLAR_TRACE_LAYER_TRIGGER] = {TAIL_TEXT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_LAYER_HIDE] = {TAIL_TEXT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_RESET] = {TAIL_NONE, 0, 0},
    [CELLAR_TRACE_OVERRIDE] = {TAIL_STRUCT, 0, 0},
    [CELLAR_TRACE_ASSET_HOLD] = {TAIL_TEXT, sizeof(uint64_t), 0},
    [CELLAR_TRACE_WATCHER] = {TAIL_NONE, 0, 0},
    [CELLAR_TRACE_COLLISION] = {TAIL_STRUCT, 0, 0},
    [CELLAR_TRACE_FRAME] = {TAIL_NONE, sizeof(cellar_trace_frame), 1},
    [CELLAR_TRACE_READ] = {TAIL_TEXT, sizeof(cellar_trace_read), 2},
    [CELLAR_TRACE_BAD_BLOB] = {TAIL_TEXT, sizeof(cellar_trace_flaw), 0},
    [CELLAR_TRACE_WORK] = {TAIL_TEXT, sizeof(cellar_trace_work), 3},
    [CELLAR_TRACE_ALERT] = {TAIL_TEXT, sizeof(cellar_trace_alert), 6},
    [CELLAR_TRACE_FLIGHT] = {TAIL_NONE, sizeof(cellar_trace_flight), 0},
    [CELLAR_TRACE_ROUTE_KEY] = {TAIL_NONE, sizeof(cellar_trace_route_key), 7},
    [CELLAR_TRACE_BAD_READ] = {TAIL_NONE, sizeof(cellar_trace_flaw), 0},
};

static record_form form_of(uint16_t kind) {
    return kind < sizeof(FORMS) / sizeof(*FORMS) ? FORMS[kind] : (record_form){UNKNOWN_KIND, 0, 0};
}

cellar_trace_header cellar_trace_make_header(void) {
    return HEADER;
}

static uint64_t own_checksum(const cellar_trace_piece *piece) {
    return cellar_hash_bytes(piece, offsetof(cellar_trace_piece, own_checksum)).low;
}

cellar_trace_piece cellar_trace_make_piece(const char *tag, const void *bytes, uint32_t size) {
    cellar_trace_piece piece = {.bytes = size, .checksum = cellar_hash_bytes(bytes, size)};
    memcpy(piece.tag, tag, sizeof(piece.tag));
    piece.own_checksum = own_checksum(&piece);
    return piece;
}

size_t cellar_trace_padding(size_t size) {
    return (CELLAR_TRACE_ALIGNMENT - size % CELLAR_TRACE_ALIGNMENT) % CELLAR_TRACE_ALIGNMENT;
}

static uint64_t padded(uint32_t size) {
    return (uint64_t)size + cellar_trace_padding(size);
}

size_t cellar_trace_record_size(const cellar_trace_record *record) {
    return sizeof(record_header) + form_of(record->kind).field_bytes +
           (size_t)padded(record->tail_bytes);
}

void cellar_trace_record_write(const cellar_trace_record *record, void *out) {
    const record_header header = {record->kind, form_of(record->kind).field_bytes,
                                  record->tail_bytes};
    memcpy(out, &header, sizeof(header));
    uint8_t *fields = (uint8_t *)out + sizeof(header);
    memcpy(fields, &record->frame, header.field_bytes);
    if (header.tail_bytes > 0) {
        uint8_t *tail = fields + header.field_bytes;
        memcpy(tail, record->tail, header.tail_bytes);
        memset(tail + header.tail_bytes, 0, cellar_trace_padding(header.tail_bytes));
    }
}

static cellar_format_status check_header(const void *bytes, size_t size) {
    cellar_trace_header header;
    if (size < sizeof(header)) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    memcpy(&header, bytes, sizeof(header));
    if (memcmp(header.magic, HEADER.magic, sizeof(header.magic)) != 0) {
        return CELLAR_FORMAT_WRONG_KIND;
    }
    if (header.version > HEADER.version) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    return header.version == HEADER.version ? CELLAR_FORMAT_OK : CELLAR_FORMAT_MALFORMED;
}

cellar_trace_reader cellar_trace_open(const void *bytes, size_t size) {
    cellar_trace_reader reader = {.bytes = bytes, .size = size};
    reader.status = check_header(bytes, size);
    reader.offset = reader.status == CELLAR_FORMAT_OK ? sizeof(cellar_trace_header) : 0;
    return reader;
}

static bool are_zeros(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != 0) {
            return false;
        }
    }
    return true;
}

static cellar_format_status check_piece(const uint8_t *bytes, size_t size,
                                        cellar_trace_piece *piece) {
    if (size < sizeof(*piece)) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    memcpy(piece, bytes, sizeof(*piece));
    if (piece->own_checksum != own_checksum(piece)) {
        /* After a power cut, a file may end in blocks that were allotted and never written. */
        return are_zeros(bytes, size) ? CELLAR_FORMAT_TRUNCATED : CELLAR_FORMAT_BAD_CHECKSUM;
    }
    if (padded(piece->bytes) > size - sizeof(*piece)) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    const uint8_t *body = bytes + sizeof(*piece);
    const bool is_whole =
        cellar_hash_equal(cellar_hash_bytes(body, piece->bytes), piece->checksum) &&
        are_zeros(body + piece->bytes, cellar_trace_padding(piece->bytes));
    return is_whole ? CELLAR_FORMAT_OK : CELLAR_FORMAT_BAD_CHECKSUM;
}

/* This and read_record() leave out->kind zero when they have passed something over. */
static cellar_format_status read_piece(cellar_trace_reader *reader, cellar_trace_record *out) {
    cellar_trace_piece piece;
    const cellar_format_status status =
        check_piece(reader->bytes + reader->offset, reader->size - reader->offset, &piece);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }

    reader->offset += sizeof(piece);
    if (memcmp(piece.tag, CELLAR_TRACE_TAG_RECORDS, sizeof(piece.tag)) == 0) {
        reader->records_end = reader->offset + piece.bytes;
        return CELLAR_FORMAT_OK;
    }
    if (memcmp(piece.tag, CELLAR_TRACE_TAG_MANIFEST, sizeof(piece.tag)) == 0) {
        out->kind = CELLAR_TRACE_MANIFEST;
        out->tail = reader->bytes + reader->offset;
        out->tail_bytes = piece.bytes;
    }
    reader->offset += (size_t)padded(piece.bytes);
    return CELLAR_FORMAT_OK;
}

static bool tail_is_sound(tail_form form, const uint8_t *tail, uint32_t size) {
    if (form == TAIL_TEXT) {
        return size > 0 && tail[size - 1] == '\0';
    }
    if (form == TAIL_STRUCT) {
        return size >= sizeof(size) && memcmp(tail, &size, sizeof(size)) == 0;
    }
    return true;
}

static bool fields_are_sound(const cellar_trace_record *record, record_form form) {
    double leading[sizeof(cellar_trace_frame) / sizeof(double)];
    memcpy(leading, &record->frame, sizeof(leading));
    if (!cellar_doubles_are_finite(leading, form.finite_count)) {
        return false;
    }

    switch (record->kind) {
    case CELLAR_TRACE_FRAME:
        return record->frame.budget_ms >= 0 &&
               cellar_doubles_are_finite(&record->frame.start_s, 1) &&
               cellar_doubles_are_finite(&record->frame.update_ms, 1);
    case CELLAR_TRACE_FLIGHT:
        return cellar_doubles_are_finite(&record->flight.disk_latency_ms, 1) &&
               cellar_doubles_are_finite(&record->flight.disk_fault_share, 1);
    case CELLAR_TRACE_BAD_BLOB:
    case CELLAR_TRACE_BAD_READ:
        return record->flaw.file[sizeof(record->flaw.file) - 1] == '\0';
    default:
        return true;
    }
}

static cellar_format_status read_record(cellar_trace_reader *reader, cellar_trace_record *out) {
    const size_t left = reader->records_end - reader->offset;
    record_header header;
    if (left < sizeof(header)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    memcpy(&header, reader->bytes + reader->offset, sizeof(header));
    const uint64_t size = sizeof(header) + padded(header.field_bytes) + padded(header.tail_bytes);
    const record_form form = form_of(header.kind);
    if (size > left || header.field_bytes < form.field_bytes) {
        return CELLAR_FORMAT_MALFORMED;
    }

    if (form.tail != UNKNOWN_KIND) {
        const uint8_t *fields = reader->bytes + reader->offset + sizeof(header);
        out->kind = header.kind;
        memcpy(&out->frame, fields, form.field_bytes);
        out->tail = fields + padded(header.field_bytes);
        out->tail_bytes = header.tail_bytes;
        if (!tail_is_sound(form.tail, out->tail, out->tail_bytes) || !fields_are_sound(out, form)) {
            return CELLAR_FORMAT_MALFORMED;
        }
    }
    reader->offset += (size_t)size;
    return CELLAR_FORMAT_OK;
}

bool cellar_trace_next(cellar_trace_reader *reader, cellar_trace_record *out) {
    while (reader->status == CELLAR_FORMAT_OK && reader->offset < reader->size) {
        memset(out, 0, sizeof(*out));
        const bool is_inside = reader->offset < reader->records_end;
        reader->status = is_inside ? read_record(reader, out) : read_piece(reader, out);
        if (reader->status == CELLAR_FORMAT_OK && out->kind != 0) {
            return true;
        }
    }
    return false;
}
