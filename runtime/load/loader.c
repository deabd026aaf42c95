#include "runtime/load/loader.h"

#include "runtime/base/memory.h"
#include "runtime/host/shapes.h"
#include "runtime/provider/window.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* What turns urgent waits behind the workers' queue. So that is short, and grows only while
     * they get through it within a frame, and would stand idle for the rest. */
    MIN_LOADS = 64,
    MAX_DISK_LOADS = 256,
    DEPTH_PER_FINISHED_LOAD = 2,
    /* A priority is a rank above a serial number. */
    RANK_SHIFT = 56,
    /* Skipping this much costs less than a second read. */
    MAX_GAP_BYTES = 4 << 10,
    /* While nobody draws, only padding is read over: a wider gap could hold a small mesh. */
    MAX_BLIND_GAP_BYTES = 15,
    /* A longer queue would only grow stale. */
    DEFAULT_BUSY_BYTES = 16 << 20,
    THRASH_LOADS = 4,
};

/* Under a limit on bytes a second, reads may run this far ahead of it: a few frames' worth. */
static const double BURST_S = 0.05;

static const double STALL_S = 2;
static const double THRASH_INTERVAL_S = 2;

bool cellar_loader_furnish(cellar_loader *loader, const cellar_origins *origins,
                           cellar_arena *arena) {
    const uint32_t min_depth = origins->link_count > 0 ? CELLAR_MAX_ORDERS : MIN_LOADS;
    const bool is_disk = origins->link_count == 0 && origins->items[0].provider == NULL;
    const uint32_t count = is_disk ? MAX_DISK_LOADS : min_depth;
    loader->window = origins->window;
    loader->loads = cellar_arena_take(arena, count, sizeof(*loader->loads));
    loader->max_loads = loader->loads != NULL ? count : 0;
    loader->min_depth = min_depth;
    loader->depth = min_depth;
    return loader->loads != NULL;
}

static uint32_t *source_tally(cellar_loader *loader, const cellar_load *load) {
    return load->job.origin->remote != NULL ? &loader->with_link_count : &loader->with_source_count;
}

static double read_clock(const cellar_loader *loader) {
    return loader->clock->now_s(loader->clock->user);
}

static void report_unmade(cellar_loader *loader, const cellar_resource *resource,
                          cellar_cell_id cell, const char *problem) {
    char name[CELLAR_WINDOW_NAME_BYTES];
    cellar_window_name_cell(resource->recipe, name);
    const cellar_alarm alarm = {CELLAR_ALERT_LOAD_FAILED, .cell = cell,
                                .figure = resource->failures};
    cellar_watchdog_raise(
        loader->watchdog, alarm,
        "%s: cell %s: %s; it will be tried again, so look at the provider if this lasts",
        resource->origin->folder.path, name, problem);
}

void cellar_loader_fail(cellar_loader *loader, cellar_resource *resource, cellar_cell_id cell,
                        const char *problem) {
    cellar_resource_fail(loader->residency, resource, loader->now_s);
    loader->failure_count++;
    if (resource->recipe != NULL) {
        report_unmade(loader, resource, cell, problem);
        return;
    }

    char file[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(resource->pak, file);
    const cellar_alarm alarm = {.kind = CELLAR_ALERT_LOAD_FAILED,
                                .subject = resource->pak->hash.low,
                                .cell = cell,
                                .figure = resource->failures};
    cellar_watchdog_raise(loader->watchdog, alarm,
                          "%s/%s: the %s blob at byte %" PRIu32 ": %s; it will be tried again, and "
                          "`cellar verify` shows whether the file is damaged",
                          resource->origin->folder.path, file,
                          cellar_blob_kind_name(resource->blob->kind), resource->blob->offset,
                          problem);
}

bool cellar_loader_admit_shape(cellar_loader *loader, cellar_resource *resource,
                               cellar_cell_id cell) {
    const uint64_t bytes = resource->content->shape_bytes;
    const uint64_t allowed_bytes = cellar_shape_allowed_bytes(resource->origin, resource->blob);
    if (bytes <= allowed_bytes) {
        return true;
    }

    cellar_resource_fail(loader->residency, resource, loader->now_s);
    loader->failure_count++;
    const cellar_alarm alarm = {CELLAR_ALERT_LOAD_FAILED, .cell = cell,
                                .figure = resource->failures};
    const bool is_grid = resource->blob->kind == CELLAR_BLOB_GROUND;
    cellar_watchdog_raise(loader->watchdog, alarm,
                          "%s: the host's collision shape takes %" PRIu64 " bytes, and is allowed "
                          "%" PRIu64 "; raise %s in the host's shape_allowance",
                          resource->origin->folder.path, bytes, allowed_bytes,
                          is_grid ? "bytes_per_height" : "bytes_per_triangle");
    return false;
}

static void note_arrival(cellar_loader *loader, cellar_resource *resource, cellar_cell_id cell) {
    const bool is_quick =
        resource->was_loaded && loader->now_s - resource->tried_s < THRASH_INTERVAL_S;
    loader->load_count++;
    loader->reload_count += resource->was_loaded;
    resource->was_loaded = true;
    resource->tried_s = loader->now_s;
    if (!is_quick || resource->failures > 0) {
        resource->quick_loads = 1;
    } else if (resource->quick_loads < THRASH_LOADS) {
        resource->quick_loads++;
    }

    if (resource->quick_loads == THRASH_LOADS) {
        const cellar_alarm alarm = {CELLAR_ALERT_THRASH, .cell = cell, .figure = THRASH_LOADS};
        cellar_watchdog_raise(loader->watchdog, alarm,
                              "a %s blob was evicted and read again %d times within seconds; raise "
                              "the memory budget, or move the viewers less wildly",
                              cellar_blob_kind_name(resource->blob->kind), THRASH_LOADS - 1);
    }
}

static bool is_excused(const cellar_loader *loader, const cellar_load *load, uint32_t index) {
    /* A disowned job's result is still its worker's. */
    return !load->job.is_disowned && load->job.result == CELLAR_ERROR_NOT_FOUND &&
           loader->excuses_miss != NULL &&
           loader->excuses_miss(loader->excuse_user, load->resources[index],
                                load->job.blobs[index].record);
}

/* Passes on each blob's result. One with neither content nor a problem was dropped unread. */
static void pass_on_blobs(cellar_loader *loader, cellar_load *load) {
    cellar_residency *residency = loader->residency;
    for (uint32_t i = 0; i < load->job.blob_count; i++) {
        const cellar_job_blob *blob = &load->job.blobs[i];
        cellar_resource *resource = load->resources[i];
        if (blob->content != NULL) {
            resource->content = blob->content;
            cellar_resource_move(residency, resource, CELLAR_RESOURCE_DECODED);
            note_arrival(loader, resource, load->cell);
            cellar_loader_admit_shape(loader, resource, load->cell);
        } else if (blob->problem != NULL && is_excused(loader, load, i)) {
            cellar_resource_fail(residency, resource, loader->now_s);
        } else if (blob->problem != NULL) {
            cellar_loader_fail(loader, resource, load->cell, blob->problem);
        } else {
            cellar_resource_move(residency, resource, CELLAR_RESOURCE_ABSENT);
        }
    }
}

static void end_load(cellar_loader *loader, cellar_load *load) {
    cellar_recorder_load(loader->recorder, &load->job, load->cell, load->start_s);
    cellar_residency *residency = loader->residency;
    pass_on_blobs(loader, load);
    cellar_job_free_buffer(&load->job, residency->allocator);
    cellar_residency_refund(residency, CELLAR_ACCOUNT_BUFFERS, cellar_job_buffer_bytes(&load->job));
    loader->busy_bytes -= load->job.read.byte_count;
    loader->busy_count--;
    load->stage = CELLAR_LOAD_FREE;
}

static void fail_load(cellar_loader *loader, cellar_load *load, const char *problem) {
    for (uint32_t i = 0; i < load->job.blob_count; i++) {
        load->job.blobs[i].problem = problem;
    }
    end_load(loader, load);
}

static void take_finished(cellar_loader *loader) {
    cellar_job *job = cellar_workers_take(&loader->workers);
    while (job != NULL) {
        cellar_job *next = job->next;
        if (!job->is_read && job->result == CELLAR_OK) {
            loader->bytes_read += job->read.byte_count;
        }
        if (job->decode_s > 0) {
            cellar_pace_note(&loader->pace.decode_s, job->decode_s);
        }
        end_load(loader, (cellar_load *)job);
        job = next;
    }
}

static bool is_wanted(const cellar_load *load) {
    for (uint32_t i = 0; i < load->job.blob_count; i++) {
        if (load->resources[i]->pins > 0) {
            return true;
        }
    }
    return false;
}

static bool has_stalled(cellar_loader *loader, cellar_load *load, bool progressed, double clock_s) {
    if (progressed) {
        load->progress_s = clock_s;
    }
    const double idle_ms = (clock_s - load->progress_s) * 1000;
    if (idle_ms < STALL_S * 1000) {
        return false;
    }
    const cellar_alarm alarm = {CELLAR_ALERT_STALL, .cell = load->cell, .figure = idle_ms};
    cellar_watchdog_raise(loader->watchdog, alarm,
                          "%s/%s: a read has made no progress for %.0f ms; check the disk or the "
                          "connection",
                          load->job.origin->folder.path, load->job.file, idle_ms);
    return true;
}

static void cancel_read(cellar_loader *loader, cellar_load *load) {
    load->job.origin->source.cancel(load->job.origin->source.user, &load->job.read);
    *source_tally(loader, load) -= 1;
}

/* A link may be writing the blob to its disk cache, which the frame does not wait for. */
static bool try_to_cancel(cellar_loader *loader, cellar_load *load) {
    cellar_remote *remote = load->job.origin->remote;
    if (remote == NULL) {
        cancel_read(loader, load);
        return true;
    }
    const bool is_cancelled = cellar_remote_try_cancel(remote, &load->job.read);
    loader->with_link_count -= is_cancelled;
    return is_cancelled;
}

static void tend_source_load(cellar_loader *loader, cellar_load *load, double clock_s) {
    if (!is_wanted(load) && try_to_cancel(loader, load)) {
        end_load(loader, load);
        return;
    }

    cellar_read_status status = CELLAR_EMPTY(cellar_read_status);
    load->job.origin->source.poll(load->job.origin->source.user, &load->job.read, &status);
    if (status.ended) {
        *source_tally(loader, load) -= 1;
        loader->bytes_read += status.result == CELLAR_OK ? load->job.read.byte_count : 0;
        load->job.is_read = true;
        load->job.result = status.result;
        load->stage = CELLAR_LOAD_WITH_WORKERS;
        cellar_workers_submit(&loader->workers, &load->job);
        return;
    }

    const bool progressed = status.queued || status.bytes_done != load->bytes_done;
    load->bytes_done = status.bytes_done;
    if (has_stalled(loader, load, progressed, clock_s) && try_to_cancel(loader, load)) {
        fail_load(loader, load, "the read stalled");
    }
}

/* A blocking read cannot be taken from its worker, but its blobs can: they are free to be asked for
 * again, and only the buffer waits for the read to return. */
static void disown(cellar_loader *loader, cellar_load *load, const char *problem) {
    if (!cellar_workers_disown(&loader->workers, &load->job)) {
        return;
    }
    for (uint32_t i = 0; i < load->job.blob_count; i++) {
        load->job.blobs[i].problem = problem;
    }
    pass_on_blobs(loader, load);
    load->job.blob_count = 0;
}

static void tend_worker_load(cellar_loader *loader, cellar_load *load, double clock_s) {
    const bool is_unwanted = !is_wanted(load);
    if (is_unwanted && cellar_workers_withdraw(&loader->workers, &load->job)) {
        end_load(loader, load);
    } else if (!load->job.is_read) {
        const bool is_queued = !cellar_workers_have_begun(&loader->workers, &load->job);
        if (has_stalled(loader, load, is_queued, clock_s) || is_unwanted) {
            disown(loader, load, is_unwanted ? NULL : "the read stalled");
        }
    }
}

/* Only loads that are left over show that the queue is too long. A lull keeps it for a teleport. */
static void choose_depth(cellar_loader *loader, uint32_t finished_count) {
    const uint32_t useful = DEPTH_PER_FINISHED_LOAD * finished_count;
    const uint32_t least = loader->busy_count > 0 ? loader->min_depth : loader->depth;
    const uint32_t depth = useful > least ? useful : least;
    loader->depth = depth < loader->max_loads ? depth : loader->max_loads;
}

void cellar_loader_collect(cellar_loader *loader, double now_s) {
    const double rate = (double)loader->settings->bytes_per_second;
    const double paid_bytes = rate > 0 ? (now_s - loader->now_s) * rate : INFINITY;
    loader->unpaid_bytes = fmax(loader->unpaid_bytes - paid_bytes, 0);
    loader->now_s = now_s;
    const uint32_t busy_count = loader->busy_count;
    if (busy_count == 0) {
        return;
    }

    take_finished(loader);
    choose_depth(loader, busy_count - loader->busy_count);
    const double clock_s = read_clock(loader);
    uint32_t untended_count = loader->busy_count;
    for (cellar_load *load = loader->loads; untended_count > 0; load++) {
        untended_count -= load->stage != CELLAR_LOAD_FREE;
        if (load->stage == CELLAR_LOAD_WITH_SOURCE) {
            tend_source_load(loader, load, clock_s);
        } else if (load->stage == CELLAR_LOAD_WITH_WORKERS) {
            tend_worker_load(loader, load, clock_s);
        }
    }
}

void cellar_loader_flush(cellar_loader *loader) {
    cellar_load *load = loader->gathering;
    if (load == NULL) {
        return;
    }
    loader->gathering = NULL;
    load->start_s = read_clock(loader);
    load->progress_s = load->start_s;
    const cellar_origin *origin = load->job.origin;
    if (origin->provider != NULL || origin->source.begin == NULL) {
        load->job.is_read = origin->provider != NULL;
        load->stage = CELLAR_LOAD_WITH_WORKERS;
        cellar_workers_submit(&loader->workers, &load->job);
        return;
    }

    if (!cellar_job_make_buffer(&load->job, loader->residency->allocator)) {
        fail_load(loader, load, cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY));
        return;
    }
    load->stage = CELLAR_LOAD_WITH_SOURCE;
    *source_tally(loader, load) += 1;
    origin->source.begin(origin->source.user, &load->job.read);
}

/* Widens the load to take the resource in, if the budget has room for both. */
static bool add_to_load(cellar_loader *loader, cellar_load *load, cellar_resource *resource) {
    const cellar_blob_record *blob = resource->blob;
    cellar_read *read = &load->job.read;
    const uint64_t reach = (uint64_t)blob->offset + blob->stored_bytes - read->offset;
    const uint64_t more_read = reach > read->byte_count ? reach - read->byte_count : 0;
    const uint32_t scratch = cellar_content_scratch_bytes(blob);
    const uint32_t more_scratch =
        scratch > load->job.scratch_bytes ? scratch - load->job.scratch_bytes : 0;
    if (!cellar_residency_has_room(loader->residency,
                                   more_read + more_scratch + cellar_resource_cost(resource))) {
        return false;
    }

    cellar_residency_charge(loader->residency, CELLAR_ACCOUNT_BUFFERS, more_read + more_scratch);
    cellar_resource_move(loader->residency, resource, CELLAR_RESOURCE_LOADING);
    read->byte_count += more_read;
    loader->busy_bytes += more_read;
    loader->unpaid_bytes += (double)more_read;
    load->job.scratch_bytes += more_scratch;
    load->resources[load->job.blob_count] = resource;
    load->job.blobs[load->job.blob_count++] =
        (cellar_job_blob){.record = blob, .recipe = resource->recipe};
    return true;
}

/* A blob that has failed is read alone, so that it cannot keep dragging its neighbours down. */
static bool can_merge(const cellar_loader *loader, const cellar_resource *resource) {
    const cellar_load *load = loader->gathering;
    const uint64_t max_gap_bytes = loader->is_blind ? MAX_BLIND_GAP_BYTES : MAX_GAP_BYTES;
    const cellar_resource *first = load->resources[0];
    const cellar_read *read = &load->job.read;
    const uint64_t offset = resource->blob->offset;
    return !first->origin->source.by_hash && load->job.blob_count < CELLAR_JOB_MAX_BLOBS &&
           first->pak == resource->pak && first->pak != NULL && first->failures == 0 &&
           resource->failures == 0 && offset >= read->offset &&
           offset <= read->offset + read->byte_count + max_gap_bytes &&
           offset + resource->blob->stored_bytes - read->offset <= CELLAR_MAX_MERGED_BYTES;
}

static bool is_at_byte_limit(const cellar_loader *loader) {
    const cellar_settings *settings = loader->settings;
    const uint64_t max_busy_bytes =
        settings->bytes_in_flight > 0 ? settings->bytes_in_flight : DEFAULT_BUSY_BYTES;
    return loader->busy_bytes >= max_busy_bytes ||
           (settings->bytes_per_second > 0 &&
            loader->unpaid_bytes >= (double)settings->bytes_per_second * BURST_S);
}

bool cellar_loader_is_full(const cellar_loader *loader) {
    return loader->busy_count >= loader->depth || is_at_byte_limit(loader) ||
           loader->with_source_count >= loader->window;
}

static void queue_at_rank(cellar_loader *loader, cellar_load *load) {
    load->resources[0]->rank = loader->rank & CELLAR_RANK_AHEAD;
    load->job.read.priority = (uint64_t)loader->rank << RANK_SHIFT | ++loader->request_count;
}

void cellar_loader_promote(cellar_loader *loader, cellar_resource *resource) {
    if (resource->state != CELLAR_RESOURCE_LOADING || !resource->origin->source.by_hash ||
        (cellar_rank)resource->rank <= loader->rank) {
        return;
    }
    for (uint32_t i = 0; i < loader->max_loads; i++) {
        cellar_load *load = &loader->loads[i];
        if (load->stage == CELLAR_LOAD_WITH_SOURCE && load->resources[0] == resource) {
            queue_at_rank(loader, load);
            return;
        }
    }
}

bool cellar_loader_request(cellar_loader *loader, cellar_resource *resource, cellar_cell_id cell) {
    if (loader->gathering != NULL && !is_at_byte_limit(loader) && can_merge(loader, resource)) {
        return add_to_load(loader, loader->gathering, resource);
    }
    cellar_loader_flush(loader);
    if (cellar_loader_is_full(loader)) {
        return false;
    }

    cellar_load *load = loader->loads;
    while (load->stage != CELLAR_LOAD_FREE) {
        load++;
    }
    *load = (cellar_load){.job.origin = resource->origin, .cell = cell};
    load->job.read =
        CELLAR_STRUCT(cellar_read, .file = load->job.file, .offset = resource->blob->offset);
    if (!add_to_load(loader, load, resource)) {
        return false;
    }
    if (resource->pak != NULL) {
        cellar_pak_name(resource->pak, load->job.file);
    }
    if (resource->origin->source.by_hash) {
        load->job.read.hash[0] = resource->blob->hash.low;
        load->job.read.hash[1] = resource->blob->hash.high;
        queue_at_rank(loader, load);
    }
    load->stage = CELLAR_LOAD_GATHERING;
    loader->gathering = load;
    loader->busy_count++;
    return true;
}

void cellar_loader_abandon(cellar_loader *loader) {
    for (uint32_t i = 0; i < loader->max_loads; i++) {
        cellar_load *load = &loader->loads[i];
        if (load->stage == CELLAR_LOAD_WITH_SOURCE) {
            cancel_read(loader, load);
            end_load(loader, load);
        } else if (load->stage == CELLAR_LOAD_WITH_WORKERS &&
                   cellar_workers_withdraw(&loader->workers, &load->job)) {
            end_load(loader, load);
        }
    }
    while (loader->busy_count > 0) {
        cellar_workers_wait(&loader->workers, STALL_S);
        take_finished(loader);
    }
}
