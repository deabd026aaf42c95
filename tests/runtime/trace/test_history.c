/* The data of a timeline, and routes made of poses. */
#include "runtime/sim/history.h"
#include "runtime/sim/tracker.h"
#include "tests/support/support.h"

enum { FRAME_MS = 10, SPIKE_MS = 90 };

/* Frame n ends at n hundredths of a second. */
static void add_frames(cellar_history *history, uint64_t count, uint64_t spike_frame) {
    for (uint64_t frame = 1; frame <= count; frame++) {
        cellar_sample sample = {.moment = {.time_s = (double)frame / 100, .frame = frame}};
        sample.levels.values[CELLAR_MEASURE_FRAME_MS] = frame == spike_frame ? SPIKE_MS : FRAME_MS;
        cellar_history_add(history, &sample);
    }
}

static void test_a_long_flight_is_bounded_and_keeps_its_spike(void) {
    enum { FRAME_COUNT = 5 * CELLAR_HISTORY_MAX_SAMPLES, COLUMN_COUNT = 100 };
    g_autoptr(cellar_history) history = cellar_history_new(CELLAR_HISTORY_KEEPS_ALL);
    add_frames(history, FRAME_COUNT, FRAME_COUNT / 8 + 1);
    uint32_t count = 0;
    cellar_history_samples(history, &count);
    g_assert_cmpuint(count, ==, FRAME_COUNT / 8);

    double start_s = 1;
    double end_s = 0;
    cellar_history_extent(history, &start_s, &end_s);
    g_assert_cmpfloat_with_epsilon(start_s, 0, 1e-9);
    g_assert_cmpfloat(end_s, ==, FRAME_COUNT / 100.0);

    cellar_levels columns[COLUMN_COUNT];
    cellar_history_peaks(history, start_s, end_s, columns, COLUMN_COUNT);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        g_assert_cmpfloat(columns[i].values[CELLAR_MEASURE_FRAME_MS], ==,
                          i == COLUMN_COUNT / 8 ? SPIKE_MS : FRAME_MS);
    }
}

static void test_a_live_history_keeps_its_latest_frames_whole(void) {
    enum { FRAME_COUNT = 2 * CELLAR_HISTORY_MAX_SAMPLES + 7 };
    g_autoptr(cellar_history) history = cellar_history_new(CELLAR_HISTORY_KEEPS_LATEST);
    g_assert_null(cellar_history_at(history, 0));
    add_frames(history, FRAME_COUNT, 0);
    uint32_t count = 0;
    const cellar_sample *samples = cellar_history_samples(history, &count);
    g_assert_cmpuint(count, <=, CELLAR_HISTORY_MAX_SAMPLES);
    g_assert_cmpuint(samples[0].moment.frame, ==, FRAME_COUNT - count + 1);
    g_assert_cmpuint(cellar_history_at(history, (FRAME_COUNT - 3.5) / 100)->moment.frame, ==,
                     FRAME_COUNT - 3);

    cellar_levels forgotten;
    cellar_history_peaks(history, 0, 1, &forgotten, 1);
    g_assert_cmpfloat(forgotten.values[CELLAR_MEASURE_FRAME_MS], <, 0);
}

static void test_alerts_are_bounded_and_readable(void) {
    enum { EXTRA_COUNT = 5 };
    for (int keeps = CELLAR_HISTORY_KEEPS_LATEST; keeps <= CELLAR_HISTORY_KEEPS_ALL; keeps++) {
        g_autoptr(cellar_history) history = cellar_history_new((cellar_history_keeps)keeps);
        for (uint64_t i = 0; i < CELLAR_HISTORY_MAX_INCIDENTS + EXTRA_COUNT; i++) {
            cellar_history_add_incident(history,
                                        &(cellar_incident){.moment.frame = i, .message = "é\xff"});
        }
        uint32_t count = 0;
        const cellar_incident *incidents = cellar_history_incidents(history, &count);
        g_assert_cmpuint(count, ==, CELLAR_HISTORY_MAX_INCIDENTS);
        g_assert_cmpuint(incidents[0].moment.frame, ==,
                         keeps == CELLAR_HISTORY_KEEPS_ALL ? 0 : EXTRA_COUNT);
        g_assert_cmpstr(incidents[0].message, ==, "é?");
    }
}

static void test_a_route_keeps_rests_and_teleports(void) {
    static const double XS[] = {0, 0, 0, 0, 0.1, 500, 500, 500};
    cellar_tracker *tracker = cellar_tracker_new();
    for (size_t i = 0; i < G_N_ELEMENTS(XS); i++) {
        const cellar_pose pose = CELLAR_POSE(.position = {XS[i], 2, 3}, .direction = {0, 0, -2},
                                             .flags = i == 5 ? CELLAR_POSE_TELEPORT : 0);
        cellar_tracker_add(tracker, 77, (double)i, &pose);
    }
    cellar_tracker_add(tracker, 9, 7, &CELLAR_POSE(.position = {1, 1, 1}));
    g_autoptr(cellar_route) route = cellar_tracker_finish(tracker);
    g_autofree char *text = cellar_route_format(route);
    g_assert_cmpstr(text, ==,
                    "t,x,y,z,tx,ty,tz,viewer\n"
                    "0,0,2,3,0,2,-97,1\n"
                    "3,0,2,3,0,2,-97,1\n"
                    "4,0.1,2,3,0.1,2,-97,1\n"
                    "5,0.1,2,3,0.1,2,-97,1\n"
                    "5,500,2,3,500,2,-97,1\n"
                    "7,500,2,3,500,2,-97,1\n"
                    "7,1,1,1,,,,2\n");
    g_assert_null(cellar_tracker_finish(cellar_tracker_new()));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/history/a-long-flight-is-bounded-and-keeps-its-spike",
                    test_a_long_flight_is_bounded_and_keeps_its_spike);
    g_test_add_func("/history/a-live-one-keeps-its-latest-frames-whole",
                    test_a_live_history_keeps_its_latest_frames_whole);
    g_test_add_func("/history/alerts-are-bounded-and-readable",
                    test_alerts_are_bounded_and_readable);
    g_test_add_func("/tracker/a-route-keeps-rests-and-teleports",
                    test_a_route_keeps_rests_and_teleports);
    return g_test_run();
}
