/* `./dev bench`: runs every benchmark, and exits with 1 if a figure misses its target. */
#include "tests/bench/bench.h"
#include "tests/bench/city.h"

#include <stdio.h>

typedef struct benchmark {
    const char *name;
    void (*run)(bench *self);
} benchmark;

static void bench_saves(bench *self) {
    bench_recook(self);
    bench_reload(self); /* It compares with that one's clean cook, and edits the cities. */
}

static const benchmark BENCHMARKS[] = {
    {"update", bench_update}, {"audit", bench_audit}, {"viewers", bench_viewers},
    {"crowd", bench_crowd},   {"saves", bench_saves}, {"placements", bench_placements},
    {"serve", bench_serve},
};

static void add_city(bench *self, const char *name, unsigned placement_count) {
    g_autofree char *folder = g_build_filename(self->work_folder, name, NULL);
    city_write(folder, placement_count);
    g_ptr_array_add(self->worlds, bench_cook(self, folder));
}

/* Before any is cooked, which may take minutes. */
static void check_has_route(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "route.csv", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        bench_fail("%s is missing; name a folder with a world.json and a route.csv", path);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        bench_fail("usage: %s WORK_FOLDER [WORLD...]", argv[0]);
    }
    g_autofree char *work_folder = g_canonicalize_filename(argv[1], NULL);
    g_autoptr(GPtrArray) worlds = g_ptr_array_new_with_free_func((GDestroyNotify)bench_world_free);
    g_autofree char *cache_folder = g_build_filename(work_folder, "cache", NULL);
    bench self = {.work_folder = work_folder,
                  .cache_folder = cache_folder,
                  .worlds = worlds,
                  .worlds_were_chosen = argc > 2};
    g_mkdir_with_parents(work_folder, 0777);

    for (int i = 2; i < argc; i++) {
        check_has_route(argv[i]);
    }
    for (int i = 2; i < argc; i++) {
        g_ptr_array_add(worlds, bench_cook(&self, argv[i]));
    }
    if (!self.worlds_were_chosen) {
        add_city(&self, "city", CITY_PLACEMENTS);
        add_city(&self, "city-x10", 10 * CITY_PLACEMENTS);
    }

    const char *chosen = g_getenv("CELLAR_BENCH");
    for (size_t i = 0; i < G_N_ELEMENTS(BENCHMARKS); i++) {
        if (chosen == NULL || g_str_equal(chosen, BENCHMARKS[i].name)) {
            BENCHMARKS[i].run(&self);
        }
    }
    bench_clear_scratch(&self);
    printf("%u missed\n", self.missed_count);
    return self.missed_count > 0;
}
