/* The threads that read and decode, and the jobs that pass between them and the frame.
 * Call these from the frame's thread. A job belongs to the workers from submit until take. */
#ifndef CELLAR_RUNTIME_LOAD_WORKERS_H
#define CELLAR_RUNTIME_LOAD_WORKERS_H

#include "formats/pak.h"
#include "runtime/load/content.h"
#include "runtime/load/origins.h"

enum { CELLAR_JOB_MAX_BLOBS = 32, CELLAR_MAX_WORKERS = 16 };

typedef struct cellar_job_blob {
    const cellar_blob_record *record;
    const cellar_provided_cell *recipe; /* If it is made, not read. */
    cellar_content *content;            /* The result, or NULL... */
    const char *problem;                /* ...and why. */
    bool is_damaged;                    /* The problem lies in bytes that were read. */
} cellar_job_blob;

/* One read of neighbouring blobs, and their decoding. */
typedef struct cellar_job {
    struct cellar_job *next;
    const cellar_origin *origin;
    char file[CELLAR_PAK_NAME_BYTES];
    cellar_read read;
    /* Scratch space, and then the read's destination. The worker frees it, and makes it too if it
     * does the reading, so that the frame pays for neither. */
    uint8_t *buffer;
    uint32_t scratch_bytes;
    bool is_read; /* The source has been at it, with this result. */
    cellar_result result;
    double decode_s; /* Of a link's blob: the real time that it took. */
    bool has_begun;  /* These three are guarded by the workers' lock. */
    bool is_decoding;
    bool is_disowned;
    cellar_job_blob blobs[CELLAR_JOB_MAX_BLOBS];
    uint32_t blob_count;
} cellar_job;

uint64_t cellar_job_buffer_bytes(const cellar_job *job);

/* False when out of memory. */
bool cellar_job_make_buffer(cellar_job *job, const cellar_allocator *allocator);
void cellar_job_free_buffer(cellar_job *job, const cellar_allocator *allocator);

typedef enum cellar_task_stage {
    CELLAR_TASK_NONE,
    CELLAR_TASK_QUEUED,
    CELLAR_TASK_RUNNING,
    CELLAR_TASK_DONE,
} cellar_task_stage;

typedef struct cellar_workers {
    const cellar_allocator *allocator;
    const cellar_dry_run *dry_run; /* Or NULL. Set it before the first job. */
    cellar_os_monitor *monitor;    /* Guards all but the threads. */
    cellar_job *queued;
    cellar_job *done;
    void (*task)(void *user);
    void *task_user;
    cellar_task_stage task_stage;
    uint32_t running_count;
    bool stopping;
    cellar_os_thread *threads[CELLAR_MAX_WORKERS];
    uint32_t thread_count;
} cellar_workers;

/* `workers` must not move afterwards. Stop them even if this fails. */
bool cellar_workers_start(cellar_workers *workers, uint32_t thread_count,
                          const cellar_allocator *allocator);
void cellar_workers_stop(cellar_workers *workers);

void cellar_workers_submit(cellar_workers *workers, cellar_job *job);

/* Takes a job back if no worker has begun it. */
bool cellar_workers_withdraw(cellar_workers *workers, cellar_job *job);
bool cellar_workers_have_begun(cellar_workers *workers, const cellar_job *job);

/* Unless its decoding has begun: the worker will not look at the job's blobs again. */
bool cellar_workers_disown(cellar_workers *workers, cellar_job *job);

/* The finished jobs, oldest first, linked by `next`. */
cellar_job *cellar_workers_take(cellar_workers *workers);

/* Work of any other kind, one piece at a time, which goes before the jobs. Ending it returns false
 * until it is done. One that has not begun when the workers stop may never run. */
void cellar_workers_start_task(cellar_workers *workers, void (*task)(void *user), void *user);
bool cellar_workers_end_task(cellar_workers *workers);
bool cellar_workers_have_task(cellar_workers *workers);

/* Whether this thread is inside their work, as a source or a hook is. Any thread may ask. */
bool cellar_workers_are_calling(const cellar_workers *workers);

/* Does the queued work on this thread. */
void cellar_workers_help(cellar_workers *workers);

/* Until a job has finished or none is under way. It may end early. */
void cellar_workers_wait(cellar_workers *workers, double timeout_s);

#endif
