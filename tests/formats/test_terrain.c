#include "formats/terrain.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

#include <math.h>

enum { ROUNDS = 60, ALL_FLAGS = 31 };

static cellar_terrain_grid random_grid(uint32_t max_quads) {
    const uint32_t stride = test_random(1, 4);
    cellar_terrain_tile tile = {
        .header_bytes = sizeof(tile),
        .stride = stride,
        .skirt_depth_m = 3,
        .spacing_x_m = 1.5,
        .spacing_z_m = 2.25,
        .height_offset_m = -20,
        .height_scale_m = 0.001,
        .summit_m = 40,
    };
    tile.flags = test_random(0, ALL_FLAGS);
    tile.span_x = test_random(1, stride * max_quads);
    tile.span_z = test_random(1, stride * max_quads);

    void *samples = g_malloc(cellar_terrain_grid_size(&tile));
    g_test_queue_free(samples);
    test_fill_randomly(samples, cellar_terrain_grid_size(&tile));
    return (cellar_terrain_grid){tile, samples};
}

static GBytes *encode(const cellar_terrain_grid *grid) {
    void *payload = g_malloc(cellar_terrain_payload_size(&grid->tile));
    cellar_terrain_encode(grid, payload);
    return g_bytes_new_take(payload, cellar_terrain_payload_size(&grid->tile));
}

static cellar_mesh_view mesh_of(const cellar_terrain_grid *grid) {
    void *decoded = g_malloc(cellar_terrain_mesh_size(&grid->tile));
    g_test_queue_free(decoded);
    return cellar_terrain_mesh(grid, decoded);
}

static const float *vertex_at(const cellar_mesh_view *mesh, uint32_t vertex) {
    g_assert_cmpuint(vertex, <, mesh->vertex_count);
    const size_t stride = cellar_mesh_offsets(mesh->channels).stride;
    return (const float *)(mesh->vertices + vertex * stride);
}

typedef struct face {
    double centre[3];
    double normal[3]; /* As long as the face's area. */
} face;

static face face_at(const cellar_mesh_view *mesh, uint32_t first_index) {
    const float *a = vertex_at(mesh, mesh->indices[first_index]);
    const float *b = vertex_at(mesh, mesh->indices[first_index + 1]);
    const float *c = vertex_at(mesh, mesh->indices[first_index + 2]);
    face found;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        found.centre[i] = ((double)a[i] + b[i] + c[i]) / 3;
        found.normal[i] = ((b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j])) / 2.0;
    }
    return found;
}

static void assert_decodes_to(GBytes *payload, const cellar_terrain_grid *grid) {
    const size_t size = cellar_terrain_grid_size(&grid->tile);
    g_autofree void *samples = g_malloc(size);
    cellar_terrain_grid back;
    g_assert_cmpint(cellar_terrain_decode(g_bytes_get_data(payload, NULL),
                                          g_bytes_get_size(payload), samples, size, &back),
                    ==, CELLAR_FORMAT_OK);
    back.tile.header_bytes = sizeof(back.tile);
    g_assert_cmpmem(&back.tile, sizeof(back.tile), &grid->tile, sizeof(grid->tile));
    const size_t samples_bytes = cellar_terrain_payload_size(&grid->tile) - sizeof(grid->tile);
    g_assert_cmpmem(back.samples, samples_bytes, grid->samples, samples_bytes);
}

static void test_heights_are_lossless(void) {
    for (int round = 0; round < ROUNDS; round++) {
        const cellar_terrain_grid grid = random_grid(CELLAR_TERRAIN_MAX_SIDE - 1);
        g_autoptr(GBytes) payload = encode(&grid);
        g_autoptr(GBytes) later = test_grow_header(payload);
        assert_decodes_to(payload, &grid);
        assert_decodes_to(later, &grid);
    }
}

static void test_the_surface_faces_up_and_covers_the_tile(void) {
    for (int round = 0; round < ROUNDS; round++) {
        const cellar_terrain_grid grid = random_grid(20);
        const cellar_terrain_tile *tile = &grid.tile;
        const cellar_mesh_view mesh = mesh_of(&grid);
        const uint32_t surface_indices = mesh.index_count - mesh.skirt_index_count;
        g_assert_cmpuint(surface_indices, ==, 3 * cellar_terrain_triangles(tile));

        double area = 0;
        for (uint32_t i = 0; i < surface_indices; i += 3) {
            g_assert_cmpfloat(face_at(&mesh, i).normal[1], >, 0);
            area += face_at(&mesh, i).normal[1];
        }
        g_assert_cmpfloat_with_epsilon(
            area, tile->span_x * tile->spacing_x_m * tile->span_z * tile->spacing_z_m, 1e-3);
    }
}

static void test_skirts_hang_outward_from_the_edges_asked_for(void) {
    for (int round = 0; round < ROUNDS; round++) {
        const cellar_terrain_grid grid = random_grid(20);
        const cellar_terrain_tile *tile = &grid.tile;
        const cellar_mesh_view mesh = mesh_of(&grid);
        const double width_m = tile->span_x * tile->spacing_x_m;
        const double depth_m = tile->span_z * tile->spacing_z_m;

        /* In the order of the flags: west, east, north, south. */
        const double edges_m[4] = {0, width_m, 0, depth_m};
        double areas[4] = {0};
        for (uint32_t i = mesh.index_count - mesh.skirt_index_count; i < mesh.index_count; i += 3) {
            const face wall = face_at(&mesh, i);
            const int axis = wall.normal[0] != 0 ? 0 : 2;
            const int side = axis + (wall.normal[axis] > 0);
            g_assert_cmpfloat_with_epsilon(wall.centre[axis], edges_m[side], 1e-4);
            g_assert_cmpfloat(wall.centre[1], <,
                              cellar_terrain_height(&grid, wall.centre[0], wall.centre[2], NULL));
            areas[side] += fabs(wall.normal[axis]);
        }
        for (int side = 0; side < 4; side++) {
            const double wanted = tile->skirt_depth_m * (side < 2 ? depth_m : width_m);
            g_assert_cmpfloat_with_epsilon(areas[side], (tile->flags >> side & 1) * wanted, 0.01);
        }
    }
}

static void test_the_ground_query_lies_on_the_mesh(void) {
    for (int round = 0; round < ROUNDS; round++) {
        const cellar_terrain_grid grid = random_grid(20);
        const cellar_mesh_view mesh = mesh_of(&grid);
        for (uint32_t i = 0; i < mesh.index_count - mesh.skirt_index_count; i += 3) {
            const face ground = face_at(&mesh, i);
            const double area = hypot(hypot(ground.normal[0], ground.normal[1]), ground.normal[2]);
            float normal[3];
            g_assert_cmpfloat_with_epsilon(
                cellar_terrain_height(&grid, ground.centre[0], ground.centre[2], normal),
                ground.centre[1], 1e-3);
            for (int axis = 0; axis < 3; axis++) {
                g_assert_cmpfloat_with_epsilon(normal[axis], ground.normal[axis] / area, 1e-3);
            }
        }
        g_assert_cmpfloat_with_epsilon(cellar_terrain_height(&grid, -1e9, NAN, NULL),
                                       vertex_at(&mesh, 0)[1], 1e-3);
    }
}

static void test_neighbours_agree_on_their_shared_edge(void) {
    enum { QUADS = 4, SIDE = QUADS + 3, MAP_WIDTH = 2 * QUADS + 3 };
    uint16_t map[SIDE][MAP_WIDTH];
    test_fill_randomly(map, sizeof(map));

    cellar_terrain_grid grid = random_grid(1);
    grid.tile.span_x = grid.tile.span_z = QUADS * grid.tile.stride;
    grid.tile.flags = 0;
    cellar_mesh_view meshes[2];
    for (size_t tile = 0; tile < 2; tile++) {
        uint16_t samples[SIDE * SIDE];
        for (size_t row = 0; row < SIDE; row++) {
            memcpy(&samples[row * SIDE], &map[row][tile * QUADS], SIDE * sizeof(uint16_t));
        }
        meshes[tile] = mesh_of(&(cellar_terrain_grid){grid.tile, samples});
    }

    /* All but the position's X, which counts from each tile's own origin. */
    const size_t size = cellar_mesh_offsets(meshes[0].channels).stride - sizeof(float);
    for (uint32_t row = 0; row <= QUADS; row++) {
        g_assert_cmpmem(vertex_at(&meshes[0], row * (QUADS + 1) + QUADS) + 1, size,
                        vertex_at(&meshes[1], row * (QUADS + 1)) + 1, size);
    }
}

static cellar_format_status read_terrain(void *bytes, size_t size) {
    cellar_terrain_tile tile;
    const cellar_format_status status = cellar_terrain_read_tile(bytes, size, &tile);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    g_autofree void *samples = g_malloc(cellar_terrain_grid_size(&tile));
    g_autofree void *decoded = g_malloc(cellar_terrain_mesh_size(&tile));
    cellar_terrain_grid grid;
    g_assert_cmpint(
        cellar_terrain_decode(bytes, size, samples, cellar_terrain_grid_size(&tile), &grid), ==,
        CELLAR_FORMAT_OK);

    const cellar_mesh_view mesh = cellar_terrain_mesh(&grid, decoded);
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        g_assert_true(cellar_floats_are_finite(vertex_at(&mesh, mesh.indices[i]), 3));
    }
    g_assert_true(isfinite(cellar_terrain_height(&grid, 1, 1e30, NULL)));
    return status;
}

static void test_damage_is_refused(void) {
    const cellar_terrain_grid grid = random_grid(5);
    g_autoptr(GBytes) payload = encode(&grid);
    test_every_prefix_is_refused(read_terrain, payload);
    test_mutate_payload(read_terrain, payload, 10000);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/terrain/heights-are-lossless", test_heights_are_lossless);
    g_test_add_func("/terrain/the-surface-faces-up-and-covers-the-tile",
                    test_the_surface_faces_up_and_covers_the_tile);
    g_test_add_func("/terrain/skirts-hang-outward-from-the-edges-asked-for",
                    test_skirts_hang_outward_from_the_edges_asked_for);
    g_test_add_func("/terrain/the-ground-query-lies-on-the-mesh",
                    test_the_ground_query_lies_on_the_mesh);
    g_test_add_func("/terrain/neighbours-agree-on-their-shared-edge",
                    test_neighbours_agree_on_their_shared_edge);
    g_test_add_func("/terrain/damage-is-refused", test_damage_is_refused);
    return g_test_run();
}
