/* What is cooked to collide, read back as a game would find it. */
#include "cook/inspect/verify.h"
#include "tests/cook/whole/worlds.h"
#include "tests/support/support.h"

/* One shape at one place. */
typedef struct placed_shape {
    cellar_bounds bounds;
    double volume; /* Positive if it is closed and its fronts face out. */
    uint64_t entity;
    uint32_t blob;
    uint32_t cell;
    cellar_collision_header header;
} placed_shape;

static void place(GArray *found, placed_shape placed, const cellar_collision_view *shape,
                  const cellar_affine *matrix) {
    placed.header = shape->header;
    placed.bounds = CELLAR_BOUNDS_EMPTY;
    for (size_t i = 0; i < shape->header.triangle_count; i++) {
        cellar_affine corners = {0};
        for (size_t k = 0; k < 3; k++) {
            const float *own = &shape->positions[(size_t)3 * shape->indices[3 * i + k]];
            double point[3];
            for (int axis = 0; axis < 3; axis++) {
                corners.m[k][axis] = own[axis];
            }
            cellar_affine_apply(matrix, corners.m[k], point);
            cellar_bounds_add_point(&placed.bounds, point);
        }
        placed.volume += cellar_affine_determinant(&corners) / 6;
    }
    placed.volume *= fabs(cellar_affine_determinant(matrix));
    g_array_append_val(found, placed);
}

static void place_listed(GArray *found, placed_shape placed, const cellar_collision_view *shape,
                         const cellar_draw_list_view *list, const double origin[3]) {
    for (uint32_t i = 0; i < list->group_count; i++) {
        const cellar_draw_group *group = &list->groups[i];
        for (uint32_t k = 0; group->model_id == shape->header.solid_id && k < group->instance_count;
             k++) {
            const cellar_instance_record *instance = &list->instances[group->first_instance + k];
            cellar_affine matrix;
            for (int at = 0; at < 12; at++) {
                matrix.m[at / 4][at % 4] =
                    instance->matrix[at / 4][at % 4] + (at % 4 == 3 ? origin[at / 4] : 0);
            }
            placed.entity = instance->entity_id;
            place(found, placed, shape, &matrix);
        }
    }
}

static void read_cell(const cellar_cooked *cooked, uint32_t index, GArray *found) {
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_cell_record *cell = &manifest->cells[index];
    const uint32_t *blobs = manifest->indices + cell->play_closure.first;
    g_auto(cellar_decoded) list = {0};
    for (uint32_t i = 0; i < cell->play_closure.count; i++) {
        if (manifest->blobs[blobs[i]].kind == CELLAR_BLOB_COLLIDERS) {
            g_assert_true(cellar_cooked_read_blob(cooked, blobs[i], &list, NULL));
        }
    }

    for (uint32_t i = 0; i < cell->play_closure.count; i++) {
        if (manifest->blobs[blobs[i]].kind != CELLAR_BLOB_COLLISION) {
            continue;
        }
        g_auto(cellar_decoded) shape = {0};
        g_assert_true(cellar_cooked_read_blob(cooked, blobs[i], &shape, NULL));
        placed_shape placed = {.blob = blobs[i], .cell = index};
        place_listed(found, placed, &shape.collision, &list.draw_list, cell->origin);
        if (shape.collision.header.solid_id == 0) {
            cellar_affine matrix;
            memcpy(matrix.m, manifest->frames[cell->frame].matrix, sizeof(matrix.m));
            placed.entity = manifest->frames[cell->frame].entity_id;
            place(found, placed, &shape.collision, &matrix);
        }
    }
}

static gint compare_places(gconstpointer a, gconstpointer b) {
    const double first = ((const placed_shape *)a)->bounds.min[0];
    const double second = ((const placed_shape *)b)->bounds.min[0];
    return (first > second) - (first < second);
}

/* From west to east, until the test ends. The world must verify, and its cells hold its shapes. */
static const placed_shape *read_shapes(const char *folder, guint *count) {
    g_assert_cmpint(test_cellar("verify", folder, NULL).status, ==, 0);
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(folder, NULL);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(placed_shape));
    g_test_queue_destroy((GDestroyNotify)g_array_unref, found);
    for (uint32_t i = 0; i < cooked->manifest.cell_count; i++) {
        read_cell(cooked, i, found);
    }
    for (guint i = 0; i < 3 * found->len; i++) {
        const placed_shape *shape = &g_array_index(found, placed_shape, i / 3);
        const cellar_bounds *box = &cooked->manifest.cells[shape->cell].bounds;
        g_assert_cmpfloat(shape->bounds.min[i % 3], >, box->min[i % 3] - 0.001);
        g_assert_cmpfloat(shape->bounds.max[i % 3], <, box->max[i % 3] + 0.001);
    }
    g_array_sort(found, compare_places);
    *count = found->len;
    return (const placed_shape *)found->data;
}

static const placed_shape *expect_shapes(const char *folder, guint expected) {
    guint count = 0;
    const placed_shape *shapes = read_shapes(folder, &count);
    g_assert_cmpuint(count, ==, expected);
    return shapes;
}

static void assert_bounds(const placed_shape *shape, cellar_bounds expected) {
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat_with_epsilon(shape->bounds.min[axis], expected.min[axis], 0.001);
        g_assert_cmpfloat_with_epsilon(shape->bounds.max[axis], expected.max[axis], 0.001);
    }
}

static uint64_t id_of(const char *name) {
    return cellar_hash_name(name, strlen(name));
}

/* Gives the folder a world with one asset, "it". Both texts are JSON with single quotes. */
static const char *write_world(const char *folder, const char *asset, const char *layer,
                               const char *rows) {
    g_autofree char *world = g_strdup_printf(
        "{'assets': {'it': {%s}}, 'layers': [{%s 'name': 'all', 'placements': ['it.csv']}]}", asset,
        layer);
    g_autofree char *csv = g_strconcat("id,asset,x,y,z,sx\n", rows, NULL);
    test_write(folder, "it.csv", csv, -1);
    test_write(folder, "world.json", g_strdelimit(world, "'", '"'), -1);
    return folder;
}

#define AT_ORIGIN "a,it,0,0,0,1\n"

/* An OBJ object: three faces of a tetrahedron whose volume is 4.5. */
#define CORNER(name, x, x_end)                                                 \
    "o " name "\nv " #x " 0 0\nv " #x_end " 0 0\nv " #x " 3 0\nv " #x " 0 3\n" \
    "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\n"

static void test_a_mesh_is_shared_scaled_turned_and_mirrored(void) {
    const char *folder = test_folder();
    test_write_box(folder, "box.glb", 1, 2, 4);
    write_world(folder, "'source': 'box.glb', 'collision': 'mesh', 'scale': 2, 'up': 'z'",
                "'entities': false,", "a,it,10,0,0,-1\nb,it,500,1,0,1\n");
    const char *cooked = test_cook(folder);
    const placed_shape *shapes = expect_shapes(cooked, 2);
    assert_bounds(&shapes[0], (cellar_bounds){{8, 0, -4}, {10, 8, 0}});
    assert_bounds(&shapes[1], (cellar_bounds){{500, 1, -4}, {502, 9, 0}});
    g_assert_cmpuint(shapes[0].blob, ==, shapes[1].blob);
    g_assert_cmpuint(shapes[0].header.kind, ==, CELLAR_COLLISION_RECORD_MESH);
    g_assert_cmpuint(shapes[0].header.vertex_count, ==, 8);
    g_assert_cmpfloat_with_epsilon(shapes[0].volume, 64, 0.001);
    g_assert_cmpuint(shapes[1].entity, ==, id_of("b"));

    test_assert_contains(test_cellar("deps", cooked, NULL).out, "collision it (");
    g_autoptr(json_t) report = test_cellar_json("inspect", cooked, NULL);
    const json_t *asset = json_array_get(json_object_get(report, "assets"), 0);
    g_assert_cmpfloat(test_number(asset, "shapes"), ==, 1);
}

static void test_a_hull_is_bounded_and_close(void) {
    const char *folder = test_folder();
    const char *ball = test_write_ball(folder, "ball.glb", 24, 0xff0000);
    const char *cooked = test_path(folder, "out");
    g_assert_cmpint(test_cellar("cook", ball, "-o", cooked, "--no-cache", NULL).status, ==, 0);
    expect_shapes(cooked, 0);

    const test_run run =
        test_cellar("cook", ball, "-o", cooked, "--no-cache", "--collision", "convex", NULL);
    g_assert_cmpint(run.status, ==, 0);
    const placed_shape *hull = expect_shapes(cooked, 1);
    g_assert_cmpuint(hull->header.kind, ==, CELLAR_COLLISION_RECORD_CONVEX);
    g_assert_cmpuint(hull->header.vertex_count, ==, CELLAR_COLLISION_MAX_HULL_VERTICES);
    g_assert_cmpuint(hull->header.triangle_count, ==, 2 * hull->header.vertex_count - 4);
    const double radius = cellar_bounds_extent(&hull->bounds) / 2;
    g_assert_cmpfloat_with_epsilon(hull->volume / (G_PI * 4 / 3 * pow(radius, 3)), 0.97, 0.04);
}

static void test_nodes_are_hulls_or_meshes_and_flat_hulls_are_meshes(void) {
    const char *folder = test_folder();
    test_write(folder, "hut.obj",
               CORNER("Hut", 0, 3) CORNER("UCX_Hut_01", 0, 3) CORNER("UCX_Hut_02", 5, 8) CORNER(
                   "fence-colonly", 9, 12) "o UCX_Hut_03\nv 20 0 0\nv 21 0 0\nv 21 0 1\nv 20 0 1\n"
                                           "f -1 -2 -3 -4\n",
               -1);
    write_world(folder, "'source': 'hut.obj'", "", AT_ORIGIN);
    const placed_shape *shapes = expect_shapes(test_cook(folder), 3);
    for (int i = 0; i < 2; i++) {
        g_assert_cmpuint(shapes[i].header.kind, ==, CELLAR_COLLISION_RECORD_CONVEX);
        g_assert_cmpfloat_with_epsilon(shapes[i].volume, 4.5, 0.001);
    }
    g_assert_cmpuint(shapes[2].header.kind, ==, CELLAR_COLLISION_RECORD_MESH);
    g_assert_cmpuint(shapes[2].header.triangle_count, ==, 5);
    assert_bounds(&shapes[2], (cellar_bounds){{9, 0, 0}, {21, 3, 3}});

    write_world(folder, "'source': 'hut.obj', 'collision': 'none'", "", AT_ORIGIN);
    expect_shapes(test_cook(folder), 0);
}

static void test_a_scene_collides_node_by_node(void) {
    const char *folder = test_folder();
    test_write(folder, "keep.obj",
               CORNER("UCX_Tower_2_01", 300, 303) CORNER("Tower", 0, 3) CORNER("Tower_2", 300, 303)
                   CORNER("UCX_Tower_01", 1, 4) CORNER("wall-colonly", 5000, 5003),
               -1);
    write_world(folder, "'source': 'keep.obj', 'scene': true", "", AT_ORIGIN);
    const placed_shape *shapes = expect_shapes(test_cook(folder), 3);
    const char *const owners[] = {"a/Tower", "a/Tower_2", "a"};
    const double starts[] = {1, 300, 5000};
    for (int i = 0; i < 3; i++) {
        g_assert_cmpuint(shapes[i].entity, ==, id_of(owners[i]));
        assert_bounds(&shapes[i], (cellar_bounds){{starts[i], 0, 0}, {starts[i] + 3, 3, 3}});
        g_assert_cmpuint(shapes[i].cell, !=, shapes[(i + 1) % 3].cell);
    }

    write_world(folder, "'source': 'keep.obj', 'scene': true, 'collision': 'convex'", "",
                AT_ORIGIN);
    shapes = expect_shapes(test_cook(folder), 2);
    g_assert_cmpuint(shapes[1].entity, ==, id_of("a/Tower_2"));
    g_assert_cmpfloat_with_epsilon(shapes[1].volume, 4.5, 0.001);
}

static void test_big_collision_comes_in_pieces(void) {
    enum { SIDE = 140 };
    const char *folder = test_folder();
    test_write_hills(folder, "hills.glb", SIDE);
    test_write_box(folder, "box.glb", 1, 1, 1);
    const char *const assets[] = {"'source': 'hills.glb', 'collision': 'mesh'",
                                  "'source': 'box.glb', 'collision': 'hills.glb'"};
    for (size_t i = 0; i < G_N_ELEMENTS(assets); i++) {
        write_world(folder, assets[i], "", "a,it,0,0,0,-1\n");
        guint count = 0;
        const placed_shape *shapes = read_shapes(test_cook(folder), &count);
        uint32_t triangles = 0;
        for (guint k = 0; k < count; k++) {
            triangles += shapes[k].header.triangle_count;
            g_assert_cmpuint(shapes[k].entity, ==, id_of("a"));
            g_assert_cmpfloat(shapes[k].bounds.max[0], <=, 0);
            g_assert_cmpfloat(cellar_bounds_size(&shapes[k].bounds, 0), <, 0.6 * SIDE);
            g_assert_cmpint(shapes[k].header.solid_id == 0, ==, i == 0);
        }
        g_assert_cmpuint(triangles, ==, 2 * SIDE * SIDE);
    }
}

static void test_editing_a_file_changes_its_asset_and_no_leaf(void) {
    const char *folder = test_folder();
    const char *cache = test_folder();
    test_write_box(folder, "box.glb", 1, 2, 4);
    write_world(folder, "'source': 'box.glb', 'collision': 'shell.glb'", "",
                AT_ORIGIN "b,it,900,0,0,1\n");
    const char *const outputs[] = {test_path(folder, "old"), test_path(folder, "new")};
    for (int i = 0; i < 2; i++) {
        test_write_box(folder, "shell.glb", 1, 1.0f + 10.0f * (float)i, 1);
        const test_run run = test_cellar("cook", folder, "-o", outputs[i], "--cache", cache, NULL);
        g_assert_cmpint(run.status, ==, 0);
        g_assert_cmpfloat_with_epsilon(expect_shapes(outputs[i], 2)->volume, 1 + 10 * i, 0.001);
    }
    g_assert_cmpstr(test_digest(outputs[1]), ==, test_digest(test_cook(folder)));

    g_autoptr(json_t) diff = test_cellar_json("diff", outputs[0], outputs[1], NULL);
    g_assert_cmpfloat(test_number(diff, "blobs_changed"), ==, 1);
    const json_t *assets = json_object_get(json_object_get(diff, "assets"), "changed");
    g_assert_cmpuint(json_array_size(assets), ==, 1);
}

static void test_verify_finds_a_closure_that_lacks_either_half(void) {
    const char *folder = test_folder();
    test_write_box(folder, "box.glb", 1, 1, 1);
    write_world(folder, "'source': 'box.glb', 'collision': 'mesh'", "'entities': false,",
                AT_ORIGIN);
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(test_cook(folder), NULL);
    cellar_range *closure = (cellar_range *)&cooked->manifest.cells[0].play_closure;
    g_assert_cmpuint(closure->count, ==, 2);

    closure->count = 1;
    const char *const faults[] = {"none of its colliders places", "lacks the shapes"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++, closure->first++) {
        g_autoptr(GPtrArray) problems = cellar_verify(cooked);
        g_assert_cmpuint(problems->len, ==, 1);
        test_assert_contains(problems->pdata[0], faults[i]);
    }
}

static void test_bad_collision_is_explained(void) {
    const char *folder = test_folder();
    const char *box = test_write_box(folder, "box.glb", 1, 1, 1);
    write_world(folder, "'source': 'box.glb', 'kind': 'data', 'collision': 'mesh'", "", AT_ORIGIN);
    const char *const cases[][3] = {
        {box, "hull", "none, mesh, convex"},
        {box, test_path(folder, "lost.obj"), "lost.obj"},
        {box, test_write(folder, "line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", -1),
         "no triangles"},
        {folder, "mesh", "for a single file"},
        {folder, NULL, "data cannot collide"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const test_run run =
            test_cellar("cook", cases[i][0], "-o", test_path(folder, "out"), "--no-cache",
                        cases[i][1] != NULL ? "--collision" : NULL, cases[i][1], NULL);
        g_assert_cmpint(run.status, !=, 0);
        test_assert_contains(run.err, cases[i][2]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/collision/mesh", test_a_mesh_is_shared_scaled_turned_and_mirrored);
    g_test_add_func("/collision/hull", test_a_hull_is_bounded_and_close);
    g_test_add_func("/collision/nodes", test_nodes_are_hulls_or_meshes_and_flat_hulls_are_meshes);
    g_test_add_func("/collision/scene", test_a_scene_collides_node_by_node);
    g_test_add_func("/collision/big", test_big_collision_comes_in_pieces);
    g_test_add_func("/collision/edit", test_editing_a_file_changes_its_asset_and_no_leaf);
    g_test_add_func("/collision/verify", test_verify_finds_a_closure_that_lacks_either_half);
    g_test_add_func("/collision/bad", test_bad_collision_is_explained);
    return g_test_run();
}
