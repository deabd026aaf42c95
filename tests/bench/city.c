#include "tests/bench/city.h"

#include "tests/bench/bench.h"

#include <math.h>

enum { BLOCK_M = 80, LOTS_A_SIDE = 5, MODEL_COUNT = 16, ROUND_SIDES = 32, FLOOR_M = 3 };

/* 3.2 km through the streets at 30 m/s, with two turns. */
static const char ROUTE[] = "t,x,y,z\n0,-1500,3,0\n50,0,3,0\n80,0,3,900\n106.67,800,3,900\n";

/* A tower with a ledge at each floor, so that simplifying it has something to lose. They are heavy
 * enough for the smaller city to fill the default triangle budget, as the larger one does. */
static void write_model(const char *folder, const char *name, int floor_count) {
    const int ring_count = 2 * floor_count + 2;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int ring = 0; ring < ring_count; ring++) {
        const double radius_m = ring == ring_count - 1 ? 0.1 : 5 + 0.3 * (ring % 2);
        for (int side = 0; side < ROUND_SIDES; side++) {
            const double angle_rad = 2 * G_PI * side / ROUND_SIDES;
            g_string_append_printf(text, "v %.3f %.3f %.3f\n", radius_m * cos(angle_rad),
                                   ring * FLOOR_M / 2.0, radius_m * sin(angle_rad));
        }
    }
    for (int ring = 0; ring + 1 < ring_count; ring++) {
        for (int side = 0; side < ROUND_SIDES; side++) {
            const int a = 1 + ring * ROUND_SIDES + side;
            const int b = 1 + ring * ROUND_SIDES + (side + 1) % ROUND_SIDES;
            g_string_append_printf(text, "f %d %d %d %d\n", a, a + ROUND_SIDES, b + ROUND_SIDES, b);
        }
    }
    bench_write(folder, name, text->str);
}

static void write_models(const char *folder) {
    g_autoptr(GString) text = g_string_new("{\"assets\": {");
    for (int model = 0; model < MODEL_COUNT; model++) {
        g_autofree char *file = g_strdup_printf("tower%d.obj", model);
        write_model(folder, file, model + 1);
        g_string_append_printf(text, "%s\"tower%d\": \"%s\"", model > 0 ? ", " : "", model, file);
    }
    g_string_append(text, "}, \"layers\": [{\"name\": \"city\", \"placements\": [\"lots.csv\"]}]}");
    bench_write(folder, "world.json", text->str);
}

static void add_block(GString *text, int block_x, int block_z) {
    const guint32 seed[] = {(guint32)block_x, (guint32)block_z};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    const int lot_m = BLOCK_M / (LOTS_A_SIDE + 1);
    for (int lot = 0; lot < LOTS_A_SIDE * LOTS_A_SIDE; lot++) {
        const int model = g_rand_int_range(random, 0, MODEL_COUNT);
        const int yaw_degrees = g_rand_int_range(random, 0, 360);
        g_string_append_printf(text, "tower%d,%d,0,%d,%d\n", model,
                               block_x * BLOCK_M + (1 + lot % LOTS_A_SIDE) * lot_m,
                               block_z * BLOCK_M + (1 + lot / LOTS_A_SIDE) * lot_m, yaw_degrees);
    }
}

void city_write(const char *folder, unsigned placement_count) {
    const int block_count = (int)placement_count / (LOTS_A_SIDE * LOTS_A_SIDE);
    const int side = (int)ceil(sqrt(block_count));
    g_autoptr(GString) text = g_string_new("asset,x,y,z,yaw\n");
    for (int block = 0; block < block_count; block++) {
        add_block(text, block % side - side / 2, block / side - side / 2);
    }
    bench_write(folder, "lots.csv", text->str);
    bench_write(folder, "route.csv", ROUTE);
    write_models(folder);
}
