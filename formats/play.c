#include "formats/play.h"

#include <string.h>

typedef struct play_header {
    uint32_t header_bytes;
    uint32_t entity_count;
    uint32_t text_bytes;
    uint32_t reserved;
} play_header;
CELLAR_STORED_SIZE(play_header, 16);

size_t cellar_play_size(const cellar_play_view *play) {
    return sizeof(play_header) + play->entity_count * sizeof(*play->entities) + play->text_bytes;
}

void cellar_play_write(const cellar_play_view *play, void *out) {
    const play_header header = {
        .header_bytes = sizeof(header),
        .entity_count = play->entity_count,
        .text_bytes = play->text_bytes,
    };
    memcpy(out, &header, sizeof(header));

    uint8_t *entities = (uint8_t *)out + sizeof(header);
    const size_t entities_bytes = play->entity_count * sizeof(*play->entities);
    if (entities_bytes > 0) {
        memcpy(entities, play->entities, entities_bytes);
    }
    memcpy(entities + entities_bytes, play->text, play->text_bytes);
}

static bool properties_fit(const cellar_play_view *play, const cellar_entity_record *entity) {
    size_t offset = entity->properties;
    for (uint64_t i = 0; i < 2 * (uint64_t)entity->property_count; i++) {
        if (offset >= play->text_bytes) {
            return false;
        }
        offset += strlen(play->text + offset) + 1;
    }
    return offset <= play->text_bytes;
}

static bool entity_is_sound(const cellar_play_view *play, uint32_t index) {
    const cellar_entity_record *entity = &play->entities[index];
    for (int row = 0; row < 3; row++) {
        if (!cellar_floats_are_finite(entity->linear[row], 3)) {
            return false;
        }
    }
    return (index == 0 || play->entities[index - 1].id < entity->id) &&
           cellar_doubles_are_finite(entity->position, 3) && entity->name < play->text_bytes &&
           properties_fit(play, entity);
}

cellar_format_status cellar_play_read(const void *payload, size_t payload_bytes,
                                      cellar_play_view *out) {
    play_header header;
    const uint8_t *body = NULL;
    size_t body_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &header, sizeof(header), &body, &body_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    const uint64_t entities_bytes = (uint64_t)header.entity_count * sizeof(cellar_entity_record);
    if (entities_bytes + header.text_bytes > body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    const cellar_play_view play = {
        .entities = (const cellar_entity_record *)body,
        .text = (const char *)body + entities_bytes,
        .entity_count = header.entity_count,
        .text_bytes = header.text_bytes,
    };
    if (play.text_bytes == 0 || play.text[play.text_bytes - 1] != '\0') {
        return CELLAR_FORMAT_MALFORMED;
    }
    for (uint32_t i = 0; i < play.entity_count; i++) {
        if (!entity_is_sound(&play, i)) {
            return CELLAR_FORMAT_MALFORMED;
        }
    }
    *out = play;
    return CELLAR_FORMAT_OK;
}
