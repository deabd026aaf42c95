#include "formats/mesh_guess.h"

#include "formats/rice.h"

#include <string.h>

enum {
    NUMBER_BYTES = sizeof(int32_t),
    MAX_COMPONENTS = 16,
    BATCH_VERTICES = 4 * CELLAR_RICE_BLOCK,
    /* These two are part of the format, since both sides must remember the same edges. */
    EDGE_SLOTS = 512,
    EDGE_SLOT_STEP = 33,
};

/* Three earlier vertices: an edge's ends, and the corner across it. With no triangle there,
 * `across` is `to`, and the parallelogram folds up into `from`. */
typedef struct guide {
    uint16_t from;
    uint16_t to;
    uint16_t across;
} guide;

/* Goes through the triangles, and gives a guide for each vertex from the second on. */
typedef struct walk {
    const uint16_t *triangle;
    const uint16_t *end;
    uint32_t vertex;
    uint32_t vertex_count;
    uint32_t edges[EDGE_SLOTS]; /* The recent ones: 16 bits of the start, 16 of the far corner. */
} walk;

static void begin_walk(walk *self, const cellar_mesh_view *mesh) {
    self->triangle = mesh->indices;
    self->end = mesh->indices + mesh->index_count;
    self->vertex = 1;
    self->vertex_count = mesh->vertex_count;
    memset(self->edges, 0, sizeof(self->edges));
}

static inline uint32_t *edge_slot(walk *self, uint32_t from, uint32_t to) {
    return &self->edges[(from * EDGE_SLOT_STEP + to) % EDGE_SLOTS];
}

/* Returns how many it gave. The index codec puts a triangle's new vertex last, after the edge that
 * it shares; any other vertex is guessed to be like the one before it. */
static uint32_t walk_on(walk *self, guide out[BATCH_VERTICES]) {
    const uint16_t *at = self->triangle;
    const uint32_t first = self->vertex;
    const uint32_t left = self->vertex_count - first;
    const uint32_t end = first + (left < BATCH_VERTICES ? left : BATCH_VERTICES);

    uint32_t vertex = first;
    while (vertex < end) {
        if (at == self->end || at[0] >= vertex || at[1] >= vertex || at[2] > vertex) {
            const uint16_t before = (uint16_t)(vertex - 1);
            out[vertex - first] = (guide){before, before, before};
            vertex++;
            continue;
        }

        const uint32_t a = at[0];
        const uint32_t b = at[1];
        const uint32_t c = at[2];
        const uint32_t known = *edge_slot(self, b, a);
        const uint32_t across = known >> 16 == b ? known : b;
        /* Unless `c` is new, the next triangle writes over this. That is quicker than a branch. */
        out[vertex - first] = (guide){(uint16_t)a, (uint16_t)b, (uint16_t)across};
        vertex += c == vertex;

        *edge_slot(self, a, b) = a << 16 | c;
        *edge_slot(self, b, c) = b << 16 | a;
        *edge_slot(self, c, a) = c << 16 | b;
        at += 3;
    }

    self->triangle = at;
    self->vertex = end;
    return end - first;
}

/* Where in a vertex a number or a byte lies. Numbers come first. */
typedef struct components {
    uint32_t stride;
    uint32_t number_count;
    uint32_t count;
    uint32_t offsets[MAX_COMPONENTS];
} components;

static void add_components(components *list, uint32_t offset, uint32_t count, uint32_t bytes) {
    for (uint32_t i = 0; i < count && offset != 0; i++) {
        list->offsets[list->count++] = offset + i * bytes;
    }
}

/* The bytes that cellar_packed_vertex keeps zero are none. */
static components list_components(uint32_t channels) {
    const cellar_vertex_offsets at = cellar_mesh_offsets(channels);
    components list = {
        .stride = at.stride, .count = 3, .offsets = {0, NUMBER_BYTES, 2 * NUMBER_BYTES}};
    add_components(&list, at.uv0, 2, NUMBER_BYTES);
    add_components(&list, at.uv1, 2, NUMBER_BYTES);
    list.number_count = list.count;
    add_components(&list, at.normal, 2, 1);
    add_components(&list, at.color, 4, 1);
    add_components(&list, at.tangent, 2, 1);
    add_components(&list, at.tangent != 0 ? at.tangent + 3 : 0, 1, 1);
    return list;
}

typedef struct neighbours {
    const uint8_t *from;
    const uint8_t *to;
    const uint8_t *across;
} neighbours;

static inline neighbours follow(guide by, const uint8_t *vertices, size_t stride) {
    return (neighbours){vertices + by.from * stride, vertices + by.to * stride,
                        vertices + by.across * stride};
}

static inline uint32_t number_at(const uint8_t *vertex, uint32_t offset) {
    uint32_t number = 0;
    memcpy(&number, vertex + offset, NUMBER_BYTES);
    return number;
}

static inline uint32_t guess_number(neighbours near, uint32_t offset) {
    return number_at(near.from, offset) + number_at(near.to, offset) -
           number_at(near.across, offset);
}

/* Half way by the shorter way round, which suits signed and unsigned bytes alike. */
static inline uint8_t guess_byte(neighbours near, uint32_t offset) {
    return (uint8_t)(near.from[offset] + (int8_t)(near.to[offset] - near.from[offset]) / 2);
}

size_t cellar_mesh_misses_bound(uint32_t channels, uint32_t vertex_count) {
    const components list = list_components(channels);
    const size_t block_bytes = list.number_count * cellar_rice_block_bound(32) +
                               (list.count - list.number_count) * cellar_rice_block_bound(8);
    return list.stride + (vertex_count / CELLAR_RICE_BLOCK + 1) * block_bytes +
           CELLAR_RICE_PADDING_BYTES;
}

typedef struct batch {
    uint32_t count;
    guide guides[BATCH_VERTICES];
    int32_t misses[MAX_COMPONENTS][BATCH_VERTICES];
} batch;

static void find_misses(batch *self, const components *list, const uint8_t *vertices,
                        uint32_t first) {
    memset(self->misses, 0, list->count * sizeof(*self->misses));
    for (uint32_t i = 0; i < self->count; i++) {
        const uint8_t *vertex = vertices + (size_t)(first + i) * list->stride;
        const neighbours near = follow(self->guides[i], vertices, list->stride);
        for (uint32_t k = 0; k < list->number_count; k++) {
            const uint32_t offset = list->offsets[k];
            self->misses[k][i] = (int32_t)(number_at(vertex, offset) - guess_number(near, offset));
        }
        for (uint32_t k = list->number_count; k < list->count; k++) {
            const uint32_t offset = list->offsets[k];
            const uint8_t miss = (uint8_t)(vertex[offset] - guess_byte(near, offset));
            self->misses[k][i] = miss - 2 * (miss & 0x80);
        }
    }
}

static inline void restore_number(uint8_t *vertex, neighbours near, uint32_t offset, int32_t miss) {
    const uint32_t number = guess_number(near, offset) + (uint32_t)miss;
    memcpy(vertex + offset, &number, NUMBER_BYTES);
}

static inline void restore_byte(uint8_t *vertex, neighbours near, uint32_t offset, int32_t miss) {
    vertex[offset] = (uint8_t)(guess_byte(near, offset) + (uint32_t)miss);
}

/* Every mesh has a position and a normal, which are quicker outside the loops. */
static void apply_misses(const batch *self, components list, uint8_t *vertices, uint32_t first) {
    const uint32_t count = self->count;
    const uint32_t normal = list.number_count;
    memset(vertices + (size_t)first * list.stride, 0, (size_t)count * list.stride);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *vertex = vertices + (size_t)(first + i) * list.stride;
        const neighbours near = follow(self->guides[i], vertices, list.stride);
        restore_number(vertex, near, 0, self->misses[0][i]);
        restore_number(vertex, near, NUMBER_BYTES, self->misses[1][i]);
        restore_number(vertex, near, 2 * NUMBER_BYTES, self->misses[2][i]);
        restore_byte(vertex, near, 3 * NUMBER_BYTES, self->misses[normal][i]);
        restore_byte(vertex, near, 3 * NUMBER_BYTES + 1, self->misses[normal + 1][i]);
        for (uint32_t k = 3; k < normal; k++) {
            restore_number(vertex, near, list.offsets[k], self->misses[k][i]);
        }
        for (uint32_t k = normal + 2; k < list.count; k++) {
            restore_byte(vertex, near, list.offsets[k], self->misses[k][i]);
        }
    }
}

size_t cellar_mesh_write_misses(const cellar_mesh_view *mesh, uint8_t *out) {
    const components list = list_components(mesh->channels);
    memcpy(out, mesh->vertices, list.stride);
    cellar_rice_writer writer = {.next = out + list.stride};

    walk way;
    begin_walk(&way, mesh);
    while (way.vertex < mesh->vertex_count) {
        const uint32_t first = way.vertex;
        batch next;
        next.count = walk_on(&way, next.guides);
        find_misses(&next, &list, mesh->vertices, first);
        for (uint32_t i = 0; i < next.count; i += CELLAR_RICE_BLOCK) {
            for (uint32_t k = 0; k < list.count; k++) {
                cellar_rice_write(&writer, &next.misses[k][i]);
            }
        }
    }
    return (size_t)(cellar_rice_finish(&writer) - out);
}

bool cellar_mesh_read_misses(const cellar_mesh_view *mesh, const uint8_t *stream, size_t size,
                             uint8_t *vertices) {
    const components list = list_components(mesh->channels);
    if (size < list.stride) {
        return false;
    }
    memcpy(vertices, stream, list.stride);
    cellar_rice_reader reader = {.bytes = stream + list.stride, .size = size - list.stride};

    walk way;
    begin_walk(&way, mesh);
    while (way.vertex < mesh->vertex_count) {
        const uint32_t first = way.vertex;
        batch next;
        next.count = walk_on(&way, next.guides);
        for (uint32_t i = 0; i < next.count; i += CELLAR_RICE_BLOCK) {
            for (uint32_t k = 0; k < list.count; k++) {
                if (!cellar_rice_read(&reader, &next.misses[k][i])) {
                    return false;
                }
            }
        }
        apply_misses(&next, list, vertices, first);
    }
    return true;
}
