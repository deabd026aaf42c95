/* A blob: one compressed, checksummed entry of a pak. It has three forms:
 *
 *   stored --cellar_blob_unpack()--> payload --its kind's decoder--> decoded
 *
 * Meshes, terrain, ground and splats have a decoder. Other kinds are used as their payload stands.
 */
#ifndef CELLAR_FORMATS_BLOB_H
#define CELLAR_FORMATS_BLOB_H

#include "formats/format.h"
#include "formats/hash.h"

/* The limit of each of the three forms, so that one load's buffers are bounded. */
enum { CELLAR_BLOB_MAX_BYTES = 4 << 20 };

typedef enum cellar_blob_kind {
    CELLAR_BLOB_DRAW_LIST = 1, /* draw_list.h */
    CELLAR_BLOB_PLAY = 2,      /* play.h */
    CELLAR_BLOB_MESH = 3,      /* mesh.h */
    CELLAR_BLOB_TERRAIN = 4,   /* terrain.h: a height grid, decoded to heights and a mesh. */
    CELLAR_BLOB_GROUND = 5,    /* terrain.h: the same stored bytes, decoded to heights alone. */
    CELLAR_BLOB_MIPS = 6,      /* texture.h */
    CELLAR_BLOB_DATA = 7,      /* data_page.h */
    CELLAR_BLOB_COLLISION = 8, /* collision.h: one shape. */
    CELLAR_BLOB_COLLIDERS = 9, /* collision.h: where a cell's shapes stand. */
    CELLAR_BLOB_SPLATS = 10,   /* splats.h: a piece of a capture... */
    CELLAR_BLOB_BAND_1 = 11,   /* ...and each band of its harmonics. */
    CELLAR_BLOB_BAND_2 = 12,
    CELLAR_BLOB_BAND_3 = 13,
} cellar_blob_kind;

typedef enum cellar_blob_codec {
    CELLAR_CODEC_NONE = 0,
    CELLAR_CODEC_LZ4 = 1,
} cellar_blob_codec;

/* (hash, kind) is a blob's identity: unique in a manifest, and the same in every generation. */
typedef struct cellar_blob_record {
    cellar_hash hash; /* Of the stored bytes. */
    uint32_t pak;
    uint32_t offset; /* From the start of the pak file. */
    uint32_t stored_bytes;
    uint32_t payload_bytes;
    uint32_t decoded_bytes; /* What the blob costs in memory. */
    uint8_t kind;           /* cellar_blob_kind */
    uint8_t codec;          /* cellar_blob_codec */
    uint16_t reserved;
} cellar_blob_record;
CELLAR_STORED_SIZE(cellar_blob_record, 40);

/* "mesh", "draw list" and so on. */
const char *cellar_blob_kind_name(cellar_blob_kind kind);

bool cellar_blob_kind_has_decoder(cellar_blob_kind kind);

/* Compresses a payload into `stored`, which holds `payload_bytes`. Returns the blob's record, with
 * `pak` and `offset` left zero. */
cellar_blob_record cellar_blob_pack(cellar_blob_kind kind, const void *payload,
                                    size_t payload_bytes, size_t decoded_bytes, void *stored);

/* Checks blob->stored_bytes bytes against the blob's hash and fills `payload`, which holds
 * blob->payload_bytes. With CELLAR_CODEC_NONE the two buffers may be the same. */
cellar_format_status cellar_blob_unpack(const cellar_blob_record *blob, const void *stored,
                                        void *payload);

#endif
