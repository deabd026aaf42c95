/* The watch around a cook that does only what each test needs, and the sparing of hashes. */
#include "cook/steps/sources.h"
#include "cook/steps/watch.h"
#include "cook/steps/watch_folders.h"
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SILENCE_MS = 250, PATIENCE_MS = 30000 };

static bool is_out_of_watches;

/* Takes the C library's place, since the real limit is the whole machine's. */
int inotify_add_watch(int fd, const char *name, uint32_t mask) {
    if (is_out_of_watches) {
        errno = ENOSPC;
        return -1;
    }
    return (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

typedef struct fake_cook {
    const char *source;
    void (*during_cook)(struct fake_cook *self, GCancellable *cancellable);
    cellar_inputs *inputs;
    cellar_watch *watch;
    char *read; /* By the last cook. */
    atomic_int cooks;
    int reports;
    int warnings;
} fake_cook;

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    g_assert_nonnull(file);
    fputs(text, file);
    g_assert_cmpint(fclose(file), ==, 0);
}

static bool cook(void *user, G_GNUC_UNUSED const cellar_watch_cause *cause,
                 GCancellable *cancellable) {
    fake_cook *self = user;
    cellar_inputs_add_file(self->inputs, self->source);
    g_clear_pointer(&self->read, g_free);
    g_assert_true(g_file_get_contents(self->source, &self->read, NULL, NULL));
    self->cooks++;
    if (self->during_cook != NULL) {
        self->during_cook(self, cancellable);
    }
    return !g_cancellable_is_cancelled(cancellable);
}

static void report(void *user, G_GNUC_UNUSED const cellar_watch_cause *cause) {
    ((fake_cook *)user)->reports++;
}

static void warn(void *user, const char *message) {
    test_assert_contains(message, "max_user_watches");
    ((fake_cook *)user)->warnings++;
}

static gboolean set_flag(gpointer flag) {
    *(bool *)flag = true;
    return G_SOURCE_CONTINUE;
}

static void run_until(const fake_cook *self, int reports, guint limit_ms) {
    bool is_late = false;
    const guint timer = g_timeout_add(limit_ms, set_flag, &is_late);
    while (self->reports < reports && !is_late) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_source_remove(timer);
}

static void start(fake_cook *self) {
    self->source = test_write(test_folder(), "source", "old", -1);
    self->inputs = cellar_inputs_new();
    self->watch = cellar_watch_new(&(cellar_watch_desc){
        .inputs = self->inputs,
        .product = test_write(test_folder(), "product", "", -1),
        .cook = cook,
        .report = report,
        .warn = warn,
        .user = self,
    });
}

static void expect_in_the_end(fake_cook *self, int cooks, int reports, const char *read) {
    run_until(self, reports, PATIENCE_MS);
    run_until(self, reports + 1, SILENCE_MS);
    cellar_watch_free(self->watch);
    g_assert_cmpint(self->cooks, ==, cooks);
    g_assert_cmpint(self->reports, ==, reports);
    g_assert_cmpstr(self->read, ==, read);
    cellar_inputs_free(self->inputs);
    g_free(self->read);
}

static void test_a_burst_is_one_cook(void) {
    fake_cook self = {0};
    start(&self);
    run_until(&self, 1, PATIENCE_MS);
    for (int i = 0; i < 20; i++) {
        save(self.source, "newer");
        g_main_context_iteration(NULL, FALSE);
    }
    save(self.source, "newest");
    expect_in_the_end(&self, 2, 2, "newest");
}

static void save_and_work_until_cancelled(fake_cook *self, GCancellable *cancellable) {
    if (self->cooks > 1) {
        return;
    }
    save(self->source, "newer");
    GPollFD cancelled;
    g_assert_true(g_cancellable_make_pollfd(cancellable, &cancelled));
    g_assert_cmpint(g_poll(&cancelled, 1, PATIENCE_MS), ==, 1);
    g_cancellable_release_fd(cancellable);
}

/* The save also comes before its folder is watched. */
static void test_a_newer_save_cancels_the_cook_unreported(void) {
    fake_cook self = {.during_cook = save_and_work_until_cancelled};
    start(&self);
    expect_in_the_end(&self, 2, 1, "newer");
}

static void doubt(fake_cook *self, G_GNUC_UNUSED GCancellable *cancellable) {
    cellar_inputs_doubt(self->inputs);
}

static void test_doubt_is_worth_one_more_cook(void) {
    fake_cook self = {.during_cook = doubt};
    start(&self);
    expect_in_the_end(&self, 2, 2, "old");
}

static void test_without_watches_it_warns_once_and_polls(void) {
    is_out_of_watches = true;
    fake_cook self = {0};
    start(&self);
    run_until(&self, 1, PATIENCE_MS);
    test_write(self.source, NULL, "newer", -1);
    expect_in_the_end(&self, 2, 2, "newer");
    g_assert_cmpint(self.warnings, ==, 1);
    is_out_of_watches = false;
}

/* Polling would hide a missing event from the other tests. */
static void test_events_come_for_the_whole_way_to_a_file(void) {
    const char *root = test_folder();
    const char *target = test_write(root, "real/deep/file", "", 0);
    const char *neighbour = test_write(root, "real/deep/other", "", 0);
    g_assert_cmpint(symlink("real/deep/../deep/file", test_path(root, "link")), ==, 0);
    cellar_watch_folders *folders = cellar_watch_folders_new();
    cellar_watch_folders_follow_path(folders, test_path(root, "link"));
    cellar_watch_folders_follow_path(folders, test_path(root, "missing/file"));

    save(neighbour, "new");
    g_assert_false(cellar_watch_folders_read(folders));
    save(target, "new");
    g_assert_true(cellar_watch_folders_read(folders));
    g_assert_false(cellar_watch_folders_has_writer(folders));
    g_assert_cmpint(mkdir(test_path(root, "MISSING"), 0700), ==, 0);
    g_assert_true(cellar_watch_folders_read(folders));
    g_assert_cmpint(rename(test_path(root, "real"), test_path(root, "away")), ==, 0);
    g_assert_true(cellar_watch_folders_read(folders));
    cellar_watch_folders_free(folders);
}

static void test_events_come_for_what_a_pattern_may_match(void) {
    const char *root = test_folder();
    cellar_watch_folders *folders = cellar_watch_folders_new();
    cellar_watch_folders_follow_pattern(folders, root, "*/*.csv");

    save(test_path(root, "cook.log"), "new");
    g_assert_false(cellar_watch_folders_read(folders));
    save(test_path(root, "a.CSV"), "new");
    g_assert_true(cellar_watch_folders_read(folders));
    g_assert_cmpint(mkdir(test_path(root, "more"), 0700), ==, 0);
    g_assert_true(cellar_watch_folders_read(folders));

    cellar_watch_folders_begin(folders);
    cellar_watch_folders_end(folders);
    save(test_path(root, "b.csv"), "new");
    g_assert_false(cellar_watch_folders_read(folders));
    cellar_watch_folders_free(folders);
}

static void test_a_stamp_settles_when_its_times_are_past(void) {
    const int64_t now_us = g_get_real_time();
    const int64_t past_us = now_us - G_TIME_SPAN_HOUR;
    const int64_t future_us = now_us + G_TIME_SPAN_HOUR;
    cellar_stamp stamp = {.modified_us = past_us, .changed_us = past_us};
    g_assert_true(cellar_stamp_is_settled(&stamp, now_us));
    stamp.modified_us = future_us;
    g_assert_true(cellar_stamp_is_settled(&stamp, now_us));
    stamp.modified_us = now_us - G_TIME_SPAN_SECOND;
    g_assert_false(cellar_stamp_is_settled(&stamp, now_us));
    stamp = (cellar_stamp){.modified_us = past_us, .changed_us = now_us - G_TIME_SPAN_SECOND};
    g_assert_false(cellar_stamp_is_settled(&stamp, now_us));
}

/* Checks the hash that one cook gets, and returns whether the file was opened for it. */
static bool is_read_for(cellar_sources *sources, const char *path, const char *text) {
    const int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    g_assert_cmpint(inotify_add_watch(events, path, IN_OPEN), >=, 0);
    cellar_hash hash;
    cellar_sources_begin_cook(sources);
    g_assert_true(cellar_sources_hash(sources, (cellar_source_file){path, path}, &hash, NULL));
    cellar_sources_end_cook(sources);
    g_assert_true(cellar_hash_equal(hash, cellar_hash_bytes(text, strlen(text))));

    struct inotify_event event;
    const bool was_opened = read(events, &event, sizeof(event)) > 0;
    close(events);
    return was_opened;
}

static bool is_read_by_a_new_process(const char *cache, const char *path, const char *text) {
    cellar_sources *sources = cellar_sources_new(cache, "world", NULL);
    const bool was_read = is_read_for(sources, path, text);
    cellar_sources_free(sources);
    return was_read;
}

static void expect_a_damaged_index_to_be_ignored(const char *cache, const char *path) {
    g_autoptr(GDir) folder = g_dir_open(test_path(cache, "sources"), 0, NULL);
    const char *index = test_path(test_path(cache, "sources"), g_dir_read_name(folder));
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(index, &bytes, &size, NULL));
    for (gsize i = 0; i < size; i += 16) {
        bytes[i] ^= 0x40;
        test_write(index, NULL, bytes, (gssize)size);
        g_assert_true(is_read_by_a_new_process(cache, path, "old"));
        bytes[i] ^= 0x40;
        test_write(index, NULL, bytes, (gssize)i);
        g_assert_true(is_read_by_a_new_process(cache, path, "old"));
    }
}

static void test_a_stamp_spares_reading_but_never_decides(void) {
    const char *cache = test_folder();
    const char *path = test_write(test_folder(), "source", "old", -1);
    cellar_sources *sources = cellar_sources_new(cache, "world", NULL);
    g_assert_true(is_read_for(sources, path, "old"));
    g_assert_true(is_read_for(sources, path, "old"));

    g_usleep(CELLAR_STAMP_SETTLE_US + 100 * G_TIME_SPAN_MILLISECOND);
    g_assert_true(is_read_for(sources, path, "old"));
    g_assert_false(is_read_for(sources, path, "old"));
    g_assert_false(is_read_by_a_new_process(cache, path, "old"));
    expect_a_damaged_index_to_be_ignored(cache, path);

    struct stat before;
    g_assert_cmpint(stat(path, &before), ==, 0);
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    g_assert_cmpint(write(fd, "new", 3), ==, 3);
    g_assert_cmpint(futimens(fd, (struct timespec[]){before.st_atim, before.st_mtim}), ==, 0);
    close(fd);
    g_assert_true(is_read_for(sources, path, "new"));
    g_assert_true(is_read_by_a_new_process(cache, path, "new"));
    cellar_sources_free(sources);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/watch/burst", test_a_burst_is_one_cook);
    g_test_add_func("/watch/cancel", test_a_newer_save_cancels_the_cook_unreported);
    g_test_add_func("/watch/doubt", test_doubt_is_worth_one_more_cook);
    g_test_add_func("/watch/limit", test_without_watches_it_warns_once_and_polls);
    g_test_add_func("/watch/way", test_events_come_for_the_whole_way_to_a_file);
    g_test_add_func("/watch/pattern", test_events_come_for_what_a_pattern_may_match);
    g_test_add_func("/stamps/settling", test_a_stamp_settles_when_its_times_are_past);
    g_test_add_func("/stamps/sparing", test_a_stamp_spares_reading_but_never_decides);
    return g_test_run();
}
