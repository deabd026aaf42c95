#include "runtime/base/memory.h"
#include "runtime/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const double NANOSECONDS_PER_SECOND = 1e9;

struct cellar_os_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

struct cellar_os_thread {
    pthread_t thread;
    void (*run)(void *user);
    void *user;
};

static double read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

double cellar_os_now_s(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint32_t cellar_os_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *cellar_os_map(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    /* Every byte will be written, and faults are a good part of the time to open a large world. */
    if (bytes >= HUGE_PAGE_BYTES) {
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void cellar_os_populate(void *memory, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    madvise(memory, bytes, MADV_POPULATE_WRITE);
#else
    (void)memory;
    (void)bytes;
#endif
}

void cellar_os_unmap(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

/* Setting the wall clock back would prolong a wait that is timed by it. macOS has no choice. */
#if defined(_POSIX_CLOCK_SELECTION) && _POSIX_CLOCK_SELECTION > 0
static const clockid_t WAIT_CLOCK = CLOCK_MONOTONIC;

static bool init_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) {
        return false;
    }
    const bool is_ready = pthread_condattr_setclock(&attributes, WAIT_CLOCK) == 0 &&
                          pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return is_ready;
}
#else
static const clockid_t WAIT_CLOCK = CLOCK_REALTIME;

static bool init_condition(pthread_cond_t *condition) {
    return pthread_cond_init(condition, NULL) == 0;
}
#endif

cellar_os_monitor *cellar_os_monitor_open(const cellar_allocator *allocator) {
    cellar_os_monitor *monitor = cellar_allocate(allocator, sizeof(*monitor));
    if (monitor == NULL) {
        return NULL;
    }
    if (pthread_mutex_init(&monitor->mutex, NULL) == 0) {
        if (init_condition(&monitor->condition)) {
            return monitor;
        }
        pthread_mutex_destroy(&monitor->mutex);
    }
    cellar_free(allocator, monitor, sizeof(*monitor));
    return NULL;
}

void cellar_os_monitor_close(cellar_os_monitor *monitor, const cellar_allocator *allocator) {
    if (monitor != NULL) {
        pthread_cond_destroy(&monitor->condition);
        pthread_mutex_destroy(&monitor->mutex);
        cellar_free(allocator, monitor, sizeof(*monitor));
    }
}

void cellar_os_lock(cellar_os_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

bool cellar_os_try_lock(cellar_os_monitor *monitor) {
    return pthread_mutex_trylock(&monitor->mutex) == 0;
}

void cellar_os_unlock(cellar_os_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void cellar_os_wait(cellar_os_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void cellar_os_wait_for(cellar_os_monitor *monitor, double seconds) {
    const double end_s = read_clock(WAIT_CLOCK) + seconds;
    const struct timespec end = {
        .tv_sec = (time_t)end_s,
        .tv_nsec = (long)((end_s - floor(end_s)) * NANOSECONDS_PER_SECOND),
    };
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &end);
}

void cellar_os_wake_all(cellar_os_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

static void *run_thread(void *argument) {
    const cellar_os_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

cellar_os_thread *cellar_os_thread_start(void (*run)(void *user), void *user,
                                         const cellar_allocator *allocator) {
    cellar_os_thread *thread = cellar_allocate(allocator, sizeof(*thread));
    if (thread == NULL) {
        return NULL;
    }
    thread->run = run;
    thread->user = user;
    if (pthread_create(&thread->thread, NULL, run_thread, thread) != 0) {
        cellar_free(allocator, thread, sizeof(*thread));
        return NULL;
    }
    return thread;
}

void cellar_os_thread_join(cellar_os_thread *thread, const cellar_allocator *allocator) {
    pthread_join(thread->thread, NULL);
    cellar_free(allocator, thread, sizeof(*thread));
}

static cellar_result result_of_errno(void) {
    return errno == ENOENT || errno == ENOTDIR ? CELLAR_ERROR_NOT_FOUND : CELLAR_ERROR_IO;
}

static cellar_os_file_facts facts_of(const struct stat *status) {
    return (cellar_os_file_facts){.device = (uint64_t)status->st_dev,
                                  .node = (uint64_t)status->st_ino,
                                  .byte_count = (uint64_t)status->st_size};
}

cellar_result cellar_os_file_examine(const char *path, cellar_os_file_facts *facts) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return result_of_errno();
    }
    *facts = facts_of(&status);
    return S_ISREG(status.st_mode) ? CELLAR_OK : CELLAR_ERROR_IO;
}

cellar_result cellar_os_file_open(const char *path, cellar_os_file *file,
                                  cellar_os_file_facts *facts) {
    /* Without O_NONBLOCK, a pipe in a file's place would hang the caller. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return result_of_errno();
    }

    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return CELLAR_ERROR_IO;
    }
    *file = descriptor;
    *facts = facts_of(&status);
    return CELLAR_OK;
}

void cellar_os_file_close(cellar_os_file file) {
    close((int)file);
}

bool cellar_os_file_may_idle(void) {
    return true;
}

cellar_result cellar_os_file_read(cellar_os_file file, uint64_t offset, uint64_t byte_count,
                                  void *destination) {
    uint64_t done = 0;
    while (done < byte_count) {
        const ssize_t got = pread((int)file, (char *)destination + done,
                                  (size_t)(byte_count - done), (off_t)(offset + done));
        if (got == 0) {
            return CELLAR_ERROR_DAMAGED;
        }
        if (got > 0) {
            done += (uint64_t)got;
        } else if (errno != EINTR) {
            return CELLAR_ERROR_IO;
        }
    }
    return CELLAR_OK;
}

uint64_t cellar_os_process_id(void) {
    return (uint64_t)getpid();
}

/* What the user's umask leaves of these. */
enum { FILE_MODE = 0666, FOLDER_MODE = 0777 };

bool cellar_os_file_create(const char *path, const void *bytes, size_t size) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (descriptor < 0) {
        return false;
    }
    size_t done = 0;
    while (done < size) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            break;
        }
    }
    return close(descriptor) == 0 && done == size;
}

bool cellar_os_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool cellar_os_file_remove(const char *path) {
    return unlink(path) == 0;
}

void cellar_os_folder_make(const char *path) {
    mkdir(path, FOLDER_MODE);
}

void cellar_os_folder_list(const char *path, cellar_os_folder_visitor visit, void *user) {
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *found = readdir(folder); found != NULL; found = readdir(folder)) {
        struct stat status;
        if (fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            const cellar_os_folder_entry entry = {found->d_name, (uint64_t)status.st_size,
                                                  (double)status.st_mtime};
            visit(user, &entry);
        }
    }
    closedir(folder);
}
