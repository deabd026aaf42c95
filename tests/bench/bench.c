#include "tests/bench/bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "bench: %s\n", message);
    exit(2);
}

FILE *bench_create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        bench_fail("%s cannot be written", path);
    }
    return file;
}

void bench_close(FILE *file, const char *path) {
    const bool has_failed = ferror(file) != 0;
    if (fclose(file) != 0 || has_failed) {
        bench_fail("%s cannot be written", path);
    }
}

void bench_write(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_mkdir_with_parents(folder, 0777);
    /* g_file_set_contents_full() either syncs, or in GLib 2.74 leaves a longer file's tail. */
    FILE *file = bench_create(path);
    fputs(text, file);
    bench_close(file, path);
}

bench_world *bench_cook(const bench *self, const char *authored) {
    bench_world *world = g_new0(bench_world, 1);
    world->authored = g_canonicalize_filename(authored, NULL);
    world->name = g_path_get_basename(world->authored);
    /* Two worlds may have one name. */
    world->cooked = g_strdup_printf("%s/%s-%08x.cooked", self->work_folder, world->name,
                                    g_str_hash(world->authored));

    fprintf(stderr, "bench: cooking %s\n", world->authored);
    bench_cook_ms(self, world);
    return world;
}

/* `option` may be NULL. */
static bench_cost run_cook(const char *authored, const char *output, const char *cache,
                           const char *option) {
    const char *arguments[] = {
        BENCH_CELLAR_PROGRAM, "cook", authored, "-o", output, "--cache", cache, option, NULL};
    const double start_ms = bench_wall_ms();
    g_autoptr(GError) error = NULL;
    GPid pid = 0;
    int status = 0;
    struct rusage usage = {0};
    if (!g_spawn_async(NULL, (char **)arguments, NULL,
                       G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                       &error) ||
        wait4(pid, &status, 0, &usage) != pid || !g_spawn_check_wait_status(status, &error)) {
        bench_fail("%s could not be cooked: %s", authored,
                   error != NULL ? error->message : g_strerror(errno));
    }
    return (bench_cost){bench_wall_ms() - start_ms, (double)usage.ru_maxrss / 1024};
}

double bench_cook_ms(const bench *self, const bench_world *world) {
    return run_cook(world->authored, world->cooked, self->cache_folder, NULL).wall_ms;
}

void bench_remove(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const char *name = folder != NULL ? g_dir_read_name(folder) : NULL;
    for (; name != NULL; name = g_dir_read_name(folder)) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        bench_remove(inner);
    }
    if (remove(path) != 0 && errno != ENOENT) {
        bench_fail("%s cannot be removed", path);
    }
}

static const char SCRATCH_NAME[] = "scratch";

char *bench_scratch_folder(const bench *self) {
    g_autofree char *id = g_uuid_string_random();
    return g_build_filename(self->work_folder, SCRATCH_NAME, id, NULL);
}

void bench_clear_scratch(const bench *self) {
    g_autofree char *folder = g_build_filename(self->work_folder, SCRATCH_NAME, NULL);
    bench_remove(folder);
}

static bench_cost cook_clean_once(const bench *self, const char *authored, unsigned thread_count) {
    g_autofree char *folder = bench_scratch_folder(self);
    g_autofree char *output = g_build_filename(folder, "cooked", NULL);
    g_autofree char *cache = g_build_filename(folder, "cache", NULL);
    g_autofree char *jobs = thread_count > 0 ? g_strdup_printf("--jobs=%u", thread_count) : NULL;
    /* Or the cook's own syncs would wait for what came before it. */
    sync();
    return run_cook(authored, output, cache, jobs);
}

bench_cost bench_cook_clean(const bench *self, const char *authored, unsigned thread_count,
                            unsigned round_count) {
    g_autoptr(GArray) walls_ms = g_array_new(FALSE, FALSE, sizeof(double));
    double peak_mib = 0;
    for (unsigned round = 0; round < round_count; round++) {
        const bench_cost cost = cook_clean_once(self, authored, thread_count);
        g_array_append_val(walls_ms, cost.wall_ms);
        peak_mib = MAX(peak_mib, cost.peak_mib);
    }
    return (bench_cost){bench_quantile(walls_ms, 0.5), peak_mib};
}

void bench_world_free(bench_world *world) {
    g_free(world->name);
    g_free(world->authored);
    g_free(world->cooked);
    g_free(world);
}

double bench_wall_ms(void) {
    return (double)g_get_monotonic_time() / 1e3;
}

double bench_thread_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_quantile(GArray *values, double share) {
    g_assert(values->len > 0);
    g_array_sort(values, compare_doubles);
    return g_array_index(values, double, MIN((guint)(share * values->len), values->len - 1));
}

void bench_report(bench *self, bench_figure figure) {
    printf("%-12s %-40s %10.4g %-6s", figure.subject, figure.what, figure.value, figure.unit);
    if (figure.at_most > 0 || figure.at_least > 0) {
        const bool is_ceiling = figure.at_most > 0;
        const double target = is_ceiling ? figure.at_most : figure.at_least;
        const bool is_met = is_ceiling ? figure.value <= target : figure.value >= target;
        printf(" at %s %g: %s", is_ceiling ? "most" : "least", target, is_met ? "ok" : "MISSED");
        self->missed_count += !is_met;
    }
    printf("\n");
    fflush(stdout);
}
