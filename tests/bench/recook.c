/* What a cook costs when nothing has changed. */
#include "tests/bench/bench.h"

enum { ROUND_COUNT = 5 };

static const double MAX_SHARE_OF_CLEAN = 0.1;

static void measure(bench *self, bench_world *world) {
    const double clean_ms =
        bench_cook_clean(self, world->authored, 0, self->worlds_were_chosen ? 1 : ROUND_COUNT)
            .wall_ms;
    world->clean_cook_ms = clean_ms;
    g_autoptr(GArray) rounds_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (int round = 0; round < ROUND_COUNT; round++) {
        const double again_ms = bench_cook_ms(self, world);
        g_array_append_val(rounds_ms, again_ms);
    }
    const double again_ms = bench_quantile(rounds_ms, 0.5);
    bench_report(self, (bench_figure){world->name, "clean cook", clean_ms, .unit = "ms"});
    bench_report(self, (bench_figure){world->name, "cook with no change", again_ms, .unit = "ms"});
    bench_report(self,
                 (bench_figure){world->name, "cook with no change, against clean",
                                again_ms / clean_ms, .unit = "x",
                                .at_most = self->worlds_were_chosen ? 0 : MAX_SHARE_OF_CLEAN});
}

void bench_recook(bench *self) {
    const guint count = self->worlds_were_chosen ? self->worlds->len : 1;
    for (guint i = 0; i < count; i++) {
        measure(self, self->worlds->pdata[i]);
    }
}
