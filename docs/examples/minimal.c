/* The smallest host: it streams a world around one viewer, and says what it would draw.
 *
 *   cc minimal.c $(pkg-config --cflags --libs cellar) && ./a.out COOKED */
#include <cellar.h>
#include <inttypes.h>
#include <stdio.h>

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh, cellar_handle *out) {
    (void)user;
    *out = mesh->index_count / 3; /* A game would make a GPU buffer, and give its name. */
    return CELLAR_ANSWER_DONE;
}

static uint64_t draw(const cellar_draws *draws) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        for (uint32_t j = 0; j < cell->batch_count; j++) {
            const cellar_draw_batch *batch =
                CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, j);
            triangles += batch->mesh * batch->instance_count;
        }
    }
    return triangles;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "world.cooked";
    const cellar_host host = CELLAR_HOST(.upload_mesh = upload_mesh);
    cellar_error error = CELLAR_EMPTY(cellar_error);
    cellar_world *world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = path, .memory_bytes = 256 << 20, .host = &host), &error);
    if (world == NULL) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const cellar_viewer_id player = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = 200));
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    uint64_t triangles = 0;
    while (!stats.settled && stats.failures == 0) {
        cellar_viewer_move(world, player, &CELLAR_POSE(.position = {0, 20, 0}));
        cellar_world_update(world, (double)stats.frame / 60, 1.0);
        triangles = draw(cellar_world_draws(world));
        cellar_world_stats(world, &stats);
        cellar_world_wait(world, 1000.0 / 60); /* A game would wait for the screen. */
    }

    printf("%" PRIu64 " triangles in %" PRIu32 " cells\n", triangles, stats.cells_drawn);
    for (cellar_alert alert = CELLAR_EMPTY(cellar_alert); cellar_world_next_alert(world, &alert);) {
        fprintf(stderr, "%s\n", alert.message);
    }
    cellar_world_close(world);
    return stats.failures > 0;
}
