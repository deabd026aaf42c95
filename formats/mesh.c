#include "formats/mesh.h"

#include "formats/mesh_guess.h"

#include <assert.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

typedef struct mesh_header {
    uint32_t header_bytes;
    uint16_t channels;
    uint16_t vertex_coding;
    uint32_t vertex_count;
    uint32_t index_count;
    int32_t lattice_log2;
    uint32_t index_stream_bytes;
    uint32_t vertex_stream_bytes;
    int32_t corner[3]; /* Positions are stored from here, so that their high bytes are zero. */
} mesh_header;
CELLAR_STORED_SIZE(mesh_header, 40);

typedef enum vertex_coding {
    CODING_MESHOPTIMIZER = 0,
    CODING_MISSES = 1, /* mesh_guess.h */
} vertex_coding;

enum {
    ALL_CHANNELS =
        CELLAR_MESH_HAS_UV0 | CELLAR_MESH_HAS_COLOR | CELLAR_MESH_HAS_TANGENT | CELLAR_MESH_HAS_UV1,
    POSITION_BYTES = 12,
    UV_BYTES = 8,
    BYTE_VECTOR_BYTES = 4,
    DIRECTIONS_AT_ONCE = 64,
    MIN_GUESSED_VERTICES = 1024,
    /* Keeps every position a finite float. */
    MAX_LATTICE_LOG2 = 90,
};

static const float BYTE_SCALE = 127.0f;

static uint32_t add_channel(uint32_t *stride, bool is_present, uint32_t bytes) {
    if (!is_present) {
        return 0;
    }
    *stride += bytes;
    return *stride - bytes;
}

cellar_vertex_offsets cellar_mesh_offsets(uint32_t channels) {
    cellar_vertex_offsets at = {.stride = POSITION_BYTES};
    at.normal = add_channel(&at.stride, true, BYTE_VECTOR_BYTES);
    at.uv0 = add_channel(&at.stride, channels & CELLAR_MESH_HAS_UV0, UV_BYTES);
    at.color = add_channel(&at.stride, channels & CELLAR_MESH_HAS_COLOR, BYTE_VECTOR_BYTES);
    at.tangent = add_channel(&at.stride, channels & CELLAR_MESH_HAS_TANGENT, BYTE_VECTOR_BYTES);
    at.uv1 = add_channel(&at.stride, channels & CELLAR_MESH_HAS_UV1, UV_BYTES);
    return at;
}

static int32_t to_signed_byte(float value) {
    return (int32_t)(value * BYTE_SCALE + copysignf(0.5f, value));
}

/* Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014. */
void cellar_mesh_pack_direction(const float direction[3], int8_t out[2]) {
    const float length = fabsf(direction[0]) + fabsf(direction[1]) + fabsf(direction[2]);
    if (!(length > 0) || !isfinite(length)) {
        out[0] = 0;
        out[1] = 0;
        return;
    }

    const float x = direction[0] / length;
    const float z = direction[2] / length;
    const bool is_folded = direction[1] < 0;
    out[0] = (int8_t)to_signed_byte(is_folded ? copysignf(1 - fabsf(z), x) : x);
    out[1] = (int8_t)to_signed_byte(is_folded ? copysignf(1 - fabsf(x), z) : z);
}

typedef struct unit_vector {
    float x;
    float y;
    float z;
} unit_vector;

/* It has no branch and no array, so that the decoder's loop does several at once. */
static inline unit_vector unfold(float x, float z) {
    const float y = BYTE_SCALE - fabsf(x) - fabsf(z);
    const float fold = (fabsf(y) - y) * 0.5f;
    x -= copysignf(fold, x);
    z -= copysignf(fold, z);

    const float scale = 1 / sqrtf(x * x + y * y + z * z);
    return (unit_vector){x * scale, y * scale, z * scale};
}

void cellar_mesh_unpack_direction(const int8_t packed[2], float out[3]) {
    const unit_vector direction = unfold((float)packed[0], (float)packed[1]);
    out[0] = direction.x;
    out[1] = direction.y;
    out[2] = direction.z;
}

void cellar_mesh_pin_codecs(void) {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
}

size_t cellar_mesh_decoded_size(uint32_t channels, uint32_t vertex_count, uint32_t index_count) {
    return (size_t)vertex_count * cellar_mesh_offsets(channels).stride +
           (size_t)index_count * sizeof(uint16_t);
}

/* Guessing pays on a connected surface, which has about two triangles a vertex. Faceted and small
 * models repeat their values instead, which meshoptimizer's codec leaves for LZ4 to find. */
static vertex_coding choose_coding(const cellar_mesh_source *source) {
    const bool is_connected = source->index_count / 3 >= source->vertex_count * 3 / 2;
    const bool is_large = source->vertex_count >= MIN_GUESSED_VERTICES;
    return is_connected && is_large ? CODING_MISSES : CODING_MESHOPTIMIZER;
}

/* A multiple of 8, for the scratch space that follows. */
static size_t payload_bound(const cellar_mesh_source *source) {
    const uint32_t stride = cellar_mesh_offsets(source->channels).stride;
    const size_t vertex_bytes =
        choose_coding(source) == CODING_MISSES
            ? cellar_mesh_misses_bound(source->channels, source->vertex_count)
            : meshopt_encodeVertexBufferBound(source->vertex_count, stride);
    const size_t index_bytes =
        meshopt_encodeIndexBufferBound(source->index_count, source->vertex_count);
    return (sizeof(mesh_header) + vertex_bytes + index_bytes + 7) / 8 * 8;
}

size_t cellar_mesh_encode_bound(const cellar_mesh_source *source) {
    return payload_bound(source) +
           cellar_mesh_decoded_size(source->channels, source->vertex_count, source->index_count);
}

static void find_corner(const cellar_mesh_source *source, int32_t corner[3]) {
    memcpy(corner, source->vertices[0].position, POSITION_BYTES);
    for (uint32_t i = 1; i < source->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const int32_t value = source->vertices[i].position[axis];
            corner[axis] = value < corner[axis] ? value : corner[axis];
        }
    }
}

static void put_channel(uint8_t *vertex, uint32_t offset, const void *value, size_t size) {
    if (offset != 0) {
        memcpy(vertex + offset, value, size);
    }
}

/* A stored vertex has the decoded one's layout, so the decoder converts it where it lies. */
static void interleave(const cellar_mesh_source *source, const int32_t corner[3], uint8_t *out) {
    const cellar_vertex_offsets at = cellar_mesh_offsets(source->channels);
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        const cellar_packed_vertex *packed = &source->vertices[i];
        uint8_t *vertex = out + (size_t)i * at.stride;
        uint32_t steps[3];
        for (int axis = 0; axis < 3; axis++) {
            steps[axis] = (uint32_t)packed->position[axis] - (uint32_t)corner[axis];
        }
        memcpy(vertex, steps, POSITION_BYTES);
        put_channel(vertex, at.normal, packed->normal, BYTE_VECTOR_BYTES);
        put_channel(vertex, at.uv0, packed->uv0, UV_BYTES);
        put_channel(vertex, at.color, packed->color, BYTE_VECTOR_BYTES);
        put_channel(vertex, at.tangent, packed->tangent, BYTE_VECTOR_BYTES);
        put_channel(vertex, at.uv1, packed->uv1, UV_BYTES);
    }
}

static cellar_mesh_view view_of(const mesh_header *header, const uint8_t *decoded) {
    const size_t vertex_bytes = cellar_mesh_decoded_size(header->channels, header->vertex_count, 0);
    return (cellar_mesh_view){
        .channels = header->channels,
        .vertex_count = header->vertex_count,
        .index_count = header->index_count,
        .vertices = decoded,
        .indices = (const uint16_t *)(decoded + vertex_bytes),
    };
}

size_t cellar_mesh_encode(const cellar_mesh_source *source, void *out) {
    assert(source->vertex_count > 0 && source->vertex_count <= CELLAR_MESH_MAX_VERTICES);
    assert(source->index_count > 0 && source->index_count <= 3 * CELLAR_MESH_MAX_TRIANGLES);
    mesh_header header = {
        .header_bytes = sizeof(header),
        .channels = (uint16_t)source->channels,
        .vertex_coding = (uint16_t)choose_coding(source),
        .vertex_count = source->vertex_count,
        .index_count = source->index_count,
        .lattice_log2 = source->lattice_log2,
    };
    find_corner(source, header.corner);

    const uint32_t stride = cellar_mesh_offsets(source->channels).stride;
    uint8_t *index_stream = (uint8_t *)out + sizeof(header);
    uint8_t *scratch = (uint8_t *)out + payload_bound(source);
    interleave(source, header.corner, scratch);
    header.index_stream_bytes = (uint32_t)meshopt_encodeIndexBuffer(
        index_stream, (size_t)(scratch - index_stream), source->indices, source->index_count);

    uint8_t *vertex_stream = index_stream + header.index_stream_bytes;
    if (header.vertex_coding == CODING_MISSES) {
        /* The codec turns triangles, and guesses must come from what the decoder will see. */
        meshopt_decodeIndexBuffer(scratch + (size_t)source->vertex_count * stride,
                                  source->index_count, sizeof(uint16_t), index_stream,
                                  header.index_stream_bytes);
        const cellar_mesh_view mesh = view_of(&header, scratch);
        header.vertex_stream_bytes = (uint32_t)cellar_mesh_write_misses(&mesh, vertex_stream);
    } else {
        header.vertex_stream_bytes =
            (uint32_t)meshopt_encodeVertexBuffer(vertex_stream, (size_t)(scratch - vertex_stream),
                                                 scratch, source->vertex_count, stride);
    }

    memcpy(out, &header, sizeof(header));
    return sizeof(header) + header.vertex_stream_bytes + header.index_stream_bytes;
}

/* As a signed one. Staying in 32 bits lets the loop below vectorise. */
static inline float lowest_byte(uint32_t word) {
    return (float)((int32_t)(word & 0x7f) - (int32_t)(word & 0x80));
}

static inline uint32_t expand_direction(uint32_t packed) {
    const unit_vector direction = unfold(lowest_byte(packed), lowest_byte(packed >> 8));
    const uint32_t x = (uint32_t)to_signed_byte(direction.x) & UINT8_MAX;
    const uint32_t y = (uint32_t)to_signed_byte(direction.y) & UINT8_MAX;
    const uint32_t z = (uint32_t)to_signed_byte(direction.z) & UINT8_MAX;
    return x | y << 8 | z << 16 | (packed & 0xff000000u);
}

static void expand_directions(uint8_t *first, uint32_t count, size_t stride) {
    uint32_t batch[DIRECTIONS_AT_ONCE] = {0};
    for (uint32_t done = 0; done < count; done += DIRECTIONS_AT_ONCE) {
        const uint32_t left = count - done;
        const uint32_t batch_count = left < DIRECTIONS_AT_ONCE ? left : DIRECTIONS_AT_ONCE;
        for (uint32_t i = 0; i < batch_count; i++) {
            memcpy(&batch[i], first + (done + i) * stride, BYTE_VECTOR_BYTES);
        }
        for (uint32_t i = 0; i < DIRECTIONS_AT_ONCE; i++) {
            batch[i] = expand_direction(batch[i]);
        }
        for (uint32_t i = 0; i < batch_count; i++) {
            memcpy(first + (done + i) * stride, &batch[i], BYTE_VECTOR_BYTES);
        }
    }
}

static void expand_uv(uint8_t *bytes) {
    int32_t steps[2];
    memcpy(steps, bytes, UV_BYTES);
    const float uv[2] = {(float)steps[0] / CELLAR_MESH_UV_STEPS,
                         (float)steps[1] / CELLAR_MESH_UV_STEPS};
    memcpy(bytes, uv, UV_BYTES);
}

static void expand_vertices(const mesh_header *header, uint8_t *vertices) {
    const cellar_vertex_offsets at = cellar_mesh_offsets(header->channels);
    const float step_m = ldexpf(1, header->lattice_log2);
    const int64_t corner[3] = {header->corner[0], header->corner[1], header->corner[2]};
    for (uint32_t i = 0; i < header->vertex_count; i++) {
        uint8_t *vertex = vertices + (size_t)i * at.stride;
        /* Adding in integers gives a vertex on a cut the very same float in every cell. */
        for (size_t axis = 0; axis < 3; axis++) {
            uint32_t steps = 0;
            memcpy(&steps, vertex + axis * sizeof(steps), sizeof(steps));
            const float position = (float)(corner[axis] + steps) * step_m;
            memcpy(vertex + axis * sizeof(steps), &position, sizeof(position));
        }

        if (at.uv0 != 0) {
            expand_uv(vertex + at.uv0);
        }
        if (at.uv1 != 0) {
            expand_uv(vertex + at.uv1);
        }
    }

    expand_directions(vertices + at.normal, header->vertex_count, at.stride);
    if (at.tangent != 0) {
        expand_directions(vertices + at.tangent, header->vertex_count, at.stride);
    }
}

static bool header_is_sound(const mesh_header *header, size_t decoded_bytes) {
    return header->vertex_count > 0 && header->vertex_count <= CELLAR_MESH_MAX_VERTICES &&
           header->index_count > 0 && header->index_count <= 3 * CELLAR_MESH_MAX_TRIANGLES &&
           header->index_count % 3 == 0 && header->lattice_log2 <= MAX_LATTICE_LOG2 &&
           decoded_bytes == cellar_mesh_decoded_size(header->channels, header->vertex_count,
                                                     header->index_count);
}

static bool indices_are_in_range(const uint16_t *indices, uint32_t count, uint32_t vertex_count) {
    uint16_t greatest = 0;
    for (uint32_t i = 0; i < count; i++) {
        greatest = indices[i] > greatest ? indices[i] : greatest;
    }
    return greatest < vertex_count;
}

/* Once the indices are in place. */
static bool decode_vertices(const mesh_header *header, const uint8_t *stream, uint8_t *vertices) {
    if (header->vertex_coding == CODING_MISSES) {
        const cellar_mesh_view mesh = view_of(header, vertices);
        return cellar_mesh_read_misses(&mesh, stream, header->vertex_stream_bytes, vertices);
    }
    const uint32_t stride = cellar_mesh_offsets(header->channels).stride;
    return meshopt_decodeVertexBuffer(vertices, header->vertex_count, stride, stream,
                                      header->vertex_stream_bytes) == 0;
}

cellar_format_status cellar_mesh_decode(const void *payload, size_t payload_bytes, void *decoded,
                                        size_t decoded_bytes, cellar_mesh_view *out) {
    mesh_header header;
    const uint8_t *streams = NULL;
    size_t streams_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &header, sizeof(header), &streams, &streams_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if ((header.channels & ~(uint32_t)ALL_CHANNELS) != 0 || header.vertex_coding > CODING_MISSES) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    if ((uint64_t)header.vertex_stream_bytes + header.index_stream_bytes > streams_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    if (!header_is_sound(&header, decoded_bytes)) {
        return CELLAR_FORMAT_MALFORMED;
    }

    const uint32_t stride = cellar_mesh_offsets(header.channels).stride;
    uint8_t *vertices = decoded;
    uint16_t *indices = (uint16_t *)(vertices + (size_t)header.vertex_count * stride);
    if (meshopt_decodeIndexBuffer(indices, header.index_count, sizeof(*indices), streams,
                                  header.index_stream_bytes) != 0 ||
        !indices_are_in_range(indices, header.index_count, header.vertex_count) ||
        !decode_vertices(&header, streams + header.index_stream_bytes, vertices)) {
        return CELLAR_FORMAT_MALFORMED;
    }

    *out = view_of(&header, vertices);
    expand_vertices(&header, vertices);
    return CELLAR_FORMAT_OK;
}
