#include "formats/draw_list.h"

#include <string.h>

typedef struct draw_list_header {
    uint32_t header_bytes;
    uint32_t group_count;
    uint32_t instance_count;
    uint32_t reserved;
} draw_list_header;
CELLAR_STORED_SIZE(draw_list_header, 16);

static uint64_t body_size(uint32_t group_count, uint32_t instance_count) {
    return (uint64_t)group_count * sizeof(cellar_draw_group) +
           (uint64_t)instance_count * sizeof(cellar_instance_record);
}

size_t cellar_draw_list_size(const cellar_draw_list_view *list) {
    return sizeof(draw_list_header) + (size_t)body_size(list->group_count, list->instance_count);
}

void cellar_draw_list_write(const cellar_draw_list_view *list, void *out) {
    const draw_list_header header = {
        .header_bytes = sizeof(header),
        .group_count = list->group_count,
        .instance_count = list->instance_count,
    };
    memcpy(out, &header, sizeof(header));
    if (list->group_count == 0) {
        return;
    }

    uint8_t *groups = (uint8_t *)out + sizeof(header);
    const size_t groups_bytes = list->group_count * sizeof(*list->groups);
    memcpy(groups, list->groups, groups_bytes);
    memcpy(groups + groups_bytes, list->instances, list->instance_count * sizeof(*list->instances));
}

static bool list_is_sound(const cellar_draw_list_view *list) {
    uint64_t covered = 0;
    for (uint32_t i = 0; i < list->group_count; i++) {
        const cellar_draw_group *group = &list->groups[i];
        if (group->model_id == 0 || group->first_instance != covered) {
            return false;
        }
        covered += group->instance_count;
    }

    for (uint32_t i = 0; i < list->instance_count; i++) {
        for (int row = 0; row < 3; row++) {
            if (!cellar_floats_are_finite(list->instances[i].matrix[row], 4)) {
                return false;
            }
        }
    }
    return covered == list->instance_count;
}

cellar_format_status cellar_draw_list_read(const void *payload, size_t payload_bytes,
                                           cellar_draw_list_view *out) {
    draw_list_header header;
    const uint8_t *body = NULL;
    size_t body_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &header, sizeof(header), &body, &body_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (body_size(header.group_count, header.instance_count) > body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    const cellar_draw_group *groups = (const cellar_draw_group *)body;
    const cellar_draw_list_view list = {
        .groups = groups,
        .instances = (const cellar_instance_record *)(groups + header.group_count),
        .group_count = header.group_count,
        .instance_count = header.instance_count,
    };
    if (!list_is_sound(&list)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = list;
    return CELLAR_FORMAT_OK;
}
