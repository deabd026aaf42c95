/* What the update costs a server, whose players are many blind viewers all over the first world. */
#include "tests/bench/player.h"

#include <math.h>

enum { ROW_LENGTH = 8, VIEWER_COUNT = ROW_LENGTH * ROW_LENGTH, FRAME_COUNT = 1200 };

static const double SPEED_M_PER_S = 6;

/* They start on an even grid, and each walks its own way. */
static void walk(player *game, const cellar_viewer_id *viewers) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game->world, &info);
    const double *min = info.bounds_min;
    const double *max = info.bounds_max;
    const double walked_m = SPEED_M_PER_S * game->now_s;
    for (int i = 0; i < VIEWER_COUNT; i++) {
        const int row = i / ROW_LENGTH;
        const double x = min[0] + (max[0] - min[0]) * (i % ROW_LENGTH + 0.5) / ROW_LENGTH;
        const double z = min[2] + (max[2] - min[2]) * (row + 0.5) / ROW_LENGTH;
        const cellar_pose pose =
            CELLAR_POSE(.position = {x + walked_m * cos(i), (min[1] + max[1]) / 2,
                                     z + walked_m * sin(i)});
        cellar_viewer_move(game->world, viewers[i], &pose);
    }
    player_frame(game);
}

void bench_viewers(bench *self) {
    const bench_world *world = self->worlds->pdata[0];
    player game;
    player_open(&game, world);
    cellar_viewer_id viewers[VIEWER_COUNT];
    for (int i = 0; i < VIEWER_COUNT; i++) {
        viewers[i] = cellar_viewer_add(game.world, &CELLAR_VIEWER_DESC(.blind = true));
    }

    do {
        walk(&game, viewers);
    } while (!game.stats.play_ready);
    const double ready_count = game.updates_ms->len;
    g_array_set_size(game.updates_ms, 0);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        walk(&game, viewers);
    }

    bench_report(self, (bench_figure){world->name, "64 blind viewers, all active after",
                                      ready_count, .unit = "frames"});
    bench_report(self, (bench_figure){world->name, "64 blind viewers, update, p50",
                                      bench_quantile(game.updates_ms, 0.5), .unit = "ms"});
    bench_report(self, (bench_figure){world->name, "64 blind viewers, update, p99",
                                      bench_quantile(game.updates_ms, 0.99), .unit = "ms"});
    player_close(&game);
}
