#include "runtime/load/workers.h"

#include "runtime/base/memory.h"
#include "runtime/host/shapes.h"
#include "runtime/provider/provided.h"

#include <string.h>

/* Whose work this thread is doing. */
static CELLAR_THREAD_LOCAL const cellar_workers *employer;

uint64_t cellar_job_buffer_bytes(const cellar_job *job) {
    return job->read.byte_count + job->scratch_bytes;
}

/* The scratch space comes first, because decoders need it aligned. */
bool cellar_job_make_buffer(cellar_job *job, const cellar_allocator *allocator) {
    const size_t bytes = (size_t)cellar_job_buffer_bytes(job);
    job->buffer = employer != NULL ? cellar_allocate_to_fill(allocator, bytes)
                                   : cellar_allocate(allocator, bytes);
    if (job->buffer == NULL) {
        return false;
    }
    job->read.destination = job->buffer + job->scratch_bytes;
    return true;
}

void cellar_job_free_buffer(cellar_job *job, const cellar_allocator *allocator) {
    cellar_free(allocator, job->buffer, (size_t)cellar_job_buffer_bytes(job));
    job->buffer = NULL;
}

/* The queues are long only while they move fast, so they are simply walked. Returns the link that
 * points to `job`, or else the one at the end. */
static cellar_job **find_link(cellar_job **list, const cellar_job *job) {
    while (*list != NULL && *list != job) {
        list = &(*list)->next;
    }
    return list;
}

static void append(cellar_job **list, cellar_job *job) {
    job->next = NULL;
    *find_link(list, NULL) = job;
}

static void stand_in(const cellar_workers *workers, const cellar_job *job, cellar_job_blob *blob) {
    const cellar_dry_run *dry_run = workers->dry_run;
    if (dry_run->find_damage != NULL) {
        blob->problem = dry_run->find_damage(dry_run->user, job->file, blob->record->offset);
    }
    if (blob->problem == NULL) {
        blob->content = cellar_content_stand_in(blob->record, workers->allocator);
    }
    if (blob->problem == NULL && blob->content == NULL) {
        blob->problem = cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY);
    }
}

static void decode(const cellar_workers *workers, const cellar_job *job, cellar_job_blob *blob) {
    if (workers->dry_run != NULL) {
        stand_in(workers, job, blob);
    } else if (blob->recipe != NULL) {
        blob->content = cellar_provided_make(job->origin->provider, blob->recipe, blob->record,
                                             workers->allocator, &blob->problem);
    } else {
        const uint8_t *stored = job->read.destination;
        stored += blob->record->offset - job->read.offset;
        blob->content = cellar_content_decode(blob->record, stored, job->buffer, workers->allocator,
                                              &blob->problem);
    }
    blob->is_damaged = blob->problem != NULL &&
                       strcmp(blob->problem, cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY)) != 0;
}

static void build_shape(const cellar_workers *workers, const cellar_job *job,
                        cellar_job_blob *blob) {
    if (blob->content != NULL && cellar_blob_is_shape(job->origin, blob->record) &&
        !cellar_shape_build(job->origin, blob->record, blob->content)) {
        cellar_content_free(blob->content, workers->allocator);
        blob->content = NULL;
        blob->problem = "the host could not build its shape";
    }
}

static void run_job(const cellar_workers *workers, cellar_job *job) {
    if (!job->is_read) {
        job->result = cellar_job_make_buffer(job, workers->allocator)
                          ? job->origin->source.read(job->origin->source.user, &job->read)
                          : CELLAR_ERROR_OUT_OF_MEMORY;
    }
    cellar_os_lock(workers->monitor);
    job->is_decoding = !job->is_disowned;
    cellar_os_unlock(workers->monitor);

    const bool is_timed = job->origin->remote != NULL && job->result == CELLAR_OK;
    const double start_s = is_timed ? cellar_os_now_s() : 0;
    for (uint32_t i = 0; job->is_decoding && i < job->blob_count; i++) {
        cellar_job_blob *blob = &job->blobs[i];
        if (job->result != CELLAR_OK) {
            blob->problem = cellar_result_text(job->result);
        } else {
            decode(workers, job, blob);
            build_shape(workers, job, blob);
        }
    }
    job->decode_s = is_timed ? cellar_os_now_s() - start_s : 0;
    cellar_job_free_buffer(job, workers->allocator);
}

static bool has_queued_work(const cellar_workers *workers) {
    return workers->queued != NULL || workers->task_stage == CELLAR_TASK_QUEUED;
}

/* These two are entered and left with the lock held. */
static void run_task(cellar_workers *workers) {
    workers->task_stage = CELLAR_TASK_RUNNING;
    workers->running_count++;

    cellar_os_unlock(workers->monitor);
    workers->task(workers->task_user);
    cellar_os_lock(workers->monitor);

    workers->running_count--;
    workers->task_stage = CELLAR_TASK_DONE;
    cellar_os_wake_all(workers->monitor);
}

static void run_queued_jobs(cellar_workers *workers) {
    const cellar_workers *former = employer;
    employer = workers;
    while (has_queued_work(workers)) {
        if (workers->task_stage == CELLAR_TASK_QUEUED) {
            run_task(workers);
            continue;
        }
        cellar_job *job = workers->queued;
        workers->queued = job->next;
        job->has_begun = true;
        workers->running_count++;

        cellar_os_unlock(workers->monitor);
        run_job(workers, job);
        cellar_os_lock(workers->monitor);

        workers->running_count--;
        append(&workers->done, job);
        cellar_os_wake_all(workers->monitor);
    }
    employer = former;
}

bool cellar_workers_are_calling(const cellar_workers *workers) {
    return employer == workers;
}

static void run_worker(void *user) {
    cellar_workers *workers = user;
    cellar_os_lock(workers->monitor);
    while (!workers->stopping) {
        if (has_queued_work(workers)) {
            run_queued_jobs(workers);
        } else {
            cellar_os_wait(workers->monitor);
        }
    }
    cellar_os_unlock(workers->monitor);
}

bool cellar_workers_start(cellar_workers *workers, uint32_t thread_count,
                          const cellar_allocator *allocator) {
    *workers =
        (cellar_workers){.allocator = allocator, .monitor = cellar_os_monitor_open(allocator)};
    if (workers->monitor == NULL) {
        return false;
    }
    while (workers->thread_count < thread_count && workers->thread_count < CELLAR_MAX_WORKERS) {
        cellar_os_thread *thread = cellar_os_thread_start(run_worker, workers, allocator);
        if (thread == NULL) {
            return false;
        }
        workers->threads[workers->thread_count++] = thread;
    }
    return true;
}

void cellar_workers_stop(cellar_workers *workers) {
    if (workers->monitor == NULL) {
        return;
    }
    cellar_os_lock(workers->monitor);
    workers->stopping = true;
    cellar_os_wake_all(workers->monitor);
    cellar_os_unlock(workers->monitor);

    for (uint32_t i = 0; i < workers->thread_count; i++) {
        cellar_os_thread_join(workers->threads[i], workers->allocator);
    }
    cellar_os_monitor_close(workers->monitor, workers->allocator);
    *workers = (cellar_workers){0};
}

void cellar_workers_submit(cellar_workers *workers, cellar_job *job) {
    cellar_os_lock(workers->monitor);
    append(&workers->queued, job);
    cellar_os_wake_all(workers->monitor);
    cellar_os_unlock(workers->monitor);
}

bool cellar_workers_withdraw(cellar_workers *workers, cellar_job *job) {
    cellar_os_lock(workers->monitor);
    cellar_job **link = find_link(&workers->queued, job);
    const bool is_queued = *link != NULL;
    if (is_queued) {
        *link = job->next;
    }
    cellar_os_unlock(workers->monitor);
    return is_queued;
}

bool cellar_workers_have_begun(cellar_workers *workers, const cellar_job *job) {
    cellar_os_lock(workers->monitor);
    const bool has_begun = job->has_begun;
    cellar_os_unlock(workers->monitor);
    return has_begun;
}

bool cellar_workers_disown(cellar_workers *workers, cellar_job *job) {
    cellar_os_lock(workers->monitor);
    job->is_disowned = !job->is_decoding;
    const bool is_disowned = job->is_disowned;
    cellar_os_unlock(workers->monitor);
    return is_disowned;
}

cellar_job *cellar_workers_take(cellar_workers *workers) {
    cellar_os_lock(workers->monitor);
    cellar_job *done = workers->done;
    workers->done = NULL;
    cellar_os_unlock(workers->monitor);
    return done;
}

void cellar_workers_start_task(cellar_workers *workers, void (*task)(void *user), void *user) {
    cellar_os_lock(workers->monitor);
    workers->task = task;
    workers->task_user = user;
    workers->task_stage = CELLAR_TASK_QUEUED;
    cellar_os_wake_all(workers->monitor);
    cellar_os_unlock(workers->monitor);
}

bool cellar_workers_end_task(cellar_workers *workers) {
    cellar_os_lock(workers->monitor);
    const bool is_done = workers->task_stage == CELLAR_TASK_DONE;
    if (is_done) {
        workers->task_stage = CELLAR_TASK_NONE;
    }
    cellar_os_unlock(workers->monitor);
    return is_done;
}

bool cellar_workers_have_task(cellar_workers *workers) {
    cellar_os_lock(workers->monitor);
    const bool has_task = workers->task_stage != CELLAR_TASK_NONE;
    cellar_os_unlock(workers->monitor);
    return has_task;
}

void cellar_workers_help(cellar_workers *workers) {
    cellar_os_lock(workers->monitor);
    run_queued_jobs(workers);
    cellar_os_unlock(workers->monitor);
}

void cellar_workers_wait(cellar_workers *workers, double timeout_s) {
    cellar_os_lock(workers->monitor);
    const bool is_busy = has_queued_work(workers) || workers->running_count > 0;
    const bool has_news = workers->done != NULL || workers->task_stage == CELLAR_TASK_DONE;
    if (workers->thread_count > 0 && is_busy && !has_news) {
        cellar_os_wait_for(workers->monitor, timeout_s);
    }
    cellar_os_unlock(workers->monitor);
}
