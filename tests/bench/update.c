/* What the frame's update costs along each world's route. */
#include "tests/bench/player.h"

/* The worlds take turns, so that a busy spell falls on all alike; each figure is a median. */
enum { ROUND_COUNT = 5 };

static const double MAX_P99_MS = 0.5;
static const double MAX_GROWTH = 1.5;

typedef struct samples {
    GArray *p50_ms; /* One for each round. */
    GArray *p99_ms;
    uint32_t cells_planned; /* At the end of the route. */
} samples;

static void move_viewers(player *game, const cellar_route *route, const cellar_viewer_id *viewers,
                         double route_s) {
    for (uint32_t i = 0; i < cellar_route_viewer_count(route); i++) {
        const double since_s = MAX(route_s - PLAYER_FRAME_S, 0);
        const cellar_pose pose = cellar_route_pose(route, i, since_s, route_s);
        cellar_viewer_move(game->world, viewers[i], &pose);
    }
}

static void fly(const bench_world *world, samples *into) {
    g_autoptr(cellar_route) route = player_read_route(world);
    g_autofree cellar_viewer_id *viewers =
        g_new(cellar_viewer_id, cellar_route_viewer_count(route));
    player game;
    player_open(&game, world);
    for (uint32_t i = 0; i < cellar_route_viewer_count(route); i++) {
        viewers[i] = cellar_viewer_add(game.world, NULL);
    }

    /* The loading screen does not count. */
    move_viewers(&game, route, viewers, 0);
    player_settle(&game);
    g_array_set_size(game.updates_ms, 0);
    for (int frame = 0; frame * PLAYER_FRAME_S <= cellar_route_duration_s(route); frame++) {
        move_viewers(&game, route, viewers, frame * PLAYER_FRAME_S);
        player_frame(&game);
    }

    const double p50_ms = bench_quantile(game.updates_ms, 0.5);
    const double p99_ms = bench_quantile(game.updates_ms, 0.99);
    g_array_append_val(into->p50_ms, p50_ms);
    g_array_append_val(into->p99_ms, p99_ms);
    into->cells_planned = game.stats.cells_planned;
    player_close(&game);
}

static void report(bench *self, guint index, const samples *all) {
    const char *name = ((const bench_world *)self->worlds->pdata[index])->name;
    const bool has_targets = !self->worlds_were_chosen;
    const double p99_ms = bench_quantile(all[index].p99_ms, 0.5);
    bench_report(self, (bench_figure){name, "planned", all[index].cells_planned, .unit = "cells"});
    bench_report(self, (bench_figure){name, "update, p50", bench_quantile(all[index].p50_ms, 0.5),
                                      .unit = "ms"});
    bench_report(self, (bench_figure){name, "update, p99", p99_ms, .unit = "ms",
                                      .at_most = has_targets && index == 0 ? MAX_P99_MS : 0});
    if (index > 0) {
        bench_report(self, (bench_figure){name, "update, p99, against the first world",
                                          p99_ms / bench_quantile(all[0].p99_ms, 0.5), .unit = "x",
                                          .at_most = has_targets ? MAX_GROWTH : 0});
    }
}

void bench_update(bench *self) {
    const guint count = self->worlds->len;
    g_autofree samples *all = g_new(samples, count);
    for (guint i = 0; i < count; i++) {
        all[i].p50_ms = g_array_new(FALSE, FALSE, sizeof(double));
        all[i].p99_ms = g_array_new(FALSE, FALSE, sizeof(double));
    }
    for (guint turn = 0; turn < ROUND_COUNT * count; turn++) {
        fly(self->worlds->pdata[turn % count], &all[turn % count]);
    }
    for (guint i = 0; i < count; i++) {
        report(self, i, all);
    }
    for (guint i = 0; i < count; i++) {
        g_array_unref(all[i].p50_ms);
        g_array_unref(all[i].p99_ms);
    }
}
