#include "cook/import/read.h"

#include "cook/import/assimp/reader.h"
#include "cook/import/gltf/reader.h"

#include <string.h>

static bool is_lfs_pointer(GBytes *content) {
    static const char START[] = "version https://git-lfs";
    return g_bytes_get_size(content) >= strlen(START) &&
           memcmp(g_bytes_get_data(content, NULL), START, strlen(START)) == 0;
}

static void read_model(cellar_scene_draft *draft) {
    cellar_import_job *job = draft->job;
    GBytes *content = cellar_import_job_read(job, job->path);
    if (content == NULL) {
        return;
    }

    if (g_bytes_get_size(content) == 0) {
        cellar_import_job_fail_damaged(job, "the file is empty");
    } else if (is_lfs_pointer(content)) {
        cellar_import_job_fail(job, CELLAR_IMPORT_ERROR_INVALID,
                               "the file is a Git LFS pointer, not the model; run `git lfs pull`");
    } else if (!cellar_gltf_read(draft, content)) {
        cellar_assimp_read(draft, content);
    }
}

void cellar_import_read(const char *path, int store_fd, uint32_t thread_count,
                        cellar_journal_sink *sink, void *user) {
    g_autoptr(cellar_import_job) job = cellar_import_job_new(path, store_fd, sink, user);
    cellar_import_store_use_threads(job->store, thread_count);
    g_autoptr(cellar_scene_draft) draft = cellar_scene_draft_new(job);
    read_model(draft);
    if (!cellar_import_job_failed(job)) {
        cellar_scene_draft_finish(draft);
    }

    cellar_journal_entry outcome = {.kind = CELLAR_JOURNAL_DONE};
    if (cellar_import_job_failed(job)) {
        outcome.kind = CELLAR_JOURNAL_FAILED;
        outcome.number = (uint64_t)job->error->code;
        outcome.text = job->error->message;
    }
    sink(&outcome, user);
}
