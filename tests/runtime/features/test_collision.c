/* Collision from the real cooker, as a game's physics gets it. */
#include "formats/manifest.h"
#include "runtime/host/attachment.h"
#include "runtime/sim/flight.h"
#include "tests/runtime/features/physics.h"

#include <math.h>
#include <string.h>

enum {
    TELEPORTS = 300,
    SERVER_PLAYERS = 64,
    SHAPE_BYTES = 700,
    YARD_SIDE = 12,
    SLOW_DISK = 2 << 20,
    WAGONS = 1100, /* So many that the cooker keeps their mesh as a model of its own. */
};

#define ASSERT_OK(call) g_assert_cmpint((call), ==, CELLAR_OK)

static uint64_t min_memory_of(const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    ASSERT_OK(cellar_world_describe(world, &info));
    return info.min_memory_bytes;
}

static void limit_memory(rig *game, uint64_t spare_bytes) {
    game->settings.memory_bytes = min_memory_of(game->world) + spare_bytes;
    ASSERT_OK(cellar_world_configure(game->world, &game->settings));
}

/* Returns the frames that it waited. */
static int teleport(rig *game, const double position[3]) {
    cellar_pose pose = CELLAR_POSE(.flags = CELLAR_POSE_TELEPORT);
    memcpy(pose.position, position, sizeof(pose.position));
    ASSERT_OK(cellar_viewer_move(game->world, game->viewer, &pose));
    int frames = 0;
    while (cellar_world_ready(game->world, position, 2) < 1) {
        g_assert_cmpint(frames++, <, 5000);
        rig_frame(game);
    }
    return frames;
}

/* It falls while the world streams on, and is stopped by whatever collider is there as it passes.
 */
static double drop(physics *host, const double start[3]) {
    const double step_s = 0.25;
    double height = start[1];
    for (double speed = 0; height > -100;) {
        const double floor = physics_solid_height(host, 0, start[0], start[2]);
        speed += 9.81 * step_s;
        if (height >= floor && height - speed * step_s <= floor) {
            return floor;
        }
        height -= speed * step_s;
        rig_frame(&host->game);
    }
    return height;
}

static void test_a_dropped_body_rests_on_the_drawn_ground(void) {
    g_auto(physics) host = {.shape_bytes = SHAPE_BYTES};
    rig *game = &host.game;
    game->disk_model = (cellar_disk_model){SLOW_DISK, .latency_ms = 30, .fault_share = 0.05};
    game->settings.pixel_error = 30;
    physics_open(&host, town_cook_solid());
    ASSERT_OK(
        cellar_viewer_configure(game->world, game->viewer, &CELLAR_VIEWER_DESC(.range_m = 30)));
    limit_memory(game, TOWN_DATA_BYTES + (2 << 20));

    int waited_count = 0;
    for (int i = 0; i < TELEPORTS; i++) {
        const double x = g_test_rand_double_range(-TOWN_HALF_M, TOWN_HALF_M);
        const double z = g_test_rand_double_range(-TOWN_HALF_M, TOWN_HALF_M);
        const double start[3] = {x, town_height(x, z) + 1, z};
        waited_count += teleport(game, start) > 0;
        g_assert_true(isfinite(physics_solid_height(&host, 0, x, z)));
        const double rest = drop(&host, start);

        uint32_t level = 1;
        double drawn = physics_drawn_height(&host, x, z, &level);
        for (int frames = 0; level > 0; frames++) {
            g_assert_cmpint(frames, <, 5000);
            rig_frame(game);
            drawn = physics_drawn_height(&host, x, z, &level);
        }
        g_assert_cmpfloat_with_epsilon(rest, drawn, 0.01);
        g_assert_cmpuint(game->stats.memory_bytes, <=, game->settings.memory_bytes);

        /* Long enough for the place before to be given up. */
        game->game_s += 2;
        rig_frame(game);
    }
    g_assert_cmpint(waited_count, >, TELEPORTS / 2);
}

typedef struct read_spy {
    cellar_source *folder;
    char *manifest_bytes;
    cellar_manifest manifest;
    uint32_t counts[CELLAR_BLOB_COLLIDERS + 1]; /* By kind: the blobs that were read whole. */
} read_spy;

static cellar_result spy_measure(void *user, const char *file, uint64_t *byte_count) {
    const cellar_source *folder = ((read_spy *)user)->folder;
    return folder->measure(folder->user, file, byte_count);
}

static cellar_result spy_read(void *user, const cellar_read *read) {
    read_spy *spy = user;
    for (uint32_t i = 0; i < spy->manifest.blob_count; i++) {
        const cellar_blob_record *blob = &spy->manifest.blobs[i];
        char pak[CELLAR_PAK_NAME_BYTES];
        cellar_pak_name(&spy->manifest.paks[blob->pak], pak);
        spy->counts[blob->kind] +=
            blob->offset >= read->offset && strcmp(pak, read->file) == 0 &&
            blob->offset + blob->stored_bytes <= read->offset + read->byte_count;
    }
    return spy->folder->read(spy->folder->user, read);
}

/* Blind players on a grid over the town, each a step further at each frame. */
static cellar_stats serve(const char *path, const cellar_host *host, read_spy *spy) {
    gsize size = 0;
    g_assert_true(g_file_get_contents(test_path(path, CELLAR_MANIFEST_NAME), &spy->manifest_bytes,
                                      &size, NULL));
    g_assert_cmpint(cellar_manifest_read(spy->manifest_bytes, size, &spy->manifest), ==,
                    CELLAR_FORMAT_OK);
    spy->folder = cellar_folder_open(path, NULL);
    const cellar_source source =
        CELLAR_STRUCT(cellar_source, .user = spy, .measure = spy_measure, .read = spy_read);
    cellar_world *world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = path, .host = host, .source = &source, .no_workers = true),
        NULL);
    const cellar_settings settings =
        CELLAR_SETTINGS(.memory_bytes = min_memory_of(world) + TOWN_DATA_BYTES + (1 << 20));
    ASSERT_OK(cellar_world_configure(world, &settings));

    for (int i = 0; i < SERVER_PLAYERS; i++) {
        const cellar_viewer_id player =
            cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.blind = true, .range_m = 40));
        const int x = i % 8 * 128 - 440;
        const int z = i / 8 * 128 - 440;
        ASSERT_OK(cellar_viewer_move(world, player, &CELLAR_POSE(.position = {x, 20, z})));
    }
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (int frame = 0; !stats.settled; frame++) {
        g_assert_cmpint(frame, <, 5000);
        ASSERT_OK(cellar_world_update(world, frame / 60.0, 100));
        cellar_world_work(world);
        cellar_world_stats(world, &stats);
        g_assert_cmpuint(stats.memory_bytes, <=, settings.memory_bytes);
    }
    g_assert_false(stats.late);
    cellar_world_close(world);
    cellar_folder_close(spy->folder);
    g_free(spy->manifest_bytes);
    return stats;
}

static bool count_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    ((uint32_t *)user)[shape->kind]++;
    out->bytes = SHAPE_BYTES;
    return true;
}

static void test_blind_players_read_no_mesh_or_texture(void) {
    uint32_t counts[CELLAR_SHAPE_HEIGHTS + 1] = {0};
    read_spy spy = {0};
    const cellar_stats stats =
        serve(town_cook_solid(), &CELLAR_HOST(.user = counts, .build_shape = count_shape), &spy);
    g_assert_cmpuint(spy.counts[CELLAR_BLOB_MESH], ==, 0);
    g_assert_cmpuint(spy.counts[CELLAR_BLOB_MIPS], ==, 0);
    g_assert_cmpuint(spy.counts[CELLAR_BLOB_DRAW_LIST], ==, 0);
    g_assert_cmpuint(stats.mesh_bytes + stats.texture_bytes, ==, 0);

    /* All the huts share one shape, and the boxes of the always-layer another. */
    g_assert_cmpuint(counts[CELLAR_SHAPE_MESH], ==, 1);
    g_assert_cmpuint(counts[CELLAR_SHAPE_CONVEX], ==, 1);
    g_assert_cmpuint(counts[CELLAR_SHAPE_HEIGHTS], ==, 16);
    g_assert_cmpuint(stats.colliders, ==, stats.active_entities + 16);
    g_assert_cmpuint(stats.active_entities, >, 4 * SERVER_PLAYERS);
    g_assert_cmpuint(stats.shape_bytes, ==, 18 * SHAPE_BYTES);
}

static void test_a_host_without_physics_reads_no_collision(void) {
    read_spy spy = {0};
    const cellar_stats solid = serve(town_cook_solid(), NULL, &spy);
    g_assert_cmpuint(spy.counts[CELLAR_BLOB_COLLISION], ==, 0);
    g_assert_cmpuint(solid.colliders, ==, 0);

    const cellar_stats plain = serve(town_cook(), NULL, &spy);
    g_assert_cmpuint(solid.loads, ==, plain.loads);
    g_assert_cmpuint(solid.data_bytes, ==, plain.data_bytes);
}

/* A flat field with a crate, a square of posts, and a hedge that is scenery. */
typedef struct yard {
    const char *folder;
    const char *cooked;
} yard;

static void cook_yard(const yard *self, int gate_x, int ground_y) {
    g_autofree char *world = g_strdup_printf(
        "{'terrain': {'heightmap': 'flat.r16', 'size': [64, 64], 'height': [%d, 50]},"
        " 'assets': {'post': {'source': 'box.obj', 'collision': 'mesh'},"
        "            'crate': {'source': 'box.obj', 'collision': 'convex', 'dynamic': true}},"
        " 'layers': [{'name': 'world', 'placements': ['things.csv']},"
        "            {'name': 'hedge', 'entities': false, 'placements': ['hedge.csv']}]}",
        ground_y);
    test_write(self->folder, "world.json", g_strdelimit(world, "'", '"'), -1);

    g_autoptr(GString) text = g_string_new("id,asset,x,y,z\ncrate,crate,5,0,7\n");
    g_string_append_printf(text, "gate,post,%d,0,9\n", gate_x);
    for (int i = 0; i < YARD_SIDE * YARD_SIDE; i++) {
        g_string_append_printf(text, "p%d,post,%d,0,%d\n", i, 10 + i % YARD_SIDE * 3,
                               10 + i / YARD_SIDE * 3);
    }
    test_write(self->folder, "things.csv", text->str, -1);
    json_decref(test_cellar_json("cook", self->folder, "-o", self->cooked, NULL));
}

static yard make_yard(void) {
    static const uint16_t FLAT[9 * 9];
    const yard self = {test_folder(), test_path(test_folder(), "yard.cooked")};
    test_write(self.folder, "flat.r16", FLAT, sizeof(FLAT));
    test_write(self.folder, "hedge.csv", "id,asset,x,y,z\nbush,post,50,0,50\n", -1);
    test_write(self.folder, "box.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", -1);
    cook_yard(&self, 20, 0);
    return self;
}

static void enter_yard(physics *host, const yard *world) {
    physics_open(host, world->cooked);
    rig_move(&host->game, 30, 2, 30, 1);
    rig_settle(&host->game);
}

static void test_scenery_collides_and_has_no_entity(void) {
    const yard world = make_yard();
    g_auto(physics) host = {0};
    enter_yard(&host, &world);
    g_assert_cmpuint(host.game.stats.active_entities, ==, YARD_SIDE * YARD_SIDE + 2);
    g_assert_cmpuint(host.game.stats.colliders, ==, host.game.stats.active_entities + 2);
    g_assert_cmpfloat_with_epsilon(
        physics_solid_height(&host, cellar_name_id("bush"), 50.25, 50.25), 0.5, 1e-3);
    g_assert_true(physics_find(&host, "crate")->collider.dynamic);
    g_assert_false(physics_find(&host, "gate")->collider.dynamic);

    cellar_asset_shape shape = {0};
    const uint64_t crate = cellar_name_id("crate");
    g_assert_cmpuint(cellar_asset_shapes(host.game.world, crate, &shape, sizeof(shape), 1), ==, 1);
    g_assert_cmpuint(shape.handle, ==, physics_find(&host, "crate")->first_shape);
    g_assert_cmpuint(cellar_asset_shapes(host.game.world, crate, &shape, 1, 1), ==, 0);
    g_assert_false(cellar_collision_shape_unpack(NULL, NULL, NULL));

    rig_move(&host.game, 5000, 2, 30, 1);
    rig_settle(&host.game);
    g_assert_cmpuint(g_hash_table_size(host.bodies), ==, 0);
}

static void test_a_recook_replaces_only_what_it_changed_and_leaves_no_gap(void) {
    const yard world = make_yard();
    g_auto(physics) host = {0};
    enter_yard(&host, &world);
    const uint32_t added_count = host.added_count;

    cook_yard(&world, 25, -1);
    ASSERT_OK(cellar_world_refresh(host.game.world));
    int frames = 0;
    do {
        g_assert_cmpint(frames++, <, 2000);
        host.game.game_s += 0.02;
        host.game.clock_s += 0.02;
        /* With no time, each step takes a frame of its own. */
        ASSERT_OK(cellar_world_update(host.game.world, host.game.game_s, 0));
        cellar_world_work(host.game.world);
        cellar_world_stats(host.game.world, &host.game.stats);
        g_assert_true(isfinite(physics_solid_height(&host, 0, 30.5, 30.25)));
    } while (!host.game.stats.settled);

    g_assert_cmpuint(host.added_count - added_count, ==, 2);
    g_assert_cmpuint(host.removed_count, ==, 2);
    g_assert_cmpfloat(physics_find(&host, "gate")->collider.transform[3], ==, 25);
    g_assert_cmpfloat_with_epsilon(physics_solid_height(&host, 0, 30.5, 30.25), -1, 1e-6);
    g_assert_cmpuint(physics_shape_count(&host), ==, 3);
}

static void test_colliders_follow_what_the_game_does(void) {
    const yard world = make_yard();
    g_auto(physics) host = {0};
    enter_yard(&host, &world);
    rig *game = &host.game;
    const uint64_t crate = cellar_name_id("crate");
    const double far_away[12] = {0, 0, 1, 3000.1, 0, 1, 0, 0.3, -1, 0, 0, 7};
    const physics_body *body = physics_find(&host, "crate");
    ASSERT_OK(cellar_entity_move(game->world, crate, far_away));
    rig_move(game, 3000, 2, 0, 1);
    rig_settle(game);
    g_assert_true(physics_find(&host, "crate") == body);
    g_assert_cmpuint(host.moved_count, ==, 1);
    g_assert_cmpmem(body->collider.transform, sizeof(far_away), far_away, sizeof(far_away));

    ASSERT_OK(cellar_entity_hide(game->world, crate, true));
    rig_frame(game);
    g_assert_null(physics_find(&host, "crate"));
    ASSERT_OK(cellar_world_reset(game->world));
    rig_move(game, 30, 2, 30, 1);
    rig_settle(game);
    g_assert_null(physics_find(&host, "crate"));
    ASSERT_OK(cellar_entity_hide(game->world, crate, false));
    rig_frame(game);
    g_assert_cmpfloat(physics_find(&host, "crate")->collider.transform[3], ==, far_away[3]);

    const double home[3] = {5, 0, 7};
    ASSERT_OK(cellar_world_restore(game->world, NULL, sizeof(cellar_override), 0, NULL));
    g_assert_cmpfloat(cellar_world_ready(game->world, home, 1), <, 1);
    rig_frame(game);
    g_assert_cmpfloat(cellar_world_ready(game->world, home, 1), ==, 1);
    g_assert_cmpfloat(physics_find(&host, "crate")->collider.transform[3], ==, 5);
}

static void test_a_node_keeps_its_place_in_a_moved_entity(void) {
    /* Turned a quarter and doubled, at x = 10. Its node stands 1 along its own X and 3 up. */
    const cellar_dynamic_record entity = {.position = {10, 0, 0},
                                          .linear = {{0, 0, 2}, {0, 2, 0}, {-2, 0, 0}}};
    double node[12] = {0, 0, 2, 10, 0, 2, 0, 6, -2, 0, 0, -2};
    cellar_attachment_follow(&entity, (const double[12]){1, 0, 0, 50, 0, 1, 0, 0, 0, 0, 1, 7},
                             node);
    const double expected[12] = {1, 0, 0, 51, 0, 1, 0, 3, 0, 0, 1, 7};
    for (int i = 0; i < 12; i++) {
        g_assert_cmpfloat_with_epsilon(node[i], expected[i], 1e-12);
    }
}

/* The dynamic "train" is a wagon at each metre along X, over many cells. So are "depot", a scene,
 * and "fence", which collides as one wide file; those two are placed nowhere. */
static const char *cook_train(void) {
    static const float CORNERS[] = {0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                                    0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const char *folder = test_folder();
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_autoptr(GString) roots = g_string_new(NULL);
    for (int i = 0; i < WAGONS; i++) {
        const char *comma = i > 0 ? "," : "";
        g_string_append_printf(nodes, "%s{'name': 'w%d', 'mesh': 0, 'translation': [%d, 0, 0]}",
                               comma, i, i);
        g_string_append_printf(roots, "%s%d", comma, i);
    }
    g_autofree char *model = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [%s]}], 'nodes': [%s],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 12, 'type': 'VEC3',"
        "                'min': [0, 0, 0], 'max': [1, 1, 1]}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 144}],"
        " 'buffers': [{'uri': 'wagon.bin', 'byteLength': 144}]}",
        roots->str, nodes->str);
    char world[] =
        "{'cell_size': 64,"
        " 'assets': {'train': {'source': 'train.gltf', 'collision': 'mesh', 'dynamic': true},"
        "            'depot': {'source': 'train.gltf', 'collision': 'convex', 'scene': true},"
        "            'fence': {'source': 'train.gltf', 'collision': 'train.gltf'}},"
        " 'layers': [{'name': 'world', 'placements': ['things.csv']}]}";
    test_write(folder, "wagon.bin", CORNERS, sizeof(CORNERS));
    test_write(folder, "train.gltf", g_strdelimit(model, "'", '"'), -1);
    test_write(folder, "world.json", g_strdelimit(world, "'", '"'), -1);
    test_write(folder, "things.csv", "id,asset,x,y,z\nexpress,train,0,0,0\n", -1);

    const char *cooked = test_path(folder, "train.cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

static void test_all_the_nodes_of_an_entity_follow_it(void) {
    g_auto(physics) host = {0};
    rig *game = &host.game;
    const uint64_t express = cellar_name_id("express");
    physics_open(&host, cook_train());
    const double far_away[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 9000};
    ASSERT_OK(cellar_entity_move(game->world, express, far_away));
    rig_move(game, WAGONS, 2, 9000, 1);
    rig_settle(game);
    g_assert_cmpuint(game->stats.colliders, ==, WAGONS);
    g_assert_cmpfloat_with_epsilon(physics_solid_height(&host, express, WAGONS - 0.75, 9000.25),
                                   0.5, 1e-3);

    rig_move(game, WAGONS / 2.0, 2, 0, 1);
    rig_settle(game);
    ASSERT_OK(cellar_entity_hide(game->world, express, true));
    rig_frame(game);
    g_assert_cmpuint(game->stats.colliders, ==, 0);
}

static void test_any_held_model_gives_its_shapes(void) {
    g_auto(physics) host = {.game.mount = cook_train()};
    rig *game = &host.game;
    physics_open(&host, make_yard().cooked);
    rig_move(game, 0, 2, 9000, 1);
    g_autofree cellar_asset_shape *shapes = g_new(cellar_asset_shape, WAGONS);
    const char *const names[] = {"train", "depot"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const uint64_t id = cellar_name_id(names[i]);
        g_assert_cmpuint(cellar_asset_shapes(game->world, id, NULL, 0, 0), ==, 0);
        ASSERT_OK(cellar_asset_acquire(game->world, names[i]));
        rig_settle(game);
        g_assert_cmpuint(cellar_asset_shapes(game->world, id, shapes, sizeof(*shapes), WAGONS), ==,
                         WAGONS);
        double sum_m = 0;
        for (int k = 0; k < WAGONS; k++) {
            g_assert_cmpuint(shapes[k].handle, ==, shapes[0].handle);
            sum_m += shapes[k].transform[3];
        }
        g_assert_cmpfloat(sum_m, ==, WAGONS * (WAGONS - 1) / 2.0);
    }

    const uint32_t count_before = physics_shape_count(&host);
    ASSERT_OK(cellar_asset_acquire(game->world, "fence"));
    rig_settle(game);
    const uint32_t piece_count = physics_shape_count(&host) - count_before;
    g_assert_cmpuint(piece_count, >, 1);
    g_assert_cmpuint(cellar_asset_shapes(game->world, cellar_name_id("fence"), NULL, 0, 0), ==,
                     piece_count);
}

static void test_a_shape_past_its_allowance_is_freed_and_named(void) {
    const yard world = make_yard();
    g_auto(physics) host = {.shape_bytes = 100000};
    physics_open(&host, world.cooked);
    rig_move(&host.game, 30, 2, 30, 1);
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    for (int frame = 0; !cellar_world_next_alert(host.game.world, &alert); frame++) {
        g_assert_cmpint(frame, <, 100);
        cellar_world_work(host.game.world);
        host.game.clock_s += 0.02;
        ASSERT_OK(cellar_world_update(host.game.world, 0, 1));
    }
    g_assert_cmpint(alert.kind, ==, CELLAR_ALERT_LOAD_FAILED);
    test_assert_contains(alert.message, "takes 100000 bytes");
    test_assert_contains(alert.message, "shape_allowance");
    g_assert_cmpuint(physics_shape_count(&host), ==, 0);
    g_assert_cmpfloat(cellar_world_ready(host.game.world, (const double[3]){30, 0, 30}, 1), <, 1);

    g_auto(physics) roomy = {.shape_bytes = 100000, .allowance.bytes_per_shape = 100000};
    enter_yard(&roomy, &world);
    g_assert_cmpuint(roomy.game.stats.shape_bytes, ==, 3 * 100000);
    g_assert_cmpuint(roomy.game.stats.data_bytes, >, roomy.game.stats.shape_bytes);

    const cellar_shape_allowance absurd =
        CELLAR_STRUCT(cellar_shape_allowance, .bytes_per_height = CELLAR_MAX_BYTES_PER_ELEMENT + 1);
    cellar_error error = CELLAR_EMPTY(cellar_error);
    const cellar_host greedy = CELLAR_HOST(.shape_allowance = &absurd);
    g_assert_null(
        cellar_world_open(&CELLAR_WORLD_DESC(.path = world.cooked, .host = &greedy), &error));
    g_assert_cmpint(error.code, ==, CELLAR_ERROR_ARGUMENT);
}

static void meddle(physics *host) {
    cellar_world *world = host->game.world;
    g_assert_cmpint(cellar_world_update(world, 1e6, 1), ==, CELLAR_ERROR_MISUSE);
    g_assert_cmpint(cellar_world_reset(world), ==, CELLAR_ERROR_MISUSE);
    g_assert_cmpint(cellar_world_work(world), ==, CELLAR_ERROR_MISUSE);
    g_assert_cmpint(cellar_viewer_remove(world, host->game.viewer), ==, CELLAR_ERROR_MISUSE);
    g_assert_cmpfloat(cellar_world_ready(world, (const double[3]){9000, 0, 0}, 1), ==, 0);
    cellar_world_close(world);
}

static void test_the_hook_cannot_change_the_world(void) {
    const yard world = make_yard();
    g_auto(physics) host = {.on_build = meddle};
    enter_yard(&host, &world);
    g_assert_cmpuint(physics_shape_count(&host), ==, 3);
    g_assert_nonnull(physics_find(&host, "crate"));
}

static bool append_bytes(void *user, const void *bytes, size_t byte_count) {
    g_byte_array_append(user, bytes, (guint)byte_count);
    return true;
}

static void test_a_replay_loads_the_collision_too(void) {
    const yard world = make_yard();
    GByteArray *trace = g_byte_array_new();
    const cellar_trace_sink sink =
        CELLAR_STRUCT(cellar_trace_sink, .user = trace, .write = append_bytes);
    physics host = {.game.trace = &sink, .allowance.bytes_per_shape = 1 << 20};
    enter_yard(&host, &world);
    const cellar_stats played = host.game.stats;
    physics_close(&host);

    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(trace);
    g_autoptr(cellar_recording) recording = cellar_recording_new("trace", bytes, NULL);
    const cellar_stream_options options = {.settings = CELLAR_EMPTY(cellar_settings)};
    const cellar_flight_desc desc = {.path = "trace",
                                     .options = &options,
                                     .recording = recording,
                                     .disk = CELLAR_DISK_DEFAULT_MODEL};
    g_auto(cellar_flight_log) log = {0};
    g_assert_true(cellar_flight_run(&desc, &log, NULL));
    g_assert_cmpuint(log.loads, ==, played.loads);
    g_assert_cmpuint(log.memory_end, >, 3 << 20);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/collision/a-dropped-body-rests-on-the-drawn-ground",
                    test_a_dropped_body_rests_on_the_drawn_ground);
    g_test_add_func("/collision/blind-players-read-no-mesh-or-texture",
                    test_blind_players_read_no_mesh_or_texture);
    g_test_add_func("/collision/a-host-without-physics-reads-none",
                    test_a_host_without_physics_reads_no_collision);
    g_test_add_func("/collision/scenery-collides-and-has-no-entity",
                    test_scenery_collides_and_has_no_entity);
    g_test_add_func("/collision/a-recook-replaces-only-what-it-changed",
                    test_a_recook_replaces_only_what_it_changed_and_leaves_no_gap);
    g_test_add_func("/collision/colliders-follow-the-game",
                    test_colliders_follow_what_the_game_does);
    g_test_add_func("/collision/a-node-keeps-its-place",
                    test_a_node_keeps_its_place_in_a_moved_entity);
    g_test_add_func("/collision/all-the-nodes-of-an-entity-follow-it",
                    test_all_the_nodes_of_an_entity_follow_it);
    g_test_add_func("/collision/any-held-model-gives-its-shapes",
                    test_any_held_model_gives_its_shapes);
    g_test_add_func("/collision/a-shape-past-its-allowance-is-freed",
                    test_a_shape_past_its_allowance_is_freed_and_named);
    g_test_add_func("/collision/the-hook-cannot-change-the-world",
                    test_the_hook_cannot_change_the_world);
    g_test_add_func("/collision/a-replay-loads-it-too", test_a_replay_loads_the_collision_too);
    return g_test_run();
}
