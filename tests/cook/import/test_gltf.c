#include "tests/cook/import/fixtures.h"

#include <string.h>

static cellar_scene *import_gltf(const char *members) {
    return import_model(write_gltf(test_folder(), members));
}

static void test_strips_and_fans_keep_their_winding(void) {
    g_autoptr(cellar_scene) strip = import_gltf("'nodes': [{'mesh': 1}]");
    g_assert_cmpuint(measure(strip).triangle_count, ==, 2);
    g_assert_cmpfloat(measure(strip).facing[2], ==, 1);

    g_autoptr(cellar_scene) fan =
        import_gltf("'meshes': [{'primitives': [{'attributes': {'POSITION': 1}, 'mode': 6},"
                    "                           {'attributes': {'POSITION': 1}, 'mode': 1}]}]");
    const uint32_t wanted[] = {1, 2, 0, 2, 3, 0};
    const cellar_scene_primitive *primitive = &fan->meshes[0].primitives[0];
    g_assert_cmpmem(primitive->indices, primitive->triangle_count * 12, wanted, sizeof(wanted));
    g_assert_cmpuint(fan->meshes[0].primitive_count, ==, 1);
    assert_warns(fan, "points and lines");
}

static void test_quantized_and_sparse_accessors_are_expanded(void) {
    g_autoptr(cellar_scene) scene = import_gltf(
        "'accessors': ["
        " {'bufferView': 1, 'byteOffset': 126, 'componentType': 5120, 'type': 'VEC3', 'count': 3},"
        " {'bufferView': 1, 'byteOffset': 126, 'componentType': 5120, 'type': 'VEC3', 'count': 3,"
        "  'normalized': true},"
        " {'componentType': 5123, 'type': 'VEC2', 'count': 3, 'sparse': {'count': 1,"
        "  'indices': {'bufferView': 1, 'byteOffset': 2, 'componentType': 5121},"
        "  'values': {'bufferView': 1}}}],"
        "'meshes': [{'primitives': [{'attributes':"
        " {'POSITION': 0, 'NORMAL': 1, 'COLOR_0': 1, 'TEXCOORD_1': 2}}]}]");
    const cellar_scene_primitive *primitive = &scene->meshes[0].primitives[0];
    g_assert_cmpfloat(primitive->positions[1], ==, 127);
    g_assert_cmpfloat(primitive->positions[2], ==, -128);
    g_assert_cmpfloat(primitive->normals[1], ==, 1);
    g_assert_cmpfloat(primitive->normals[2], ==, -1);
    g_assert_cmpfloat(primitive->colors[3], ==, 1);
    g_assert_null(primitive->uvs[0]);
    const float uvs[] = {0, 0, 0, 0, 0x0100, 0x0302};
    g_assert_cmpmem(primitive->uvs[1], sizeof(uvs), uvs, sizeof(uvs));
}

static void test_transforms_compose_and_instances_multiply(void) {
    g_autoptr(cellar_scene) scene = import_gltf(
        "'nodes': [{'name': 'a', 'translation': [447600.001, 0, 0], 'scale': [2, 2, 2],"
        "           'rotation': [0, 0, 0.5, 0.5], 'children': [1]},"
        " {'name': 'b', 'mesh': 0, 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1], 'extensions':"
        "  {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}]");
    g_assert_cmpuint(scene->node_count, ==, 3);
    const cellar_scene_matrix *matrix = &find_node(scene, "a/b[2]")->matrix;
    g_assert_cmpfloat_with_epsilon(matrix->m[0][3], 447598.001, 1e-9);
    g_assert_cmpfloat_with_epsilon(matrix->m[1][0], 2, 1e-12);
    g_assert_cmpfloat(matrix->m[2][3], ==, 10);
}

static void test_nodes_get_ids_roles_and_properties(void) {
    g_autoptr(cellar_scene) scene = import_gltf(
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'intensity': 0.1}]}},"
        "'scene': 1, 'scenes': [{'nodes': [8]}, {'nodes': [0]}], 'nodes': ["
        " {'name': 'inn', 'children': [1, 2, 3, 4, 5, 6, 7]},"
        " {'name': 'door', 'mesh': 0, 'extras': {'key': 'brass', 'hp': 2.0, 'at': [1, 0.1]}},"
        " {'name': 'door', 'mesh': 0}, {'name': 'x', 'extras': {'cellar_id': 'spawn'}},"
        " {'name': 'UCX_inn', 'mesh': 1}, {'name': 'wall-colonly.001', 'mesh': 1},"
        " {'name': 'lamp', 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
        " {'name': 'eye', 'camera': 0}, {'name': 'elsewhere', 'mesh': 0}]");
    g_assert_cmpuint(scene->node_count, ==, 6);
    const cellar_scene_node *door = find_node(scene, "inn/door");
    g_assert_cmpstr(door->properties[0].key, ==, "at");
    g_assert_cmpstr(find_property(door, "at"), ==, "[1,0.1]");
    g_assert_cmpstr(find_property(door, "hp"), ==, "2");
    g_assert_cmpstr(find_property(door, "key"), ==, "brass");
    g_assert_cmpint(find_node(scene, "inn/door#2")->role, ==, CELLAR_SCENE_ROLE_MESH);
    g_assert_cmpint(find_node(scene, "spawn")->role, ==, CELLAR_SCENE_ROLE_EMPTY);
    g_assert_cmpint(find_node(scene, "inn/UCX_inn")->role, ==, CELLAR_SCENE_ROLE_COLLISION);
    g_assert_cmpint(find_node(scene, "inn/wall-colonly.001")->role, ==,
                    CELLAR_SCENE_ROLE_COLLISION);
    const cellar_scene_node *lamp = find_node(scene, "inn/lamp");
    g_assert_cmpint(lamp->role, ==, CELLAR_SCENE_ROLE_LIGHT);
    g_assert_cmpstr(find_property(lamp, "light_type"), ==, "spot");
    g_assert_cmpstr(find_property(lamp, "light_intensity"), ==, "0.1");
}

static void test_hand_made_levels_fold_into_the_finest(void) {
    g_autoptr(cellar_scene) scene = import_gltf(
        "'nodes': [{'name': 'oak_LOD2', 'mesh': 0, 'translation': [2, 0, 0]},"
        " {'name': 'oak_LOD0', 'mesh': 1}, {'name': 'oak_lod1', 'mesh': 0},"
        " {'name': 'rock', 'mesh': 1}, {'name': 'rock_LOD1', 'mesh': 0},"
        " {'name': 'lone_LOD2', 'mesh': 0},"
        " {'name': 'hut_LOD0', 'children': [7]}, {'name': 'roof_LOD0', 'mesh': 1},"
        " {'name': 'hut_LOD1', 'children': [9]}, {'name': 'roof_LOD1', 'mesh': 0},"
        " {'name': 'mill_LOD0', 'mesh': 1, 'children': [11]}, {'name': 'sail', 'mesh': 1},"
        " {'name': 'mill_LOD1', 'mesh': 0}]");
    g_assert_cmpuint(scene->node_count, ==, 6);
    const cellar_scene_node *oak = find_node(scene, "oak_LOD0");
    g_assert_cmpuint(oak->lod_count, ==, 2);
    g_assert_cmpuint(oak->lods[0].mesh, !=, oak->mesh);
    g_assert_cmpfloat(oak->lods[1].matrix.m[0][3], ==, 2);
    g_assert_cmpuint(find_node(scene, "rock")->lod_count, ==, 1);
    g_assert_cmpuint(find_node(scene, "lone_LOD2")->lod_count, ==, 0);
    g_assert_cmpuint(find_node(scene, "hut_LOD0/roof_LOD0")->lod_count, ==, 1);
    g_assert_cmpuint(find_node(scene, "mill_LOD0")->lod_count, ==, 0);
    assert_warns(scene, "level 1 of \"mill_LOD0\"");
}

static void test_identical_meshes_are_stored_once(void) {
    g_autoptr(cellar_scene) scene =
        import_gltf("'materials': [{}], 'nodes': [{'mesh': 0}, {'mesh': 1}, {'mesh': 2}], 'meshes':"
                    "[{'primitives': [{'attributes': {'POSITION': 0}}]},"
                    " {'primitives': [{'attributes': {'POSITION': 0}}]},"
                    " {'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}]");
    g_assert_cmpuint(scene->mesh_count, ==, 2);
    g_assert_cmpuint(scene->nodes[0].mesh, ==, scene->nodes[1].mesh);
}

static const char MATERIAL_MEMBERS[] =
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
    "'images': [{'uri': 'lost.png'}, {'bufferView': 1}, {'uri': 'data:image/png;base64,AQID'}],"
    "'samplers': [{'wrapS': 33071, 'wrapT': 33648}],"
    "'textures': [{'source': 0, 'sampler': 0, 'extensions': {'EXT_texture_webp': {'source': 1}}},"
    "             {'source': 2}, {'source': 0}],"
    "'materials': [{'name': 'leaf', 'extras': {'wind': 2}, 'alphaMode': 'MASK',"
    " 'doubleSided': true, 'emissiveFactor': [0.5, 0, 0], 'emissiveTexture': {'index': 2},"
    " 'normalTexture': {'index': 1, 'scale': 3},"
    " 'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 4}},"
    " 'pbrMetallicRoughness': {'roughnessFactor': 0.25, 'baseColorTexture': {'index': 0,"
    "  'extensions': {'KHR_texture_transform': {'texCoord': 1, 'scale': [2, 3]}}}}}]";

static void test_materials_keep_their_textures(void) {
    g_autoptr(cellar_scene) scene = import_gltf(MATERIAL_MEMBERS);
    const cellar_scene_material *material = &scene->materials[0];
    g_assert_cmpstr(material->extras, ==, "{\"wind\":2}");
    g_assert_cmpint(material->alpha_mode, ==, CELLAR_SCENE_ALPHA_MASK);
    g_assert_true(material->double_sided);
    g_assert_cmpfloat(material->emissive[0], ==, 2);
    g_assert_cmpfloat(material->roughness, ==, 0.25);
    g_assert_cmpfloat(material->normal_scale, ==, 3);

    const cellar_scene_texture *base = &material->textures[CELLAR_SCENE_SLOT_BASE_COLOR];
    g_assert_cmpuint(scene->images[base->image].size, ==, 256);
    g_assert_cmpuint(base->uv_set, ==, 1);
    g_assert_cmpfloat(base->scale[1], ==, 3);
    g_assert_cmpint(base->wrap_s, ==, CELLAR_SCENE_WRAP_CLAMP);
    g_assert_cmpint(base->wrap_t, ==, CELLAR_SCENE_WRAP_MIRROR);

    const cellar_scene_image *normal =
        &scene->images[material->textures[CELLAR_SCENE_SLOT_NORMAL].image];
    g_assert_cmpmem(normal->bytes, normal->size, "\1\2\3", 3);
    const cellar_scene_image *lost =
        &scene->images[material->textures[CELLAR_SCENE_SLOT_EMISSIVE].image];
    g_assert_true(lost->path == NULL && lost->bytes == NULL);
    assert_warns(scene, "lost.png");
}

static void test_faults_are_refused_with_their_place(void) {
    static const char *const CASES[][2] = {
        {"'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1]}, {'children': [0]}]", "ancestor"},
        {"'nodes': [{'mesh': 7}]", "nodes[0]: it refers to meshes[7]"},
        {"'nodes': [{'mesh': 0, 'scale': [1, 1]}]", "\"scale\" must be a list of 3"},
        {"'extensionsRequired': ['KHR_texture_basisu']", "KHR_texture_basisu"},
        {"'buffers': [{'uri': 'gone.bin', 'byteLength': 304}]", "gone.bin"},
        {"'buffers': [{'uri': 'shapes.bin', 'byteLength': 305}]", "shapes.bin is truncated"},
        {"'bufferViews': [{'buffer': 0, 'byteLength': 35}]", "accessors[0]: it ends at byte 36"},
        {"'bufferViews': [{'buffer': 0, 'byteOffset': 300, 'byteLength': 48}]", "bufferViews[0]"},
        {"'asset': {}", "not glTF 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_refused(write_gltf(test_folder(), CASES[i][0]), CELLAR_IMPORT_ERROR_INVALID,
                       CASES[i][1]);
    }
}

static void test_limits_are_refused(void) {
    assert_refused(write_gltf(test_folder(), "'accessors': [{'componentType': 5126,"
                                             " 'type': 'VEC3', 'count': 400000000}]"),
                   CELLAR_IMPORT_ERROR_LIMIT, "accessors[0]");
    assert_refused(write_gltf(test_folder(), "'nodes': [{'mesh': 0, 'scale': [1e300, 1, 1]}]"),
                   CELLAR_IMPORT_ERROR_LIMIT, "transform");

    g_autoptr(GString) chain = g_string_new("'nodes': [");
    for (int i = 1; i < 5000; i++) {
        g_string_append_printf(chain, "{'children': [%d]},", i);
    }
    g_string_append(chain, "{'mesh': 0}]");
    assert_refused(write_gltf(test_folder(), chain->str), CELLAR_IMPORT_ERROR_LIMIT, "nested");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/gltf/strips-and-fans", test_strips_and_fans_keep_their_winding);
    g_test_add_func("/gltf/accessors", test_quantized_and_sparse_accessors_are_expanded);
    g_test_add_func("/gltf/transforms", test_transforms_compose_and_instances_multiply);
    g_test_add_func("/gltf/nodes", test_nodes_get_ids_roles_and_properties);
    g_test_add_func("/gltf/hand-made-levels", test_hand_made_levels_fold_into_the_finest);
    g_test_add_func("/gltf/identical-meshes", test_identical_meshes_are_stored_once);
    g_test_add_func("/gltf/materials", test_materials_keep_their_textures);
    g_test_add_func("/gltf/faults", test_faults_are_refused_with_their_place);
    g_test_add_func("/gltf/limits", test_limits_are_refused);
    return g_test_run();
}
