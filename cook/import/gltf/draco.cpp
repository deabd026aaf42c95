#include "cook/import/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/core/draco_version.h>

#include <exception>
#include <memory>

struct cellar_draco {
    std::unique_ptr<draco::Mesh> mesh;
};

const char *cellar_draco_version(void) {
    return draco::kDracoVersion;
}

cellar_draco *cellar_draco_decode(const void *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return decoded.ok() ? new cellar_draco{std::move(decoded).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void cellar_draco_free(cellar_draco *draco) {
    delete draco;
}

uint32_t cellar_draco_vertex_count(const cellar_draco *draco) {
    return draco->mesh->num_points();
}

uint32_t cellar_draco_triangle_count(const cellar_draco *draco) {
    return draco->mesh->num_faces();
}

uint32_t *cellar_draco_indices(const cellar_draco *draco) {
    const uint32_t count = draco->mesh->num_faces();
    uint32_t *indices = g_new(uint32_t, size_t{count} * 3);
    for (uint32_t i = 0; i < count; i++) {
        const draco::Mesh::Face &face = draco->mesh->face(draco::FaceIndex(i));
        for (size_t corner = 0; corner < 3; corner++) {
            indices[size_t{i} * 3 + corner] = face[corner].value();
        }
    }
    return indices;
}

/* Draco normalises by its own flag, which exporters do not always set to match the accessor's. */
static float missing_divisor(const draco::PointAttribute &attribute, bool is_normalized) {
    if (!is_normalized || attribute.normalized()) {
        return 1;
    }
    switch (attribute.data_type()) {
    case draco::DT_INT8:
        return INT8_MAX;
    case draco::DT_UINT8:
        return UINT8_MAX;
    case draco::DT_INT16:
        return INT16_MAX;
    case draco::DT_UINT16:
        return UINT16_MAX;
    default:
        return 1;
    }
}

float *cellar_draco_floats(const cellar_draco *draco, uint32_t unique_id, uint32_t width,
                           bool is_normalized) {
    const draco::PointAttribute *attribute = draco->mesh->GetAttributeByUniqueId(unique_id);
    if (attribute == nullptr || static_cast<uint32_t>(attribute->num_components()) != width) {
        return nullptr;
    }

    const uint32_t count = draco->mesh->num_points();
    const float divisor = missing_divisor(*attribute, is_normalized);
    float *values = g_new(float, size_t{count} * width);
    for (uint32_t i = 0; i < count; i++) {
        float *element = values + size_t{i} * width;
        const draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, static_cast<int8_t>(width), element)) {
            g_free(values);
            return nullptr;
        }
        for (uint32_t k = 0; k < width; k++) {
            element[k] /= divisor;
        }
    }
    return values;
}
