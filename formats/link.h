/* The messages between `cellar serve` and a game. Each is a frame: a header, a fixed record, and
 * for some kinds a tail. A peer skips kinds that it does not know, so more can be added under one
 * version. */
#ifndef CELLAR_FORMATS_LINK_H
#define CELLAR_FORMATS_LINK_H

#include "formats/blob.h"

#define CELLAR_LINK_SCHEME "cellar://"
#define CELLAR_LINK_MAGIC "CLRL"

enum {
    CELLAR_LINK_VERSION = 1,
    CELLAR_LINK_MAX_TOKEN_BYTES = 1024,
    CELLAR_LINK_MAX_TEXT_BYTES = 512,
    CELLAR_LINK_MAX_LIST = 1024,              /* Wants or hashes in one message. */
    CELLAR_LINK_MAX_WANTS = 16384,            /* That one client may have pending. */
    CELLAR_LINK_MAX_BATCH_BLOBS = 500,        /* Which is also the highest rate, in blobs a tick. */
    CELLAR_LINK_CHUNK_BYTES = 64 << 10,       /* Of a manifest, before it is compressed. */
    CELLAR_LINK_MAX_REQUEST_BYTES = 32 << 10, /* The body of any message to the server. */
    CELLAR_LINK_TICK_MS = 50,
    /* A side that has sent nothing for the first time sends a ping; one that has heard nothing for
     * the second hangs up. */
    CELLAR_LINK_PING_MS = 1000,
    CELLAR_LINK_SILENCE_MS = 10000,
};

typedef enum cellar_link_kind {
    /* From the client. */
    CELLAR_LINK_HELLO = 1,    /* First. cellar_link_hello, then the token. */
    CELLAR_LINK_FETCH = 2,    /* cellar_link_fetch */
    CELLAR_LINK_WANT = 3,     /* cellar_link_want, any number. A repeat sets a new priority. */
    CELLAR_LINK_WITHDRAW = 4, /* cellar_hash, any number. */
    CELLAR_LINK_TELEPORT = 5, /* Empty. Begins an epoch. */
    CELLAR_LINK_ACK = 6,      /* cellar_link_ack */

    /* From the server. */
    CELLAR_LINK_WELCOME = 64,    /* First. cellar_link_hello; no token. */
    CELLAR_LINK_REFUSAL = 65,    /* Last. cellar_link_refusal, then a text. */
    CELLAR_LINK_GENERATION = 66, /* cellar_link_generation. After the welcome, and each recook. */
    CELLAR_LINK_CHUNK = 67,      /* cellar_link_chunk, then its bytes. */
    CELLAR_LINK_BATCH = 68,      /* cellar_link_batch. Its blobs follow, a message each. */
    CELLAR_LINK_BLOB = 69,       /* cellar_hash, then the stored bytes. */
    CELLAR_LINK_MISSING = 70,    /* cellar_hash, any number: not in the manifest, or unreadable. */

    CELLAR_LINK_PING = 128, /* From either. Empty. */
} cellar_link_kind;

typedef struct cellar_link_header {
    uint32_t kind;
    uint32_t body_bytes;
} cellar_link_header;
CELLAR_STORED_SIZE(cellar_link_header, 8);

typedef struct cellar_link_hello {
    char magic[4];
    uint32_t version;  /* The client's highest; in a welcome, the one that is spoken. */
    uint64_t features; /* Bit 0 is port.h's. A welcome has those that both sides know. */
} cellar_link_hello;
CELLAR_STORED_SIZE(cellar_link_hello, 16);

typedef enum cellar_link_reason {
    CELLAR_LINK_REFUSED_VERSION = 1,
    CELLAR_LINK_REFUSED_TOKEN = 2,
    CELLAR_LINK_REFUSED_BUSY = 3,
    CELLAR_LINK_REFUSED_CONDUCT = 4, /* A malformed message, a limit passed, or no answer. */
} cellar_link_reason;

typedef struct cellar_link_refusal {
    uint32_t reason; /* cellar_link_reason, or a later one. */
    uint32_t reserved;
} cellar_link_refusal;
CELLAR_STORED_SIZE(cellar_link_refusal, 8);

/* Names a manifest. */
typedef struct cellar_link_generation {
    cellar_hash hash; /* Of the whole file. */
    uint64_t file_bytes;
} cellar_link_generation;
CELLAR_STORED_SIZE(cellar_link_generation, 24);

/* Asks for a manifest from an offset on, in place of any earlier fetch. One that is no longer the
 * newest is not sent, or not to its end: a CELLAR_LINK_GENERATION has named the newest. */
typedef struct cellar_link_fetch {
    cellar_hash hash;
    uint64_t offset; /* A multiple of CELLAR_LINK_CHUNK_BYTES. */
} cellar_link_fetch;
CELLAR_STORED_SIZE(cellar_link_fetch, 24);

typedef struct cellar_link_chunk {
    cellar_hash hash;
    uint64_t offset;
    uint32_t plain_bytes; /* The tail is LZ4 if it is shorter than this. */
    uint32_t reserved;
} cellar_link_chunk;
CELLAR_STORED_SIZE(cellar_link_chunk, 32);

typedef struct cellar_link_want {
    cellar_hash hash;  /* Of a blob's stored bytes. */
    uint64_t priority; /* The lowest goes first. */
} cellar_link_want;
CELLAR_STORED_SIZE(cellar_link_want, 24);

typedef struct cellar_link_batch {
    uint64_t number; /* From 1, on each connection. */
    uint32_t epoch;
    uint32_t blob_count;
} cellar_link_batch;
CELLAR_STORED_SIZE(cellar_link_batch, 16);

typedef struct cellar_link_ack {
    uint64_t number;       /* Of the oldest batch that has none yet. */
    double blobs_per_tick; /* That the client can take. Any value: the server clamps it. */
} cellar_link_ack;
CELLAR_STORED_SIZE(cellar_link_ack, 16);

typedef struct cellar_link_message {
    cellar_link_kind kind;
    union {
        cellar_link_hello hello;
        cellar_link_refusal refusal;
        cellar_link_generation generation;
        cellar_link_fetch fetch;
        cellar_link_chunk chunk;
        cellar_link_batch batch;
        cellar_link_ack ack;
        cellar_hash blob;
    } record;
    const uint8_t *tail; /* Borrowed, and not aligned. */
    size_t tail_bytes;
} cellar_link_message;

/* Of the kind's fixed record, which may be 0. */
size_t cellar_link_record_bytes(uint32_t kind);

/* Whether a body of that length can be of that kind: ask before making room for it. */
bool cellar_link_header_is_sound(const cellar_link_header *header);

/* Reads the message at the start of a stream's bytes. CELLAR_FORMAT_TRUNCATED means that more are
 * needed, and any other failure that the stream is lost. An unknown kind is all tail. */
cellar_format_status cellar_link_read(const void *bytes, size_t size, cellar_link_message *out,
                                      size_t *used_bytes);

size_t cellar_link_size(const cellar_link_message *message);

/* `out` holds cellar_link_size() bytes. With a NULL tail it writes what comes before the tail. */
void cellar_link_write(const cellar_link_message *message, void *out);

/* The entries of a message that is a list. */
size_t cellar_link_list_count(const cellar_link_message *message);
cellar_link_want cellar_link_want_at(const cellar_link_message *message, size_t index);
cellar_hash cellar_link_hash_at(const cellar_link_message *message, size_t index);

/* Returns the length of a chunk's tail, which it writes to `out`. That holds `plain_bytes`. */
size_t cellar_link_pack_chunk(const void *plain, size_t plain_bytes, void *out);

/* `out` holds the chunk's `plain_bytes`. */
cellar_format_status cellar_link_unpack_chunk(const cellar_link_message *message, void *out);

#endif
