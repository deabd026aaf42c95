#include "cook/import/gltf/accessor.h"

#include "cook/import/gltf/buffers.h"
#include "cook/import/import_limits.h"

#include <inttypes.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef enum component_type {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126,
} component_type;

/* Both floats and indices are read into words of this size. */
enum { WORD_BYTES = 4, MAX_STRIDE = 65536 };

/* Elements that are known to lie within their view. */
typedef struct elements {
    const uint8_t *bytes;
    size_t stride;
    uint32_t count;
    uint32_t width;
    component_type type;
    bool is_normalized;
} elements;

/* Writes element `index` as `width` words. */
typedef void element_reader(const elements *source, size_t index, void *out);

static size_t component_bytes(uint64_t type) {
    switch (type) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        return 1;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        return 2;
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static bool is_unsigned(component_type type) {
    return type == COMPONENT_UINT8 || type == COMPONENT_UINT16 || type == COMPONENT_UINT32;
}

static uint32_t load_unsigned(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

static float load_integer(const uint8_t *bytes, component_type type, bool is_normalized) {
    const size_t size = component_bytes(type);
    const double range = (double)(UINT64_C(1) << (8 * size));
    const double highest = is_unsigned(type) ? range - 1 : range / 2 - 1;
    const double bits = load_unsigned(bytes, size);
    const double value = bits > highest ? bits - range : bits;
    return (float)(is_normalized ? MAX(value / highest, -1) : value);
}

static void read_float_element(const elements *source, size_t index, void *out) {
    const uint8_t *bytes = source->bytes + index * source->stride;
    if (source->type == COMPONENT_FLOAT) {
        memcpy(out, bytes, source->width * sizeof(float));
        return;
    }
    float *values = out;
    for (size_t i = 0; i < source->width; i++) {
        values[i] = load_integer(bytes + i * component_bytes(source->type), source->type,
                                 source->is_normalized);
    }
}

static void read_index_element(const elements *source, size_t index, void *out) {
    *(uint32_t *)out =
        load_unsigned(source->bytes + index * source->stride, component_bytes(source->type));
}

uint32_t cellar_gltf_accessor_count(cellar_gltf_item accessor) {
    cellar_gltf_require(accessor, "count");
    const uint64_t count = cellar_gltf_integer(accessor, "count", 0);
    const uint32_t limit = cellar_gltf_has(accessor, "bufferView")
                               ? CELLAR_IMPORT_MAX_ELEMENTS
                               : CELLAR_IMPORT_MAX_IMPLIED_ELEMENTS;
    if (count > limit) {
        cellar_import_job_fail(accessor.gltf->job, CELLAR_IMPORT_ERROR_LIMIT,
                               "accessors[%u]: its %" PRIu64
                               " elements are over the limit of %u; split "
                               "the mesh",
                               accessor.index, count, limit);
    }
    return cellar_gltf_failed(accessor) ? 0 : (uint32_t)count;
}

uint32_t cellar_gltf_accessor_width(cellar_gltf_item accessor) {
    static const char *const NAMES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    static const uint32_t WIDTHS[] = {1, 2, 3, 4, 16};
    return WIDTHS[cellar_gltf_choice(accessor, "type", NAMES, G_N_ELEMENTS(NAMES))];
}

static component_type read_component_type(cellar_gltf_item item) {
    const uint64_t type = cellar_gltf_integer(item, "componentType", 0);
    if (component_bytes(type) == 0) {
        cellar_gltf_fail(item, "\"componentType\" cannot be %" PRIu64, type);
        return COMPONENT_UINT8;
    }
    return (component_type)type;
}

/* Gives the bytes and stride to elements, of which there is at least one, from the view and offset
 * that `item` names. */
static bool locate(cellar_gltf_item item, elements *found) {
    cellar_gltf_require(item, "bufferView");
    const cellar_gltf_item view = cellar_gltf_follow(item, "bufferView", "bufferViews");
    const uint64_t offset = cellar_gltf_integer(item, "byteOffset", 0);
    const uint64_t given_stride = cellar_gltf_integer(view, "byteStride", 0);
    GBytes *bytes = cellar_gltf_view_bytes(view);
    if (bytes == NULL) {
        return false;
    }

    const size_t element_bytes = found->width * component_bytes(found->type);
    found->stride = given_stride != 0 ? given_stride : element_bytes;
    if (found->stride < element_bytes || found->stride > MAX_STRIDE) {
        return cellar_gltf_fail(view, "a \"byteStride\" of %zu does not suit elements of %zu bytes",
                                found->stride, element_bytes);
    }
    const uint64_t end = offset + (uint64_t)(found->count - 1) * found->stride + element_bytes;
    if (end > g_bytes_get_size(bytes)) {
        return cellar_gltf_fail(item, "it ends at byte %" PRIu64 " of a view that has %zu", end,
                                g_bytes_get_size(bytes));
    }
    found->bytes = (const uint8_t *)g_bytes_get_data(bytes, NULL) + offset;
    return true;
}

static bool apply_sparse(cellar_gltf_item sparse, const elements *dense, element_reader *read,
                         uint8_t *out) {
    const uint64_t count = cellar_gltf_integer(sparse, "count", 0);
    if (count == 0) {
        return !cellar_gltf_failed(sparse);
    }
    if (count > dense->count) {
        return cellar_gltf_fail(sparse, "it has more sparse values than elements");
    }

    cellar_gltf_require(sparse, "indices");
    cellar_gltf_require(sparse, "values");
    const cellar_gltf_item indices = cellar_gltf_object(sparse, "indices");
    elements places = {.count = (uint32_t)count, .width = 1, .type = read_component_type(indices)};
    elements values = *dense;
    values.count = places.count;
    if (!locate(indices, &places) || !locate(cellar_gltf_object(sparse, "values"), &values)) {
        return false;
    }

    for (size_t i = 0; i < count; i++) {
        uint32_t place = 0;
        read_index_element(&places, i, &place);
        if (place >= dense->count) {
            return cellar_gltf_fail(sparse, "its sparse index %u is past its end", place);
        }
        read(&values, i, out + (size_t)place * dense->width * WORD_BYTES);
    }
    return true;
}

static const void *read_words(cellar_gltf_item accessor, elements source, bool has_wanted_type,
                              element_reader *read, GPtrArray *scratch) {
    const cellar_gltf_item sparse = cellar_gltf_object(accessor, "sparse");
    if (source.count == 0 || cellar_gltf_failed(accessor) ||
        (cellar_gltf_has(accessor, "bufferView") && !locate(accessor, &source))) {
        return NULL;
    }
    const size_t element_bytes = (size_t)source.width * WORD_BYTES;
    if (source.bytes != NULL && sparse.json == NULL && has_wanted_type &&
        source.stride == element_bytes && (uintptr_t)source.bytes % WORD_BYTES == 0) {
        return source.bytes;
    }

    uint8_t *words = g_malloc0_n(source.count, element_bytes);
    g_ptr_array_add(scratch, words);
    for (size_t i = 0; i < source.count && source.bytes != NULL; i++) {
        read(&source, i, words + i * element_bytes);
    }
    return apply_sparse(sparse, &source, read, words) ? words : NULL;
}

static elements describe(cellar_gltf_item accessor, uint32_t width) {
    if (cellar_gltf_accessor_width(accessor) != width) {
        cellar_gltf_fail(accessor, "its \"type\" must have %u numbers an element", width);
    }
    return (elements){
        .count = cellar_gltf_accessor_count(accessor),
        .width = width,
        .type = read_component_type(accessor),
        .is_normalized = cellar_gltf_flag(accessor, "normalized"),
    };
}

const float *cellar_gltf_read_floats(cellar_gltf_item accessor, uint32_t width, uint32_t count,
                                     GPtrArray *scratch) {
    if (accessor.json == NULL) {
        return NULL;
    }
    const elements source = describe(accessor, width);
    if (source.count != count) {
        cellar_gltf_fail(accessor, "it has %u elements where %u are needed", source.count, count);
    }
    return read_words(accessor, source, source.type == COMPONENT_FLOAT, read_float_element,
                      scratch);
}

const uint32_t *cellar_gltf_read_indices(cellar_gltf_item accessor, GPtrArray *scratch) {
    if (accessor.json == NULL) {
        return NULL;
    }
    const elements source = describe(accessor, 1);
    if (!is_unsigned(source.type)) {
        cellar_gltf_fail(accessor, "indices must be unsigned integers");
    }
    return read_words(accessor, source, source.type == COMPONENT_UINT32, read_index_element,
                      scratch);
}
