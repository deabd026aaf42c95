/* Each of the watchdog's alerts: absent just short of its cause, and raised once by it. */
#include "tests/runtime/game.h"
#include "tests/runtime/town.h"

enum { FRAMES_A_SECOND = 60, FAR_M = 400 };

static uint32_t count_alerts(const game *self) {
    uint32_t count = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(self->alert_counts); kind++) {
        count += self->alert_counts[kind];
    }
    return count;
}

static void open_calmly(game *self, const char *path) {
    g_assert_cmpint(game_open(self, path), ==, CELLAR_OK);
    game_settle(self);
    g_assert_cmpuint(count_alerts(self), ==, 0);
}

static void run(game *self, double seconds) {
    for (int frame = 0; frame < seconds * FRAMES_A_SECOND; frame++) {
        game_frame(self);
    }
}

static void drive(game *self, double speed_m_per_s, double seconds) {
    for (int frame = 0; frame < seconds * FRAMES_A_SECOND; frame++) {
        game_move(self, self->pose.position[0] + speed_m_per_s / FRAMES_A_SECOND, 30, 0);
        game_frame(self);
    }
}

static void set_memory(game *self, uint64_t bytes) {
    self->settings.memory_bytes = bytes;
    g_assert_cmpint(cellar_world_configure(self->world, &self->settings), ==, CELLAR_OK);
}

/* Returns the alert, of which there must be just one, and whose message must have `text`. */
static const cellar_alert *expect_one(const game *self, cellar_alert_kind kind, const char *text) {
    const cellar_alert *alert = &self->last_alerts[kind];
    g_assert_cmpuint(self->alert_counts[kind], ==, 1);
    g_assert_cmpuint(alert->frame, >, 0);
    test_assert_contains(alert->message, text);
    return alert;
}

static void test_calm_flight_raises_none(void) {
    game self = {.disk_model = {.bytes_per_s = 10 << 20, .latency_ms = 5}};
    open_calmly(&self, town_cook());
    const uint64_t loads = self.stats.loads;
    drive(&self, 30, 15);
    drive(&self, -30, 30);
    game_settle(&self);
    g_assert_cmpuint(self.stats.loads, >, loads);
    g_assert_cmpuint(count_alerts(&self), ==, 0);
    game_close(&self);
}

static void test_hitch(void) {
    game self = {0};
    open_calmly(&self, town_cook());
    drive(&self, 1, 0.1);
    self.clock_s += 0.015;
    drive(&self, 1, 0.1);
    g_assert_cmpuint(count_alerts(&self), ==, 0);

    self.clock_s += 0.05 - 1.0 / FRAMES_A_SECOND;
    drive(&self, 1, 0.1);
    const cellar_alert *alert = expect_one(&self, CELLAR_ALERT_HITCH, "the rest of the frame");
    g_assert_cmpfloat_with_epsilon(alert->figure, 50, 0.01);
    game_close(&self);
}

static void test_slow_job(void) {
    game self = {0};
    open_calmly(&self, town_cook());
    self.activation_s = 0.0009;
    drive(&self, 30, 5);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_SLOW_JOB], ==, 0);

    self.activation_s = 0.009;
    game_move(&self, -FAR_M, 30, 0);
    game_settle(&self);
    g_assert_cmpfloat(expect_one(&self, CELLAR_ALERT_SLOW_JOB, "activate entities")->figure, >, 8);
    game_close(&self);
}

static void test_stall(void) {
    game self = {0};
    open_calmly(&self, town_cook());
    self.stuck = true;
    game_move(&self, FAR_M, 30, 0);
    run(&self, 1.9);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_STALL], ==, 0);
    run(&self, 3);
    g_assert_cmpfloat(expect_one(&self, CELLAR_ALERT_STALL, ".pak")->figure, >=, 2000);

    self.stuck = false;
    game_settle(&self);
    g_assert_false(self.stats.late || self.stats.coarse);
    game_close(&self);
}

static void test_load_failed(void) {
    game self = {.refused_share = 1};
    game_open(&self, town_cook());
    run(&self, 1);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_LOAD_FAILED], >, 0);
    const char *message = self.last_alerts[CELLAR_ALERT_LOAD_FAILED].message;
    test_assert_contains(message, ".pak");
    test_assert_contains(message, "the host refused it");

    /* There is one for each pak, however often it is tried again. */
    const uint32_t count = self.alert_counts[CELLAR_ALERT_LOAD_FAILED];
    const uint64_t failures = self.stats.failures;
    run(&self, 10);
    g_assert_cmpuint(self.stats.failures, >, failures);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_LOAD_FAILED], ==, count);

    self.refused_share = 0;
    run(&self, 5);
    g_assert_true(self.stats.has_picture && !self.stats.coarse);
    game_close(&self);
}

static void test_late(void) {
    game self = {0};
    open_calmly(&self, town_cook());
    game_move(&self, FAR_M, 30, 0);
    game_settle(&self);
    const cellar_alert *alert = expect_one(&self, CELLAR_ALERT_LATE, "ahead of a teleport");
    g_assert_cmpfloat(alert->figure, <=, 100);
    g_assert_cmpuint(alert->cell, !=, 0);
    g_assert_cmpuint(count_alerts(&self), ==, 1);
    game_close(&self);
}

static void test_over_budget(void) {
    game self = {0};
    open_calmly(&self, town_cook());
    self.settings.triangles = self.stats.triangles / 2;
    g_assert_cmpint(cellar_world_configure(self.world, &self.settings), ==, CELLAR_OK);
    run(&self, 10);
    const cellar_alert *alert = expect_one(&self, CELLAR_ALERT_OVER_BUDGET, "triangle budget");
    g_assert_cmpfloat(alert->figure, ==, self.settings.triangles);
    g_assert_cmpuint(count_alerts(&self), ==, 1);
    game_close(&self);
}

static void hop(game *self, int count, double stay_s) {
    for (int i = 0; i < count; i++) {
        game_move(self, i % 2 == 0 ? FAR_M : -FAR_M, 30, 0);
        run(self, stay_s);
    }
}

static void test_thrash(void) {
    const char *path = town_cook();
    game self = {0};
    open_calmly(&self, path);
    self.settings.pixel_error = 0.1;
    set_memory(&self, game_min_memory(path) + TOWN_DATA_BYTES + (2 << 20));
    hop(&self, 10, 1.5);
    g_assert_cmpuint(self.stats.reloads, >, 0);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_THRASH], ==, 0);

    hop(&self, 16, 0.7);
    expect_one(&self, CELLAR_ALERT_THRASH, "raise the memory budget");
    game_close(&self);
}

static void test_growth(void) {
    const char *path = town_cook();
    const uint64_t min_memory = game_min_memory(path);
    for (uint32_t never_finishes = 0; never_finishes <= 1; never_finishes++) {
        game self = {0};
        open_calmly(&self, path);
        self.later_share = never_finishes;
        game_move(&self, 0, 5000, 0);
        set_memory(&self, min_memory);
        run(&self, 3);
        g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_GROWTH], ==, never_finishes);
        if (never_finishes) {
            expect_one(&self, CELLAR_ALERT_GROWTH, "cellar_world_finish()");
        }
        game_close(&self);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/alerts/calm-flight-raises-none", test_calm_flight_raises_none);
    g_test_add_func("/alerts/hitch", test_hitch);
    g_test_add_func("/alerts/slow-job", test_slow_job);
    g_test_add_func("/alerts/stall", test_stall);
    g_test_add_func("/alerts/load-failed", test_load_failed);
    g_test_add_func("/alerts/late", test_late);
    g_test_add_func("/alerts/over-budget", test_over_budget);
    g_test_add_func("/alerts/thrash", test_thrash);
    g_test_add_func("/alerts/growth", test_growth);
    return g_test_run();
}
