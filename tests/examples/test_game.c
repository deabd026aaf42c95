/* A scripted run of the example game. Places are those of its make_world.py. */
#include <math.h>
#include <string.h>

#include "tests/examples/player.h"
#include "tests/support/support.h"

static const double NORTH = 0;
static const double EAST = -90;
static const double STREET_HEIGHT_M = 10;
static const double TOWER_X = 14;
static const double TOWER_Z = -78;
static const double HOUSE_WALL_X = 8; /* Of the house east of the start. */

typedef struct run {
    const char *source;
    const char *cooked;
    const char *save;
    player me;
} run;

static const double *feet(const run *self) {
    return self->me.hamlet.walker.feet;
}

static void cook(const run *self) {
    const test_run cooking =
        test_cellar("cook", self->source, "-o", self->cooked, "--no-cache", NULL);
    g_assert_cmpstr(cooking.err, ==, "");
    g_assert_cmpint(cooking.status, ==, 0);
}

static void make_world(run *self) {
    const char *folder = test_folder();
    self->source = test_path(folder, "hamlet");
    self->cooked = test_path(folder, "hamlet.cooked");
    self->save = test_path(folder, "hamlet.save");

    const char *arguments[] = {TEST_PYTHON, TEST_DOCS "/examples/game/make_world.py", self->source,
                               NULL};
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    cook(self);
}

static bool find_entity(const run *self, const char *name, cellar_entity *out) {
    *out = CELLAR_EMPTY(cellar_entity);
    return cellar_world_find_entity(self->me.hamlet.world, cellar_name_id(name), out) == CELLAR_OK;
}

static bool is_active(const run *self, const char *name) {
    cellar_entity entity;
    return find_entity(self, name, &entity);
}

static void start_at_the_marker(run *self) {
    g_assert_cmpfloat_with_epsilon(feet(self)[0], 2, 0.01);
    g_assert_cmpfloat_with_epsilon(feet(self)[1], STREET_HEIGHT_M, 0.01);
    g_assert_cmpfloat_with_epsilon(feet(self)[2], 14, 0.01);

    const sight seen = player_look(&self->me, "start");
    g_assert_cmpint(seen.roofs_px, >, 2000);
    g_assert_cmpint(seen.tower_px, >, 50);
    g_assert_cmpint(seen.cloak_px, >, 200);
    g_assert_cmpint(seen.crates_px, >, 50);
}

/* The old pine has twice the size of its model, and a trunk of 0.62 m in radius at this height. */
static void touch_the_scaled_pine(const run *self) {
    const double from[3] = {-7, STREET_HEIGHT_M + 0.5, 28};
    const ray_hit hit = physics_cast(&self->me.hamlet.bodies, from, (double[]){-1, 0, 0}, 10);
    g_assert_cmpfloat_with_epsilon(hit.distance_m, 5 - 0.62, 0.01);
}

static void climb_out_of_the_ground(run *self) {
    game_teleport(&self->me.hamlet, &(stance){.feet = {0, STREET_HEIGHT_M - 3, 10}});
    player_settle(&self->me);
    g_assert_cmpfloat_with_epsilon(feet(self)[1], STREET_HEIGHT_M, 0.01);
    g_assert_cmpfloat_with_epsilon(feet(self)[2], 10, 0.01);
}

/* Returns how far east the walker gets. */
static double bump_into_the_house(run *self) {
    player_go_to(&self->me, 0, 15.5, EAST);
    player_hold(&self->me, SDL_SCANCODE_W, 3);
    player_settle(&self->me);
    return feet(self)[0] + WALKER_RADIUS_M;
}

/* The line z = 0 divides cells at every level. Returns where the crate comes to rest. */
static double push_the_crate_over_the_border(run *self) {
    cellar_entity crate;
    player_go_to(&self->me, 2, 8, NORTH);
    g_assert_true(find_entity(self, "crate-0", &crate));
    g_assert_cmpfloat(crate.transform[11], >, 0);

    player_hold(&self->me, SDL_SCANCODE_W, 2);
    player_settle(&self->me);
    g_assert_true(find_entity(self, "crate-0", &crate));
    g_assert_cmpfloat(crate.transform[11], <, -2);
    g_assert_cmpfloat_with_epsilon(crate.transform[7], STREET_HEIGHT_M + 0.6, 0.02);
    return crate.transform[11];
}

/* From the west, where it is in the middle of the picture, and is solid. */
static void find_the_crate_at(run *self, double z, const char *picture_name) {
    cellar_entity crate;
    g_assert_true(find_entity(self, "crate-0", &crate));
    g_assert_cmpfloat_with_epsilon(crate.transform[11], z, 0.01);

    const double x = crate.transform[3];
    player_go_to(&self->me, x - 4, z + 1.5, EAST);
    const sight seen = player_look(&self->me, picture_name);
    g_assert_cmpint(seen.crates_px, >, 100);
    g_assert_cmpfloat_with_epsilon(seen.crates_x, 0.43, 0.04);

    const double from[3] = {x, STREET_HEIGHT_M + 0.6, z};
    bool has_body = false;
    for (int i = 0; i < dSpaceGetNumGeoms(self->me.hamlet.bodies.loose); i++) {
        dGeomID geom = dSpaceGetGeom(self->me.hamlet.bodies.loose, i);
        has_body |= dCalcPointsDistance3(dGeomGetPosition(geom), from) < 0.05;
    }
    g_assert_true(has_body);
}

/* It is still sliding when the save is loaded. */
static void shove_the_crate_and_load(run *self, double z) {
    player_press(&self->me, SDL_SCANCODE_F5);
    player_hold(&self->me, SDL_SCANCODE_A, 0.15);
    player_hold(&self->me, SDL_SCANCODE_W, 1.2);

    cellar_entity crate;
    g_assert_true(find_entity(self, "crate-0", &crate));
    g_assert_cmpfloat(fabs(crate.transform[11] - z), >, 0.05);
    player_press(&self->me, SDL_SCANCODE_F9);
}

/* Up the hill, with the feet on the ground all the way. */
static void walk_at_the_tower(run *self) {
    player_go_to(&self->me, TOWER_X, -34, NORTH);
    player_set_key(SDL_SCANCODE_W, true);
    for (int i = 0; i < 7.5 * TICKS_PER_S; i++) {
        player_step(&self->me);
        double ground_m = 0;
        cellar_world_ground(self->me.hamlet.world, feet(self)[0], feet(self)[2], &ground_m);
        g_assert_cmpfloat(feet(self)[1], >, ground_m - 0.05);
        g_assert_cmpfloat(feet(self)[1], <, ground_m + 1);
        if (feet(self)[2] < TOWER_Z + 5.5 && is_active(self, "tower")) {
            break;
        }
    }
    player_set_key(SDL_SCANCODE_W, false);
    player_settle(&self->me);
}

static int count_tower_from_afar(run *self, const char *picture_name) {
    player_go_to(&self->me, 0, 150, NORTH);
    g_assert_false(is_active(self, "tower"));
    g_assert_false(is_active(self, "crate-0"));
    return player_look(&self->me, picture_name).tower_px;
}

static void break_the_tower(run *self) {
    walk_at_the_tower(self);
    g_assert_cmpfloat_with_epsilon(feet(self)[2], TOWER_Z + 4.5, 0.3);
    g_assert_cmpfloat(feet(self)[1], >, STREET_HEIGHT_M + 5);

    player_press(&self->me, SDL_SCANCODE_E);
    g_assert_false(is_active(self, "tower"));
    player_hold(&self->me, SDL_SCANCODE_W, 1.5);
    g_assert_cmpfloat(feet(self)[2], <, TOWER_Z);
}

/* The artist gives the house a blue wall, 2 m in front of its door. */
static void edit_the_house(run *self) {
    g_autofree char *before = NULL;
    g_assert_true(g_file_get_contents(test_path(self->source, "house.obj"), &before, NULL, NULL));
    g_autofree char *after = g_strconcat(
        before, "usemtl cloak\nv -4 0 5\nv 4 0 5\nv 4 3 5\nv -4 3 5\nf -4 -3 -2 -1\n", NULL);
    test_write(self->source, "house.obj", after, -1);

    player_go_to(&self->me, 2, 15.5, EAST);
    const int blue_px = player_look(&self->me, "before-edit").cloak_px;
    cook(self);

    /* Nobody tells the game: it has only to go on. */
    const gint64 deadline = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    while (info.generation < 2) {
        g_assert_cmpint(g_get_monotonic_time(), <, deadline);
        g_usleep(G_TIME_SPAN_MILLISECOND);
        player_step(&self->me);
        g_assert_cmpfloat_with_epsilon(feet(self)[1], STREET_HEIGHT_M, 0.01);
        cellar_world_describe(self->me.hamlet.world, &info);
    }
    player_settle(&self->me);
    g_assert_cmpint(player_look(&self->me, "after-edit").cloak_px, >, blue_px + 5000);
    g_assert_cmpfloat_with_epsilon(bump_into_the_house(self), HOUSE_WALL_X - 2, 0.05);
}

static void refuse_a_damaged_save(run *self) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(self->save, &bytes, &size, NULL));
    const char *cut_short = test_write(self->source, "cut.save", bytes, (gssize)size - 1);

    stance walker;
    g_assert_false(save_read(cut_short, self->me.hamlet.world, &walker));
    test_assert_contains(SDL_GetError(), "cut.save is damaged");
    g_assert_cmpuint(cellar_world_overrides(self->me.hamlet.world, NULL, 0, 0), ==, 0);
}

static void test_scripted_run(void) {
    run self;
    make_world(&self);
    player_open(&self.me, self.cooked, self.save);
    start_at_the_marker(&self);
    touch_the_scaled_pine(&self);
    climb_out_of_the_ground(&self);
    g_assert_cmpint(count_tower_from_afar(&self, "tower-afar"), >, 10);

    g_assert_cmpfloat_with_epsilon(bump_into_the_house(&self), HOUSE_WALL_X, 0.05);
    player_press(&self.me, SDL_SCANCODE_E);
    g_assert_true(is_active(&self, "east-house-0"));

    const double crate_z = push_the_crate_over_the_border(&self);
    find_the_crate_at(&self, crate_z, "crate-pushed");
    shove_the_crate_and_load(&self, crate_z);
    find_the_crate_at(&self, crate_z, "crate-put-back");

    break_the_tower(&self);
    g_assert_cmpint(count_tower_from_afar(&self, "tower-gone-afar"), ==, 0);
    player_go_to(&self.me, 0, 8, NORTH);
    player_press(&self.me, SDL_SCANCODE_F5);
    edit_the_house(&self);
    find_the_crate_at(&self, crate_z, "crate-after-edit");
    game_close(&self.me.hamlet);

    /* Another day, on a world that has been cooked again since the save. */
    player_open(&self.me, self.cooked, self.save);
    refuse_a_damaged_save(&self);
    g_assert_cmpint(player_look(&self.me, "new-game").tower_px, >, 50);
    player_press(&self.me, SDL_SCANCODE_F9);
    g_assert_cmpfloat_with_epsilon(feet(&self)[2], 8, 0.01);
    g_assert_cmpint(player_look(&self.me, "loaded").tower_px, ==, 0);
    find_the_crate_at(&self, crate_z, "crate-loaded");
    walk_at_the_tower(&self);
    g_assert_cmpfloat(feet(&self)[2], <, TOWER_Z);
    game_close(&self.me.hamlet);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/game/scripted-run", test_scripted_run);
    return g_test_run();
}
