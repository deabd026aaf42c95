#include "tests/bench/city.h"

#include "tests/bench/bench.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdint.h>

enum { BLOCK_M = 80, LOTS_A_SIDE = 5, MODEL_COUNT = 16, ROUND_SIDES = 32, FLOOR_M = 3 };
enum { BLOCK_LOTS = LOTS_A_SIDE * LOTS_A_SIDE, DISTRICT_BLOCKS = 8 /* A side; it is one file. */ };
enum { TEXTURE_SIDE = 1024, WINDOW_TEXELS = 128 };

static const double TOWER_RADIUS_M = 5;

/* 3.2 km through the streets at 30 m/s, with two turns. */
static const char ROUTE[] = "t,x,y,z\n0,-1500,3,0\n50,0,3,0\n80,0,3,900\n106.67,800,3,900\n";

/* A tower with a ledge at each floor, so that simplifying it has something to lose. They are heavy
 * enough for the smaller city to fill the default triangle budget, as the larger one does. */
static void write_model(const char *folder, int model, double core_m) {
    const int floor_count = model + 1;
    const int ring_count = 2 * floor_count + 2;
    g_autoptr(GString) text = g_string_new("mtllib walls.mtl\nusemtl walls\n");
    for (int ring = 0; ring < ring_count; ring++) {
        const double radius_m = ring == ring_count - 1 ? 0.1 : core_m + 0.3 * (ring % 2);
        for (int side = 0; side < ROUND_SIDES; side++) {
            const double angle_rad = 2 * G_PI * side / ROUND_SIDES;
            g_string_append_printf(text, "v %.4f %.4f %.4f\n", radius_m * cos(angle_rad),
                                   ring * FLOOR_M / 2.0, radius_m * sin(angle_rad));
            /* Mirrored halfway round, so that there is no seam. */
            g_string_append_printf(text, "vt %.4f %.4f\n", fabs(angle_rad / G_PI - 1), ring / 16.0);
        }
    }
    for (int ring = 0; ring + 1 < ring_count; ring++) {
        for (int side = 0; side < ROUND_SIDES; side++) {
            const int a = 1 + ring * ROUND_SIDES + side;
            const int b = 1 + ring * ROUND_SIDES + (side + 1) % ROUND_SIDES;
            const int corners[] = {a, a + ROUND_SIDES, b + ROUND_SIDES, b};
            g_string_append_c(text, 'f');
            for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
                g_string_append_printf(text, " %d/%d", corners[i], corners[i]);
            }
            g_string_append_c(text, '\n');
        }
    }
    g_autofree char *name = g_strdup_printf("tower%d.obj", model);
    bench_write(folder, name, text->str);
}

void city_widen_model(const char *folder, double amount) {
    write_model(folder, MODEL_COUNT / 2, TOWER_RADIUS_M + amount);
}

/* Dark windows in plaster that has a grain, and that `amount` turns from grey to red. */
void city_repaint_walls(const char *folder, double amount) {
    enum { CHANNELS = 3 };
    g_autoptr(GRand) grain = g_rand_new_with_seed((guint32)(amount * G_MAXUINT32));
    g_autofree uint8_t *texels = g_malloc((size_t)TEXTURE_SIDE * TEXTURE_SIDE * CHANNELS);
    for (size_t i = 0; i < (size_t)TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        const bool is_window = i % WINDOW_TEXELS < WINDOW_TEXELS / 2 &&
                               i / TEXTURE_SIDE % WINDOW_TEXELS < WINDOW_TEXELS / 2;
        const int grey = is_window ? 90 : g_rand_int_range(grain, 150, 156);
        texels[CHANNELS * i] = (uint8_t)(grey + 60 * amount);
        texels[CHANNELS * i + 1] = (uint8_t)grey;
        texels[CHANNELS * i + 2] = (uint8_t)grey;
    }
    g_autofree char *path = g_build_filename(folder, "walls.png", NULL);
    if (!stbi_write_png(path, TEXTURE_SIDE, TEXTURE_SIDE, CHANNELS, texels, 0)) {
        bench_fail("%s cannot be written", path);
    }
}

static void write_models(const char *folder) {
    g_autoptr(GString) text = g_string_new("{\"assets\": {");
    for (int model = 0; model < MODEL_COUNT; model++) {
        write_model(folder, model, TOWER_RADIUS_M);
        g_string_append_printf(text, "%s\"tower%d\": \"tower%d.obj\"", model > 0 ? ", " : "", model,
                               model);
    }
    g_string_append(text,
                    "}, \"layers\": [{\"name\": \"city\", \"placements\": [\"district*.csv\"]}]}");
    bench_write(folder, "world.json", text->str);
    bench_write(folder, "walls.mtl", "newmtl walls\nKd 1 1 1\nmap_Kd walls.png\n");
    city_repaint_walls(folder, 0);
}

/* Its first lot is moved east by `shift_m`. */
static void add_block(GString *text, int block_x, int block_z, double shift_m) {
    const guint32 seed[] = {(guint32)block_x, (guint32)block_z};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    const int lot_m = BLOCK_M / (LOTS_A_SIDE + 1);
    for (int lot = 0; lot < BLOCK_LOTS; lot++) {
        const int model = g_rand_int_range(random, 0, MODEL_COUNT);
        const int yaw_degrees = g_rand_int_range(random, 0, 360);
        const int x = block_x * BLOCK_M + (1 + lot % LOTS_A_SIDE) * lot_m;
        g_string_append_printf(text, "tower%d,%.10g,0,%d,%d\n", model, x + (lot == 0 ? shift_m : 0),
                               block_z * BLOCK_M + (1 + lot / LOTS_A_SIDE) * lot_m, yaw_degrees);
    }
}

/* Blocks fill a square around the origin row by row, so the last row may be short. */
static int blocks_a_side(int block_count) {
    return (int)ceil(sqrt(block_count));
}

static bool has_block(int block_count, int block_x, int block_z) {
    const int side = blocks_a_side(block_count);
    const int column = block_x + side / 2;
    const int row = block_z + side / 2;
    return column >= 0 && column < side && row >= 0 && row * side + column < block_count;
}

static void write_district(const char *folder, int block_count, int x, int z, double shift_m) {
    g_autoptr(GString) text = g_string_new("asset,x,y,z,yaw\n");
    const size_t header_length = text->len;
    for (int block = 0; block < DISTRICT_BLOCKS * DISTRICT_BLOCKS; block++) {
        const int block_x = x * DISTRICT_BLOCKS + block % DISTRICT_BLOCKS;
        const int block_z = z * DISTRICT_BLOCKS + block / DISTRICT_BLOCKS;
        if (has_block(block_count, block_x, block_z)) {
            add_block(text, block_x, block_z, block == 0 ? shift_m : 0);
        }
    }
    if (text->len > header_length) {
        g_autofree char *name = g_strdup_printf("district%+d%+d.csv", x, z);
        bench_write(folder, name, text->str);
    }
}

void city_move_placement(const char *folder, double amount) {
    write_district(folder, CITY_PLACEMENTS / BLOCK_LOTS, 0, 0, 3 * amount);
}

void city_write(const char *folder, unsigned placement_count) {
    const int block_count = (int)placement_count / BLOCK_LOTS;
    const int reach = blocks_a_side(block_count) / 2 / DISTRICT_BLOCKS + 1;
    for (int z = -reach; z <= reach; z++) {
        for (int x = -reach; x <= reach; x++) {
            write_district(folder, block_count, x, z, 0);
        }
    }
    bench_write(folder, "route.csv", ROUTE);
    write_models(folder);
}
