/* Entities that are hidden and moved, and assets that are held. */
#include "tests/runtime/features/rig.h"
#include "tests/runtime/features/yard.h"

#include <string.h>

#define ASSERT_OK(call) g_assert_cmpint((call), ==, CELLAR_OK)

enum { FAR_M = 50000 };

static uint64_t crate(int number) {
    g_autofree char *name = g_strdup_printf("crate%d", number);
    return cellar_name_id(name);
}

static void move_to(rig *game, int number, double x) {
    const double transform[12] = {1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0};
    ASSERT_OK(cellar_entity_move(game->world, crate(number), transform));
}

static void stand_at(rig *game, double x) {
    rig_move(game, x, 2, 0, 1);
    rig_settle(game);
}

static uint32_t count_in(const cellar_draw_cell *cells, uint32_t cell_count, uint64_t id) {
    uint32_t count = 0;
    for (const cellar_draw_cell *cell = cells; cell != NULL && cell < cells + cell_count; cell++) {
        for (uint32_t i = 0; i < cell->batch_count; i++) {
            for (uint32_t k = 0; k < cell->batches[i].instance_count; k++) {
                count += cell->batches[i].instances[k].entity == id;
            }
        }
    }
    return count;
}

static void assert_drawn(const rig *game, int number, uint32_t in_cells, uint32_t in_moved) {
    const cellar_draws *draws = cellar_world_draws(game->world);
    g_assert_cmpuint(count_in(draws->cells, draws->cell_count, crate(number)), ==, in_cells);
    g_assert_cmpuint(count_in(draws->moved, draws->moved_count, crate(number)), ==, in_moved);
}

/* -1 unless it is active. */
static double active_x(const rig *game, int number) {
    cellar_entity entity = CELLAR_EMPTY(cellar_entity);
    return cellar_world_find_entity(game->world, crate(number), &entity) == CELLAR_OK
               ? entity.transform[3]
               : -1;
}

static cellar_held_asset held(const rig *game, const char *name) {
    cellar_held_asset asset = CELLAR_EMPTY(cellar_held_asset);
    ASSERT_OK(cellar_asset_held(game->world, name, &asset));
    return asset;
}

static void test_hidden_stays_gone_at_every_level(void) {
    const char *cooked = yard_cook(test_folder(), 0);
    g_auto(rig) game = {.mount = cooked};
    rig_open(&game, cooked);
    ASSERT_OK(cellar_entity_hide(game.world, crate(2), true));
    for (int x = FAR_M; x > 0; x /= 8) {
        stand_at(&game, x);
        assert_drawn(&game, 2, 0, 0);
        assert_drawn(&game, 3, 1, 0);
    }
    g_assert_cmpfloat(active_x(&game, 2), ==, -1);

    ASSERT_OK(cellar_entity_hide(game.world, crate(2), false));
    ASSERT_OK(cellar_entity_hide(game.world, crate(3), true));
    rig_settle(&game);
    assert_drawn(&game, 2, 1, 0);
    assert_drawn(&game, 3, 0, 0);
    g_assert_cmpfloat(active_x(&game, 2), ==, 2 * YARD_STEP_M);
    g_assert_cmpfloat(active_x(&game, 3), ==, -1);
}

static void test_carried_crate_is_drawn_and_active_all_the_way(void) {
    g_auto(rig) game = {0};
    rig_open(&game, yard_cook(test_folder(), 0));
    stand_at(&game, 0);
    for (int x = 0; x <= FAR_M; x += FAR_M / 500) {
        move_to(&game, 0, x);
        rig_move(&game, x, 2, 0, 1);
        rig_frame(&game);
        assert_drawn(&game, 0, 0, 1);
        g_assert_cmpfloat(cellar_world_draws(game.world)->moved->bounds_min[0], ==, x);
        g_assert_cmpfloat(active_x(&game, 0), ==, x);
    }

    stand_at(&game, -FAR_M);
    g_assert_cmpfloat(active_x(&game, 0), ==, -1);
    g_assert_cmpfloat(cellar_world_ready(game.world, (double[]){FAR_M, 0, 0}, 5), ==, 0);
    stand_at(&game, FAR_M);
    g_assert_cmpfloat(active_x(&game, 0), ==, FAR_M);
}

static void test_hundreds_move_in_the_same_memory(void) {
    g_auto(rig) game = {0};
    rig_open(&game, yard_cook(test_folder(), 0));
    stand_at(&game, 0);
    const cellar_draw_cell *list = NULL;
    for (int frame = 0; frame < 20; frame++) {
        for (int i = 0; i < YARD_CRATES; i++) {
            move_to(&game, i, FAR_M + i + frame);
        }
        rig_frame(&game);
        g_assert_cmpuint(cellar_world_draws(game.world)->moved_count, ==, YARD_CRATES);
        g_assert_true(list == NULL || list == cellar_world_draws(game.world)->moved);
        list = cellar_world_draws(game.world)->moved;
    }
}

static void test_save_and_holds_survive_a_recook(void) {
    const char *folder = test_folder();
    g_auto(rig) game = {0};
    rig_open(&game, yard_cook(folder, 0));
    move_to(&game, 0, 30);
    move_to(&game, 1, 40);
    ASSERT_OK(cellar_entity_hide(game.world, crate(2), true));
    ASSERT_OK(cellar_asset_acquire(game.world, "ghost"));
    stand_at(&game, 0);
    cellar_override save[3];
    g_assert_cmpuint(cellar_world_overrides(game.world, save, sizeof(*save), 3), ==, 3);
    g_assert_cmpuint(held(&game, "ghost").batches->triangles, ==, 3);

    yard_cook(folder, 1);
    ASSERT_OK(cellar_world_refresh(game.world));
    do {
        rig_frame(&game);
        g_assert_cmpint(held(&game, "ghost").state, ==, CELLAR_HELD_READY);
        assert_drawn(&game, 0, 0, 1);
        assert_drawn(&game, 2, 0, 0);
    } while (!game.stats.settled);
    g_assert_cmpuint(held(&game, "ghost").batches->triangles, ==, 4);
    g_assert_cmpuint(cellar_world_overrides(game.world, NULL, 0, 0), ==, 2);

    ASSERT_OK(cellar_world_restore(game.world, NULL, 0, 0, NULL));
    rig_settle(&game);
    assert_drawn(&game, 0, 1, 0);
    g_assert_cmpfloat(active_x(&game, 0), ==, 0);

    uint32_t unknown_count = 0;
    g_string_truncate(game.diary, 0);
    ASSERT_OK(cellar_world_restore(game.world, save, sizeof(*save), 3, &unknown_count));
    g_assert_cmpuint(unknown_count, ==, 1);
    rig_settle(&game);
    g_assert_cmpfloat(active_x(&game, 0), ==, 30);
    g_assert_cmpfloat(active_x(&game, 2), ==, -1);
    g_autofree char *renewal = g_strdup_printf("+%" G_GINT64_MODIFIER "x", crate(0));
    test_assert_contains(game.diary->str, renewal);
}

static void test_acquiring_keeps_to_the_budget(void) {
    g_auto(rig) game = {0};
    rig_open(&game, yard_cook(test_folder(), 0));
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game.world, &info);
    const cellar_settings tight =
        CELLAR_SETTINGS(.memory_bytes = info.min_memory_bytes + YARD_SONG_BYTES / 2);
    ASSERT_OK(cellar_world_configure(game.world, &tight));
    stand_at(&game, 0);
    g_assert_cmpint(cellar_asset_acquire(game.world, "ghost"), ==, CELLAR_ERROR_BUDGET);
    g_assert_cmpint(cellar_asset_release(game.world, "ghost"), ==, CELLAR_ERROR_ARGUMENT);

    ASSERT_OK(cellar_world_configure(game.world, NULL));
    ASSERT_OK(cellar_asset_acquire(game.world, "ghost"));
    g_assert_cmpint(held(&game, "ghost").state, ==, CELLAR_HELD_LOADING);
    rig_settle(&game);
    g_assert_cmpuint(held(&game, "ghost").batch_count, ==, 1);
    g_assert_cmpuint(game.stats.data_bytes, >, YARD_SONG_BYTES);

    ASSERT_OK(cellar_world_configure(game.world, &tight));
    rig_settle(&game);
    g_assert_cmpint(held(&game, "ghost").state, ==, CELLAR_HELD_OVER_BUDGET);
    g_assert_cmpuint(game.stats.memory_bytes, <=, tight.memory_bytes);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/moving/hidden-stays-gone-at-every-level",
                    test_hidden_stays_gone_at_every_level);
    g_test_add_func("/moving/carried-crate-is-drawn-and-active-all-the-way",
                    test_carried_crate_is_drawn_and_active_all_the_way);
    g_test_add_func("/moving/hundreds-move-in-the-same-memory",
                    test_hundreds_move_in_the_same_memory);
    g_test_add_func("/moving/save-and-holds-survive-a-recook",
                    test_save_and_holds_survive_a_recook);
    g_test_add_func("/moving/acquiring-keeps-to-the-budget", test_acquiring_keeps_to_the_budget);
    return g_test_run();
}
