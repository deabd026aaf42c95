/* A draw list blob: where a cell's instances stand. It names models by id and nothing else, so
 * editing a model changes no cell that plants it.
 *
 * The payload is a header, the groups and the instances. */
#ifndef CELLAR_FORMATS_DRAW_LIST_H
#define CELLAR_FORMATS_DRAW_LIST_H

#include "formats/format.h"

/* Its instances' transforms mirror, so their front faces run clockwise. */
enum { CELLAR_DRAW_GROUP_MIRRORED = 1 << 0 };

typedef struct cellar_draw_group {
    uint64_t model_id; /* For cellar_manifest_find_geometry(); never 0. */
    uint32_t first_instance;
    uint32_t instance_count;
    uint32_t flags;
    uint32_t reserved;
} cellar_draw_group;
CELLAR_STORED_SIZE(cellar_draw_group, 24);

typedef struct cellar_instance_record {
    float matrix[3][4]; /* Rows; from the model's space to the cell's origin. */
    uint64_t entity_id;
} cellar_instance_record;
CELLAR_STORED_SIZE(cellar_instance_record, 56);

typedef struct cellar_draw_list_view {
    const cellar_draw_group *groups; /* By model id; a model has one group, or two if mirrored. */
    const cellar_instance_record *instances;
    uint32_t group_count;
    uint32_t instance_count;
} cellar_draw_list_view;

size_t cellar_draw_list_size(const cellar_draw_list_view *list);
void cellar_draw_list_write(const cellar_draw_list_view *list, void *out);

/* *out points into the payload. After success the groups cover the instances in order, and every
 * transform is finite. */
cellar_format_status cellar_draw_list_read(const void *payload, size_t payload_bytes,
                                           cellar_draw_list_view *out);

#endif
