#include "tests/bench/scatter.h"

#include "tests/bench/bench.h"

#include <math.h>
#include <stdint.h>

enum { TREES_PER_FILE = 25000, CROWN_SIDES = 16, PROPS_PER_ROW = 300, PROP_SPACING_M = 10 };

static const double GROUND_PER_TREE_M2 = 80;

#define ONE_LAYER "\"layers\": [{\"name\": \"things\", \"placements\": [\"*.csv\"]}]"

/* Open cones, one above another. */
static void write_tree(const char *folder, const char *name, int tier_count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int tier = 0; tier < tier_count; tier++) {
        const int tip = 1 + tier * (CROWN_SIDES + 1);
        const double radius_m = 3.0 * (tier_count - tier) / tier_count;
        g_string_append_printf(text, "v 0 %d 0\n", tier + 3);
        for (int side = 0; side < CROWN_SIDES; side++) {
            const double angle_rad = 2 * G_PI * side / CROWN_SIDES;
            g_string_append_printf(text, "v %.4f %d %.4f\n", radius_m * cos(angle_rad), tier,
                                   radius_m * sin(angle_rad));
        }
        for (int side = 0; side < CROWN_SIDES; side++) {
            g_string_append_printf(text, "f %d %d %d\n", tip, tip + 1 + (side + 1) % CROWN_SIDES,
                                   tip + 1 + side);
        }
    }
    bench_write(folder, name, text->str);
}

static void write_trees(const char *folder, unsigned file, double reach_m) {
    g_autoptr(GRand) random = g_rand_new_with_seed(file);
    g_autoptr(GString) text = g_string_new("id,asset,x,y,z,yaw,scale\n");
    for (unsigned i = 0; i < TREES_PER_FILE; i++) {
        const char *asset = g_rand_boolean(random) ? "fir" : "spruce";
        const double x = g_rand_double_range(random, -reach_m, reach_m);
        const double z = g_rand_double_range(random, -reach_m, reach_m);
        const int yaw_degrees = g_rand_int_range(random, 0, 360);
        const double scale = g_rand_double_range(random, 0.8, 1.3);
        g_string_append_printf(text, "t%u-%u,%s,%.3f,0,%.3f,%d,%.2f\n", file, i, asset, x, z,
                               yaw_degrees, scale);
    }
    g_autofree char *name = g_strdup_printf("trees%u.csv", file);
    bench_write(folder, name, text->str);
}

void scatter_write_forest(const char *folder, unsigned tree_count) {
    write_tree(folder, "fir.obj", 6);
    write_tree(folder, "spruce.obj", 12);
    for (unsigned file = 0; file < tree_count / TREES_PER_FILE; file++) {
        write_trees(folder, file, sqrt(tree_count * GROUND_PER_TREE_M2) / 2);
    }
    bench_write(folder, "world.json",
                "{\"assets\": {\"fir\": \"fir.obj\", \"spruce\": \"spruce.obj\"}, " ONE_LAYER "}");
}

static void write_box(const char *folder, const char *name, GRand *random) {
    struct {
        float corners[8][3];
        uint8_t indices[36];
    } box = {.indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    for (int axis = 0; axis < 3; axis++) {
        const float size_m = (float)g_rand_double_range(random, 1, 4);
        for (int corner = 0; corner < 8; corner++) {
            box.corners[corner][axis] = (corner >> axis & 1) ? size_m : 0;
        }
    }

    g_autofree char *buffer = g_base64_encode((const guchar *)&box, sizeof(box));
    g_autofree char *text = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 8},"
        " {'bufferView': 1, 'componentType': 5121, 'type': 'SCALAR', 'count': 36}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 96},"
        " {'buffer': 0, 'byteOffset': 96, 'byteLength': 36}],"
        " 'buffers': [{'byteLength': 132, 'uri': 'data:application/octet-stream;base64,%s'}]}",
        buffer);
    bench_write(folder, name, g_strdelimit(text, "'", '"'));
}

void scatter_write_props(const char *folder, unsigned asset_count) {
    g_autofree char *models = g_build_filename(folder, "models", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) rows = g_string_new("asset,x,y,z\n");
    g_autoptr(GString) world = g_string_new("{\"assets\": {");
    for (unsigned i = 0; i < asset_count; i++) {
        g_autofree char *name = g_strdup_printf("prop%u.gltf", i);
        write_box(models, name, random);
        g_string_append_printf(world, "%s\n\"prop%u\": \"models/%s\"", i > 0 ? "," : "", i, name);
        g_string_append_printf(rows, "prop%u,%u,0,%u\n", i, i % PROPS_PER_ROW * PROP_SPACING_M,
                               i / PROPS_PER_ROW * PROP_SPACING_M);
    }
    g_string_append(world, "}, " ONE_LAYER "}");
    bench_write(folder, "props.csv", rows->str);
    bench_write(folder, "world.json", world->str);
}
