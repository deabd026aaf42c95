/* Damaged files, read in this process so that a sanitizer sees our parsers at work. */
#include "cook/import/assimp/mtl_text.h"
#include "cook/import/assimp/obj_text.h"
#include "cook/import/assimp/ply_points.h"
#include "cook/import/assimp/stl_text.h"
#include "tests/cook/import/fixtures.h"

#include <fcntl.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 2000 };

static const char MEMBERS[] =
    "'buffers': [{'byteLength': %zu}], 'scenes': [{'nodes': [0]}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 8}, {'byteStride': 12, 'extensions':"
    " {'EXT_meshopt_compression': {'buffer': 0, 'byteOffset': 8, 'byteLength': %zu, 'count': 4,"
    "  'byteStride': 12, 'mode': 'ATTRIBUTES'}}}],"
    "'accessors': [{'bufferView': 1, 'componentType': 5126, 'type': 'VEC3', 'count': 4},"
    " {'bufferView': 0, 'componentType': 5121, 'type': 'SCALAR', 'count': 6},"
    " {'componentType': 5121, 'type': 'VEC2', 'count': 4, 'sparse': {'count': 2,"
    "  'indices': {'bufferView': 0, 'componentType': 5121}, 'values': {'bufferView': 0}}}],"
    "'meshes': [{'primitives': [{'indices': 1, 'mode': 4, 'material': 0,"
    " 'attributes': {'POSITION': 0, 'COLOR_0': 0, 'TEXCOORD_0': 2}}]}],"
    "'materials': [{'normalTexture': {'index': 0, 'texCoord': 1}, 'emissiveFactor': [1, 0, 0]}],"
    "'textures': [{'source': 0}], 'images': [{'bufferView': 0}], 'skins': [{'joints': [0]}],"
    "'nodes': [{'children': [1, 2], 'scale': [1, 2, 3]}, {'name': 'a_LOD1', 'mesh': 0, 'skin': 0},"
    " {'name': 'a_LOD0', 'mesh': 0, 'extras': {'cellar_id': 1},"
    "  'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0}}}}]";

static void append_chunk(GString *file, const char *type, const void *bytes, size_t size) {
    const uint32_t length = GUINT32_TO_LE(size);
    g_string_append_len(file, (const char *)&length, sizeof(length));
    g_string_append_len(file, type, 4);
    g_string_append_len(file, bytes, (gssize)size);
}

static GString *pack_glb(const json_t *root, const GString *binary) {
    g_autofree char *text = json_dumps(root, JSON_COMPACT);
    GString *file = g_string_new_len("glTF\2\0\0\0\0\0\0\0", 12);
    append_chunk(file, "JSON", text, strlen(text));
    append_chunk(file, "BIN", binary->str, binary->len);
    const uint32_t length = GUINT32_TO_LE(file->len);
    memcpy(file->str + 8, &length, sizeof(length));
    return file;
}

static json_t *make_document(GString *binary) {
    static const float CORNERS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    uint8_t packed[1024];
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof(packed), CORNERS, 4, 12);
    g_string_append_len(binary, "\0\1\2\2\1\3\0\0", 8);
    g_string_append_len(binary, (const char *)packed, (gssize)size);
    g_autofree char *members = g_strdup_printf(MEMBERS, binary->len, size);
    return json_load_file(write_gltf(test_folder(), members), 0, NULL);
}

static json_t *random_value(void) {
    static const char *const VALUES[] = {
        "0",  "1",  "2",    "3",    "5",          "-1",    "0.5",      "5123",     "5126",
        "[]", "{}", "null", "true", "4294967296", "1e300", "\"VEC4\"", "\"MAT4\"", "\"TRIANGLES\"",
    };
    return json_loads(VALUES[g_test_rand_int_range(0, G_N_ELEMENTS(VALUES))], JSON_DECODE_ANY,
                      NULL);
}

static void mutate_json(json_t *value) {
    const bool is_array = json_is_array(value);
    const size_t size = is_array ? json_array_size(value) : json_object_size(value);
    const int chosen = g_test_rand_int_range(0, (int)size);
    void *member = json_object_iter(value);
    for (int i = 0; i < chosen && !is_array; i++) {
        member = json_object_iter_next(value, member);
    }

    json_t *child = is_array ? json_array_get(value, chosen) : json_object_iter_value(member);
    if (json_array_size(child) + json_object_size(child) > 0 && g_test_rand_double() < 0.9) {
        mutate_json(child);
    } else if (is_array) {
        json_array_set_new(value, chosen, random_value());
    } else {
        json_object_iter_set_new(value, member, random_value());
    }
}

static void mutate_bytes(GString *bytes) {
    const int place = g_test_rand_int_range(0, (int)bytes->len);
    if (g_test_rand_double() < 0.2) {
        g_string_truncate(bytes, place);
    } else {
        bytes->str[place] = (char)g_test_rand_int();
    }
}

/* Returns whether it was accepted. */
static bool assert_sound_or_refused(const char *path, const GString *file) {
    /* Written over in place, a longer file would keep its tail in GLib 2.74. */
    unlink(path);
    g_assert_true(g_file_set_contents_full(path, file->str, (gssize)file->len,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_scene) scene = cellar_import_scene(path, NULL, NULL, &error);
    if (scene == NULL) {
        g_assert_cmpint(error->code, <=, CELLAR_IMPORT_ERROR_LIMIT);
        g_assert_true(g_str_has_prefix(error->message, path));
        return false;
    }
    g_assert_true(isfinite(measure(scene).area));
    return true;
}

static void test_a_damaged_glb_is_sound_or_refused(void) {
    const char *path = test_path(test_folder(), "model.glb");
    g_autoptr(GString) binary = g_string_new(NULL);
    g_autoptr(json_t) original = make_document(binary);
    g_autoptr(GString) whole = pack_glb(original, binary);
    g_assert_true(assert_sound_or_refused(path, whole));

    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(json_t) root = json_deep_copy(original);
        g_autoptr(GString) data = g_string_new_len(binary->str, (gssize)binary->len);
        if (round % 4 == 0) {
            mutate_bytes(data);
        } else if (round % 4 != 1) {
            mutate_json(root);
        }
        g_autoptr(GString) file = pack_glb(root, data);
        if (round % 4 == 1) {
            mutate_bytes(file);
        }
        accepted += assert_sound_or_refused(path, file);
    }
    g_assert_cmpint(accepted, >, ROUNDS / 20);
    g_assert_cmpint(accepted, <, ROUNDS / 2);
}

/* Only our own pass runs here: assimp's parser is what the worker process guards against. */
static void test_damaged_obj_text_gives_finite_points(void) {
    const char *path = test_write(test_folder(), "store", "", 0);
    const int store_fd = open(path, O_RDWR);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new("mtllib a.mtl b.mtl\r\nv 1 2 3 1 0 0\nv 1e3 \\\n"
                                               "2 3 2\nv 0 1 0 # top\nvt 0 0\nf 1/1 2/1 -1/1\n");
        mutate_bytes(text);
        g_autoptr(GBytes) exact = g_bytes_new(text->str, text->len);
        g_autoptr(cellar_journal) journal = cellar_journal_new();
        g_autoptr(cellar_import_job) job =
            cellar_import_job_new(path, store_fd, cellar_journal_add, journal);
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(double));
        g_bytes_unref(cellar_obj_prepare(job, exact, points));

        g_assert_true(cellar_import_job_failed(job) || points->len >= 3);
        for (guint i = 0; i < points->len; i++) {
            g_assert_true(isfinite(g_array_index(points, double, i)));
        }
    }
    close(store_fd);
}

typedef GBytes *prepare_function(cellar_import_job *job, GBytes *content, GArray *points);

static void assert_points_survive_damage(prepare_function *prepare, const char *whole) {
    const char *path = test_write(test_folder(), "store", "", 0);
    const int store_fd = open(path, O_RDWR);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new(whole);
        if (round > 0) {
            mutate_bytes(text);
        }
        g_autoptr(GBytes) exact = g_bytes_new(text->str, text->len);
        g_autoptr(cellar_journal) journal = cellar_journal_new();
        g_autoptr(cellar_import_job) job =
            cellar_import_job_new(path, store_fd, cellar_journal_add, journal);
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(double));
        g_bytes_unref(prepare(job, exact, points));
        g_assert_true(round > 0 ? points->len <= 3 * 3 : points->len == 2 * 3);
    }
    close(store_fd);
}

static void test_damaged_ply_and_stl_are_read_within_their_bytes(void) {
#define VERTICES                                                                         \
    " 1.0\nelement vertex 2\nproperty double x\nproperty uchar red\nproperty double y\n" \
    "property double z\nend_header\n"
    assert_points_survive_damage(cellar_ply_prepare,
                                 "ply\nformat ascii" VERTICES "1 2 3 4\r\n\n5e3 6 7 8");
    assert_points_survive_damage(cellar_ply_prepare,
                                 "ply\nformat binary_big_endian" VERTICES
                                 "xxxxxxxxryyyyyyyyzzzzzzzzxxxxxxxxryyyyyyyyzzzzzzzz");
    assert_points_survive_damage(cellar_stl_prepare, "solid\n vertex 1 2 3\r\nvertex 4e2 5 6");
}

static void test_damaged_mtl_text_gives_named_maps(void) {
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new(
            "newmtl a\r\nmap_Kd -s 2 2 -o 1 -clamp on a b.png\n\tbump -bm 2 -imfchan r n.png");
        mutate_bytes(text);
        g_autoptr(GBytes) exact = g_bytes_new(text->str, text->len);
        g_autoptr(GArray) maps = cellar_mtl_maps_new();
        g_bytes_unref(cellar_mtl_prepare("a.mtl", exact, maps));
        for (guint i = 0; i < maps->len; i++) {
            const cellar_mtl_map *map = &g_array_index(maps, cellar_mtl_map, i);
            g_assert_cmpstr(map->name, !=, "");
            g_assert_true(isfinite(map->scale[0] + map->offset[0]));
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mutations/glb", test_a_damaged_glb_is_sound_or_refused);
    g_test_add_func("/mutations/obj", test_damaged_obj_text_gives_finite_points);
    g_test_add_func("/mutations/ply-stl", test_damaged_ply_and_stl_are_read_within_their_bytes);
    g_test_add_func("/mutations/mtl", test_damaged_mtl_text_gives_named_maps);
    return g_test_run();
}
