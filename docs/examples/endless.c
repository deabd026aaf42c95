/* An endless map: hills and trees that are made as a viewer drives 10 km through them.
 *
 *   cc endless.c $(pkg-config --cflags --libs cellar) -lm && ./a.out
 *
 * The host only counts what it holds. A game would upload and draw, as for a cooked world. */
#include <cellar.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    ROOT_LEVEL = 5,
    QUADS = 16,       /* Along a cell's side. */
    SIDE = QUADS + 3, /* Vertices. The outer ring is a skirt, which hides cracks between levels. */
    TREES = 4,        /* In each leaf. */
    FRAMES_PER_S = 60,
    FRAMES = 40 * FRAMES_PER_S,
};

static const double LEAF_M = 32;
static const double MAX_HEIGHT_M = 50;
static const double SPEED_M_S = 250;

/* ---- The map. These run on the workers; being pure functions, they need no lock. ------------- */

static double height_at(double x, double z) {
    return 40 * sin(x / 310) * cos(z / 270) + 8 * sin(x / 47 + z / 61);
}

static double width_of(uint32_t level) {
    return ldexp(LEAF_M, (int)level);
}

static void give_cell(cellar_cell_sink *sink, uint32_t level, int64_t column, int64_t row) {
    const double width = width_of(level);
    const double x = (double)column * width;
    const double z = (double)row * width;
    const cellar_provided_cell cell = {
        .size = sizeof(cell),
        .level = level,
        .key = {column, 0, row},
        .bounds_min = {x, -MAX_HEIGHT_M - width / QUADS, z},
        .bounds_max = {x + width, MAX_HEIGHT_M, z + width},
        .origin = {x, 0, z},
        .error_m = level > 0 ? width / QUADS / 8 : 0,
        .max_vertices = SIDE * SIDE,
        .max_triangles = 2 * (SIDE - 1) * (SIDE - 1),
        .max_entities = level == 0 ? TREES : 0,
    };
    cellar_provide_cell(sink, &cell);
}

static int64_t root_at(double metres) {
    return (int64_t)floor(metres / width_of(ROOT_LEVEL));
}

static void list_roots(void *user, const double min[3], const double max[3],
                       cellar_cell_sink *sink) {
    (void)user;
    for (int64_t row = root_at(min[2]); row <= root_at(max[2]); row++) {
        for (int64_t column = root_at(min[0]); column <= root_at(max[0]); column++) {
            give_cell(sink, ROOT_LEVEL, column, row);
        }
    }
}

static void list_children(void *user, const cellar_provided_cell *parent, cellar_cell_sink *sink) {
    (void)user;
    for (int i = 0; i < 4; i++) {
        give_cell(sink, parent->level - 1, 2 * parent->key[0] + i % 2, 2 * parent->key[2] + i / 2);
    }
}

static void give_vertex(cellar_mesh_sink *sink, const cellar_provided_cell *cell, int column,
                        int row) {
    const double step = width_of(cell->level) / QUADS;
    const double x = fmin(fmax(column, 0), QUADS) * step;
    const double z = fmin(fmax(row, 0), QUADS) * step;
    const bool is_skirt = column < 0 || row < 0 || column > QUADS || row > QUADS;

    const double world_x = cell->origin[0] + x;
    const double world_z = cell->origin[2] + z;
    const double y = height_at(world_x, world_z);
    const cellar_provided_vertex vertex = {
        .size = sizeof(vertex),
        .position = {(float)x, (float)(is_skirt ? y - step : y), (float)z},
        .normal = {(float)(y - height_at(world_x + 1, world_z)), 1,
                   (float)(y - height_at(world_x, world_z + 1))},
        .color = {90, 140, 70},
    };
    cellar_provide_vertex(sink, &vertex);
}

static bool make_mesh(void *user, const cellar_provided_cell *cell, cellar_mesh_sink *sink) {
    (void)user;
    for (int i = 0; i < SIDE * SIDE; i++) {
        give_vertex(sink, cell, i % SIDE - 1, i / SIDE - 1);
    }
    for (uint32_t i = 0; i < SIDE * (SIDE - 1); i++) {
        if (i % SIDE < SIDE - 1) {
            cellar_provide_triangle(sink, i, i + SIDE, i + 1);
            cellar_provide_triangle(sink, i + 1, i + SIDE, i + SIDE + 1);
        }
    }
    return true;
}

static bool make_trees(void *user, const cellar_provided_cell *cell, cellar_entity_sink *sink) {
    (void)user;
    for (int i = 0; i < TREES; i++) {
        char name[64];
        snprintf(name, sizeof(name), "tree %" PRId64 " %" PRId64 " %d", cell->key[0], cell->key[2],
                 i);
        const uint64_t id = cellar_name_id(name);
        const double x = cell->origin[0] + (double)(id & 0xff) / 256 * LEAF_M;
        const double z = cell->origin[2] + (double)(id >> 8 & 0xff) / 256 * LEAF_M;
        const cellar_entity tree = {
            .size = sizeof(tree),
            .id = id,
            .asset_id = cellar_name_id("tree"),
            .transform = {1, 0, 0, x, 0, 1, 0, height_at(x, z), 0, 0, 1, z},
        };
        cellar_provide_entity(sink, &tree);
    }
    return true;
}

/* ---- The game -------------------------------------------------------------------------------- */

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    int *mesh_count = user;
    *handle = mesh->ticket;
    ++*mesh_count;
    return CELLAR_ANSWER_DONE;
}

static cellar_answer release_mesh(void *user, const cellar_release *release) {
    (void)release;
    int *mesh_count = user;
    --*mesh_count;
    return CELLAR_ANSWER_DONE;
}

/* With no screen to keep time, each frame waits until the workers have caught up. */
static cellar_stats run_frame(cellar_world *world, double now_s) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    do {
        cellar_world_wait(world, 100);
        cellar_world_update(world, now_s, 1.0);
        cellar_world_stats(world, &stats);
    } while (!stats.has_picture || !stats.play_ready || stats.coarse);
    return stats;
}

static void drive(cellar_world *world, cellar_viewer_id player) {
    for (int frame = 0; frame <= FRAMES; frame++) {
        const double now_s = (double)frame / FRAMES_PER_S;
        const double x = SPEED_M_S * now_s;
        cellar_viewer_move(world, player,
                           &CELLAR_POSE(.flags = CELLAR_POSE_VELOCITY,
                                        .velocity = {SPEED_M_S, 0, 0},
                                        .position = {x, height_at(x, 0) + 2, 0}));
        const cellar_stats stats = run_frame(world, now_s);
        if (frame % (FRAMES / 5) == 0) {
            printf("%2.0f km: %" PRIu32 " cells drawn, %" PRIu64 " trees active, %.1f MiB\n",
                   x / 1000, stats.cells_drawn, stats.active_entities,
                   (double)stats.memory_bytes / (1 << 20));
        }
    }
}

int main(void) {
    int mesh_count = 0;
    const cellar_host host =
        CELLAR_HOST(.user = &mesh_count, .upload_mesh = upload_mesh, .release_mesh = release_mesh);
    const cellar_provider hills =
        CELLAR_PROVIDER(.horizon_m = 3000, .list_roots = list_roots, .list_children = list_children,
                        .make_mesh = make_mesh, .make_entities = make_trees);
    const cellar_world_desc desc = CELLAR_WORLD_DESC(.path = "hills", .provider = &hills,
                                                     .memory_bytes = 32 << 20, .host = &host);
    cellar_error error = CELLAR_EMPTY(cellar_error);
    cellar_world *world = cellar_world_open(&desc, &error);
    if (world == NULL) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const cellar_viewer_id player = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = 100));
    drive(world, player);
    cellar_world_close(world);
    printf("%d meshes are left\n", mesh_count);
    return mesh_count == 0 ? 0 : 1;
}
