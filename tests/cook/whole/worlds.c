#include "tests/cook/whole/worlds.h"

#include "cook/export/gltf_writer.h"

static const char *save(const char *folder, const char *name, cellar_gltf *gltf,
                        const cellar_gltf_triangles *triangles,
                        const cellar_gltf_material *material) {
    const cellar_gltf_primitive primitive = {cellar_gltf_add_triangles(gltf, triangles),
                                             cellar_gltf_add_material(gltf, material)};
    cellar_gltf_add_node(gltf, "thing", cellar_gltf_add_mesh(gltf, NULL, &primitive, 1), NULL);
    const char *path = test_path(folder, name);
    g_assert_true(cellar_gltf_save(gltf, path, NULL));
    return path;
}

const char *test_write_box(const char *folder, const char *name, float x, float y, float z) {
    const float positions[] = {0, 0, 0, 0, 0, z, 0, y, 0, 0, y, z,
                               x, 0, 0, x, 0, z, x, y, 0, x, y, z};
    const uint32_t indices[] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3};
    const cellar_gltf_triangles triangles = {
        .vertex_count = 8, .index_count = 36, .positions = positions, .indices = indices};
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const cellar_gltf_material material = cellar_gltf_plain_material("grey");
    return save(folder, name, gltf, &triangles, &material);
}

static uint32_t *grid_indices(int rows, int columns) {
    uint32_t *indices = g_new(uint32_t, 6 * rows * columns);
    for (int i = 0; i < rows * columns; i++) {
        const uint32_t corner = i + i / columns;
        const uint32_t below = corner + columns + 1;
        const uint32_t quad[6] = {corner, below, corner + 1, corner + 1, below, below + 1};
        memcpy(&indices[6 * i], quad, sizeof(quad));
    }
    return indices;
}

const char *test_write_ball(const char *folder, const char *name, int rings, uint32_t rgb) {
    const int columns = 2 * rings;
    const int count = (rings + 1) * (columns + 1);
    g_autofree float *positions = g_new(float, 3 * count);
    g_autofree float *uvs = g_new(float, 2 * count);
    for (int i = 0; i < count; i++) {
        const int ring = i / (columns + 1);
        const float u = uvs[2 * i] = (float)(i % (columns + 1)) / columns;
        const float v = uvs[2 * i + 1] = (float)ring / rings;
        positions[3 * i] = sin(v * G_PI) * sin(2 * u * G_PI);
        positions[3 * i + 1] = cos(v * G_PI) + 1;
        positions[3 * i + 2] = sin(v * G_PI) * cos(2 * u * G_PI);
    }
    g_autofree uint32_t *indices = grid_indices(rings, columns);
    const cellar_gltf_triangles triangles = {.vertex_count = count,
                                             .index_count = 6 * rings * columns,
                                             .positions = positions,
                                             .uvs = {uvs},
                                             .indices = indices};

    enum { SIDE = 128 };
    g_autofree uint32_t *pixels = g_new(uint32_t, SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i] = GUINT32_TO_BE(rgb << 8 | 0xff);
    }
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_material material = cellar_gltf_plain_material("skin");
    material.maps[CELLAR_GLTF_BASE_COLOR] =
        cellar_gltf_map_of(cellar_gltf_add_image(gltf, "skin", SIDE, SIDE, (uint8_t *)pixels));
    return save(folder, name, gltf, &triangles, &material);
}

const char *test_write_hills(const char *folder, const char *name, int side) {
    const int count = (side + 1) * (side + 1);
    g_autofree float *positions = g_new(float, 3 * count);
    for (int i = 0; i < count; i++) {
        const int z = i / (side + 1);
        const int x = i % (side + 1);
        positions[3 * i] = x;
        positions[3 * i + 1] = 8 * sin(x / 23.0) * cos(z / 17.0) + 0.3 * sin(x * 0.9 + z * 1.3);
        positions[3 * i + 2] = z;
    }
    g_autofree uint32_t *indices = grid_indices(side, side);
    const cellar_gltf_triangles triangles = {.vertex_count = count,
                                             .index_count = 6 * side * side,
                                             .positions = positions,
                                             .indices = indices};
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const cellar_gltf_material material = cellar_gltf_plain_material("grass");
    return save(folder, name, gltf, &triangles, &material);
}

const char *test_write_spikes(const char *folder, const char *name, int count) {
    static const float CORNERS[4][3] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 2}, {1, 10, 2}};
    static const uint32_t FACES[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    g_autofree float *positions = g_new(float, 12 * count);
    g_autofree uint32_t *indices = g_new(uint32_t, 12 * count);
    for (int i = 0; i < count; i++) {
        float foot[3] = {g_test_rand_double_range(-500, 500)};
        foot[2] = g_test_rand_double_range(-500, 500);
        for (int k = 0; k < 12; k++) {
            positions[12 * i + k] = foot[k % 3] + CORNERS[k / 3][k % 3];
            indices[12 * i + k] = 4 * i + FACES[k];
        }
    }
    const cellar_gltf_triangles triangles = {.vertex_count = 4 * count,
                                             .index_count = 12 * count,
                                             .positions = positions,
                                             .indices = indices};
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const cellar_gltf_material material = cellar_gltf_plain_material("spike");
    return save(folder, name, gltf, &triangles, &material);
}

const char *test_write_world(const char *things_csv) {
    const char *folder = test_folder();
    test_write_box(folder, "box.glb", 1, 2, 4);
    test_write_ball(folder, "ball.glb", 8, 0x20c040);
    test_write(folder, "things.csv", things_csv, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"box\": \"box.glb\", \"ball\": \"ball.glb\"},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]}]}",
               -1);
    return folder;
}

char *test_scatter(int count, double spread) {
    GString *csv = g_string_new("id,asset,x,y,z,yaw,scale\n");
    for (int i = 0; i < count; i++) {
        const double x = g_test_rand_double_range(-spread, spread);
        const double z = g_test_rand_double_range(-spread, spread);
        const int yaw = g_test_rand_int_range(0, 360);
        g_string_append_printf(csv, "t%d,%s,%.2f,0,%.2f,%d,%.2f\n", i, i % 3 ? "ball" : "box", x, z,
                               yaw, g_test_rand_double_range(1, 2));
    }
    return g_string_free(csv, FALSE);
}

const char *test_cook(const char *source) {
    const char *cooked = test_path(test_folder(), "out");
    json_decref(test_cellar_json("cook", source, "-o", cooked, "--no-cache", NULL));
    return cooked;
}

const GArray *test_export_level(const char *cooked, int level) {
    const char *path = test_path(test_folder(), "export.glb");
    g_autofree char *text = g_strdup_printf("%d", level);
    g_assert_cmpint(test_cellar("export", cooked, "-o", path, "--level", text, NULL).status, ==, 0);
    const test_glb glb = test_glb_read(path);
    return test_glb_triangles(&glb);
}

double test_area(const GArray *triangles) {
    double area = 0;
    for (guint i = 0; i < triangles->len; i++) {
        const test_triangle *source = &g_array_index(triangles, test_triangle, i);
        cellar_triangle triangle;
        for (int k = 0; k < 9; k++) {
            triangle.corners[k / 3].at[k % 3] =
                source->corners[k / 3][k % 3] - source->corners[0][k % 3];
        }
        area += cellar_triangle_area(&triangle);
    }
    return area;
}

cellar_bounds test_bounds(const GArray *triangles) {
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (guint i = 0; i < 3 * triangles->len; i++) {
        cellar_bounds_add_point(&bounds,
                                g_array_index(triangles, test_triangle, i / 3).corners[i % 3]);
    }
    return bounds;
}

static gint compare_lines(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *test_digest(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(entries);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(test_path(folder, name), &bytes, &size, NULL));
        g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, size);
        g_ptr_array_add(lines, g_strdup_printf("%s %s", name, sum));
    }
    g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_add(lines, NULL);
    char *digest = g_strjoinv("\n", (char **)lines->pdata);
    g_test_queue_free(digest);
    return digest;
}
