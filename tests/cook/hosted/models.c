#include "tests/cook/hosted/models.h"

#include "tests/support/support.h"

#include <math.h>
#include <string.h>

void model_add_sheet(cellar_gltf *gltf, sheet shape, uint32_t material) {
    const int side = shape.quads + 1;
    const size_t count = (size_t)side * side;
    g_autofree float *positions = g_new(float, 3 * count);
    g_autofree float *uvs = g_new(float, 2 * count);
    g_autofree float *charted = g_new(float, 2 * count);
    g_autofree float *tangents = g_new(float, 4 * count);
    for (size_t i = 0; i < count; i++) {
        const int row = (int)i / side;
        const float x = shape.corner[0] + shape.width * (float)(i % side) / (float)shape.quads;
        const float z = shape.corner[2] + shape.width * (float)row / (float)shape.quads;
        const float y = shape.corner[1] + shape.relief * sinf(x / 5) * cosf(z / 7);
        memcpy(&positions[3 * i], (float[3]){x, y, z}, 3 * sizeof(float));
        memcpy(&tangents[4 * i], (float[4]){0, 0, 1, -1}, 4 * sizeof(float));
        uvs[2 * i] = (shape.mirrors_u ? -x : x) / 8;
        uvs[2 * i + 1] = z / 8;
        charted[2 * i] = x / 8 + shape.chart;
        charted[2 * i + 1] = z / 8;
    }

    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (int i = 0; i < shape.quads * shape.quads; i++) {
        const uint32_t corner = i + i / shape.quads;
        const uint32_t below = corner + side;
        const uint32_t quad[] = {corner, below, corner + 1, corner + 1, below, below + 1};
        g_array_append_vals(indices, quad, G_N_ELEMENTS(quad));
    }

    const cellar_gltf_triangles triangles = {
        .vertex_count = count,
        .index_count = indices->len,
        .positions = positions,
        .tangents = shape.has_tangents ? tangents : NULL,
        .uvs = {uvs, shape.chart != 0 ? charted : NULL},
        .indices = (const uint32_t *)indices->data,
    };
    const cellar_gltf_primitive primitive = {cellar_gltf_add_triangles(gltf, &triangles), material};
    cellar_gltf_add_node(gltf, NULL, cellar_gltf_add_mesh(gltf, NULL, &primitive, 1), NULL);
}

cellar_gltf_material model_textured(cellar_gltf *gltf, const char *name) {
    const uint8_t pixel[] = {40, 90, 200, 255};
    cellar_gltf_material material = cellar_gltf_plain_material(name);
    material.maps[CELLAR_GLTF_BASE_COLOR] =
        cellar_gltf_map_of(cellar_gltf_add_image(gltf, name, 1, 1, pixel));
    return material;
}

void model_save(cellar_gltf *gltf, const char *folder, const char *name) {
    g_assert_true(cellar_gltf_save(gltf, test_path(folder, name), NULL));
    cellar_gltf_free(gltf);
}

void model_write_json(const char *folder, const char *name, const char *json) {
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    test_write(folder, name, text, -1);
}

void model_write_world(const char *folder, const char *json) {
    model_write_json(folder, "world.json", json);
}
