#include "cook/pack/paks.h"

#define RECORD_TAG "PAKR"

typedef struct paks_job {
    const cellar_context *context;
    const cellar_pak_layout *layout;
    uint32_t first;
    cellar_output *output;
    cellar_pak_record *records;
    _Atomic bool has_failed;
} paks_job;

typedef struct pak_step {
    const cellar_blob_record *blobs;
    const cellar_blob_ref *sources;
    uint32_t count;
    void *file; /* Set once it has been put together. */
    cellar_pak_record record;
} pak_step;

static bool assemble(pak_step *step, GError **error) {
    const cellar_blob_record *last = &step->blobs[step->count - 1];
    const size_t size = (size_t)last->offset + last->stored_bytes - CELLAR_PAK_BLOBS_OFFSET;
    g_autofree uint8_t *blobs = g_malloc(size);
    for (uint32_t i = 0; i < step->count; i++) {
        uint8_t *stored = blobs + (step->blobs[i].offset - CELLAR_PAK_BLOBS_OFFSET);
        if (!cellar_blob_ref_read(step->sources[i], stored, error)) {
            return false;
        }
    }
    step->file = g_malloc(cellar_pak_size(size));
    step->record = cellar_pak_write(blobs, size, step->file);
    return true;
}

/* Only the record is kept: with it, a later cook sees that the output has the pak already. */
static bool build_pak(void *data, cellar_draft *draft, GError **error) {
    pak_step *step = data;
    if (!assemble(step, error)) {
        return false;
    }
    CELLAR_DRAFT_ADD(draft, RECORD_TAG, step->record);
    return true;
}

static bool ensure_pak(const paks_job *job, pak_step *step, GError **error) {
    cellar_key key = cellar_key_begin("pak");
    for (uint32_t i = 0; i < step->count; i++) {
        cellar_key_add_hash(&key, step->blobs[i].hash);
    }
    const cellar_product *product =
        cellar_steps_run(job->context->steps, cellar_key_finish(&key), build_pak, step, error);
    if (product == NULL) {
        return false;
    }

    step->record = *CELLAR_PRODUCT_ARRAY(product, RECORD_TAG, cellar_pak_record, NULL);
    if (cellar_output_has_pak(job->output, &step->record)) {
        return true;
    }
    return (step->file != NULL || assemble(step, error)) &&
           cellar_output_add_pak(job->output, &step->record, step->file, error);
}

static void write_pak(void *data, size_t turn) {
    paks_job *job = data;
    const size_t index = job->first + turn;
    if (job->has_failed || cellar_progress_is_cancelled(job->context->progress)) {
        job->has_failed = true;
        return;
    }

    const cellar_range range = g_array_index(job->layout->paks, cellar_range, index);
    pak_step step = {
        .blobs = &g_array_index(job->layout->blobs, cellar_blob_record, range.first),
        .sources = &g_array_index(job->layout->sources, cellar_blob_ref, range.first),
        .count = range.count,
    };
    g_autoptr(GError) error = NULL;
    if (!ensure_pak(job, &step, &error)) {
        cellar_context_fail(job->context, error);
        job->has_failed = true;
    }
    job->records[index] = step.record;
    g_free(step.file);
    cellar_progress_finish(job->context->progress, CELLAR_WORK_PER_PAK);
}

bool cellar_paks_write(const cellar_context *context, const cellar_pak_layout *layout,
                       uint32_t first, cellar_output *output, cellar_pak_record *records) {
    paks_job job = {context, layout, first, output, records, false};
    const uint32_t count = layout->paks->len - first;
    cellar_progress_expect(context->progress, (uint64_t)count * CELLAR_WORK_PER_PAK);
    cellar_jobs_for_each(context->jobs, count, write_pak, &job);
    return !job.has_failed;
}
