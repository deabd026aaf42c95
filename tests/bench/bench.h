/* What the benchmarks share: worlds, clocks, and the table of figures. Any failure ends the program
 * with a message and status 2. */
#ifndef CELLAR_TESTS_BENCH_H
#define CELLAR_TESTS_BENCH_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct bench_world {
    char *name;
    char *authored; /* Folders. */
    char *cooked;
    double clean_cook_ms; /* Once bench_recook() has measured it. */
} bench_world;

typedef struct bench {
    const char *work_folder;
    const char *cache_folder;
    /* Of bench_world, cooked. Unless the user chose them: a city, and ten times that city. */
    GPtrArray *worlds;
    bool worlds_were_chosen;
    unsigned missed_count;
} bench;

G_NORETURN void bench_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For a large file. Closing it tells whether all was written. */
FILE *bench_create(const char *path);
void bench_close(FILE *file, const char *path);

/* Writes FOLDER/NAME, making the folder. */
void bench_write(const char *folder, const char *name, const char *text);

/* Cooks into the work folder. The caller owns the result. */
bench_world *bench_cook(const bench *self, const char *authored);
void bench_world_free(bench_world *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bench_world, bench_world_free)

/* Cooks the world again, into its own folder and with the shared cache. Returns the wall time. */
double bench_cook_ms(const bench *self, const bench_world *world);

typedef struct bench_cost {
    double wall_ms;
    double peak_mib; /* Resident, of the cook or of its largest worker. */
} bench_cost;

/* A user's first cook: with no output folder and an empty cache. The median time, and the greatest
 * memory, of some rounds. A `thread_count` of 0 is one for each core. */
bench_cost bench_cook_clean(const bench *self, const char *authored, unsigned thread_count,
                            unsigned round_count);

/* A path that nothing has used. All are cleared together at the end of the run, because ext4 is
 * slow to make files just after many were removed. */
char *bench_scratch_folder(const bench *self);
void bench_clear_scratch(const bench *self);

/* With all that is in it. */
void bench_remove(const char *path);

double bench_wall_ms(void);

/* The processor time of the calling thread, which other load on the machine does not add to. */
double bench_thread_ms(void);

/* Sorts an array of doubles, and returns the one at this share of it. */
double bench_quantile(GArray *values, double share);

typedef struct bench_figure {
    const char *subject;
    const char *what;
    double value;
    const char *unit; /* "x" for a ratio, which is always of two things measured in this run. */
    double at_most;   /* The target; 0 if it has none. */
    double at_least;
} bench_figure;

void bench_report(bench *self, bench_figure figure);

/* The benchmarks, a file each. */
void bench_update(bench *self);
void bench_audit(bench *self);
void bench_viewers(bench *self);
void bench_crowd(bench *self);
void bench_recook(bench *self);
void bench_reload(bench *self);
void bench_placements(bench *self);
void bench_serve(bench *self);

#endif
