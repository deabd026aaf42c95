/* A play blob: a cell's entities, apart from how they are drawn.
 *
 * The payload is a header, the entities and their text. */
#ifndef CELLAR_FORMATS_PLAY_H
#define CELLAR_FORMATS_PLAY_H

#include "formats/format.h"

typedef struct cellar_entity_record {
    uint64_t id;
    uint64_t asset_id; /* 0 for a marker. */
    double position[3];
    float linear[3][3]; /* Rows; rotation and scale. */
    uint32_t name;      /* In the text: the authored id, or an empty string. */
    /* In the text: "key\0value\0" for each property, sorted by key. */
    uint32_t properties;
    uint32_t property_count;
} cellar_entity_record;
CELLAR_STORED_SIZE(cellar_entity_record, 88);

typedef struct cellar_play_view {
    const cellar_entity_record *entities; /* By rising id: the order of activation. */
    const char *text;
    uint32_t entity_count;
    uint32_t text_bytes; /* At least 1. */
} cellar_play_view;

size_t cellar_play_size(const cellar_play_view *play);
void cellar_play_write(const cellar_play_view *play, void *out);

/* *out points into the payload. After success every number is finite, and every string that an
 * entity names ends inside the text. */
cellar_format_status cellar_play_read(const void *payload, size_t payload_bytes,
                                      cellar_play_view *out);

#endif
