#include "runtime/host/scheduler.h"

#include "runtime/catalog/catalog.h"
#include "runtime/host/handover.h"
#include "runtime/host/shapes.h"

void cellar_scheduler_begin_slice(cellar_scheduler *scheduler) {
    scheduler->slice_start_s = scheduler->clock->now_s(scheduler->clock->user);
}

bool cellar_scheduler_end_slice(cellar_scheduler *scheduler, const char *what) {
    const double now_s = scheduler->clock->now_s(scheduler->clock->user);
    cellar_watchdog_time_job(scheduler->watchdog, (now_s - scheduler->slice_start_s) * 1000, what);
    cellar_recorder_slice(scheduler->recorder, what, scheduler->slice_start_s, now_s);
    /* The next slice will likely take as long as this one. */
    return now_s + (now_s - scheduler->slice_start_s) < scheduler->deadline_s;
}

static void release(cellar_scheduler *scheduler, cellar_resource *resource) {
    /* Freeing a shape cannot be put off, and on its way out it would be charged its allowance. */
    if (cellar_blob_is_shape(resource->origin, resource->blob)) {
        cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_ABSENT);
        return;
    }
    resource->content->ticket = ++scheduler->last_ticket;
    cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_RELEASING);
    if (cellar_handover_release(scheduler->host, resource) != CELLAR_ANSWER_LATER) {
        cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_ABSENT);
    }
}

bool cellar_scheduler_release(cellar_scheduler *scheduler, cellar_resource *resource) {
    cellar_scheduler_begin_slice(scheduler);
    release(scheduler, resource);
    return cellar_scheduler_end_slice(scheduler, "release a resource");
}

void cellar_scheduler_evict(cellar_scheduler *scheduler) {
    cellar_residency *residency = scheduler->residency;
    bool has_time = true;
    while (has_time && residency->spare.oldest != NULL && cellar_residency_is_crowded(residency)) {
        if (residency->spare.oldest->content->has_shape) {
            has_time = cellar_scheduler_release(scheduler, residency->spare.oldest);
        } else {
            cellar_resource_move(residency, residency->spare.oldest, CELLAR_RESOURCE_ABSENT);
        }
    }
    while (has_time && residency->cached.oldest != NULL && cellar_residency_is_crowded(residency)) {
        has_time = cellar_scheduler_release(scheduler, residency->cached.oldest);
    }
}

static void end_upload(cellar_scheduler *scheduler, cellar_resource *resource, bool succeeded) {
    if (!succeeded) {
        cellar_loader_fail(scheduler->loader, resource, 0, "the host refused it");
        return;
    }
    if (!cellar_loader_admit_shape(scheduler->loader, resource, 0)) {
        return;
    }
    cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_RESIDENT);
    cellar_handover_publish(resource);
    scheduler->arrival_count++;
    if (!scheduler->host->keep_bytes) {
        cellar_content_shed(resource->content, scheduler->residency->allocator);
    }
}

/* Returns whether time is left. */
static bool upload(cellar_scheduler *scheduler, const cellar_manifest *manifest,
                   cellar_resource *resource) {
    if (!cellar_handover_follows(resource)) {
        cellar_loader_fail(scheduler->loader, resource, 0, "it does not follow the blob before it");
        return true;
    }

    cellar_scheduler_begin_slice(scheduler);
    resource->content->ticket = ++scheduler->last_ticket;
    cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_UPLOADING);
    const cellar_answer answer = cellar_handover_upload(scheduler->host, manifest, resource);
    if (answer != CELLAR_ANSWER_LATER) {
        end_upload(scheduler, resource, answer == CELLAR_ANSWER_DONE);
    }
    if (resource->origin->remote != NULL) {
        const double now_s = scheduler->clock->now_s(scheduler->clock->user);
        cellar_pace_note(&scheduler->loader->pace.upload_s, now_s - scheduler->slice_start_s);
    }
    return cellar_scheduler_end_slice(scheduler, "take an upload");
}

/* Returns whether time is left. */
static bool upload_kind(cellar_scheduler *scheduler, const cellar_manifest *manifest,
                        const cellar_manifest *coming, bool of_play) {
    cellar_resource *resource = scheduler->residency->decoded.oldest;
    bool has_time = true;
    while (resource != NULL && has_time) {
        cellar_resource *next = resource->newer;
        const cellar_resource *previous = resource->previous;
        if (cellar_resource_is_for_play(resource) == of_play &&
            (previous == NULL || previous->state == CELLAR_RESOURCE_RESIDENT)) {
            const bool is_coming =
                coming != NULL && cellar_manifest_has_record(coming, resource->blob);
            has_time = upload(scheduler, is_coming ? coming : manifest, resource);
        }
        resource = next;
    }
    return has_time;
}

/* Play goes first, as it does on the disk. A fast disk can bring detail quicker than the host takes
 * it, and would otherwise make entities later than a slow one. */
void cellar_scheduler_upload(cellar_scheduler *scheduler, const cellar_manifest *manifest,
                             const cellar_manifest *coming) {
    if (upload_kind(scheduler, manifest, coming, true)) {
        upload_kind(scheduler, manifest, coming, false);
    }
}

static void finish(cellar_scheduler *scheduler, cellar_resource *resource, bool succeeded) {
    if (resource->state == CELLAR_RESOURCE_UPLOADING) {
        end_upload(scheduler, resource, succeeded);
    } else {
        cellar_resource_move(scheduler->residency, resource, CELLAR_RESOURCE_ABSENT);
    }
}

bool cellar_scheduler_finish(cellar_scheduler *scheduler, uint64_t ticket, bool succeeded) {
    for (cellar_resource *resource = scheduler->residency->with_host.oldest; resource != NULL;
         resource = resource->newer) {
        if (resource->content->ticket == ticket) {
            finish(scheduler, resource, succeeded);
            return true;
        }
    }
    return false;
}

void cellar_scheduler_empty(cellar_scheduler *scheduler) {
    cellar_residency *residency = scheduler->residency;
    while (residency->decoded.oldest != NULL) {
        cellar_resource_move(residency, residency->decoded.oldest, CELLAR_RESOURCE_ABSENT);
    }
    while (residency->with_host.oldest != NULL || residency->cached.oldest != NULL) {
        if (residency->with_host.oldest != NULL) {
            finish(scheduler, residency->with_host.oldest, true);
        } else {
            release(scheduler, residency->cached.oldest);
        }
    }
    while (residency->spare.oldest != NULL) {
        cellar_resource_move(residency, residency->spare.oldest, CELLAR_RESOURCE_ABSENT);
    }
}
