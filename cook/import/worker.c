/* The process in which models are read, one after another. */
#include "cook/import/import_limits.h"
#include "cook/import/read.h"
#include "cook/import/request.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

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
    if (!cellar_journal_send(entry, CELLAR_WORKER_JOURNAL_FD)) {
        _exit(EXIT_FAILURE);
    }
}

bool cellar_import_run_worker(void) {
    struct stat requests;
    struct stat journal;
    if (fstat(CELLAR_WORKER_REQUESTS_FD, &requests) != 0 || !S_ISSOCK(requests.st_mode) ||
        fstat(CELLAR_WORKER_JOURNAL_FD, &journal) != 0 || !S_ISFIFO(journal.st_mode)) {
        return false;
    }

    /* A worker that hangs must not outlive a cook that was killed, nor a crash litter a project. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});

    while (true) {
        int store_fd = -1;
        uint32_t thread_count = 1;
        g_autofree char *path =
            cellar_import_request_receive(CELLAR_WORKER_REQUESTS_FD, &store_fd, &thread_count);
        if (path == NULL) {
            return true;
        }
        uint64_t read_bytes = 0;
        cellar_import_read(path, store_fd, thread_count, send_to_cook, &read_bytes);
        close(store_fd);
    }
}
