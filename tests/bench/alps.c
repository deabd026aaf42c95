#include "tests/bench/alps.h"

#include "cook/sample/noise.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>

enum { QUADS = 4096, OCTAVES = 9 };

/* In steps of height. A survey's finest detail is noise, and that is what a lossless tile costs. */
enum { GRAIN = 64 };

static const char WORLD[] =
    "{\"terrain\": {\"heightmap\": \"height.r16\", \"size\": [60000, 60000], "
    "\"origin\": [-30000, -30000], \"height\": [450, 4800]}}\n";
static const char ROUTE[] = "t,x,y,z\n0,-20000,5000,-20000\n113,0,5000,0\n195,20000,5000,-5000\n";

void alps_write(const char *folder, unsigned times) {
    bench_write(folder, "world.json", WORLD);
    bench_write(folder, "route.csv", ROUTE);

    const int side = (int)lround(QUADS * sqrt(times)) + 1;
    g_autofree char *path = g_build_filename(folder, "height.r16", NULL);
    g_autofree uint16_t *samples = g_new(uint16_t, side);
    FILE *file = bench_create(path);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const double share =
                cellar_noise_ridged((cellar_xz){column, row}, side / 6.0, OCTAVES, 1);
            const double grain = GRAIN * cellar_noise_white(column, row, 2);
            samples[column] = GUINT16_TO_LE((uint16_t)(share * (UINT16_MAX - GRAIN) + grain));
        }
        fwrite(samples, sizeof(*samples), (size_t)side, file);
    }
    bench_close(file, path);
}
