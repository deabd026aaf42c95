/* How soon after opening a world all of it is drawn, in real time and at 60 frames a second. */
#include "tests/bench/first_picture.h"

#include "tests/bench/player.h"

enum { ROUND_COUNT = 9 };

static const double MAX_FIRST_PICTURE_MS = 100;

static double time_first_picture_ms(const bench_world *world, const cellar_pose *pose) {
    const double start_ms = bench_wall_ms();
    player game;
    player_open(&game, world);
    cellar_viewer_move(game.world, cellar_viewer_add(game.world, NULL), pose);
    double frame_start_ms = bench_wall_ms();
    player_update(&game);
    while (!game.stats.has_picture) {
        frame_start_ms += PLAYER_FRAME_S * 1000;
        g_usleep((gulong)(MAX(frame_start_ms - bench_wall_ms(), 0) * 1000));
        player_update(&game);
    }
    const double elapsed_ms = bench_wall_ms() - start_ms;
    player_close(&game);
    return elapsed_ms;
}

void first_picture_report(bench *self, const bench_world *world) {
    g_autoptr(cellar_route) route = player_read_route(world);
    const cellar_pose pose = cellar_route_pose(route, 0, 0, 0);
    g_autoptr(GArray) times_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (int round = 0; round < ROUND_COUNT; round++) {
        const double time_ms = time_first_picture_ms(world, &pose);
        g_array_append_val(times_ms, time_ms);
    }
    bench_report(self,
                 (bench_figure){world->name, "first picture", bench_quantile(times_ms, 0.5),
                                .unit = "ms",
                                .at_most = self->worlds_were_chosen ? 0 : MAX_FIRST_PICTURE_MS});
}
