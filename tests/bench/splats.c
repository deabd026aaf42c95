/* The cook's speed on one large capture, beside splat-transform reducing the same file. Exits with
 * 1 if a figure misses its target. */
#include "cook/import/splats/capture.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <string.h>

enum {
    SPLATS = 5000000,
    /* The peer needs minutes for them all, so it gets them only with --ten-times. */
    PEER_SPLATS = SPLATS / 10,
    ROUND_COUNT = 3,
    BOULDERS = 400,
    PLAIN_PROPERTIES = 14,
    MAX_PROPERTIES = PLAIN_PROPERTIES + 45,
};

static const double SIDE_M = 80;

static float spread(GRand *chance, double reach) {
    return (float)g_rand_double_range(chance, -reach, reach);
}

/* Rolling ground, and boulders on it. */
static void pick_point(GRand *chance, float point[3]) {
    double x = spread(chance, SIDE_M / 2);
    double z = spread(chance, SIDE_M / 2);
    double offset[3] = {0};
    if (g_rand_boolean(chance)) {
        const int boulder = g_rand_int_range(chance, 0, BOULDERS);
        const double radius_m = 0.4 + 0.2 * (boulder % 7);
        const double up = spread(chance, 1);
        const double turn = spread(chance, G_PI);
        x = SIDE_M * (fmod(boulder * 0.7548777, 1) - 0.5);
        z = SIDE_M * (fmod(boulder * 0.5698403, 1) - 0.5);
        offset[0] = radius_m * sqrt(1 - up * up) * cos(turn);
        offset[1] = radius_m * up;
        offset[2] = radius_m * sqrt(1 - up * up) * sin(turn);
    }
    point[0] = (float)(x + offset[0]);
    point[1] = (float)(2 * sin(x / 7) * cos(z / 5) + offset[1]);
    point[2] = (float)(z + offset[2]);
}

static void write_header(FILE *file, unsigned count, uint32_t harmonics) {
    static const char *const NAMES[PLAIN_PROPERTIES] = {
        "x",       "y",       "z",       "f_dc_0", "f_dc_1", "f_dc_2", "opacity",
        "scale_0", "scale_1", "scale_2", "rot_0",  "rot_1",  "rot_2",  "rot_3"};
    fprintf(file, "ply\nformat binary_little_endian 1.0\nelement vertex %u\n", count);
    for (size_t i = 0; i < PLAIN_PROPERTIES; i++) {
        fprintf(file, "property float %s\n", NAMES[i]);
    }
    for (uint32_t i = 0; i < harmonics; i++) {
        fprintf(file, "property float f_rest_%u\n", i);
    }
    fputs("end_header\n", file);
}

/* No two splats are alike, and they come in no order, as from training. */
static void write_capture(const char *path, unsigned count, uint32_t degree) {
    const uint32_t harmonics = cellar_capture_harmonics_stride(degree);
    const float log_spacing = logf((float)SIDE_M / sqrtf((float)count));
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    FILE *file = bench_create(path);
    write_header(file, count, harmonics);
    for (unsigned i = 0; i < count; i++) {
        float row[MAX_PROPERTIES];
        float *next = row + 3;
        pick_point(chance, row);
        for (int channel = 0; channel < 3; channel++) {
            *next++ = sinf(row[channel] * 3) + spread(chance, 0.4);
        }
        *next++ = spread(chance, 4);
        for (int axis = 0; axis < 3; axis++) {
            *next++ = log_spacing - (float)axis + spread(chance, 1);
        }
        for (int part = 0; part < 4; part++) {
            *next++ = spread(chance, 1);
        }
        for (uint32_t k = 0; k < harmonics; k++) {
            *next++ = spread(chance, 0.1);
        }
        fwrite(row, sizeof(float), PLAIN_PROPERTIES + harmonics, file);
    }
    bench_close(file, path);
}

/* It decimates on one thread, and has no setting for speed but the GPU, which the cook does
 * without too. A plain PLY is its cheapest output. */
static double peer_ms(const bench *self, const char *peer, const char *capture) {
    g_autofree char *output = g_build_filename(self->work_folder, "quarter.ply", NULL);
    const char *arguments[] = {peer,    "--quiet",    "--overwrite", "--gpu", "cpu",
                               capture, "--decimate", "25%",         output,  NULL};
    fprintf(stderr, "bench: running splat-transform\n");
    g_autoptr(GError) error = NULL;
    int status = 0;
    const double start_ms = bench_wall_ms();
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL,
                      &status, &error) ||
        !g_spawn_check_wait_status(status, &error)) {
        bench_fail("splat-transform failed on %s: %s", capture, error->message);
    }
    const double elapsed_ms = bench_wall_ms() - start_ms;
    bench_remove(output);
    return elapsed_ms;
}

static char *make_capture(const bench *self, unsigned count, uint32_t degree) {
    char *path = g_build_filename(self->work_folder, "capture.ply", NULL);
    fprintf(stderr, "bench: writing %u splats of degree %u to %s\n", count, degree, path);
    write_capture(path, count, degree);
    return path;
}

static void measure_speed(bench *self, uint32_t degree) {
    g_autofree char *name = g_strdup_printf("degree %u", degree);
    g_autofree char *path = make_capture(self, SPLATS, degree);
    const double one_ms = bench_cook_clean(self, path, 1, ROUND_COUNT).wall_ms;
    const bench_cost two = bench_cook_clean(self, path, 2, ROUND_COUNT);
    bench_report(self, (bench_figure){name, "5 M splats cooked on one thread",
                                      SPLATS / one_ms / 1e3, "M/s", .at_least = 1});
    bench_report(self,
                 (bench_figure){name, "clean cook on two threads", two.wall_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "its memory", two.peak_mib, .unit = "MiB"});
    bench_remove(path);
    bench_clear_scratch(self);
}

static void compare_with_peer(bench *self, const char *peer, unsigned count) {
    g_autofree char *name = g_strdup_printf("%g M splats", count / 1e6);
    g_autofree char *path = make_capture(self, count, 0);
    const double own_ms = bench_cook_clean(self, path, 1, ROUND_COUNT).wall_ms;
    const double other_ms = peer_ms(self, peer, path);
    bench_report(self, (bench_figure){name, "all levels, on one thread", own_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "splat-transform's one level", other_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "speed, against splat-transform", other_ms / own_ms,
                                      .unit = "x"});
    bench_remove(path);
    bench_clear_scratch(self);
}

int main(int argc, char **argv) {
    const bool is_ten_times = argc == 4 && strcmp(argv[3], "--ten-times") == 0;
    if (argc != 3 && !is_ten_times) {
        bench_fail("usage: %s WORK_FOLDER SPLAT_TRANSFORM [--ten-times]", argv[0]);
    }
    g_autofree char *work_folder = g_canonicalize_filename(argv[1], NULL);
    bench self = {.work_folder = work_folder};
    g_mkdir_with_parents(work_folder, 0777);

    measure_speed(&self, 0);
    measure_speed(&self, CELLAR_SPLATS_MAX_DEGREE);
    compare_with_peer(&self, argv[2], is_ten_times ? SPLATS : PEER_SPLATS);
    printf("%u missed\n", self.missed_count);
    return self.missed_count > 0;
}
