/* A mesh blob: triangles of one material, with 16-bit indices. The material is the manifest's to
 * name, so equal geometry is one blob.
 *
 * The payload is a header, the indices through meshoptimizer's codec, and the vertices: through its
 * codec too, or for a large connected surface as in mesh_guess.h. */
#ifndef CELLAR_FORMATS_MESH_H
#define CELLAR_FORMATS_MESH_H

#include "formats/format.h"

enum {
    /* Index 65535 stays free, because some graphics APIs always restart a strip there. */
    CELLAR_MESH_MAX_VERTICES = 65535,
    /* With the widest vertices this keeps a mesh inside CELLAR_BLOB_MAX_BYTES. */
    CELLAR_MESH_MAX_TRIANGLES = 80000,
    /* Steps in one unit of UV: an eighth of a texel at 8192. */
    CELLAR_MESH_UV_STEPS = 65536,
};

/* A decoded vertex is a position (3 floats), a normal (3 signed, normalised bytes and a zero), and
 * then those of these that the mesh has, in this order. */
typedef enum cellar_mesh_channel {
    CELLAR_MESH_HAS_UV0 = 1 << 0,     /* 2 floats, with the origin at the top left. */
    CELLAR_MESH_HAS_COLOR = 1 << 1,   /* 4 bytes: sRGB-encoded colour, and linear alpha. */
    CELLAR_MESH_HAS_TANGENT = 1 << 2, /* 4 signed, normalised bytes; the last is handedness. */
    CELLAR_MESH_HAS_UV1 = 1 << 3,
} cellar_mesh_channel;

/* Byte offsets in a vertex. The position is at 0, so 0 stands for an absent channel. */
typedef struct cellar_vertex_offsets {
    uint32_t stride;
    uint32_t normal;
    uint32_t uv0;
    uint32_t color;
    uint32_t tangent;
    uint32_t uv1;
} cellar_vertex_offsets;

cellar_vertex_offsets cellar_mesh_offsets(uint32_t channels);

typedef struct cellar_mesh_view {
    uint32_t channels; /* cellar_mesh_channel */
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t skirt_index_count; /* The last of the indices; only terrain has any. */
    const uint8_t *vertices;
    const uint16_t *indices; /* Front faces run counter-clockwise. */
} cellar_mesh_view;

/* A vertex as the encoder takes it. Quantising first lets the cooker weld what would be equal. */
typedef struct cellar_packed_vertex {
    int32_t position[3]; /* In lattice steps. */
    int8_t normal[4];    /* cellar_mesh_pack_direction(), and two zeros. */
    int32_t uv0[2];      /* In 1 / CELLAR_MESH_UV_STEPS. */
    uint8_t color[4];
    int8_t tangent[4]; /* cellar_mesh_pack_direction(), a zero, and +-127. */
    int32_t uv1[2];
} cellar_packed_vertex;

/* The octahedral form of a direction, with Y at its centre because ground faces up. */
void cellar_mesh_pack_direction(const float direction[3], int8_t out[2]);
void cellar_mesh_unpack_direction(const int8_t packed[2], float out[3]);

typedef struct cellar_mesh_source {
    uint32_t channels;
    int32_t lattice_log2; /* A lattice step is two to this power, in metres. */
    uint32_t vertex_count;
    uint32_t index_count;
    const cellar_packed_vertex *vertices;
    const uint32_t *indices;
} cellar_mesh_source;

/* Makes meshoptimizer write the versions that all its releases read. That is a global setting of
 * its own: call this before threads encode. */
void cellar_mesh_pin_codecs(void);

size_t cellar_mesh_decoded_size(uint32_t channels, uint32_t vertex_count, uint32_t index_count);

/* The room that cellar_mesh_encode() needs, its scratch space included. */
size_t cellar_mesh_encode_bound(const cellar_mesh_source *source);

/* Returns the payload's size. */
size_t cellar_mesh_encode(const cellar_mesh_source *source, void *out);

/* Fills `decoded`, which must be exactly the blob's decoded size; *out points into it. After
 * success every index is in range. */
cellar_format_status cellar_mesh_decode(const void *payload, size_t payload_bytes, void *decoded,
                                        size_t decoded_bytes, cellar_mesh_view *out);

#endif
