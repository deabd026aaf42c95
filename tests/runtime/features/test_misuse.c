/* Every public function is given what it must refuse, and the world must be none the worse. */
#include "tests/runtime/features/rig.h"
#include "tests/runtime/features/yard.h"

#include <math.h>

/* Each trial spoils some of these. */
typedef struct arguments {
    cellar_world *world;
    cellar_viewer_id viewer;
    cellar_cell_id cell;
    uint64_t entity;
    uint64_t asset;
    const char *name;
    uint32_t index;
    double number;
    bool has_pointers;
} arguments;

/* What a call is open to. */
enum { WORLD = 1, CHANGE = 2 | WORLD, ID = 4 | WORLD, POINTER = 8, NUMBER = 16, DYNAMIC = 32 };

#define FAILS(call) ((call) != CELLAR_OK)
#define POINT(...) (a->has_pointers ? (__VA_ARGS__) : NULL)
#define OUT(type) POINT(&CELLAR_EMPTY(type))
#define TRANSFORM \
    { 1, 0, 0, a->number, 0, 1, 0, 0, 0, 0, 1, 0 }

/* A row says whether the call was refused. */
/* clang-format off */
#define CALLS(X) \
    X(reset, CHANGE, FAILS(cellar_world_reset(a->world))) \
    X(update, CHANGE | NUMBER, FAILS(cellar_world_update(a->world, 1e6 + a->number, 1))) \
    X(work, CHANGE, FAILS(cellar_world_work(a->world))) \
    X(refresh, CHANGE, FAILS(cellar_world_refresh(a->world))) \
    X(poll, CHANGE, !cellar_world_poll(a->world)) \
    X(refusal, WORLD, cellar_world_refusal(a->world) == NULL) \
    X(flush_trace, CHANGE, FAILS(cellar_world_flush_trace(a->world))) \
    X(finish, CHANGE | ID, FAILS(cellar_world_finish(a->world, a->entity, true))) \
    X(configure, CHANGE | NUMBER, FAILS(cellar_world_configure(a->world, \
      &CELLAR_SETTINGS(.fade_s = a->number)))) \
    X(settings, WORLD | POINTER, FAILS(cellar_world_settings(a->world, OUT(cellar_settings)))) \
    X(viewer_add, CHANGE | NUMBER, cellar_viewer_add(a->world, &CELLAR_VIEWER_DESC(.range_m = \
      a->number)) == 0) \
    X(viewer_configure, CHANGE | ID | NUMBER, FAILS(cellar_viewer_configure(a->world, a->viewer, \
      &CELLAR_VIEWER_DESC(.range_m = a->number)))) \
    X(viewer_move, CHANGE | ID | POINTER | NUMBER, FAILS(cellar_viewer_move(a->world, a->viewer, \
      POINT(&CELLAR_POSE(.position = {a->number}))))) \
    X(viewer_remove, CHANGE | ID, FAILS(cellar_viewer_remove(a->world, a->viewer))) \
    X(viewer, ID | POINTER, FAILS(cellar_world_viewer(a->world, a->index, \
      OUT(cellar_viewer_info)))) \
    X(draws, WORLD, cellar_world_draws(a->world) == NULL) \
    X(layer, ID | POINTER, FAILS(cellar_world_layer(a->world, a->index, \
      OUT(cellar_layer_info)))) \
    X(layer_trigger, CHANGE | ID | POINTER, FAILS(cellar_layer_trigger(a->world, POINT(a->name), \
      true))) \
    X(layer_hide, CHANGE | ID | POINTER, FAILS(cellar_layer_hide(a->world, POINT(a->index == 0 ? \
      "world" : a->name), true))) \
    X(ready, WORLD | POINTER | NUMBER, cellar_world_ready(a->world, POINT((double[]){a->number, \
      0, 0}), 1) == 0) \
    X(ground, WORLD | POINTER | NUMBER, cellar_world_ground(a->world, a->number, 0, \
      POINT(&(double){0})) == CELLAR_GROUND_NONE) \
    X(entity_hide, CHANGE | ID | DYNAMIC, FAILS(cellar_entity_hide(a->world, a->entity, true))) \
    X(entity_move, CHANGE | ID | DYNAMIC | POINTER | NUMBER, FAILS(cellar_entity_move(a->world, \
      a->entity, POINT((double[])TRANSFORM)))) \
    X(entity_reset, CHANGE | ID | DYNAMIC, FAILS(cellar_entity_reset(a->world, a->entity))) \
    X(find_override, ID | DYNAMIC | POINTER, FAILS(cellar_world_find_override(a->world, \
      a->entity, OUT(cellar_override)))) \
    X(overrides, WORLD, cellar_world_overrides(a->world, NULL, 0, 0) == 0) \
    X(restore, CHANGE | POINTER | NUMBER, FAILS(cellar_world_restore(a->world, \
      POINT(&CELLAR_STRUCT(cellar_override, .flags = CELLAR_OVERRIDE_MOVED, .entity = a->entity, \
      .transform = TRANSFORM)), sizeof(cellar_override), 1, NULL))) \
    X(acquire, CHANGE | ID | POINTER, FAILS(cellar_asset_acquire(a->world, POINT(a->name)))) \
    X(release, CHANGE | ID | POINTER, FAILS(cellar_asset_release(a->world, POINT(a->name)))) \
    X(held, ID | POINTER, FAILS(cellar_asset_held(a->world, a->name, OUT(cellar_held_asset)))) \
    X(describe, WORLD | POINTER, FAILS(cellar_world_describe(a->world, OUT(cellar_world_info)))) \
    X(cell, ID | POINTER, FAILS(cellar_world_cell(a->world, a->cell, OUT(cellar_cell_info)))) \
    X(why, ID | POINTER, FAILS(cellar_world_why(a->world, a->cell, POINT((char[8]){0}), 8))) \
    X(stats, WORLD | POINTER, FAILS(cellar_world_stats(a->world, OUT(cellar_stats)))) \
    X(level, ID | POINTER, FAILS(cellar_world_level(a->world, a->index, \
      OUT(cellar_level_stats)))) \
    X(next_alert, WORLD | POINTER, !cellar_world_next_alert(a->world, OUT(cellar_alert))) \
    X(asset, ID | POINTER, FAILS(cellar_world_asset(a->world, a->index, \
      OUT(cellar_asset_info)))) \
    X(find_asset, ID | POINTER, FAILS(cellar_world_find_asset(a->world, a->asset, \
      OUT(cellar_asset_info)))) \
    X(find_cell, ID, cellar_world_find_cell(a->world, a->asset) == 0) \
    X(find_entity, ID | POINTER, FAILS(cellar_world_find_entity(a->world, a->entity, \
      OUT(cellar_entity)))) \
    X(cell_children, ID, cellar_cell_children(a->world, a->cell, NULL, 0) == 0) \
    X(cell_assets, ID, cellar_cell_assets(a->world, a->cell, NULL, 0) == 0) \
    X(cell_entities, ID, cellar_cell_entities(a->world, a->cell, a->asset, NULL, 0) == 0) \
    X(asset_shapes, ID, cellar_asset_shapes(a->world, a->asset, NULL, 0, 0) == 0) \
    X(asset_needs, ID, cellar_asset_needs(a->world, a->asset, NULL, 0) == 0) \
    X(asset_users, ID, cellar_asset_users(a->world, a->asset, NULL, 0) == 0) \
    X(asset_cells, ID, cellar_asset_cells(a->world, a->asset, 0, NULL, UINT32_MAX) == 0)
/* clang-format on */

#define DEFINE_CALL(name, kinds, is_refused)         \
    static bool refuses_##name(const arguments *a) { \
        return is_refused;                           \
    }
CALLS(DEFINE_CALL)

#define LIST_CALL(name, kinds, is_refused) {#name, kinds, refuses_##name},
static const struct {
    const char *name;
    int kinds;
    bool (*refuses)(const arguments *a);
} TABLE[] = {CALLS(LIST_CALL)};

static void assert_refused(int kind, const arguments *spoilt) {
    for (size_t i = 0; i < G_N_ELEMENTS(TABLE); i++) {
        if ((TABLE[i].kinds & kind) == kind && !TABLE[i].refuses(spoilt)) {
            g_error("%s accepted a misuse of kind %d", TABLE[i].name, kind);
        }
    }
}

typedef struct trial {
    rig game; /* First: it is the host's `user`. */
    arguments sound;
    int callback_count;
} trial;

static cellar_answer meddle(void *user, const cellar_mesh_upload *mesh, cellar_handle *handle) {
    trial *self = user;
    *handle = mesh->ticket;
    assert_refused(CHANGE, &self->sound);
    cellar_world_wait(self->sound.world, 1);
    cellar_world_close(self->sound.world);
    self->callback_count++;
    return CELLAR_ANSWER_DONE;
}

static bool is_live(const cellar_cell_info *cell) {
    return cell->drawn || cell->active;
}

static void test_misuse_harms_nothing(void) {
    const char *folder = test_folder();
    trial self = {.game.host.upload_mesh = meddle};
    rig *game = &self.game;
    rig_open(game, yard_cook(folder, 0));
    self.sound = (arguments){
        game->world, game->viewer, 0, cellar_name_id("crate0"), cellar_name_id("ghost"), "ghost", 0,
        1,           true};
    g_assert_cmpint(cellar_asset_acquire(game->world, "ghost"), ==, CELLAR_OK);
    g_assert_cmpint(cellar_entity_hide(game->world, cellar_name_id("crate2"), true), ==, CELLAR_OK);
    rig_move(game, 0, 2, 0, 1);
    rig_settle(game);
    g_assert_cmpint(self.callback_count, >, 0);

    arguments stale = {game->world,
                       cellar_viewer_add(game->world, NULL),
                       cellar_world_draws(game->world)->cells->id,
                       cellar_name_id("crate1"),
                       cellar_name_id("nothing"),
                       "nothing",
                       UINT32_MAX,
                       1,
                       true};
    cellar_viewer_remove(game->world, stale.viewer);
    yard_cook(folder, 1);
    cellar_world_refresh(game->world);
    rig_settle(game);
    self.sound.cell = cellar_world_draws(game->world)->cells->id;
    const char *live = rig_list(game, is_live);
    const cellar_stats before = game->stats;

    assert_refused(ID, &stale);
    assert_refused(
        ID,
        &(arguments){.world = game->world, .name = "", .index = UINT32_MAX, .has_pointers = true});
    arguments spoilt = self.sound;
    spoilt.world = NULL;
    assert_refused(WORLD, &spoilt);
    spoilt = self.sound;
    spoilt.has_pointers = false;
    assert_refused(POINTER, &spoilt);
    spoilt = self.sound;
    spoilt.number = NAN;
    assert_refused(NUMBER, &spoilt);
    spoilt = self.sound;
    spoilt.entity = cellar_name_id("post");
    assert_refused(DYNAMIC, &spoilt);

    g_assert_false(cellar_world_poll(game->world));
    rig_frame(game);
    g_assert_cmpstr(rig_list(game, is_live), ==, live);
    g_assert_cmpuint(game->stats.memory_bytes, ==, before.memory_bytes);
    g_assert_cmpuint(game->stats.active_entities, ==, before.active_entities);
    g_assert_cmpuint(cellar_world_overrides(game->world, NULL, 0, 0), ==, 1);
    rig_close(game);
}

static bool meddle_on_worker(void *user, const cellar_collision_shape *shape,
                             cellar_host_shape *out) {
    (void)shape;
    (void)out;
    trial *self = user;
    assert_refused(WORLD, &self->sound);
    self->callback_count++;
    return true;
}

static void test_a_worker_is_told_nothing(void) {
    trial self = {.game.host.build_shape = meddle_on_worker};
    rig *game = &self.game;
    rig_open(game, town_cook_solid());
    self.sound = (arguments){
        .world = game->world, .viewer = game->viewer, .name = "hut", .has_pointers = true};
    rig_move(game, 0, 2, 0, 1);
    rig_settle(game);
    g_assert_cmpint(self.callback_count, >, 0);
    rig_close(game);
}

static void assert_not_opened(const cellar_world_desc *desc, const char *cause) {
    cellar_error error = CELLAR_EMPTY(cellar_error);
    g_assert_null(cellar_world_open(desc, &error));
    g_assert_cmpint(error.code, ==, CELLAR_ERROR_ARGUMENT);
    g_assert_nonnull(strstr(error.message, cause));
}

/* The commonest slip from C++. Taken as a wish for defaults, it would drop a budget unseen. */
static void test_a_struct_without_its_size_is_refused(void) {
    const char *town = town_cook();
    const cellar_settings settings = {.memory_bytes = 64 << 20};
    const cellar_host host = CELLAR_HOST(.shape_allowance = &(cellar_shape_allowance){0});
    const cellar_mount mounts[] = {CELLAR_MOUNT(.path = town), {.path = town}};
    assert_not_opened(&(cellar_world_desc){.path = town}, "`size` of the cellar_world_desc");
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town, .settings = &settings), "`settings`");
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town, .host = &(cellar_host){0}), "`host`");
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town, .host = &host), "`shape_allowance`");
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town, .port = &(cellar_port_desc){0}), "`port`");
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town, .mounts = mounts, .mount_count = 2),
                      "`size` of a mount");

    g_auto(rig) game = {0};
    rig_open(&game, town);
    const cellar_viewer_desc blind = {.blind = true};
    g_assert_cmpint(cellar_world_configure(game.world, &settings), ==, CELLAR_ERROR_ARGUMENT);
    g_assert_cmpuint(cellar_viewer_add(game.world, &blind), ==, 0);
    g_assert_cmpint(cellar_viewer_configure(game.world, game.viewer, &blind), ==,
                    CELLAR_ERROR_ARGUMENT);
}

static void test_an_alert_that_cannot_be_written_is_kept(void) {
    g_auto(rig) game = {.settings.triangles = 1};
    rig_open(&game, town_cook());
    rig_move(&game, 0, 2, 0, 1);
    cellar_world_update(game.world, 0, 1);
    cellar_alert alert = {0};
    g_assert_false(cellar_world_next_alert(game.world, &alert));
    alert.size = sizeof(alert);
    g_assert_true(cellar_world_next_alert(game.world, &alert));
    g_assert_cmpint(alert.kind, ==, CELLAR_ALERT_OVER_BUDGET);
}

static void *allocate_nothing(void *user G_GNUC_UNUSED, size_t bytes G_GNUC_UNUSED) {
    return NULL;
}

static void test_half_an_allocator_is_refused(void) {
    const cellar_allocator half = CELLAR_STRUCT(cellar_allocator, .allocate = allocate_nothing);
    assert_not_opened(&CELLAR_WORLD_DESC(.path = town_cook(), .allocator = &half), "release");
}

/* If it were let pass, a later release could not give it a meaning. */
static void test_an_unknown_flag_is_refused(void) {
    g_auto(rig) game = {0};
    rig_open(&game, town_cook());
    const cellar_pose pose = CELLAR_POSE(.flags = CELLAR_POSE_TELEPORT << 1);
    g_assert_cmpint(cellar_viewer_move(game.world, game.viewer, &pose), ==, CELLAR_ERROR_ARGUMENT);
}

static void test_null_is_safe_without_a_world(void) {
    g_assert_null(cellar_world_open(NULL, NULL));
    g_assert_cmpuint(cellar_name_id(NULL), ==, 0);
    g_assert_nonnull(cellar_result_text((cellar_result)99));
    g_assert_nonnull(cellar_alert_name((cellar_alert_kind)99));
    g_assert_null(cellar_mesh_attribute(NULL, CELLAR_ATTRIBUTE_POSITION));
    g_assert_false(cellar_mesh_unpack(NULL, CELLAR_ATTRIBUTE_POSITION, NULL, 0));
    g_assert_false(cellar_collision_shape_unpack(NULL, NULL, NULL));
    g_assert_null(cellar_entity_property(NULL, NULL));
    g_assert_null(cellar_folder_open(NULL, NULL));
    g_assert_false(cellar_provide_cell(NULL, NULL));
    g_assert_false(cellar_provide_vertex(NULL, NULL));
    g_assert_false(cellar_provide_triangle(NULL, 0, 0, 0));
    g_assert_false(cellar_provide_entity(NULL, NULL));
    cellar_folder_close(NULL);
    cellar_world_close(NULL);
    cellar_world_wait(NULL, 1);
    cellar_world_visit(NULL, NULL, NULL);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/misuse/harms-nothing", test_misuse_harms_nothing);
    g_test_add_func("/misuse/a-worker-is-told-nothing", test_a_worker_is_told_nothing);
    g_test_add_func("/misuse/null-is-safe-without-a-world", test_null_is_safe_without_a_world);
    g_test_add_func("/misuse/a-struct-without-its-size-is-refused",
                    test_a_struct_without_its_size_is_refused);
    g_test_add_func("/misuse/half-an-allocator-is-refused", test_half_an_allocator_is_refused);
    g_test_add_func("/misuse/an-unknown-flag-is-refused", test_an_unknown_flag_is_refused);
    g_test_add_func("/misuse/an-alert-that-cannot-be-written-is-kept",
                    test_an_alert_that_cannot_be_written_is_kept);
    return g_test_run();
}
