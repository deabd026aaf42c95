/* The debug port's messages, and what a watcher makes of them, sound or not. */
#include "runtime/sim/port_feed.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

static void add(GByteArray *stream, cellar_port_kind kind, const void *record, const char *text) {
    uint8_t bytes[CELLAR_PORT_MAX_REQUEST_BYTES];
    const size_t size = cellar_port_write(kind, record, text, bytes, sizeof(bytes));
    g_assert_cmpuint(size, >, 0);
    g_assert_cmpuint(cellar_port_write(kind, record, text, bytes, size - 1), ==, 0);
    g_byte_array_append(stream, bytes, (guint)size);
}

static void add_past(GByteArray *stream, uint64_t run, uint64_t first, uint64_t last) {
    add(stream, CELLAR_PORT_RUN, &run, NULL);
    for (uint64_t frame = first; frame <= last; frame++) {
        const cellar_port_moment moment = {.frame = frame, .time_s = (double)frame};
        add(stream, CELLAR_PORT_FRAME,
            &(cellar_port_frame){.moment = moment, .bytes_read = 10 * frame}, NULL);
        add(stream, CELLAR_PORT_ALERT, &(cellar_port_alert){.moment = moment, .number = frame},
            "a frame took 99 ms");
    }
}

static GBytes *make_stream(void) {
    GByteArray *stream = g_byte_array_new();
    const uint64_t zero = 0;
    add_past(stream, 7, 1, 2);
    add(stream, CELLAR_PORT_CHANGE, &(cellar_port_change){.which = 1}, NULL);
    add(stream, CELLAR_PORT_WORLD, &(cellar_port_world){.level_count = 3}, "Åre");
    add(stream, CELLAR_PORT_BUDGETS, &(cellar_port_budgets){{1, 2, 3, 4, 5, INFINITY, NAN}}, NULL);
    add(stream, CELLAR_PORT_VIEWER, &(cellar_port_viewer){.id = 1, .range_m = INFINITY}, NULL);
    add(stream, CELLAR_PORT_LAYER, &(cellar_port_layer){0}, "städer");
    add(stream, CELLAR_PORT_CELL, &(cellar_port_cell){.id = 1, .level = 2}, "rötter");
    add(stream, CELLAR_PORT_CELL, &(cellar_port_cell){.id = 2, .parent = 1, .level = 1}, "a");
    add(stream, CELLAR_PORT_CELL, &(cellar_port_cell){.id = 3, .parent = 1}, "b");
    add(stream, CELLAR_PORT_CELL, &(cellar_port_cell){.id = 4, .parent = 2}, "c");
    add(stream, CELLAR_PORT_END, &zero, NULL);
    return g_byte_array_free_to_bytes(stream);
}

static cellar_format_status feed_bytes(cellar_port_feed *feed, const uint8_t *bytes, size_t size) {
    size_t used_bytes = 0;
    for (size_t offset = 0; offset < size; offset += used_bytes) {
        cellar_link_message frame;
        cellar_port_message message;
        cellar_port_news news;
        if (cellar_link_read(bytes + offset, size - offset, &frame, &used_bytes) !=
                CELLAR_FORMAT_OK ||
            cellar_port_read(&frame, &message) != CELLAR_FORMAT_OK ||
            !cellar_port_feed_take(feed, &message, &news)) {
            return CELLAR_FORMAT_MALFORMED;
        }
    }
    return CELLAR_FORMAT_OK;
}

static bool count_cell(void *user, const cellar_cell_info *cell G_GNUC_UNUSED) {
    (*(uint32_t *)user)++;
    return true;
}

static void assert_sound(const cellar_snapshot *snapshot) {
    g_assert_true(g_utf8_validate(snapshot->info.name, -1, NULL));
    g_assert_true(cellar_doubles_are_finite(snapshot->info.bounds_max, 3));
    g_assert_true(cellar_doubles_are_finite(snapshot->budgets.values, CELLAR_PORT_BUDGET_COUNT));
    for (uint32_t i = 0; i < snapshot->viewer_count; i++) {
        g_assert_true(isfinite(snapshot->viewers[i].range_m));
    }
    for (uint32_t i = 0; i < snapshot->cell_count; i++) {
        const cellar_cell_info *cell = &snapshot->cells[i];
        g_assert_true(cellar_snapshot_cell(snapshot, cell->id) == cell);
        g_assert_true(g_utf8_validate(cell->name, -1, NULL));
        g_assert_true(g_utf8_validate(snapshot->layers[cell->layer].name, -1, NULL));
        g_assert_cmpuint(cell->level, <, snapshot->info.level_count);
        g_assert_cmpint(cell->state, <=, CELLAR_CELL_FAILED);
        g_assert_true(cellar_doubles_are_finite(cell->bounds_min, 3));
        g_assert_true(isfinite(cell->distance_m));
    }
    uint32_t visited_count = 0;
    cellar_snapshot_visit(snapshot, count_cell, &visited_count);
    g_assert_cmpuint(visited_count, ==, snapshot->cell_count);
}

static cellar_format_status read_stream(void *bytes, size_t size) {
    cellar_port_feed feed = cellar_port_feed_make();
    cellar_format_status status = feed_bytes(&feed, bytes, size);
    if (feed.snapshot != NULL) {
        assert_sound(feed.snapshot);
    } else {
        status = CELLAR_FORMAT_TRUNCATED;
    }
    double start_s = 0;
    double end_s = 0;
    cellar_history_extent(feed.history, &start_s, &end_s);
    g_assert_true(isfinite(start_s) && isfinite(end_s));
    cellar_port_feed_clear(&feed);
    return status;
}

static void test_damage_is_refused_or_harmless(void) {
    g_autoptr(GBytes) stream = make_stream();
    g_assert_cmpint(test_read(read_stream, stream), ==, CELLAR_FORMAT_OK);
    test_every_prefix_is_refused(read_stream, stream);
    test_mutate_payload(read_stream, stream, 10000);
}

static void test_added_fields_and_kinds_are_skipped(void) {
    const uint8_t body[] = {12, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 9, 9, 9, 9, 'n', 'o'};
    cellar_link_message frame = {
        .kind = (cellar_link_kind)CELLAR_PORT_ANSWER, .tail = body, .tail_bytes = sizeof(body)};
    cellar_port_message message;
    g_assert_cmpint(cellar_port_read(&frame, &message), ==, CELLAR_FORMAT_OK);
    g_assert_cmpuint(message.record.number, ==, 5);
    g_assert_cmpmem(message.text, message.text_bytes, "no", 2);

    frame.kind = (cellar_link_kind)CELLAR_PORT_FRAME;
    g_assert_cmpint(cellar_port_read(&frame, &message), ==, CELLAR_FORMAT_MALFORMED);
    frame.kind = (cellar_link_kind)999;
    g_assert_cmpint(cellar_port_read(&frame, &message), ==, CELLAR_FORMAT_OK);
    g_assert_cmpuint(message.kind, ==, 0);
}

static void test_history_runs_on_without_repeats(void) {
    g_autoptr(GByteArray) stream = g_byte_array_new();
    add_past(stream, 7, 1, 3);
    add_past(stream, 7, 2, 4); /* The same run, after a lost connection. */
    add_past(stream, 7, 9, 9); /* Frames were lost. */
    add_past(stream, 8, 1, 2);
    cellar_port_feed feed = cellar_port_feed_make();
    g_assert_cmpint(feed_bytes(&feed, stream->data, stream->len), ==, CELLAR_FORMAT_OK);

    const double times_s[] = {1, 2, 3, 4, 9, 10, 11};
    uint32_t count = 0;
    const cellar_sample *samples = cellar_history_samples(feed.history, &count);
    g_assert_cmpuint(count, ==, G_N_ELEMENTS(times_s));
    g_assert_cmpuint(cellar_history_incident_total(feed.history), ==, count);
    for (uint32_t i = 0; i < count; i++) {
        g_assert_cmpfloat(samples[i].moment.time_s, ==, times_s[i]);
        g_assert_cmpfloat(samples[i].levels.values[CELLAR_MEASURE_READ_BYTES], ==, i == 4 ? 0 : 10);
    }
    cellar_port_feed_clear(&feed);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/port-messages/damage", test_damage_is_refused_or_harmless);
    g_test_add_func("/port-messages/growth", test_added_fields_and_kinds_are_skipped);
    g_test_add_func("/port-messages/history", test_history_runs_on_without_repeats);
    return g_test_run();
}
