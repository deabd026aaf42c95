/* A trace: what a world was told, what that cost, and the manifests that it read.
 *
 *   file = header, pieces        piece = header, records or one manifest
 *   record = header, fields, tail
 *
 * It is only ever appended to and each piece has its own checksum, so a crash costs the last piece
 * alone. Readers skip pieces and records that they do not know, and fields added to a record. */
#ifndef CELLAR_FORMATS_TRACE_H
#define CELLAR_FORMATS_TRACE_H

#include "formats/format.h"
#include "formats/hash.h"

#define CELLAR_TRACE_TAG_RECORDS "RECS"
#define CELLAR_TRACE_TAG_MANIFEST "MANI"

/* Pieces, records, fields and tails are padded with zeros to a multiple of this. */
enum { CELLAR_TRACE_ALIGNMENT = 8 };

typedef struct cellar_trace_header {
    char magic[4];
    uint32_t version; /* Raised only by a change that an older reader would misread. */
} cellar_trace_header;
CELLAR_STORED_SIZE(cellar_trace_header, 8);

typedef struct cellar_trace_piece {
    char tag[4];
    uint32_t bytes; /* That follow, without their padding. */
    cellar_hash checksum;
    uint64_t own_checksum; /* Of the fields above: it tells a damaged length from a short file. */
} cellar_trace_piece;
CELLAR_STORED_SIZE(cellar_trace_piece, 32);

/* Each names its fields and its tail. A text has its terminator; a struct of cellar.h is stored as
 * it stands, starting with its size. */
typedef enum cellar_trace_kind {
    CELLAR_TRACE_BEGIN = 1,         /* No fields; the library's version. */
    CELLAR_TRACE_END = 2,           /* Nothing: the world was closed. */
    CELLAR_TRACE_MOUNT = 3,         /* subject (0: the base); its path. Its manifest comes next. */
    CELLAR_TRACE_MANIFEST = 4,      /* No fields; the file. Stored as a piece of its own. */
    CELLAR_TRACE_RGBA_TEXTURES = 5, /* Nothing: the host asked for them. */
    CELLAR_TRACE_NO_SPLATS = 6,     /* Nothing: the host takes meshes, and no splats. */

    /* The inputs, each as it was accepted. */
    CELLAR_TRACE_SETTINGS = 16,      /* No fields; a cellar_settings. */
    CELLAR_TRACE_VIEWER = 17,        /* subject; a cellar_viewer_desc. Added or configured. */
    CELLAR_TRACE_POSE = 18,          /* subject; a cellar_pose. */
    CELLAR_TRACE_VIEWER_GONE = 19,   /* subject. */
    CELLAR_TRACE_LAYER_TRIGGER = 20, /* subject (1: on); the layer's name. */
    CELLAR_TRACE_LAYER_HIDE = 21,    /* subject (1: hidden); the layer's name. */
    CELLAR_TRACE_RESET = 22,         /* Nothing. */
    CELLAR_TRACE_OVERRIDE = 23,      /* No fields; a cellar_override: all of one entity's. */
    CELLAR_TRACE_ASSET_HOLD = 24,    /* subject (1: acquired, 0: released); the asset's name. */
    CELLAR_TRACE_WATCHER = 25,       /* Nothing: a debug port's watcher has changed budgets. */
    CELLAR_TRACE_COLLISION = 30,     /* No fields; a cellar_shape_allowance: the host takes it. */

    /* An update, after the records of what happened in it. */
    CELLAR_TRACE_FRAME = 32,    /* frame. */
    CELLAR_TRACE_READ = 33,     /* read; the file's name. */
    CELLAR_TRACE_BAD_BLOB = 34, /* flaw; what was wrong with bytes that had been read. */
    CELLAR_TRACE_WORK = 35,     /* work; what the host was asked to do. */
    CELLAR_TRACE_ALERT = 36,    /* alert; its message. */

    /* Of a flight, whose inputs follow from its route. */
    CELLAR_TRACE_FLIGHT = 48,    /* flight. */
    CELLAR_TRACE_ROUTE_KEY = 49, /* route_key. */
    CELLAR_TRACE_BAD_READ = 50,  /* flaw. The real file failed, not the modelled disk. */
} cellar_trace_kind;

enum {
    CELLAR_TRACE_FRAME_HAS_PICTURE = 1 << 0,
    CELLAR_TRACE_FRAME_PLAY_READY = 1 << 1,
    CELLAR_TRACE_FRAME_SETTLED = 1 << 2,
    CELLAR_TRACE_FRAME_COARSE = 1 << 3,
    CELLAR_TRACE_FRAME_LATE = 1 << 4,
    CELLAR_TRACE_FRAME_OVER_BUDGET = 1 << 5,
    CELLAR_TRACE_FRAME_PLAY_CAUGHT_UP = 1 << 6,
};

/* Here and below, `start_s` and `end_s` are by the world's clock. */
typedef struct cellar_trace_frame {
    double now_s; /* This and the next: as given to the update. */
    double budget_ms;
    double start_s;
    double update_ms;
    uint64_t fixed_bytes; /* From here on: as in cellar_stats. */
    uint64_t mesh_bytes;
    uint64_t texture_bytes;
    uint64_t data_bytes;
    uint64_t in_flight_bytes;
    uint64_t cached_bytes;
    uint64_t triangles;
    uint64_t splats;
    uint64_t active_entities;
    uint32_t cells_drawn;
    uint32_t cells_loading;
    uint32_t blobs_pending;
    uint32_t flags;
} cellar_trace_frame;
CELLAR_STORED_SIZE(cellar_trace_frame, 120);

/* From asking the source until the frame took the result. Blobs not counted were dropped. */
typedef struct cellar_trace_read {
    double start_s;
    double end_s;
    uint64_t offset;
    uint64_t byte_count;
    uint64_t cell; /* That asked first. */
    uint32_t loaded_count;
    uint32_t failed_count;
} cellar_trace_read;
CELLAR_STORED_SIZE(cellar_trace_read, 48);

typedef struct cellar_trace_flaw {
    char file[40]; /* A pak's name, padded with zeros. */
    uint64_t offset;
    uint32_t byte_count;
    uint32_t result; /* A cellar_result. */
} cellar_trace_flaw;
CELLAR_STORED_SIZE(cellar_trace_flaw, 56);

/* A run of the host's slices, all of one kind. */
typedef struct cellar_trace_work {
    double start_s;
    double end_s;
    double longest_ms;
    uint64_t slice_count;
} cellar_trace_work;
CELLAR_STORED_SIZE(cellar_trace_work, 32);

/* The cell's bounds and name are zeros if it is about no one cell. */
typedef struct cellar_trace_alert {
    double bounds_min[3];
    double bounds_max[3];
    uint64_t cell_name_id;
    uint64_t kind;
    uint64_t cell;
    double figure;
} cellar_trace_alert;
CELLAR_STORED_SIZE(cellar_trace_alert, 80);

enum { CELLAR_TRACE_FLIGHT_REALTIME = 1 << 0 };

typedef struct cellar_trace_flight {
    uint64_t disk_bytes_per_s;
    double disk_latency_ms;
    double disk_fault_share;
    uint32_t seed;
    uint32_t flags;
} cellar_trace_flight;
CELLAR_STORED_SIZE(cellar_trace_flight, 32);

typedef struct cellar_trace_route_key {
    double time_s;
    double position[3];
    double target[3];
    uint32_t viewer; /* Counted from 0. */
    uint32_t has_target;
} cellar_trace_route_key;
CELLAR_STORED_SIZE(cellar_trace_route_key, 64);

typedef struct cellar_trace_record {
    uint16_t kind; /* cellar_trace_kind */
    union {
        uint64_t subject;
        cellar_trace_frame frame;
        cellar_trace_read read;
        cellar_trace_flaw flaw;
        cellar_trace_work work;
        cellar_trace_alert alert;
        cellar_trace_flight flight;
        cellar_trace_route_key route_key;
    };
    const void *tail;
    uint32_t tail_bytes;
} cellar_trace_record;

cellar_trace_header cellar_trace_make_header(void);

/* The header of a piece. After it come the bytes, and cellar_trace_padding() zeros. */
cellar_trace_piece cellar_trace_make_piece(const char *tag, const void *bytes, uint32_t size);
size_t cellar_trace_padding(size_t size);

size_t cellar_trace_record_size(const cellar_trace_record *record);

/* `out` holds cellar_trace_record_size() bytes. */
void cellar_trace_record_write(const cellar_trace_record *record, void *out);

typedef struct cellar_trace_reader {
    const uint8_t *bytes;
    size_t size;
    size_t offset;               /* Of the next record or piece, or of what was refused. */
    size_t records_end;          /* Of the piece that is being read. */
    cellar_format_status status; /* Why reading stopped. TRUNCATED: all before it was sound. */
} cellar_trace_reader;

/* Borrows the bytes. A wrong header shows in the reader's status. */
cellar_trace_reader cellar_trace_open(const void *bytes, size_t size);

/* The next record of a known kind; false at the end, or when the status is no longer OK. The tail
 * points into the bytes. Texts are terminated, a struct fills its tail, and every number among the
 * fields is finite, except a frame's budget and an alert's figure. */
bool cellar_trace_next(cellar_trace_reader *reader, cellar_trace_record *out);

#endif
