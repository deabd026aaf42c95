/* Clean cooks of worlds that are made of placements: their speed, the gain from a second thread,
 * and how they grow with the world. */
#include "tests/bench/bench.h"
#include "tests/bench/city.h"
#include "tests/bench/scatter.h"

enum { ROUND_COUNT = 3, GROWTH = 10 };

static const double MIN_GAIN_OF_TWO_THREADS = 1.6;
static const double MAX_TIME_GROWTH = 12;
static const double MAX_MEMORY_GROWTH = 2;

typedef struct subject {
    const char *name;
    void (*write)(const char *folder, unsigned placement_count);
    unsigned placement_count;
    double min_placements_per_s; /* On one thread. 0 for no target, like the next. */
    double memory_allowed_mib;   /* For the larger world, however little the smaller takes. */
} subject;

static const subject SUBJECTS[] = {
    {"city", city_write, CITY_PLACEMENTS, 20000, 512},
    {"forest", scatter_write_forest, 200000, 20000, 512},
    {"props", scatter_write_props, 10000, 0, 0},
};

/* Returns the cost on two threads. */
static bench_cost measure_speed(bench *self, const subject *world, const char *folder) {
    const char *name = world->name;
    const bench_cost one = bench_cook_clean(self, folder, 1, ROUND_COUNT);
    const bench_cost two = bench_cook_clean(self, folder, 2, ROUND_COUNT);
    bench_report(self, (bench_figure){name, "placements cooked on one thread",
                                      world->placement_count / (one.wall_ms / 1000), .unit = "/s",
                                      .at_least = world->min_placements_per_s});
    bench_report(self, (bench_figure){name, "clean cook, two threads", two.wall_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "two threads' speed, against one's",
                                      one.wall_ms / two.wall_ms, .unit = "x",
                                      .at_least = MIN_GAIN_OF_TWO_THREADS});
    bench_report(self, (bench_figure){name, "cook's memory", two.peak_mib, .unit = "MiB"});
    return two;
}

static void measure_growth(bench *self, const subject *world, const char *folder,
                           bench_cost small) {
    g_autofree char *name = g_strdup_printf("%s-x%d", world->name, GROWTH);
    const bench_cost large = bench_cook_clean(self, folder, 2, 1);
    const double allowed_mib = MAX(world->memory_allowed_mib, MAX_MEMORY_GROWTH * small.peak_mib);
    bench_report(self,
                 (bench_figure){name, "clean cook, two threads", large.wall_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "clean cook, against the smaller world",
                                      large.wall_ms / small.wall_ms, .unit = "x",
                                      .at_most = MAX_TIME_GROWTH});
    bench_report(self, (bench_figure){name, "cook's memory", large.peak_mib, .unit = "MiB",
                                      .at_most = world->memory_allowed_mib > 0 ? allowed_mib : 0});
}

void bench_placements(bench *self) {
    if (self->worlds_were_chosen) {
        return;
    }
    for (const subject *world = SUBJECTS; world < SUBJECTS + G_N_ELEMENTS(SUBJECTS); world++) {
        g_autofree char *small = bench_scratch_folder(self);
        g_autofree char *large = bench_scratch_folder(self);
        world->write(small, world->placement_count);
        world->write(large, GROWTH * world->placement_count);
        measure_growth(self, world, large, measure_speed(self, world, small));
    }
}
