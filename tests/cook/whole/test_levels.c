/* Coarse levels are honest, closed, and look like what they stand for. */
#include "tests/cook/whole/worlds.h"

#include "cook/geometry/bvh.h"
#include "cook/lod/limits.h"

#include <stb_image_write.h>

enum { LATTICE_LOG2 = -10 };

static cellar_trimesh *weld(const GArray *triangles) {
    cellar_trimesh_builder builder = cellar_trimesh_begin(LATTICE_LOG2, triangles->len);
    for (guint i = 0; i < 3 * triangles->len; i++) {
        const double *at = g_array_index(triangles, test_triangle, i / 3).corners[i % 3];
        cellar_vertex vertex = {0};
        cellar_vertex_place(&vertex, (cellar_vec){{at[0], at[1], at[2]}}, ldexpf(1, LATTICE_LOG2));
        cellar_trimesh_add_corner(&builder, &vertex);
    }
    return cellar_trimesh_finish(&builder);
}

/* By area, on triangles picked at random. */
static double share_within(const cellar_trimesh *authored, const GArray *level, double error_m) {
    g_autoptr(cellar_trimesh) mesh = weld(level);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    double near = 0;
    double all = 0;
    for (uint32_t i = 0; i < 3000; i++) {
        const uint32_t index = g_test_rand_int_range(0, authored->triangle_count);
        const cellar_triangle triangle =
            cellar_trimesh_triangle(authored, index, cellar_trimesh_step(authored));
        const cellar_vec point = cellar_triangle_point(&triangle, cellar_triangle_spread(i));
        const double area = cellar_triangle_area(&triangle);
        near += cellar_bvh_nearest(bvh, point).distance <= error_m + 0.002 ? area : 0;
        all += area;
    }
    return near / all;
}

static void assert_honest_levels(const char *source, size_t least_levels) {
    const char *cooked = test_cook(source);
    g_autoptr(json_t) report = test_cellar_json("inspect", cooked, NULL);
    const json_t *levels = json_object_get(report, "levels");
    g_assert_cmpuint(json_array_size(levels), >=, least_levels);

    g_autoptr(cellar_trimesh) authored = weld(test_export_level(cooked, 0));
    const GArray *coarse = NULL;
    for (size_t i = 1; i < json_array_size(levels); i++) {
        const double error_m = test_number(json_array_get(levels, i), "error");
        coarse = test_export_level(cooked, (int)i);
        g_assert_cmpfloat(share_within(authored, coarse, error_m), >=, 0.99);
        g_assert_cmpfloat(error_m, <, 20);
    }
    g_assert_cmpuint(coarse->len, <, authored->triangle_count / 3);
}

static void test_errors_of_a_cut_model_are_honest(void) {
    assert_honest_levels(test_write_hills(test_folder(), "hills.glb", 280), 3);
}

static void test_errors_of_a_crowd_are_honest(void) {
    g_autofree char *csv = test_scatter(3000, 500);
    assert_honest_levels(test_write_world(csv), 3);
}

/* Adds 1 for each edge of the cell, and takes 1 from the same edge run backward. */
static void count_edges(const cellar_cooked *cooked, const cellar_cell_record *cell,
                        cellar_numbering *edges, GArray *balance) {
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_range parts =
        manifest->geometries[manifest->indices[cell->geometries.first]].parts;
    for (uint32_t i = 0; i < parts.count; i++) {
        g_auto(cellar_decoded) content = {0};
        g_assert_true(
            cellar_cooked_read_blob(cooked, manifest->parts[parts.first + i].mesh, &content, NULL));
        const cellar_mesh_view *mesh = &content.mesh;
        const size_t stride = cellar_mesh_offsets(mesh->channels).stride;
        for (uint32_t k = 0; k < mesh->index_count; k++) {
            const uint8_t *from = mesh->vertices + stride * mesh->indices[k];
            const uint8_t *to = mesh->vertices + stride * mesh->indices[k - k % 3 + (k + 1) % 3];
            const bool is_forward = memcmp(from, to, sizeof(cellar_vec)) < 0;
            cellar_vec ends[2];
            memcpy(&ends[!is_forward], from, sizeof(cellar_vec));
            memcpy(&ends[is_forward], to, sizeof(cellar_vec));
            const uint32_t edge = cellar_numbering_add(edges, ends);
            g_array_set_size(balance, edges->count);
            g_array_index(balance, int, edge) += is_forward ? 1 : -1;
        }
    }
}

static void count_random_cut(const cellar_cooked *cooked, uint32_t index, cellar_numbering *edges,
                             GArray *balance) {
    const cellar_cell_record *cell = &cooked->manifest.cells[index];
    if (cell->level == 0 || (index > 0 && g_test_rand_bit())) {
        count_edges(cooked, cell, edges, balance);
        return;
    }
    for (uint32_t i = 0; i < cell->children.count; i++) {
        count_random_cut(cooked, cell->children.first + i, edges, balance);
    }
}

static void test_any_mix_of_levels_is_closed(void) {
    enum { SIDE = 280 };
    const char *folder = test_cook(test_write_hills(test_folder(), "hills.glb", SIDE));
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(folder, NULL);
    g_assert_cmpuint(cooked->manifest.cells[0].level, >=, 2);

    for (int round = 0; round < 4; round++) {
        g_auto(cellar_numbering) edges = cellar_numbering_make(2 * sizeof(cellar_vec), 0);
        g_autoptr(GArray) balance = g_array_new(FALSE, TRUE, sizeof(int));
        count_random_cut(cooked, 0, &edges, balance);
        int open_edges = 0;
        for (guint i = 0; i < balance->len; i++) {
            open_edges += g_array_index(balance, int, i) != 0;
        }
        g_assert_cmpint(open_edges, ==, 4 * SIDE);
    }
}

static double area_from_above(const cellar_mesh_view *mesh, double color_sum[3]) {
    const cellar_vertex_offsets at = cellar_mesh_offsets(mesh->channels);
    double area = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        cellar_triangle triangle;
        for (int k = 0; k < 3; k++) {
            memcpy(&triangle.corners[k], mesh->vertices + at.stride * mesh->indices[i + k],
                   sizeof(cellar_vec));
        }
        const double shown = fmax(cellar_triangle_cross(&triangle).at[1] / 2, 0);
        for (int k = 0; k < 3; k++) {
            color_sum[k] += shown * mesh->vertices[at.stride * mesh->indices[i] + at.color + k];
        }
        area += shown;
    }
    return area;
}

static void test_a_far_forest_keeps_its_cover_and_colour(void) {
    enum { TREES = 20000 };
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < TREES; i++) {
        const int x = g_test_rand_int_range(2, 1000);
        g_string_append_printf(csv, "ball,%d,0,%d\n", x, g_test_rand_int_range(2, 1000));
    }
    g_autoptr(cellar_cooked) cooked =
        cellar_cooked_open(test_cook(test_write_world(csv->str)), NULL);
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_cell_record *root = manifest->cells;
    g_assert_true(root->flags & CELLAR_CELL_RECORD_PROXY);
    g_assert_cmpuint(root->triangles, <=, CELLAR_CELL_MAX_TRIANGLES);

    double area = 0;
    double color[3] = {0};
    for (uint32_t i = 0; i < root->closure.count; i++) {
        const uint32_t blob = manifest->indices[root->closure.first + i];
        g_assert_cmpint(manifest->blobs[blob].kind, ==, CELLAR_BLOB_MESH);
        g_auto(cellar_decoded) content = {0};
        g_assert_true(cellar_cooked_read_blob(cooked, blob, &content, NULL));
        area += area_from_above(&content.mesh, color);
    }
    g_assert_cmpfloat_with_epsilon(area / (TREES * G_PI), 1, 0.25);
    g_assert_cmpfloat_with_epsilon(color[0] / area, 0x20, 3);
    g_assert_cmpfloat_with_epsilon(color[1] / area, 0xc0, 3);
    g_assert_cmpfloat_with_epsilon(color[2] / area, 0x40, 3);
}

static const GArray *export_coarsest(const char *cooked) {
    return test_export_level(cooked, UINT8_MAX);
}

static void test_a_forest_in_one_mesh_keeps_its_cover(void) {
    const char *cooked = test_cook(test_write_spikes(test_folder(), "spikes.glb", 14000));
    const GArray *coarse = export_coarsest(cooked);
    const GArray *fine = test_export_level(cooked, 0);
    g_assert_cmpuint(coarse->len, <, fine->len * 2 / 3);
    g_assert_cmpfloat_with_epsilon(test_area(coarse) / test_area(fine), 1, 0.25);
}

/* Leaves that do not touch, on a spiral within 1 m of the origin. */
static void write_fern(const char *folder, const char *name) {
    enum { LEAVES = 60 };
    g_autoptr(GString) obj = g_string_new(NULL);
    for (int i = 0; i < LEAVES; i++) {
        const double radius = sqrt((i + 0.5) / LEAVES);
        const double x = radius * cos(2.4 * i);
        const double z = radius * sin(2.4 * i);
        const double y = i * 7 % 10 / 10.0;
        g_string_append_printf(obj, "v %f %f %f\nv %f %f %f\nv %f %f %f\nf -3 -2 -1\n", x, y, z,
                               x + 0.3 * cos(i), y, z + 0.3 * sin(i), x - 0.3 * sin(i), y + 0.3,
                               z + 0.3 * cos(i));
    }
    test_write(folder, name, obj->str, -1);
}

/* Of slanting rays at a square of ground from the origin. */
static int count_hidden_rays(const GArray *triangles, float side_m) {
    g_autoptr(cellar_trimesh) mesh = weld(triangles);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    int hidden = 0;
    for (int i = 0; i < 30000; i++) {
        const cellar_vec ground = {
            {g_test_rand_double_range(0, side_m), 0, g_test_rand_double_range(0, side_m)}};
        const cellar_vec upward = cellar_vec_unit((cellar_vec){{cosf(i), 0.5f, sinf(i)}});
        hidden += cellar_bvh_cast(bvh, ground, upward, -1, 50).triangle != CELLAR_NO_INDEX;
    }
    return hidden;
}

static void test_far_foliage_hides_as_much_ground(void) {
    enum { ROW = 40, SPACING_M = 8 };
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < ROW * ROW; i++) {
        g_string_append_printf(csv, "fern,%d,0,%d\n", i % ROW * SPACING_M + 4,
                               i / ROW * SPACING_M + 4);
    }
    const char *folder = test_folder();
    write_fern(folder, "fern.obj");
    test_write(folder, "ferns.csv", csv->str, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"fern\": \"fern.obj\"},"
               " \"layers\": [{\"name\": \"ferns\", \"placements\": \"ferns.csv\"}]}",
               -1);

    const char *cooked = test_cook(folder);
    const GArray *fine = test_export_level(cooked, 0);
    const GArray *coarse = export_coarsest(cooked);
    g_assert_cmpuint(coarse->len, <, fine->len / 4);
    const double hidden = count_hidden_rays(coarse, ROW * SPACING_M);
    g_assert_cmpfloat_with_epsilon(hidden / count_hidden_rays(fine, ROW * SPACING_M), 1, 0.3);
}

/* Cards whose picture is a green leaf beside a black twig, which crosses their middle. */
static void write_bush(const char *folder) {
    enum { CARDS = 400, SIDE = 32, LEAF_END = 10, TWIG_END = 12 };
    uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i] = GUINT32_TO_BE((i % SIDE < LEAF_END ? 0x20c04000U : 0) |
                                  (i % SIDE < TWIG_END ? 0xffU : 0));
    }
    g_assert_true(stbi_write_png(test_path(folder, "leaf.png"), SIDE, SIDE, 4, pixels, 4 * SIDE));
    test_write(folder, "bush.mtl", "newmtl leaf\nmap_Kd leaf.png\nmap_d leaf.png\n", -1);

    g_autoptr(GString) obj = g_string_new("mtllib bush.mtl\nusemtl leaf\nvt 0 0\nvt 0 1\nvt 1 0\n");
    for (int i = 0; i < CARDS; i++) {
        const int x = i % 20;
        const int z = i / 20;
        g_string_append_printf(obj, "v %d 0 %d\nv %d 0 %d.9\nv %d.9 0 %d\nf -3/1 -2/2 -1/3\n", x, z,
                               x, z, x, z);
    }
    test_write(folder, "bush.obj", obj->str, -1);
}

static void test_a_twig_on_every_card_darkens_no_level(void) {
    const char *folder = test_folder();
    write_bush(folder);
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < 70 * 70; i++) {
        g_string_append_printf(csv, "bush,%d,0,%d\n", i % 70 * 24, i / 70 * 24);
    }
    test_write(folder, "bushes.csv", csv->str, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"bush\": \"bush.obj\"},"
               " \"layers\": [{\"name\": \"bushes\", \"placements\": \"bushes.csv\"}]}",
               -1);

    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(test_cook(folder), NULL);
    int baked_count = 0;
    for (uint32_t i = 0; i < cooked->manifest.blob_count; i++) {
        g_auto(cellar_decoded) content = {0};
        g_assert_true(cellar_cooked_read_blob(cooked, i, &content, NULL));
        if (cooked->manifest.blobs[i].kind == CELLAR_BLOB_MESH &&
            (content.mesh.channels & CELLAR_MESH_HAS_COLOR)) {
            double color[3] = {0};
            const double area = area_from_above(&content.mesh, color);
            g_assert_cmpfloat_with_epsilon(color[1] / area, 0xb4, 24);
            baked_count++;
        }
    }
    g_assert_cmpint(baked_count, >, 0);
}

static void test_a_long_road_neither_vanishes_nor_breaks(void) {
    enum { TILES = 500, SIDE_M = 20 };
    g_autoptr(GString) csv = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < TILES; i++) {
        g_string_append_printf(csv, "box,%d,0,0\n", SIDE_M * i);
    }
    const char *world = test_write_world(csv->str);
    test_write_box(world, "box.glb", SIDE_M, 0.5f, SIDE_M);
    const GArray *coarse = export_coarsest(test_cook(world));
    g_assert_cmpuint(coarse->len, <=, 2 * TILES);

    g_autoptr(cellar_trimesh) mesh = weld(coarse);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    for (int i = 0; i < 10 * TILES * SIDE_M; i++) {
        const cellar_vec above = {{(float)i / 10 + 0.03f, 9, 10.1f}};
        g_assert_cmpuint(cellar_bvh_cast(bvh, above, (cellar_vec){{0, -1, 0}}, 0, 20).triangle, !=,
                         CELLAR_NO_INDEX);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/levels/honest/cut-model", test_errors_of_a_cut_model_are_honest);
    g_test_add_func("/levels/honest/crowd", test_errors_of_a_crowd_are_honest);
    g_test_add_func("/levels/closed", test_any_mix_of_levels_is_closed);
    g_test_add_func("/levels/forest", test_a_far_forest_keeps_its_cover_and_colour);
    g_test_add_func("/levels/forest-in-one-mesh", test_a_forest_in_one_mesh_keeps_its_cover);
    g_test_add_func("/levels/foliage", test_far_foliage_hides_as_much_ground);
    g_test_add_func("/levels/cut-out-colour", test_a_twig_on_every_card_darkens_no_level);
    g_test_add_func("/levels/road", test_a_long_road_neither_vanishes_nor_breaks);
    return g_test_run();
}
