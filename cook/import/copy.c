#include "cook/import/copy.h"

#include "cook/steps/jobs.h"
#include "cook/steps/memory.h"

#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    PART_BYTES = 4 << 20,
    LEAST_SHARED_BYTES = 4 * PART_BYTES,
    /* Their stacks count toward a worker's limit on memory. */
    MAX_THREADS = 4,
};

typedef struct parted_copy {
    const cellar_import_copy_desc *desc;
    uint8_t *target;
    _Atomic bool has_failed;
} parted_copy;

/* In half the time of reading and writing. */
static uint64_t copy_in_kernel(const cellar_import_copy_desc *desc) {
    if (lseek(desc->target_fd, (off_t)desc->target_offset, SEEK_SET) < 0) {
        return 0;
    }
    uint64_t done = 0;
    while (done < desc->size) {
        const ssize_t count = sendfile(desc->target_fd, desc->source_fd, NULL, desc->size - done);
        if (count <= 0) {
            break;
        }
        done += (uint64_t)count;
    }
    return done;
}

/* Only the kernel touches the mapping, so a lack of memory is an error and not a signal. */
static void copy_part(void *data, size_t index) {
    parted_copy *job = data;
    const size_t start = index * PART_BYTES;
    const size_t size = MIN(job->desc->size - start, PART_BYTES);
    cellar_memory_prepare(job->target + start, size);
    if (pread(job->desc->source_fd, job->target + start, size, (off_t)start) != (ssize_t)size) {
        job->has_failed = true;
    }
}

/* Through a mapping, because writes to one file take turns. */
static bool copy_in_parts(const cellar_import_copy_desc *desc) {
    void *target = mmap(NULL, desc->size, PROT_READ | PROT_WRITE, MAP_SHARED, desc->target_fd,
                        (off_t)desc->target_offset);
    if (target == MAP_FAILED) {
        return false;
    }
    parted_copy job = {desc, target, false};
    g_autoptr(cellar_jobs) jobs = cellar_jobs_new(MIN(desc->thread_count, MAX_THREADS));
    cellar_jobs_for_each(jobs, (desc->size + PART_BYTES - 1) / PART_BYTES, copy_part, &job);
    munmap(target, desc->size);
    return !job.has_failed && lseek(desc->source_fd, (off_t)desc->size, SEEK_SET) >= 0;
}

uint64_t cellar_import_copy(const cellar_import_copy_desc *desc) {
    const bool is_shared =
        desc->thread_count > 1 && desc->size >= LEAST_SHARED_BYTES &&
        ftruncate(desc->target_fd, (off_t)(desc->target_offset + desc->size)) == 0;
    if (is_shared && copy_in_parts(desc)) {
        return desc->size;
    }
    /* The source may have shrunk, and the target must end where the copy does. */
    if (is_shared && ftruncate(desc->target_fd, (off_t)desc->target_offset) != 0) {
        return 0;
    }
    return copy_in_kernel(desc);
}
