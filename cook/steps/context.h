/* What all the stages of one cook share. Everything in it is borrowed, and safe for any thread. */
#ifndef CELLAR_COOK_STEPS_CONTEXT_H
#define CELLAR_COOK_STEPS_CONTEXT_H

#include "cook/steps/jobs.h"
#include "cook/steps/progress.h"
#include "cook/steps/shard.h"
#include "cook/steps/sources.h"
#include "cook/steps/stand_ins.h"

typedef struct cellar_context {
    const cellar_source_world *world;
    cellar_hash world_hash; /* Of its world.json. */
    double cell_size_m;
    bool uncompressed_textures;
    const char *worker_program;
    struct cellar_import_workers *workers; /* Only while assets are cooked. */
    double import_limit_s;
    uint64_t allowance_bytes; /* A larger model file is put off. 0 while one is cooked alone. */
    cellar_shard shard;
    const struct cellar_asset_gate *asset_gate; /* May be NULL. */

    cellar_jobs *jobs;
    cellar_steps *steps;
    cellar_stand_ins *stand_ins;
    cellar_sources *sources;
    cellar_progress *progress;
    cellar_report *report;
} cellar_context;

/* Moves an error, if there is one, to the report. Being cancelled is no news to the user. */
static inline void cellar_context_fail(const cellar_context *context, const GError *error) {
    if (error != NULL && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        cellar_report_error(context->report, NULL, 0, "%s", error->message);
    }
}

static inline bool cellar_context_has_errors(const cellar_context *context) {
    return cellar_report_count(context->report, CELLAR_SEVERITY_ERROR) > 0;
}

static inline bool cellar_context_must_stop(const cellar_context *context, bool keep_going) {
    return cellar_progress_is_cancelled(context->progress) ||
           (!keep_going && cellar_context_has_errors(context));
}

#endif
