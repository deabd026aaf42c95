#include "runtime/generation/lookout.h"

#include "formats/amendment.h"
#include "formats/manifest.h"

/* A twentieth of the second that a save may take to be seen, for three system calls a folder. */
static const double INTERVAL_S = 0.05;

static size_t header_bytes(uint64_t file_bytes) {
    return file_bytes < sizeof(cellar_file_header) ? (size_t)file_bytes
                                                   : sizeof(cellar_file_header);
}

static cellar_manifest_stamp stamp_header(const void *bytes, uint64_t file_bytes) {
    return (cellar_manifest_stamp){
        cellar_hash_bytes(bytes, header_bytes(file_bytes)).low + file_bytes, file_bytes};
}

cellar_manifest_stamp cellar_manifest_stamp_make(const cellar_origin *origin, const void *bytes,
                                                 uint64_t file_bytes) {
    if (origin->remote != NULL) {
        return (cellar_manifest_stamp){cellar_hash_bytes(bytes, (size_t)file_bytes).low,
                                       file_bytes};
    }
    return stamp_header(bytes, file_bytes);
}

cellar_manifest_stamp cellar_manifest_stamps_sum(const cellar_manifest_stamp *stamps,
                                                 uint32_t count) {
    cellar_manifest_stamp sum = {.hash = cellar_hash_bytes(stamps, count * sizeof(*stamps)).low};
    for (uint32_t i = 0; i < count; i++) {
        sum.file_bytes += stamps[i].file_bytes;
    }
    return sum;
}

static bool is_watched(const cellar_lookout *lookout, const cellar_origin *origin) {
    return lookout->mode == CELLAR_FOLLOW_ALL ||
           (lookout->mode == CELLAR_FOLLOW_LOCAL && (origin->is_local || origin->remote != NULL));
}

static bool watches_any(const cellar_lookout *lookout) {
    for (uint32_t i = 0; i < lookout->origins->count; i++) {
        if (is_watched(lookout, &lookout->origins->items[i])) {
            return true;
        }
    }
    return false;
}

static bool has_push(const cellar_lookout *lookout) {
    for (uint32_t i = 0; i < lookout->origins->count; i++) {
        const cellar_origin *origin = &lookout->origins->items[i];
        if (origin->remote != NULL && is_watched(lookout, origin) &&
            cellar_remote_generation(origin->remote).hash.low != lookout->stamps[i].hash) {
            return true;
        }
    }
    return false;
}

static cellar_result read_start(const cellar_source *source, size_t size, void *out) {
    const cellar_read read = CELLAR_STRUCT(cellar_read, .file = CELLAR_MANIFEST_NAME,
                                           .byte_count = size, .destination = out);
    return size > 0 ? source->read(source->user, &read) : CELLAR_OK;
}

/* An amendment has the stamp of the manifest that it stands for. */
static cellar_result stamp_amendment(const cellar_source *source, uint64_t file_bytes,
                                     cellar_manifest_stamp *stamp) {
    uint8_t start[CELLAR_AMENDMENT_PEEK_BYTES];
    const size_t size = file_bytes < sizeof(start) ? (size_t)file_bytes : sizeof(start);
    const cellar_result result = read_start(source, size, start);
    if (result != CELLAR_OK) {
        return result;
    }
    cellar_file_header whole;
    const bool is_possible =
        cellar_amendment_peek(start, size, &whole) && whole.file_bytes <= CELLAR_MANIFEST_MAX_BYTES;
    *stamp = is_possible ? stamp_header(&whole, whole.file_bytes) : stamp_header(start, file_bytes);
    return CELLAR_OK;
}

static cellar_result read_stamp(const cellar_origin *origin, cellar_manifest_stamp *stamp) {
    if (origin->remote != NULL) {
        const cellar_link_generation named = cellar_remote_generation(origin->remote);
        *stamp = (cellar_manifest_stamp){named.hash.low, named.file_bytes};
        return CELLAR_OK;
    }

    const cellar_source *source = &origin->source;
    uint64_t file_bytes = 0;
    cellar_result result = source->measure(source->user, CELLAR_MANIFEST_NAME, &file_bytes);
    cellar_file_header header = {0};
    if (result == CELLAR_OK) {
        result = read_start(source, header_bytes(file_bytes), &header);
    }
    if (result == CELLAR_OK && cellar_is_amendment(&header, sizeof(header))) {
        return stamp_amendment(source, file_bytes, stamp);
    }
    if (result == CELLAR_OK) {
        *stamp = stamp_header(&header, file_bytes);
    }
    return result;
}

/* A manifest that is gone is no news: its folder may be on its way back. */
static void look(void *user) {
    cellar_lookout *lookout = user;
    lookout->has_failed = false;
    for (uint32_t i = 0; i < lookout->origins->count; i++) {
        const cellar_origin *origin = &lookout->origins->items[i];
        if (lookout->is_answering || is_watched(lookout, origin)) {
            const cellar_result result = read_stamp(origin, &lookout->stamps[i]);
            lookout->has_failed |= result != CELLAR_OK && result != CELLAR_ERROR_NOT_FOUND;
        }
    }
}

void cellar_lookout_start(cellar_lookout *lookout, double clock_s, double loader_s) {
    const bool is_due =
        clock_s >= lookout->next_s && (lookout->owes_answer || watches_any(lookout));
    if (lookout->is_looking || !(lookout->is_asked || is_due || has_push(lookout))) {
        return;
    }
    lookout->is_looking = true;
    lookout->is_answering = lookout->is_asked || lookout->owes_answer;
    lookout->is_asked = false;
    lookout->next_s = clock_s + INTERVAL_S;
    lookout->begun_s = loader_s;
    cellar_workers_start_task(lookout->workers, look, lookout);
}

void cellar_lookout_collect(cellar_lookout *lookout) {
    if (!lookout->is_looking || !cellar_workers_end_task(lookout->workers)) {
        return;
    }
    lookout->is_looking = false;
    lookout->is_awaited = lookout->is_stale;
    lookout->is_stale = false;
    lookout->seen = cellar_manifest_stamps_sum(lookout->stamps, lookout->origins->count);
    if (lookout->is_answering) {
        lookout->answered_s = lookout->begun_s;
        lookout->owes_answer = lookout->has_failed;
    }
}

void cellar_lookout_await(cellar_lookout *lookout) {
    lookout->is_asked = true;
    lookout->is_awaited = true;
    lookout->is_stale = lookout->is_looking;
}
