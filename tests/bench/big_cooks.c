/* The cook's speed, size and memory on a big model and on terrain, and how fast the result decodes.
 * Exits with 1 if a figure misses its target. */
#include "cook/inspect/cooked.h"
#include "tests/bench/alps.h"
#include "tests/bench/bench.h"
#include "tests/bench/memory_meter.h"
#include "tests/bench/scan.h"

#include <stdio.h>
#include <string.h>

enum { ROUND_COUNT = 3, MAX_TEN_TIMES_MIB = 2000000000 >> 20, MEMORY_ALLOWANCE_MIB = 512 };

/* Zero is no target, which is what a user's own world has. */
typedef struct targets {
    double times_gltfpack;
    double million_triangles_a_second;
    double bytes_a_triangle;
    double two_thread_gain;
    double million_decoded_a_second;
} targets;

static const targets SCAN_TARGETS = {
    .times_gltfpack = 2,
    .bytes_a_triangle = 4.5,
    .two_thread_gain = 1.6,
    .million_decoded_a_second = 30,
};
static const targets ALPS_TARGETS = {
    .million_triangles_a_second = 20,
    .bytes_a_triangle = 1.5,
    .two_thread_gain = 1.6,
    .million_decoded_a_second = 30,
};

/* One level of each glTF file at the top of the folder; 0 if there is none. */
static double gltfpack_ms(const bench *self, const char *authored) {
    g_autofree char *output = g_build_filename(self->work_folder, "gltfpack.glb", NULL);
    g_autoptr(GDir) folder = g_dir_open(authored, 0, NULL);
    double total_ms = 0;
    const char *name = folder != NULL ? g_dir_read_name(folder) : NULL;
    for (; name != NULL; name = g_dir_read_name(folder)) {
        if (!g_str_has_suffix(name, ".glb") && !g_str_has_suffix(name, ".gltf")) {
            continue;
        }
        g_autofree char *input = g_build_filename(authored, name, NULL);
        char *arguments[] = {"gltfpack", "-i", input, "-o", output, "-cc", "-si", "0.25", NULL};
        g_autoptr(GError) error = NULL;
        int status = 0;
        const double start_ms = bench_wall_ms();
        if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                          &status, &error) ||
            !g_spawn_check_wait_status(status, &error)) {
            bench_fail("gltfpack failed on %s: %s", input, error->message);
        }
        total_ms += bench_wall_ms() - start_ms;
    }
    bench_remove(output);
    return total_ms;
}

/* In millions of triangles a second, skirts apart: from stored bytes in memory, checksum included.
 */
static double decode_everything(const cellar_cooked *cooked) {
    const cellar_manifest *manifest = &cooked->manifest;
    g_autoptr(GError) error = NULL;
    g_autofree uint8_t *pak = NULL;
    double triangles = 0;
    double total_ms = 0;
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        const cellar_blob_record *blob = &manifest->blobs[i];
        if (i == 0 || blob->pak != manifest->blobs[i - 1].pak) {
            g_free(pak);
            pak = cellar_cooked_read_pak(cooked, blob->pak, &error);
        }
        if (pak == NULL) {
            bench_fail("%s", error->message);
        }
        if (blob->kind != CELLAR_BLOB_MESH && blob->kind != CELLAR_BLOB_TERRAIN) {
            continue;
        }

        g_auto(cellar_decoded) decoded = {0};
        const double start_ms = bench_thread_ms();
        if (!cellar_cooked_decode_blob(cooked, i, pak + blob->offset, &decoded, &error)) {
            bench_fail("%s", error->message);
        }
        total_ms += bench_thread_ms() - start_ms;
        triangles += (decoded.mesh.index_count - decoded.mesh.skirt_index_count) / 3.0;
    }
    return total_ms > 0 ? triangles / total_ms / 1e3 : 0;
}

static double decoding_speed(const cellar_cooked *cooked) {
    g_autoptr(GArray) speeds = g_array_new(FALSE, FALSE, sizeof(double));
    for (int round = 0; round < ROUND_COUNT; round++) {
        const double speed = decode_everything(cooked);
        g_array_append_val(speeds, speed);
    }
    return bench_quantile(speeds, 0.5);
}

static double count_leaf_triangles(const cellar_manifest *manifest) {
    double triangles = 0;
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        triangles += manifest->cells[i].level == 0 ? manifest->cells[i].triangles : 0;
    }
    return triangles;
}

static double count_bytes(const cellar_cooked *cooked) {
    double bytes = (double)cooked->manifest_bytes;
    for (uint32_t i = 0; i < cooked->manifest.pak_count; i++) {
        bytes += cooked->manifest.paks[i].file_bytes;
    }
    return bytes;
}

/* Returns the triangles of level 0. */
static double report_output(bench *self, const bench_world *world, targets aim) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(world->cooked, &error);
    if (cooked == NULL) {
        bench_fail("%s", error->message);
    }
    const double triangles = count_leaf_triangles(&cooked->manifest);
    bench_report(self, (bench_figure){world->name, "all levels, for a source triangle",
                                      count_bytes(cooked) / MAX(triangles, 1), "bytes",
                                      .at_most = aim.bytes_a_triangle});
    bench_report(self, (bench_figure){world->name, "triangles decoded on one core",
                                      decoding_speed(cooked), "M/s",
                                      .at_least = aim.million_decoded_a_second});
    return triangles;
}

/* On two threads, with the workers' memory counted. */
static bench_cost cook_metered(const bench *self, const char *authored) {
    memory_meter *meter = memory_meter_start();
    bench_cost cost = bench_cook_clean(self, authored, 2, 1);
    const double summed_mib = memory_meter_stop(meter);
    cost.peak_mib = MAX(cost.peak_mib, summed_mib);
    return cost;
}

/* Returns what a cook on two threads costs. */
static bench_cost measure(bench *self, const char *authored, targets aim) {
    g_autoptr(bench_world) world = bench_cook(self, authored);
    const char *name = world->name;
    const double triangles = report_output(self, world, aim);

    const double one_ms = bench_cook_clean(self, authored, 1, ROUND_COUNT).wall_ms;
    const double two_ms = bench_cook_clean(self, authored, 2, ROUND_COUNT).wall_ms;
    const double peak_mib = cook_metered(self, authored).peak_mib;
    bench_report(self, (bench_figure){name, "source triangles cooked on one thread",
                                      triangles / one_ms / 1e3, "M/s",
                                      .at_least = aim.million_triangles_a_second});
    bench_report(self, (bench_figure){name, "clean cook on two threads", two_ms, .unit = "ms"});
    bench_report(self, (bench_figure){name, "its memory, with workers", peak_mib, .unit = "MiB"});
    bench_report(self, (bench_figure){name, "two threads' speed, against one", one_ms / two_ms, "x",
                                      .at_least = aim.two_thread_gain});

    const double peer_ms = gltfpack_ms(self, authored);
    if (peer_ms > 0) {
        bench_report(self, (bench_figure){name, "gltfpack, one level", peer_ms, .unit = "ms"});
        bench_report(self, (bench_figure){name, "all levels' speed, against gltfpack's one",
                                          peer_ms / two_ms, "x", .at_least = aim.times_gltfpack});
    }
    return (bench_cost){two_ms, peak_mib};
}

static void measure_ten_times(bench *self, const char *authored, bench_cost once) {
    g_autofree char *name = g_path_get_basename(authored);
    const bench_cost cost = cook_metered(self, authored);
    const double allowed_mib = CLAMP(2 * once.peak_mib, MEMORY_ALLOWANCE_MIB, MAX_TEN_TIMES_MIB);
    bench_report(self, (bench_figure){name, "clean cook, against a tenth of the world",
                                      cost.wall_ms / once.wall_ms, "x", .at_most = 12});
    bench_report(self, (bench_figure){name, "its memory, with workers", cost.peak_mib, "MiB",
                                      .at_most = allowed_mib});
}

static void measure_generated(bench *self, const char *name,
                              void (*write)(const char *folder, unsigned times), targets aim,
                              bool with_ten_times) {
    g_autofree char *folder = g_build_filename(self->work_folder, name, NULL);
    fprintf(stderr, "bench: writing %s\n", folder);
    write(folder, 1);
    const bench_cost once = measure(self, folder, aim);
    if (with_ten_times) {
        g_autofree char *larger = g_strconcat(folder, "-x10", NULL);
        fprintf(stderr, "bench: writing %s\n", larger);
        write(larger, 10);
        measure_ten_times(self, larger, once);
        bench_remove(larger);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        bench_fail("usage: %s WORK_FOLDER [--ten-times | WORLD...]", argv[0]);
    }
    g_autofree char *work_folder = g_canonicalize_filename(argv[1], NULL);
    g_autofree char *cache_folder = g_build_filename(work_folder, "cache", NULL);
    bench self = {.work_folder = work_folder, .cache_folder = cache_folder};
    g_mkdir_with_parents(work_folder, 0777);

    const bool with_ten_times = argc == 3 && strcmp(argv[2], "--ten-times") == 0;
    if (argc == 2 || with_ten_times) {
        measure_generated(&self, "scan", scan_write, SCAN_TARGETS, with_ten_times);
        measure_generated(&self, "alps", alps_write, ALPS_TARGETS, with_ten_times);
    }
    for (int i = 2; i < argc && !with_ten_times; i++) {
        g_autofree char *authored = g_canonicalize_filename(argv[i], NULL);
        measure(&self, authored, (targets){0});
    }
    printf("%u missed\n", self.missed_count);
    return self.missed_count > 0;
}
