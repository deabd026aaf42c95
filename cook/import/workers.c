#include "cook/import/workers.h"

#include "cook/import/import_limits.h"
#include "cook/import/request.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time is counted in waits of at most this length, so that a cook which was suspended, or a
 * machine that slept, does not find its workers late. */
enum { TICK_MS = 100 };

/* Beside reading this much, a new worker costs nothing; and an old one may keep the memory. */
enum { RETIRING_READ_BYTES = 8 << 20 };

typedef struct worker {
    GPid pid;
    int requests_fd;
    int journal_fd;
} worker;

struct cellar_import_workers {
    char *program;
    GAsyncQueue *idle;
};

typedef enum ending {
    ENDING_BY_ITSELF,
    ENDING_CANCELLED,
    ENDING_TIMED_OUT,
    ENDING_OVER_ALLOWANCE,
} ending;

static bool spawn(const char *program, int requests_fd, int journal_fd, GPid *pid, GError **error) {
    /* Leaving descriptors open lets GLib use posix_spawn(): fork() is slow in a large process. */
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                              G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    const char *const arguments[] = {program, "import-worker", NULL};
    const int sources[] = {requests_fd, journal_fd};
    const int targets[] = {CELLAR_WORKER_REQUESTS_FD, CELLAR_WORKER_JOURNAL_FD};
    return g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, flags, NULL, NULL, -1, -1, -1,
                                            sources, targets, G_N_ELEMENTS(sources), pid, NULL,
                                            NULL, NULL, error);
}

static void free_worker(worker *self) {
    close(self->requests_fd);
    close(self->journal_fd);
    g_free(self);
}

static worker *start(const char *program, GError **error) {
    int requests[2];
    int journal[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, requests) != 0) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
        return NULL;
    }
    if (!g_unix_open_pipe(journal, FD_CLOEXEC, error)) {
        close(requests[0]);
        close(requests[1]);
        return NULL;
    }

    worker *self = g_new(worker, 1);
    *self = (worker){.requests_fd = requests[0], .journal_fd = journal[0]};
    if (!spawn(program, requests[1], journal[1], &self->pid, error)) {
        g_clear_pointer(&self, free_worker);
    }
    close(requests[1]);
    close(journal[1]);
    return self;
}

/* Returns its wait status, which is its own if it was ending already. */
static int dismiss(worker *self) {
    kill(self->pid, SIGKILL);
    int status = 0;
    while (waitpid(self->pid, &status, 0) < 0 && errno == EINTR) {
    }
    free_worker(self);
    return status;
}

cellar_import_workers *cellar_import_workers_new(const char *program) {
    cellar_import_workers *workers = g_new(cellar_import_workers, 1);
    *workers = (cellar_import_workers){g_strdup(program), g_async_queue_new()};
    return workers;
}

void cellar_import_workers_free(cellar_import_workers *workers) {
    while (g_async_queue_length(workers->idle) > 0) {
        dismiss(g_async_queue_pop(workers->idle));
    }
    g_async_queue_unref(workers->idle);
    g_free(workers->program);
    g_free(workers);
}

static double time_limit_s(const cellar_import_options *options, const cellar_journal *journal) {
    if (options->time_limit_s > 0) {
        return options->time_limit_s;
    }
    return CELLAR_IMPORT_BASE_SECONDS +
           (double)journal->read_bytes * CELLAR_IMPORT_SECONDS_PER_BYTE;
}

static bool is_over_allowance(const cellar_import_options *options, const cellar_journal *journal) {
    return options->allowance_bytes > 0 && journal->read_bytes > options->allowance_bytes;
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
    while (is_open && !journal->done && journal->error == NULL && how == ENDING_BY_ITSELF) {
        const int ready = g_poll(watched, is_cancellable ? 2 : 1, TICK_MS);
        waited_s += ready == 0 ? TICK_MS / 1000.0 : 0;
        if (g_cancellable_is_cancelled(options->cancellable)) {
            how = ENDING_CANCELLED;
        } else if (waited_s > time_limit_s(options, journal)) {
            how = ENDING_TIMED_OUT;
        } else if (ready > 0) {
            is_open = receive(fd, received, journal);
            how = is_over_allowance(options, journal) ? ENDING_OVER_ALLOWANCE : how;
        }
    }

    if (is_cancellable) {
        g_cancellable_release_fd(options->cancellable);
    }
    return how;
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

static GError *describe_failure(const char *path, ending how, int status, double limit_s) {
    if (how == ENDING_CANCELLED) {
        return g_error_new(G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s: the import was cancelled", path);
    }
    if (how == ENDING_OVER_ALLOWANCE) {
        return g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_OVER_ALLOWANCE,
                           "%s: it is too large to be imported beside others", path);
    }
    if (how == ENDING_TIMED_OUT) {
        return g_error_new(
            CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_TIMED_OUT,
            "%s: the importer hung on it, and was stopped after %.0f s; export it again, "
            "preferably as glTF",
            path, ceil(limit_s));
    }
    return describe_crash(path, status);
}

static GError *describe_no_start(const char *path, const char *cause) {
    return g_error_new(CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_SYSTEM,
                       "%s: its importer cannot start: %s", path, cause);
}

/* Takes the worker. One that has met a bad file may be damaged, and never gets another. */
static ending employ(worker *self, const char *path, const cellar_import_options *options,
                     int store_fd, cellar_journal *journal) {
    /* A worker that has died is found out by its journal. */
    if (!cellar_import_request_send(self->requests_fd, path, store_fd, options->thread_count) &&
        errno != EPIPE && errno != ECONNRESET) {
        journal->error = describe_no_start(path, g_strerror(errno));
    }
    const ending how = follow(self->journal_fd, options, journal);
    journal->done = journal->done && how != ENDING_OVER_ALLOWANCE;
    if (journal->done && journal->read_bytes < RETIRING_READ_BYTES) {
        g_async_queue_push(options->workers->idle, self);
        return how;
    }

    const int status = dismiss(self);
    if (!journal->done && journal->error == NULL) {
        journal->error = describe_failure(path, how, status, time_limit_s(options, journal));
    }
    return how;
}

void cellar_import_read_in_worker(const char *path, const cellar_import_options *options,
                                  int store_fd, cellar_journal *journal) {
    worker *used = g_async_queue_try_pop(options->workers->idle);
    if (used != NULL) {
        const ending how = employ(used, path, options, store_fd, journal);
        /* An earlier file may have done the harm, so only a new worker's failure is believed. */
        if (journal->done || how != ENDING_BY_ITSELF || ftruncate(store_fd, 0) != 0) {
            return;
        }
        cellar_journal_reset(journal);
    }

    g_autoptr(GError) cause = NULL;
    worker *fresh = start(options->workers->program, &cause);
    if (fresh == NULL) {
        journal->error = describe_no_start(path, cause->message);
        return;
    }
    employ(fresh, path, options, store_fd, journal);
}
