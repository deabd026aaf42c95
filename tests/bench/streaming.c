/* The part of `./dev bench` that times first pictures, and streams beside OpenSceneGraph. */
#include "tests/bench/alps.h"
#include "tests/bench/city.h"
#include "tests/bench/first_picture.h"
#include "tests/bench/pager.h"
#include "tests/bench/scan.h"

#include <stdio.h>
#include <string.h>

typedef enum comparing { NOT_COMPARED, COMPARED, COMPARED_WITH_TARGETS } comparing;

typedef struct generated {
    const char *name;
    void (*write)(const char *folder, unsigned size);
    unsigned size;
    comparing comparing;
    bool is_slow; /* To write and to cook. */
} generated;

static const generated WORLDS[] = {
    {"scan", scan_write, 1, COMPARED_WITH_TARGETS, false},
    {"city", city_write, CITY_PLACEMENTS, COMPARED, false},
    {"alps", alps_write, 1, NOT_COMPARED, false},
    {"city-x10", city_write, 10 * CITY_PLACEMENTS, NOT_COMPARED, false},
    {"scan-x10", scan_write, 10, NOT_COMPARED, true},
    {"alps-x10", alps_write, 10, NOT_COMPARED, true},
};

static void measure(bench *self, const char *authored, comparing how) {
    g_autoptr(bench_world) world = bench_cook(self, authored);
    first_picture_report(self, world);
    if (how != NOT_COMPARED) {
        pager_compare(self, world, how == COMPARED_WITH_TARGETS);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        bench_fail("usage: %s WORK_FOLDER [--ten-times | WORLD...]", argv[0]);
    }
    const bool with_ten_times = argc == 3 && strcmp(argv[2], "--ten-times") == 0;
    g_autofree char *work_folder = g_canonicalize_filename(argv[1], NULL);
    g_autofree char *cache_folder = g_build_filename(work_folder, "cache", NULL);
    bench self = {.work_folder = work_folder,
                  .cache_folder = cache_folder,
                  .worlds_were_chosen = argc > 2 && !with_ten_times};
    g_mkdir_with_parents(work_folder, 0777);

    for (int i = 2; i < argc && self.worlds_were_chosen; i++) {
        measure(&self, argv[i], COMPARED);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(WORLDS) && !self.worlds_were_chosen; i++) {
        if (with_ten_times || !WORLDS[i].is_slow) {
            g_autofree char *folder = g_build_filename(work_folder, WORLDS[i].name, NULL);
            WORLDS[i].write(folder, WORLDS[i].size);
            measure(&self, folder, WORLDS[i].comparing);
        }
    }
    printf("%u missed\n", self.missed_count);
    return self.missed_count > 0;
}
