/* Helpers for reading what the host is given. They need no world. */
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

bool cellar_mesh_unpack(const cellar_mesh_upload *mesh, cellar_attribute_use use, float *out,
                        size_t out_stride) {
    const cellar_attribute *attribute = cellar_mesh_attribute(mesh, use);
    if (attribute == NULL || out == NULL) {
        return false;
    }
    const size_t stride = out_stride != 0 ? out_stride : attribute->component_count * sizeof(float);
    const uint32_t srgb_count = (attribute->flags & CELLAR_ATTRIBUTE_SRGB) != 0 ? 3 : 0;

    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const char *from = (const char *)attribute->bytes + vertex * attribute->stride;
        for (uint32_t i = 0; i < attribute->component_count; i++) {
            const double stored = read_component(attribute->component, from, i);
            float value = (float)(stored * attribute->scale[i] + attribute->bias[i]);
            value = i < srgb_count ? linear_from_srgb(value) : value;
            memcpy((char *)out + vertex * stride + i * sizeof(value), &value, sizeof(value));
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
