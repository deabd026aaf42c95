#include "cook/lod/encode.h"

#include "cook/geometry/fans.h"

#include <meshoptimizer.h>

/* One piece's triangles, with their vertices numbered from 0. */
typedef struct piece_builder {
    const cellar_trimesh *mesh;
    uint32_t *local_plus_one; /* For each of the mesh's vertices. */
    uint32_t *vertices;       /* For each of the piece's: which of the mesh's. */
    uint32_t *indices;
    uint32_t vertex_count;
    uint32_t index_count;
    bool keeps_order;
} piece_builder;

static uint32_t paint_of(const cellar_trimesh *mesh, uint32_t triangle) {
    return cellar_trimesh_corner(mesh, triangle, 0)->paint;
}

static float measure_length_per_uv(const piece_builder *piece, int set) {
    const float step = cellar_trimesh_step(piece->mesh);
    double area = 0;
    double uv_area = 0;
    for (uint32_t i = 0; i < piece->index_count; i += 3) {
        cellar_triangle face;
        cellar_triangle uv_face;
        for (uint32_t k = 0; k < 3; k++) {
            const cellar_vertex *vertex =
                &piece->mesh->vertices[piece->vertices[piece->indices[i + k]]];
            const int32_t *uv = set == 0 ? vertex->packed.uv0 : vertex->packed.uv1;
            face.corners[k] = cellar_vertex_position(vertex, step);
            uv_face.corners[k] = (cellar_vec){{(float)uv[0], (float)uv[1], 0}};
        }
        area += cellar_triangle_area(&face);
        uv_area += cellar_triangle_area(&uv_face);
    }
    return uv_area > 0 ? (float)(sqrt(area / uv_area) * CELLAR_MESH_UV_STEPS) : INFINITY;
}

static cellar_loose_blob *make_blob(piece_builder *piece, uint32_t channels) {
    g_autofree uint32_t *indices = g_new(uint32_t, piece->index_count);
    cellar_fans_order(piece->indices, piece->index_count, piece->vertex_count, indices);

    /* The format wants vertices in the order of their first use. */
    g_autofree uint32_t *order = g_new(uint32_t, piece->vertex_count);
    meshopt_optimizeVertexFetchRemap(order, indices, piece->index_count, piece->vertex_count);
    meshopt_remapIndexBuffer(indices, indices, piece->index_count, order);
    g_autofree cellar_packed_vertex *vertices = g_new(cellar_packed_vertex, piece->vertex_count);
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        vertices[order[i]] = piece->mesh->vertices[piece->vertices[i]].packed;
    }

    const cellar_mesh_source source = {
        .channels = channels,
        .lattice_log2 = piece->mesh->lattice_log2,
        .vertex_count = piece->vertex_count,
        .index_count = piece->index_count,
        .vertices = vertices,
        .indices = indices,
    };
    g_autofree void *payload = g_malloc(cellar_mesh_encode_bound(&source));
    const size_t payload_bytes = cellar_mesh_encode(&source, payload);
    return cellar_loose_blob_new(
        CELLAR_BLOB_MESH, payload, payload_bytes,
        cellar_mesh_decoded_size(channels, source.vertex_count, source.index_count));
}

static void finish_piece(piece_builder *piece, const cellar_palette *palette, cellar_encoded *out) {
    cellar_piece record = {
        .paint = piece->mesh->vertices[piece->vertices[0]].paint,
        .triangles = piece->index_count / 3,
    };
    const uint32_t channels = cellar_palette_channels(palette, record.paint);
    const uint32_t uv_channels[2] = {CELLAR_MESH_HAS_UV0, CELLAR_MESH_HAS_UV1};
    for (int set = 0; set < 2; set++) {
        record.length_per_uv[set] =
            (channels & uv_channels[set]) ? measure_length_per_uv(piece, set) : INFINITY;
    }
    g_array_append_val(out->pieces, record);
    g_ptr_array_add(out->blobs, make_blob(piece, channels));

    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        piece->local_plus_one[piece->vertices[i]] = 0;
    }
    piece->vertex_count = 0;
    piece->index_count = 0;
}

static void add_triangle(piece_builder *piece, uint32_t triangle) {
    for (size_t corner = 0; corner < 3; corner++) {
        const uint32_t vertex = piece->mesh->indices[3 * (size_t)triangle + corner];
        if (piece->local_plus_one[vertex] == 0) {
            piece->vertices[piece->vertex_count++] = vertex;
            piece->local_plus_one[vertex] = piece->vertex_count;
        }
        piece->indices[piece->index_count++] = piece->local_plus_one[vertex] - 1;
    }
}

static gint compare_paints(gconstpointer a, gconstpointer b, gpointer mesh) {
    const uint32_t first = paint_of(mesh, *(const uint32_t *)a);
    const uint32_t second = paint_of(mesh, *(const uint32_t *)b);
    return (first > second) - (first < second);
}

static uint32_t *order_by_paint(const cellar_trimesh *mesh) {
    uint32_t *order = g_new(uint32_t, mesh->triangle_count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        order[i] = i;
        is_sorted = is_sorted && (i == 0 || paint_of(mesh, i - 1) <= paint_of(mesh, i));
    }
    if (!is_sorted) {
        g_qsort_with_data(order, (gint)mesh->triangle_count, sizeof(*order), compare_paints,
                          (gpointer)mesh);
    }
    return order;
}

static cellar_encoded encode(const cellar_trimesh *mesh, const cellar_palette *palette,
                             bool keeps_order) {
    cellar_encoded encoded = {
        .pieces = g_array_new(FALSE, FALSE, sizeof(cellar_piece)),
        .blobs = g_ptr_array_new_with_free_func(g_free),
    };
    g_autofree uint32_t *order = order_by_paint(mesh);
    g_autofree uint32_t *local_plus_one = g_new0(uint32_t, mesh->vertex_count);
    g_autofree uint32_t *vertices = g_new(uint32_t, mesh->vertex_count);
    g_autofree uint32_t *indices = g_new(uint32_t, 3 * (size_t)mesh->triangle_count);
    piece_builder piece = {mesh, local_plus_one, vertices, indices, 0, 0, keeps_order};

    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        add_triangle(&piece, order[i]);
        const bool is_full = piece.vertex_count + 3 > CELLAR_MESH_MAX_VERTICES ||
                             piece.index_count == 3 * CELLAR_MESH_MAX_TRIANGLES;
        if (is_full || i + 1 == mesh->triangle_count ||
            paint_of(mesh, order[i + 1]) != paint_of(mesh, order[i])) {
            finish_piece(&piece, palette, &encoded);
        }
    }
    return encoded;
}

cellar_encoded cellar_encode(const cellar_trimesh *mesh, const cellar_palette *palette) {
    return encode(mesh, palette, false);
}

cellar_encoded cellar_encode_merged(const cellar_trimesh *mesh) {
    return encode(mesh, NULL, true);
}

cellar_range cellar_encoded_commit(cellar_encoded *encoded, cellar_draft *draft) {
    const cellar_range range = {cellar_draft_count(draft, CELLAR_PIECES_TAG), encoded->pieces->len};
    for (guint i = 0; i < encoded->pieces->len; i++) {
        cellar_piece piece = g_array_index(encoded->pieces, cellar_piece, i);
        piece.blob = cellar_draft_add_blob(draft, g_steal_pointer(&encoded->blobs->pdata[i]));
        CELLAR_DRAFT_ADD(draft, CELLAR_PIECES_TAG, piece);
    }
    cellar_encoded_clear(encoded);
    return range;
}

void cellar_encoded_clear(cellar_encoded *encoded) {
    g_clear_pointer(&encoded->pieces, g_array_unref);
    g_clear_pointer(&encoded->blobs, g_ptr_array_unref);
}
