#include "cook/import/worker.h"

#include "cook/import/import_limits.h"
#include "cook/import/read.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The descriptors with which a worker starts. */
enum { STORE_FD = 3, JOURNAL_FD = 4 };

/* Time is counted in waits of at most this length, so that a cook which was suspended, or a
 * machine that slept, does not find its workers late. */
enum { TICK_MS = 100 };

/* A sanitizer reserves terabytes, so no limit on memory can go with it. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
static const bool LIMITS_MEMORY = false;
#else
static const bool LIMITS_MEMORY = true;
#endif

typedef enum ending { ENDING_BY_ITSELF, ENDING_CANCELLED, ENDING_TIMED_OUT } ending;

/* A damaged count would otherwise have assimp fill the machine's memory. */
static void limit_memory(uint64_t read_bytes) {
    struct rlimit limit;
    if (LIMITS_MEMORY && getrlimit(RLIMIT_DATA, &limit) == 0) {
        const uint64_t allowed =
            CELLAR_IMPORT_BASE_MEMORY_BYTES + read_bytes * CELLAR_IMPORT_MEMORY_PER_BYTE;
        limit.rlim_cur = MIN(allowed, limit.rlim_max);
        setrlimit(RLIMIT_DATA, &limit);
    }
}

static void send_to_cook(const cellar_journal_entry *entry, void *user) {
    uint64_t *read_bytes = user;
    if (entry->kind == CELLAR_JOURNAL_READING) {
        *read_bytes += entry->number;
        limit_memory(*read_bytes);
    }
    if (!cellar_journal_send(entry, JOURNAL_FD)) {
        _exit(EXIT_FAILURE);
    }
}

bool cellar_import_run_worker(const char *path) {
    struct stat store;
    struct stat journal;
    if (fstat(STORE_FD, &store) != 0 || !S_ISREG(store.st_mode) || store.st_size != 0 ||
        fstat(JOURNAL_FD, &journal) != 0 || !S_ISFIFO(journal.st_mode)) {
        return false;
    }

    /* A worker that hangs must not outlive a cook that was killed, nor a crash litter a project. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});

    uint64_t read_bytes = 0;
    cellar_import_read(path, STORE_FD, send_to_cook, &read_bytes);
    return true;
}

/* Returns the end of the pipe from which the worker's journal is read, or -1. */
static int start(const char *program, const char *path, int store_fd, GPid *pid, GError **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        return -1;
    }

    /* Leaving descriptors open lets GLib use posix_spawn(): fork() is slow in a large process. */
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                              G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    const char *const arguments[] = {program, "import-worker", path, NULL};
    const int sources[] = {store_fd, ends[1]};
    const int targets[] = {STORE_FD, JOURNAL_FD};
    const bool started = g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL, flags, NULL, NULL, -1, -1, -1, sources, targets,
        G_N_ELEMENTS(sources), pid, NULL, NULL, NULL, error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return -1;
    }
    return ends[0];
}

static double time_limit_s(const cellar_import_options *options, const cellar_journal *journal) {
    if (options->time_limit_s > 0) {
        return options->time_limit_s;
    }
    return CELLAR_IMPORT_BASE_SECONDS +
           (double)journal->read_bytes * CELLAR_IMPORT_SECONDS_PER_BYTE;
}

/* False once the worker has closed its end. */
static bool receive(int fd, GByteArray *received, cellar_journal *journal) {
    uint8_t block[4096];
    const ssize_t count = read(fd, block, sizeof(block));
    if (count <= 0) {
        return count < 0 && errno == EINTR;
    }
    g_byte_array_append(received, block, (guint)count);
    cellar_journal_receive(journal, received);
    return true;
}

static ending follow(int fd, const cellar_import_options *options, cellar_journal *journal) {
    GPollFD watched[2] = {{.fd = fd, .events = G_IO_IN}};
    const bool is_cancellable = g_cancellable_make_pollfd(options->cancellable, &watched[1]);
    g_autoptr(GByteArray) received = g_byte_array_new();

    ending how = ENDING_BY_ITSELF;
    double waited_s = 0;
    bool is_open = true;
    while (is_open && how == ENDING_BY_ITSELF) {
        const int ready = g_poll(watched, is_cancellable ? 2 : 1, TICK_MS);
        waited_s += ready == 0 ? TICK_MS / 1000.0 : 0;
        if (g_cancellable_is_cancelled(options->cancellable)) {
            how = ENDING_CANCELLED;
        } else if (waited_s > time_limit_s(options, journal)) {
            how = ENDING_TIMED_OUT;
        } else if (ready > 0) {
            is_open = receive(fd, received, journal);
        }
    }

    if (is_cancellable) {
        g_cancellable_release_fd(options->cancellable);
    }
    return how;
}

static int reap(GPid pid) {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static GError *describe_crash(const char *path, int status) {
    g_autofree char *cause = WIFSIGNALED(status)
                                 ? g_strdup(g_strsignal(WTERMSIG(status)))
                                 : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    return g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_CRASHED,
                       "%s: the importer crashed on it (%s): the file is damaged, or needs too "
                       "much memory; export it again, preferably as glTF",
                       path, cause);
}

void cellar_import_read_in_worker(const char *path, const cellar_import_options *options,
                                  int store_fd, cellar_journal *journal) {
    GPid pid = 0;
    g_autoptr(GError) cause = NULL;
    const int fd = start(options->worker_program, path, store_fd, &pid, &cause);
    if (fd < 0) {
        journal->error = g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_SYSTEM,
                                     "%s: its importer cannot start: %s", path, cause->message);
        return;
    }

    const ending how = follow(fd, options, journal);
    if (how != ENDING_BY_ITSELF) {
        kill(pid, SIGKILL);
    }
    const int status = reap(pid);
    close(fd);

    if (journal->error != NULL) {
        return;
    }
    if (how == ENDING_CANCELLED) {
        journal->error =
            g_error_new(G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s: the import was cancelled", path);
    } else if (how == ENDING_TIMED_OUT) {
        journal->error = g_error_new(
            CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_TIMED_OUT,
            "%s: the importer hung on it, and was stopped after %.0f s; export it again, "
            "preferably as glTF",
            path, ceil(time_limit_s(options, journal)));
    } else if (!journal->done || status != 0) {
        journal->error = describe_crash(path, status);
    }
}
