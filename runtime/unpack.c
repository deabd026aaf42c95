/* Helpers for reading what the host is given. They need no world. */
#include "formats/splats.h"

#include <cellar.h>

#include <math.h>
#include <string.h>

const cellar_attribute *cellar_mesh_attribute(const cellar_mesh_upload *mesh,
                                              cellar_attribute_use use) {
    for (uint32_t i = 0; mesh != NULL && i < mesh->attribute_count; i++) {
        const cellar_attribute *attribute =
            CELLAR_AT(cellar_attribute, mesh->attributes, mesh->attribute_stride, i);
        if (attribute->use == use) {
            return attribute;
        }
    }
    return NULL;
}

static double read_component(cellar_component component, const void *vertex, uint32_t index) {
    switch (component) {
    case CELLAR_COMPONENT_F32:
        return ((const float *)vertex)[index];
    case CELLAR_COMPONENT_I8:
        return ((const int8_t *)vertex)[index];
    case CELLAR_COMPONENT_U8:
        return ((const uint8_t *)vertex)[index];
    case CELLAR_COMPONENT_I16:
        return ((const int16_t *)vertex)[index];
    case CELLAR_COMPONENT_U16:
        return ((const uint16_t *)vertex)[index];
    case CELLAR_COMPONENT_I32:
        return ((const int32_t *)vertex)[index];
    case CELLAR_COMPONENT_U32:
        return ((const uint32_t *)vertex)[index];
    }
    return 0;
}

/* IEC 61966-2-1. */
static float linear_from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float decode(const cellar_attribute *attribute, uint32_t index, double stored) {
    const float value = (float)(stored * attribute->scale[index] + attribute->bias[index]);
    const bool is_srgb = (attribute->flags & CELLAR_ATTRIBUTE_SRGB) != 0 && index < 3;
    return is_srgb ? linear_from_srgb(value) : value;
}

/* A host unpacks inside its frame, where a power for each colour would take milliseconds. */
static void unpack_by_table(const cellar_attribute *attribute, uint32_t index, size_t vertex_count,
                            char *out, size_t out_stride) {
    float table[UINT8_MAX + 1];
    for (int stored = 0; stored <= UINT8_MAX; stored++) {
        table[stored] = decode(attribute, index, stored);
    }
    const uint8_t *bytes = attribute->bytes;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint8_t stored = bytes[vertex * attribute->stride + index];
        memcpy(out + vertex * out_stride, &table[stored], sizeof(float));
    }
}

static void unpack_each(const cellar_attribute *attribute, uint32_t index, size_t vertex_count,
                        char *out, size_t out_stride) {
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const char *from = (const char *)attribute->bytes + vertex * attribute->stride;
        const float value =
            decode(attribute, index, read_component(attribute->component, from, index));
        memcpy(out + vertex * out_stride, &value, sizeof(value));
    }
}

bool cellar_mesh_unpack(const cellar_mesh_upload *mesh, cellar_attribute_use use, float *out,
                        size_t out_stride) {
    const cellar_attribute *attribute = cellar_mesh_attribute(mesh, use);
    if (attribute == NULL || out == NULL) {
        return false;
    }
    const size_t stride = out_stride != 0 ? out_stride : attribute->component_count * sizeof(float);
    const bool table_pays =
        attribute->component == CELLAR_COMPONENT_U8 && mesh->vertex_count > UINT8_MAX;

    for (uint32_t i = 0; i < attribute->component_count; i++) {
        char *first = (char *)out + i * sizeof(float);
        if (table_pays) {
            unpack_by_table(attribute, i, mesh->vertex_count, first, stride);
        } else {
            unpack_each(attribute, i, mesh->vertex_count, first, stride);
        }
    }
    return true;
}

const char *cellar_entity_property(const cellar_entity *entity, const char *key) {
    if (entity == NULL || key == NULL) {
        return NULL;
    }
    const char *name = entity->properties;
    for (uint32_t i = 0; i < entity->property_count; i++) {
        const char *value = name + strlen(name) + 1;
        if (strcmp(name, key) == 0) {
            return value;
        }
        name = value + strlen(value) + 1;
    }
    return NULL;
}

_Static_assert(sizeof(cellar_splat) == sizeof(cellar_splat_values) &&
                   offsetof(cellar_splat, opacity) == offsetof(cellar_splat_values, opacity),
               "the stored and the public splat differ");

static bool has_splats(const cellar_splat_upload *upload, uint32_t first, uint32_t count) {
    return upload != NULL && upload->bytes != NULL && upload->band <= CELLAR_SPLATS_MAX_DEGREE &&
           first <= upload->splat_count && count <= upload->splat_count - first;
}

bool cellar_splats_unpack(const cellar_splat_upload *splats, uint32_t first, uint32_t count,
                          cellar_splat *out, size_t out_stride) {
    if (!has_splats(splats, first, count) || splats->band != 0 || out == NULL) {
        return false;
    }
    cellar_splats_view view = {
        .header = {.opaque_code = (uint8_t)splats->opaque_code,
                   .position_step = splats->position_step,
                   .log_scale_min = splats->log_scale_min,
                   .log_scale_step = splats->log_scale_step},
        .records = splats->bytes,
    };
    memcpy(view.header.position_min, splats->position_min, sizeof(splats->position_min));
    memcpy(view.header.color_min, splats->color_min, sizeof(splats->color_min));
    memcpy(view.header.color_step, splats->color_step, sizeof(splats->color_step));

    const size_t stride = out_stride != 0 ? out_stride : sizeof(*out);
    for (uint32_t i = 0; i < count; i++) {
        const cellar_splat_values values = cellar_splats_value(&view, first + i);
        memcpy((uint8_t *)out + i * stride, &values, sizeof(values));
    }
    return true;
}

bool cellar_harmonics_unpack(const cellar_splat_upload *band, uint32_t first, uint32_t count,
                             float *out, size_t out_stride) {
    if (!has_splats(band, first, count) || band->band == 0 || out == NULL) {
        return false;
    }
    const cellar_splats_view view = {.header.band = (uint8_t)band->band, .records = band->bytes};
    const size_t bytes = cellar_splats_band_values(band->band) * sizeof(*out);
    const size_t stride = out_stride != 0 ? out_stride : bytes;
    for (uint32_t i = 0; i < count; i++) {
        float values[CELLAR_SPLATS_MAX_BAND_VALUES];
        cellar_splats_band_value(&view, first + i, values);
        memcpy((uint8_t *)out + i * stride, values, bytes);
    }
    return true;
}
