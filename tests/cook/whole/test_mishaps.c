/* Cooks that are killed, run out of disk, meet each other, or lose their cache. */
#include "cook/cooker.h"
#include "tests/cook/whole/worlds.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct world {
    const char *source;
    const char *clean; /* Its cook without a cache. */
} world;

/* Its paks differ from every other world's, and the data's is the largest file by far. */
static world make_world(void) {
    enum { DATA_WORDS = 50000 };
    g_autofree char *rows = test_scatter(40, 150);
    const char *source = test_write_world(rows);
    g_autofree gint32 *words = g_new(gint32, DATA_WORDS);
    for (int i = 0; i < DATA_WORDS; i++) {
        words[i] = g_test_rand_int();
    }
    test_write(source, "data.bin", words, DATA_WORDS * sizeof(*words));
    test_write(source, "data.csv", "asset,x,y,z\ndata,0,0,0\n", -1);
    test_write(
        source, "world.json",
        "{\"assets\": {\"box\": \"box.glb\", \"ball\": \"ball.glb\", \"data\": \"data.bin\"},"
        " \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]}]}",
        -1);
    return (world){source, test_cook(source)};
}

static const char *copy_folder(const char *folder) {
    const char *copy = test_folder();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(test_path(folder, name), &bytes, &size, NULL));
        test_write(copy, name, bytes, (gssize)size);
    }
    return copy;
}

/* Which of the two worlds the folder holds. It must be one of them, whole. */
static const world *whole_world_in(const char *folder, const world *first, const world *second) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_cooked) found = cellar_cooked_open_whole(folder, &error);
    g_assert_no_error(error);
    for (uint32_t i = 0; i < found->manifest.pak_count; i++) {
        g_free(cellar_cooked_read_pak(found, i, &error));
        g_assert_no_error(error);
    }
    const world *const both[] = {first, second};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autoptr(cellar_cooked) clean = cellar_cooked_open(both[i]->clean, NULL);
        if (cellar_hash_equal(found->manifest.checksum, clean->manifest.checksum)) {
            return both[i];
        }
    }
    g_error("%s holds neither world", folder);
}

typedef struct cook_run {
    const world *world;
    const char *output;
    const char *cache;
    const char *cache_size; /* Default: 1G. */
    rlim_t max_file_bytes;  /* Default: no limit. */
    GPid pid;
    int err_fd;
} cook_run;

static void limit_files(gpointer data) {
    const cook_run *run = data;
    if (run->max_file_bytes > 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){run->max_file_bytes, run->max_file_bytes});
    }
}

static cook_run start(cook_run run) {
    const char *arguments[] = {TEST_CELLAR_PROGRAM,
                               "cook",
                               run.world->source,
                               "-o",
                               run.output,
                               "--cache",
                               run.cache,
                               "--cache-size",
                               run.cache_size != NULL ? run.cache_size : "1G",
                               NULL};
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    g_assert_true(g_spawn_async_with_pipes(NULL, (char **)arguments, NULL, flags, limit_files, &run,
                                           &run.pid, NULL, NULL, &run.err_fd, NULL));
    return run;
}

/* The status is -1 for a cook that a signal ended. */
static test_run finish(cook_run run) {
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(run.err_fd);
    char *err = NULL;
    g_io_channel_read_to_end(channel, &err, NULL, NULL);
    g_test_queue_free(err);
    close(run.err_fd);
    int status = 0;
    g_assert_cmpint(waitpid(run.pid, &status, 0), ==, run.pid);
    return (test_run){.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1, .err = err};
}

/* Returns how many cells it built. */
static double assert_next_cook_is_clean(cook_run run) {
    g_autoptr(json_t) report =
        test_cellar_json("cook", run.world->source, "-o", run.output, "--cache", run.cache, NULL);
    g_assert_cmpstr(test_digest(run.output), ==, test_digest(run.world->clean));
    g_assert_cmpstr(test_digest(test_path(run.cache, "steps/unfinished")), ==, "");
    return test_number(report, "built");
}

/* Kills the cook once it has made, renamed or removed so many files in the folder. */
static void kill_after_changes(cook_run run, const char *folder, int change_count) {
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    const int fd = inotify_init1(IN_CLOEXEC);
    g_assert_cmpint(inotify_add_watch(fd, folder, IN_CREATE | IN_MOVED_TO | IN_DELETE), >=, 0);
    run = start(run);

    GPollFD sources[] = {{fd, G_IO_IN, 0}, {run.err_fd, G_IO_HUP, 0}};
    while (change_count > 0 && g_poll(sources, 2, -1) > 0 && sources[0].revents != 0) {
        _Alignas(struct inotify_event) char events[4096];
        const ssize_t size = read(fd, events, sizeof(events));
        for (ssize_t at = 0; at < size; change_count--) {
            const struct inotify_event *event = (const void *)&events[at];
            at += (ssize_t)(sizeof(*event) + event->len);
        }
    }
    kill(run.pid, SIGKILL);
    finish(run);
    close(fd);
}

static void test_a_cook_killed_while_it_builds_leaves_the_old_world_or_the_new(void) {
    const world old = make_world();
    const world new = make_world();
    for (int count = 1; count < 20; count += 9) {
        const cook_run run = {&new, copy_folder(old.clean), .cache = test_folder()};
        kill_after_changes(run, test_path(run.cache, "steps/unfinished"), count);
        whole_world_in(run.output, &old, &new);
        assert_next_cook_is_clean(run);
    }
}

static void test_a_cook_killed_while_it_publishes_is_resumed(void) {
    const world old = make_world();
    const world new = make_world();
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(new.clean, NULL);
    /* Each file is made and renamed, and each old pak removed. */
    const int change_count = 3 * (int)cooked->manifest.pak_count + 2;
    const char *cache = test_folder();
    for (int count = 1; count <= change_count; count++) {
        const cook_run run = {&new, copy_folder(old.clean), .cache = cache};
        kill_after_changes(run, run.output, count);
        const world *found = whole_world_in(run.output, &old, &new);
        g_assert_true(found == &new || count < change_count);
        g_assert_cmpfloat(assert_next_cook_is_clean(run), ==, 0);
    }
}

static void test_a_full_disk_leaves_the_old_world(void) {
    const world old = make_world();
    const world new = make_world();
    const cook_run roomy = {&new, copy_folder(old.clean), .cache = test_folder()};
    cook_run run = roomy;
    run.max_file_bytes = 100000;

    /* First neither the cache nor the temporary file can take the data, then the output cannot. */
    const char *const culprits[] = {"temporary file", ".pak"};
    for (size_t i = 0; i < G_N_ELEMENTS(culprits); i++) {
        run.output = copy_folder(old.clean);
        const test_run result = finish(start(run));
        g_assert_cmpint(result.status, ==, 1);
        test_assert_contains(result.err, culprits[i]);
        test_assert_contains(result.err, "make room");
        g_assert_cmpstr(test_digest(run.output), ==, test_digest(old.clean));
        assert_next_cook_is_clean(run);
    }
}

static void test_cooks_that_share_a_folder_and_prune_one_cache_all_succeed(void) {
    enum { ROUND_COUNT = 2, COOK_COUNT = 4 };
    const world worlds[2] = {make_world(), make_world()};
    const char *output = test_path(test_folder(), "out");
    const char *cache = test_folder();
    for (int round = 0; round < ROUND_COUNT; round++) {
        cook_run runs[COOK_COUNT];
        for (int i = 0; i < COOK_COUNT; i++) {
            runs[i] = start((cook_run){&worlds[i % 2], output, cache, .cache_size = "16K"});
        }
        for (int i = 0; i < COOK_COUNT; i++) {
            g_assert_cmpint(finish(runs[i]).status, ==, 0);
        }
        const world *last = whole_world_in(output, &worlds[0], &worlds[1]);
        g_assert_cmpstr(test_digest(output), ==, test_digest(last->clean));
    }
    const cook_run alone = {&worlds[0], output, cache, .cache_size = "16K"};
    test_assert_contains(finish(start(alone)).err, "raise --cache-size");
}

static bool has_open(GPid pid, const char *path) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (g_strcmp0(target, path) == 0) {
            return true;
        }
    }
    return false;
}

/* While it waits for its turn it has built everything, and has read no blob back for its paks. */
static void test_a_waiting_cook_outlives_its_folder_and_its_cache(void) {
    const world new = make_world();
    const char *output = test_folder();
    const int fd = open(output, O_RDONLY | O_CLOEXEC);
    g_assert_cmpint(flock(fd, LOCK_EX), ==, 0);
    const cook_run run = start((cook_run){&new, output, .cache = test_folder()});
    while (!has_open(run.pid, output)) {
        g_assert_cmpint(waitpid(run.pid, NULL, WNOHANG), ==, 0);
        g_usleep(2000);
    }

    g_assert_cmpint(g_rmdir(output), ==, 0);
    g_assert_cmpint(g_rename(test_path(run.cache, "steps"), test_path(run.cache, "gone")), ==, 0);
    close(fd);
    const test_run result = finish(run);
    g_assert_cmpint(result.status, ==, 0);
    g_assert_null(strstr(result.err, "error"));
    g_assert_cmpstr(test_digest(output), ==, test_digest(new.clean));
}

/* In place, and keeping each file's size and time of modification. */
static void flip_last_bytes(const char *path) {
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (listing != NULL) {
        for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
            flip_last_bytes(test_path(path, name));
        }
        return;
    }
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    g_assert_cmpint(fstat(fd, &status), ==, 0);
    uint8_t last = 0;
    g_assert_cmpint(pread(fd, &last, 1, status.st_size - 1), ==, 1);
    last ^= 1;
    g_assert_cmpint(pwrite(fd, &last, 1, status.st_size - 1), ==, 1);
    futimens(fd, (struct timespec[]){status.st_atim, status.st_mtim});
    close(fd);
}

static void test_a_living_cooker_mends_its_cache_and_its_output(void) {
    const world new = make_world();
    const cellar_cooker_desc desc = {
        .source = new.source, .output = test_folder(), .cache = test_folder(), .keep_going = true};
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    for (int round = 0; round < 3; round++) {
        cellar_progress progress = {0};
        g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &progress);
        g_assert_cmpstr(outcome.errors[0], ==, NULL);
        g_assert_cmpstr(test_digest(desc.output), ==, test_digest(new.clean));
        /* File times move in ticks of up to 10 ms. */
        g_usleep(11000);
        flip_last_bytes(desc.cache);
        flip_last_bytes(desc.output);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mishaps/killed-building",
                    test_a_cook_killed_while_it_builds_leaves_the_old_world_or_the_new);
    g_test_add_func("/mishaps/killed-publishing", test_a_cook_killed_while_it_publishes_is_resumed);
    g_test_add_func("/mishaps/full-disk", test_a_full_disk_leaves_the_old_world);
    g_test_add_func("/mishaps/shared",
                    test_cooks_that_share_a_folder_and_prune_one_cache_all_succeed);
    g_test_add_func("/mishaps/waiting", test_a_waiting_cook_outlives_its_folder_and_its_cache);
    g_test_add_func("/mishaps/damage", test_a_living_cooker_mends_its_cache_and_its_output);
    return g_test_run();
}
