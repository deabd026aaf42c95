#include "cook/steps/io.h"

#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { HASHED_CHUNK_BYTES = 256 << 10, PART_BYTES = 4 << 20 };

bool cellar_io_read_at(int fd, void *bytes, size_t size, uint64_t offset) {
    size_t done = 0;
    while (done < size) {
        const ssize_t count =
            pread(fd, (uint8_t *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            errno = ENODATA;
            return false;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool cellar_io_write_at(int fd, const void *bytes, size_t size, uint64_t offset) {
    size_t done = 0;
    while (done < size) {
        const ssize_t count =
            pwrite(fd, (const uint8_t *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static const char *remedy_for(int cause) {
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
    case EEXIST:
        return "check the path";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "make room on that disk";
    case EACCES:
    case EPERM:
    case EROFS:
        return "check its permissions";
    default:
        return "try again";
    }
}

void cellar_io_set_error(GError **error, const char *name, const char *verb, int cause) {
    const char *text = cause == ENODATA ? "it changed meanwhile" : g_strerror(cause);
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED, "%s: cannot be %s: %s; %s",
                name, verb, text, remedy_for(cause));
}

int cellar_io_open_file(const char *path, const char *name, size_t *size, GError **error) {
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        cellar_io_set_error(error, name, "read", errno);
        return -1;
    }

    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: is a folder or a device; name a file", name);
        close(fd);
        return -1;
    }
    *size = (size_t)status.st_size;
    return fd;
}

typedef struct parted_read {
    int fd;
    uint8_t *bytes;
    size_t size;
    _Atomic int cause; /* Of a failure, or 0. */
} parted_read;

static void read_part(void *data, size_t index) {
    parted_read *job = data;
    const size_t start = index * PART_BYTES;
    if (!cellar_io_read_at(job->fd, job->bytes + start, MIN(job->size - start, PART_BYTES),
                           start)) {
        job->cause = errno;
    }
}

static GBytes *read_all(int fd, size_t size, const char *name, cellar_jobs *jobs, GError **error) {
    g_autofree uint8_t *bytes = g_try_malloc(size + 1);
    parted_read job = {fd, bytes, size, bytes == NULL ? ENOMEM : 0};
    if (bytes != NULL && jobs != NULL) {
        cellar_jobs_for_each(jobs, size / PART_BYTES + 1, read_part, &job);
    } else if (bytes != NULL && !cellar_io_read_at(fd, bytes, size, 0)) {
        job.cause = errno;
    }
    if (job.cause != 0) {
        cellar_io_set_error(error, name, "read", job.cause);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

GBytes *cellar_io_read_file(const char *path, const char *name, uint64_t max_bytes,
                            GError **error) {
    return cellar_io_read_file_on(NULL, path, name, max_bytes, error);
}

GBytes *cellar_io_read_file_on(cellar_jobs *jobs, const char *path, const char *name,
                               uint64_t max_bytes, GError **error) {
    size_t size = 0;
    const int fd = cellar_io_open_file(path, name, &size, error);
    if (fd < 0) {
        return NULL;
    }

    GBytes *bytes = NULL;
    if (size <= max_bytes) {
        bytes = read_all(fd, size, name, jobs, error);
    } else {
        g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                    "%s: is larger than the limit of %s; split it or make it smaller", name, limit);
    }
    close(fd);
    return bytes;
}

bool cellar_io_hash_file(const char *path, const char *name, cellar_hash *hash, GError **error) {
    size_t size = 0;
    const int fd = cellar_io_open_file(path, name, &size, error);
    if (fd < 0) {
        return false;
    }

    g_autofree uint8_t *chunk = g_malloc(MIN(size, HASHED_CHUNK_BYTES));
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    bool is_read = true;
    for (size_t done = 0; done < size && is_read; done += HASHED_CHUNK_BYTES) {
        const size_t count = MIN(size - done, HASHED_CHUNK_BYTES);
        is_read = cellar_io_read_at(fd, chunk, count, done);
        XXH3_128bits_update(state, chunk, count);
    }
    if (!is_read) {
        cellar_io_set_error(error, name, "read", errno);
    }

    const XXH128_hash_t digest = XXH3_128bits_digest(state);
    *hash = (cellar_hash){.low = digest.low64, .high = digest.high64};
    XXH3_freeState(state);
    close(fd);
    return is_read;
}
