/* Whether a crowd in one place can come and go without a frame over its budget. */
#include "tests/bench/player.h"

/* Each figure is the median of the rounds' worst frames, since an interrupt can spoil any one. */
enum { ENTITY_COUNT = 50000, ROW_LENGTH = 250, ROUND_COUNT = 9 };

static bench_world *cook_crowd(const bench *self) {
    g_autofree char *folder = g_build_filename(self->work_folder, "crowd", NULL);
    g_autoptr(GString) text = g_string_new("asset,x,y,z\n");
    /* Inside the smallest cell that the cooker makes. */
    for (int i = 0; i < ENTITY_COUNT; i++) {
        g_string_append_printf(text, "pin,%de-3,0,%de-3\n", i % ROW_LENGTH, i / ROW_LENGTH);
    }
    bench_write(folder, "pins.csv", text->str);
    bench_write(folder, "pin.obj", "v 0 0 0\nv 0.1 0 0\nv 0 1 0\nf 1 2 3\n");
    bench_write(folder, "world.json",
                "{\"assets\": {\"pin\": \"pin.obj\"},"
                " \"layers\": [{\"name\": \"crowd\", \"placements\": [\"pins.csv\"]}]}");
    return bench_cook(self, folder);
}

/* Jumps there, and notes the longest update until all has settled. */
static void visit(player *game, cellar_viewer_id viewer, double x, uint64_t entity_count,
                  GArray *worst_ms) {
    const cellar_pose pose = CELLAR_POSE(.flags = CELLAR_POSE_TELEPORT, .position = {x, 2, 0});
    cellar_viewer_move(game->world, viewer, &pose);
    g_array_set_size(game->updates_ms, 0);
    player_settle(game);
    if (game->stats.active_entities != entity_count) {
        bench_fail("%" G_GUINT64_FORMAT " of the crowd are active", game->stats.active_entities);
    }
    const double longest_ms = bench_quantile(game->updates_ms, 1);
    g_array_append_val(worst_ms, longest_ms);
}

void bench_crowd(bench *self) {
    g_autoptr(bench_world) world = cook_crowd(self);
    g_autoptr(GArray) arriving_ms = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) leaving_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (int round = 0; round < ROUND_COUNT; round++) {
        player game;
        player_open(&game, world);
        const cellar_viewer_id viewer = cellar_viewer_add(game.world, NULL);
        visit(&game, viewer, 0, ENTITY_COUNT, arriving_ms);
        visit(&game, viewer, 10 * CELLAR_DEFAULT_RANGE_M, 0, leaving_ms);
        player_close(&game);
    }

    bench_report(self, (bench_figure){world->name, "activating 50,000, longest update",
                                      bench_quantile(arriving_ms, 0.5), .unit = "ms",
                                      .at_most = PLAYER_BUDGET_MS});
    bench_report(self, (bench_figure){world->name, "deactivating 50,000, longest update",
                                      bench_quantile(leaving_ms, 0.5), .unit = "ms",
                                      .at_most = PLAYER_BUDGET_MS});
}
