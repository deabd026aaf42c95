/* How long an audit takes, and how that grows with the world. */
#include "runtime/sim/audit/audit.h"
#include "tests/bench/bench.h"

enum { ROUND_COUNT = 3 };

static const double TARGET_S = 10;

/* The slower the disk, the longer the flights that the audit makes. */
static const cellar_disk_model SLOW_DISK = {.bytes_per_s = 200 << 10, .latency_ms = 20};

static double time_audit_s(const bench_world *world, cellar_disk_model disk) {
    const cellar_stream_options options = {0};
    const cellar_audit_desc desc = {.path = world->cooked, .options = &options, .disk = disk};
    g_autoptr(GArray) times_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (int round = 0; round < ROUND_COUNT; round++) {
        const double start_ms = bench_thread_ms();
        g_autoptr(GError) error = NULL;
        g_autoptr(cellar_audit) audit = cellar_audit_run(&desc, &error);
        if (audit == NULL) {
            bench_fail("%s", error->message);
        }
        const double took_ms = bench_thread_ms() - start_ms;
        g_array_append_val(times_ms, took_ms);
    }
    return bench_quantile(times_ms, 0.5) / 1000;
}

void bench_audit(bench *self) {
    double first_s = 0;
    for (guint i = 0; i < self->worlds->len; i++) {
        const bench_world *world = g_ptr_array_index(self->worlds, i);
        const double target_s = i == 0 && !self->worlds_were_chosen ? TARGET_S : 0;
        const double took_s = time_audit_s(world, CELLAR_DISK_DEFAULT_MODEL);
        bench_report(self, (bench_figure){world->name, "audit", took_s, "s", .at_most = target_s});
        bench_report(self,
                     (bench_figure){world->name, "audit, for a disk of 200 KiB/s",
                                    time_audit_s(world, SLOW_DISK), "s", .at_most = target_s});
        if (i == 0) {
            first_s = took_s;
        } else {
            bench_report(self, (bench_figure){world->name, "audit, over the first world's",
                                              took_s / first_s, .unit = "x"});
        }
    }
}
