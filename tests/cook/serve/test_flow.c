/* The server's pure parts: flow control, and what a client wants. */
#include "cook/serve/flow.h"
#include "cook/serve/wants.h"
#include "tests/support/support.h"

#include <math.h>

static uint32_t allowed(const cellar_flow *flow) {
    return cellar_flow_allow(flow).blobs;
}

static void tick(cellar_flow *flow, int count) {
    for (int i = 0; i < count; i++) {
        cellar_flow_tick(flow);
    }
}

/* With nothing outstanding, and its first batch acknowledged. */
static cellar_flow flow_at(double blobs_per_tick) {
    cellar_flow flow = cellar_flow_start();
    g_assert_cmpuint(cellar_flow_send(&flow, 1, 1, 0), ==, 1);
    g_assert_true(cellar_flow_acknowledge(&flow, 1, blobs_per_tick, 0));
    return flow;
}

static void test_it_starts_with_one_batch_of_nine(void) {
    cellar_flow flow = cellar_flow_start();
    g_assert_cmpuint(allowed(&flow), ==, 1);
    tick(&flow, 3);
    g_assert_cmpuint(allowed(&flow), ==, 9);

    cellar_flow_send(&flow, 4, 1, 0);
    tick(&flow, 3);
    g_assert_cmpuint(allowed(&flow), ==, 0);

    /* What was left, and nothing of the ticks in which the window was full. */
    g_assert_true(cellar_flow_acknowledge(&flow, 1, 100, 0));
    g_assert_cmpuint(allowed(&flow), ==, 5);
}

static void test_the_rate_is_clamped(void) {
    const double rates[][2] = {{NAN, 0.1}, {-INFINITY, 0.1}, {-3, 0.1},  {0, 0.1},
                               {0.5, 0.5}, {499, 499},       {501, 500}, {INFINITY, 500}};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_assert_cmpfloat(flow_at(rates[i][0]).blobs_per_tick, ==, rates[i][1]);
    }
}

static void test_credit_grows_to_the_rate_or_to_one(void) {
    cellar_flow fast = flow_at(40);
    tick(&fast, 5);
    g_assert_cmpuint(allowed(&fast), ==, 40);
    cellar_flow_send(&fast, 1, 1, 0);
    g_assert_true(cellar_flow_acknowledge(&fast, 2, 3, 0));
    g_assert_cmpuint(allowed(&fast), ==, 3);

    cellar_flow slow = flow_at(0.1);
    g_assert_cmpuint(allowed(&slow), ==, 1);
    cellar_flow_send(&slow, 1, 1, 0);
    tick(&slow, 9);
    g_assert_cmpuint(allowed(&slow), ==, 0);
    tick(&slow, 1);
    g_assert_cmpuint(allowed(&slow), ==, 1);
    tick(&slow, 100);
    g_assert_cmpuint(allowed(&slow), ==, 1);
}

static void test_the_window_is_ten_batches(void) {
    cellar_flow flow = flow_at(2);
    for (int i = 0; i < 10; i++) {
        tick(&flow, 1);
        g_assert_cmpuint(allowed(&flow), ==, 2);
        cellar_flow_send(&flow, 2, 1, 0);
    }
    tick(&flow, 1);
    g_assert_cmpuint(allowed(&flow), ==, 0);

    for (uint64_t number = 2; number <= 11; number++) {
        g_assert_cmpuint(allowed(&flow), ==, 0);
        g_assert_true(cellar_flow_acknowledge(&flow, number, 2, 0));
    }
    g_assert_cmpuint(allowed(&flow), ==, 1);
}

static void test_the_window_has_a_cap_in_bytes(void) {
    cellar_flow flow = flow_at(100);
    tick(&flow, 1);
    cellar_flow_send(&flow, 1, CELLAR_FLOW_WINDOW_BYTES - 7, 0);
    g_assert_cmpuint(cellar_flow_allow(&flow).bytes, ==, 7);
    cellar_flow_send(&flow, 1, 7, 0);
    g_assert_cmpuint(allowed(&flow), ==, 0);
    g_assert_true(cellar_flow_acknowledge(&flow, 2, 100, 0));
    g_assert_cmpuint(cellar_flow_allow(&flow).bytes, ==, CELLAR_FLOW_WINDOW_BYTES - 7);
}

static void test_an_unasked_acknowledgement_is_refused(void) {
    cellar_flow flow = flow_at(5);
    g_assert_false(cellar_flow_acknowledge(&flow, 2, 500, 0));
    cellar_flow_send(&flow, 1, 1, 0);
    cellar_flow_send(&flow, 1, 1, 0);
    g_assert_false(cellar_flow_acknowledge(&flow, 1, 500, 0));
    g_assert_false(cellar_flow_acknowledge(&flow, 3, 500, 0));
    g_assert_cmpfloat(flow.blobs_per_tick, ==, 5);
    g_assert_true(cellar_flow_acknowledge(&flow, 2, 500, 0));
}

static void test_a_missing_acknowledgement_times_out(void) {
    cellar_flow flow = flow_at(5);
    g_assert_false(cellar_flow_has_timed_out(&flow, 1000, 100));
    cellar_flow_send(&flow, 1, 1, 1000);
    cellar_flow_send(&flow, 1, 1, 1010);
    g_assert_false(cellar_flow_has_timed_out(&flow, 1099, 100));
    g_assert_true(cellar_flow_has_timed_out(&flow, 1100, 100));

    g_assert_true(cellar_flow_acknowledge(&flow, 2, 5, 1090));
    g_assert_false(cellar_flow_has_timed_out(&flow, 1189, 100));
    g_assert_true(cellar_flow_has_timed_out(&flow, 1190, 100));
}

static bool want(cellar_wants *wants, uint64_t name, uint64_t priority) {
    return cellar_wants_add(wants, (cellar_link_want){{.low = name}, priority});
}

static void assert_names(const cellar_choice *choice, const char *expected) {
    char names[CELLAR_LINK_MAX_BATCH_BLOBS + 1] = {0};
    for (uint32_t i = 0; i < choice->count; i++) {
        names[i] = (char)choice->hashes[i].low;
    }
    g_assert_cmpstr(names, ==, expected);
}

static cellar_choice choose(const cellar_wants *wants, uint32_t count, const char *expected) {
    cellar_choice choice;
    cellar_wants_choose(wants, count, &choice);
    assert_names(&choice, expected);
    return choice;
}

static cellar_wants *want_each(const char *names) {
    cellar_wants *wants = cellar_wants_new();
    for (; *names != '\0'; names++) {
        want(wants, *names, 5);
    }
    return wants;
}

static void test_the_most_urgent_go_first(void) {
    g_autoptr(cellar_wants) wants = want_each("abc");
    want(wants, 'd', 1);
    choose(wants, 3, "dab");
    want(wants, 'c', 0);
    want(wants, 'd', 9);
    choose(wants, 9, "cabd");
}

static void test_a_withdrawn_want_is_not_committed(void) {
    g_autoptr(cellar_wants) wants = want_each("abcd");
    cellar_choice choice = choose(wants, 3, "abc");
    cellar_wants_withdraw(wants, (cellar_hash){.low = 'b'});
    cellar_wants_review(wants, &choice);
    assert_names(&choice, "ac");
    cellar_wants_commit(wants, &choice, 1);
    choose(wants, 9, "d");
}

static void test_an_epoch_discards_the_batch_and_keeps_the_wants(void) {
    g_autoptr(cellar_wants) wants = want_each("abc");
    cellar_choice choice = choose(wants, 2, "ab");
    cellar_wants_begin_epoch(wants);
    cellar_wants_review(wants, &choice);
    assert_names(&choice, "");

    choice = choose(wants, 9, "abc");
    cellar_wants_review(wants, &choice);
    assert_names(&choice, "abc");
}

static void test_what_is_on_its_way_is_not_sent_twice(void) {
    g_autoptr(cellar_wants) wants = want_each("ab");
    const cellar_choice choice = choose(wants, 2, "ab");
    cellar_wants_commit(wants, &choice, 1);
    want(wants, 'a', 0);
    choose(wants, 9, "");

    cellar_wants_withdraw(wants, (cellar_hash){.low = 'b'});
    want(wants, 'b', 0);
    choose(wants, 9, "b");

    cellar_wants_acknowledge(wants, 1);
    want(wants, 'a', 0);
    choose(wants, 9, "ba");
}

static void test_wants_have_a_limit(void) {
    g_autoptr(cellar_wants) wants = cellar_wants_new();
    for (uint64_t i = 0; i < CELLAR_LINK_MAX_WANTS; i++) {
        g_assert_true(want(wants, i, i));
    }
    g_assert_true(want(wants, 0, 7));
    g_assert_false(want(wants, CELLAR_LINK_MAX_WANTS, 0));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/serve/flow/it-starts-with-one-batch-of-nine",
                    test_it_starts_with_one_batch_of_nine);
    g_test_add_func("/serve/flow/the-rate-is-clamped", test_the_rate_is_clamped);
    g_test_add_func("/serve/flow/credit-grows-to-the-rate-or-to-one",
                    test_credit_grows_to_the_rate_or_to_one);
    g_test_add_func("/serve/flow/the-window-is-ten-batches", test_the_window_is_ten_batches);
    g_test_add_func("/serve/flow/the-window-has-a-cap-in-bytes",
                    test_the_window_has_a_cap_in_bytes);
    g_test_add_func("/serve/flow/an-unasked-acknowledgement-is-refused",
                    test_an_unasked_acknowledgement_is_refused);
    g_test_add_func("/serve/flow/a-missing-acknowledgement-times-out",
                    test_a_missing_acknowledgement_times_out);
    g_test_add_func("/serve/flow/the-most-urgent-go-first", test_the_most_urgent_go_first);
    g_test_add_func("/serve/flow/a-withdrawn-want-is-not-committed",
                    test_a_withdrawn_want_is_not_committed);
    g_test_add_func("/serve/flow/an-epoch-discards-the-batch-and-keeps-the-wants",
                    test_an_epoch_discards_the_batch_and_keeps_the_wants);
    g_test_add_func("/serve/flow/what-is-on-its-way-is-not-sent-twice",
                    test_what_is_on_its_way_is_not_sent_twice);
    g_test_add_func("/serve/flow/wants-have-a-limit", test_wants_have_a_limit);
    return g_test_run();
}
