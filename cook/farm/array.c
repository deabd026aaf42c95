#include "cook/farm/array.h"

#include "cook/farm/slurm.h"

enum { MAX_ATTEMPTS = 2, WORK_PER_TASK = 1000 };

/* Files are looked at often, and the controller, which a whole site shares, ever more seldom. */
enum {
    LOOK_US = 100000,
    LOOK_US_PER_TASK = 2000,
    FIRST_ASK_US = 500000,
    SLOWEST_ASK_US = 15000000,
    AGE_PER_ASK = 8,
};

typedef enum task_stage { TASK_UNSENT, TASK_SENT, TASK_REPORTED, TASK_GIVEN_UP } task_stage;

typedef struct task {
    task_stage stage;
    uint32_t attempt; /* From 1. */
    const cellar_slurm_job *job;
    cellar_task_news news;
    char *fate;    /* Why it was lost. */
    bool is_blind; /* That was because its node cannot see a path. */
} task;

typedef struct farm {
    const cellar_array_desc *desc;
    cellar_progress *progress;
    cellar_report *report;
    char *name;
    char *folder;
    task *tasks; /* By the shard's index; Slurm's is one more. */
    uint32_t count;
    GPtrArray *jobs; /* Of cellar_slurm_job. */

    gint64 start_us;
    gint64 life_us; /* When a task last showed any. */
    char *hold_up;  /* What Slurm last gave as the reason for waiting. May be NULL. */
} farm;

static void G_GNUC_PRINTF(2, 3) say(const farm *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->desc->say(self->desc->user, message);
}

static uint32_t count_at(const farm *self, task_stage stage) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        count += self->tasks[i].stage == stage;
    }
    return count;
}

/* Submits the unsent tasks as one array. */
static bool submit(farm *self, uint32_t attempt, GError **error) {
    g_autoptr(GString) indices = g_string_new(NULL);
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->tasks[i].stage == TASK_UNSENT) {
            g_string_append_printf(indices, "%s%u", indices->len > 0 ? "," : "", i + 1);
        }
    }
    const cellar_array_desc *desc = self->desc;
    g_autofree char *script = cellar_job_folder_script(self->folder, &desc->command, attempt);
    cellar_slurm_job *job = cellar_slurm_submit(
        self->name, script, indices->str, desc->sbatch_options, self->progress->cancellable, error);
    if (job != NULL) {
        g_ptr_array_add(self->jobs, job);
        say(self, "Slurm job %s has %u of %u shards", job->id, count_at(self, TASK_UNSENT),
            self->count);
    }

    for (uint32_t i = 0; i < self->count; i++) {
        task *each = &self->tasks[i];
        if (each->stage == TASK_UNSENT) {
            each->stage = job != NULL ? TASK_SENT : TASK_GIVEN_UP;
            each->attempt = attempt;
            each->job = job;
        }
    }
    self->life_us = g_get_monotonic_time();
    return job != NULL;
}

static void read_news(farm *self) {
    cellar_job_folder_refresh(self->folder);
    double done = 0;
    bool has_started = false;
    for (uint32_t i = 0; i < self->count; i++) {
        task *each = &self->tasks[i];
        if (each->stage == TASK_SENT) {
            const uint64_t bytes_before = each->news.log_bytes;
            cellar_task_news_clear(&each->news);
            each->news = cellar_job_folder_read(self->folder, i + 1, each->attempt);
            each->stage = each->news.report != NULL ? TASK_REPORTED : TASK_SENT;
            if (each->news.report != NULL || each->news.log_bytes != bytes_before) {
                self->life_us = g_get_monotonic_time();
            }
        }
        done += each->stage == TASK_SENT ? each->news.share_done : 1;
        has_started = has_started || each->news.has_log;
    }
    self->progress->done = (uint64_t)(done * WORK_PER_TASK);
    self->progress->stage = has_started ? "shards" : "queued";
}

/* `seen` is NULL if Slurm no longer lists it. */
static void lose(farm *self, uint32_t index, const cellar_slurm_task *seen) {
    task *lost = &self->tasks[index];
    const cellar_task_news *news = &lost->news;
    const bool has_no_cache = !news->has_log && seen != NULL && g_str_equal(seen->state, "FAILED");
    lost->is_blind = news->is_blind || has_no_cache;

    GString *fate = g_string_new(seen != NULL ? seen->state : "gone from the queue");
    if (seen != NULL && seen->nodes[0] != '\0') {
        g_string_append_printf(fate, " on %s", seen->nodes);
    }
    if (has_no_cache) {
        g_string_append_printf(fate, ": its node cannot see or write to the cache, %s",
                               self->desc->cache);
    } else if (news->last_words != NULL) {
        g_string_append_printf(fate, ": %s", news->last_words);
    }
    g_free(lost->fate);
    lost->fate = g_string_free(fate, FALSE);

    /* A node that is blind fails at once, and so would be the first to be free for another try. */
    const bool may_retry = lost->attempt < MAX_ATTEMPTS && !lost->is_blind;
    lost->stage = may_retry ? TASK_UNSENT : TASK_GIVEN_UP;
    if (may_retry) {
        say(self, "shard %u was lost (%s); submitting it again", index + 1, lost->fate);
    }
}

static void set_hold_up(farm *self, const char *text) {
    g_free(self->hold_up);
    self->hold_up = g_strdup(text);
}

static const cellar_slurm_task *find_task(const GArray *listed, uint32_t index) {
    for (guint i = 0; i < listed->len; i++) {
        const cellar_slurm_task *seen = &g_array_index(listed, cellar_slurm_task, i);
        if (seen->index == index + 1) {
            return seen;
        }
    }
    return NULL;
}

static bool is_awaited(const farm *self, const cellar_slurm_job *job) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->tasks[i].stage == TASK_SENT && self->tasks[i].job == job) {
            return true;
        }
    }
    return false;
}

/* Tasks go on while the controller is down, and their reports still come. */
static void ask_about(farm *self, const cellar_slurm_job *job) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) listed = cellar_slurm_list_tasks(job, self->progress->cancellable, &error);
    if (listed == NULL) {
        set_hold_up(self, error->message);
        return;
    }

    /* After the listing, so that a task which has ended is known with its report. */
    read_news(self);
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->tasks[i].stage != TASK_SENT || self->tasks[i].job != job) {
            continue;
        }
        const cellar_slurm_task *seen = find_task(listed, i);
        if (seen == NULL || seen->has_ended) {
            lose(self, i, seen);
        } else {
            g_autofree char *text = g_strdup_printf("%s, reason: %s", seen->state, seen->reason);
            set_hold_up(self, text);
        }
    }
}

static void ask_slurm(farm *self) {
    for (guint i = 0; i < self->jobs->len; i++) {
        if (is_awaited(self, self->jobs->pdata[i])) {
            ask_about(self, self->jobs->pdata[i]);
        }
    }
    g_autoptr(GError) error = NULL;
    if (count_at(self, TASK_UNSENT) > 0 && !submit(self, MAX_ATTEMPTS, &error)) {
        say(self, "%s", error->message);
    }
}

/* Returns when no task is awaited any more, or none is worth it. */
static void follow(farm *self) {
    gint64 ask_us = self->start_us + FIRST_ASK_US;
    while (count_at(self, TASK_SENT) > 0 && !cellar_progress_is_cancelled(self->progress)) {
        if (g_get_monotonic_time() >= ask_us) {
            ask_slurm(self);
            const gint64 age_us = g_get_monotonic_time() - self->start_us;
            ask_us =
                self->start_us + age_us + CLAMP(age_us / AGE_PER_ASK, FIRST_ASK_US, SLOWEST_ASK_US);
        }
        g_usleep(LOOK_US + (gulong)self->count * LOOK_US_PER_TASK);
        read_news(self);
        const double still_s = (double)(g_get_monotonic_time() - self->life_us) / G_USEC_PER_SEC;
        if (still_s > self->desc->patience_s) {
            return;
        }
    }
}

static void cancel_awaited(const farm *self) {
    for (guint i = 0; i < self->jobs->len; i++) {
        const cellar_slurm_job *job = self->jobs->pdata[i];
        g_autoptr(GError) error = NULL;
        if (is_awaited(self, job) && !cellar_slurm_cancel(job, &error)) {
            cellar_report_warning(self->report, NULL, 0, "%s; end the job with `scancel %s`",
                                  error->message, job->id);
        }
    }
}

/* The report drops a message that it has already, so a fault that every shard met shows once. */
static void gather_errors(const farm *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        const json_t *errors = json_object_get(self->tasks[i].news.report, "errors");
        for (size_t k = 0; k < json_array_size(errors); k++) {
            const char *text = json_string_value(json_array_get(errors, k));
            if (text != NULL) {
                cellar_report_error(self->report, NULL, 0, "%s", text);
            }
        }
    }
}

static bool are_all_blind(const farm *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (!self->tasks[i].is_blind) {
            return false;
        }
    }
    return true;
}

static void warn_of_losses(const farm *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->tasks[i].stage == TASK_GIVEN_UP) {
            cellar_report_warning(self->report, NULL, 0,
                                  "shard %u was lost (%s), so its share is built here", i + 1,
                                  self->tasks[i].fate);
        }
    }
    if (count_at(self, TASK_SENT) > 0) {
        cellar_report_warning(self->report, NULL, 0,
                              "%u of %u shards showed no life for %g s (%s), so their shares are "
                              "built here; --slurm-wait waits longer",
                              count_at(self, TASK_SENT), self->count, self->desc->patience_s,
                              self->hold_up != NULL ? self->hold_up : "Slurm was not yet asked");
    }
}

static void judge(const farm *self) {
    if (are_all_blind(self)) {
        cellar_report_error(self->report, NULL, 0,
                            "no shard could run (%s); the cache, the source and the program must "
                            "be at the same paths on every node",
                            self->tasks[0].fate);
        return;
    }
    if (!self->desc->keep_going) {
        gather_errors(self);
    }
    if (cellar_report_count(self->report, CELLAR_SEVERITY_ERROR) == 0) {
        warn_of_losses(self);
    }
}

static void run(farm *self) {
    g_autoptr(GError) error = NULL;
    self->folder = cellar_job_folder_make(self->desc->cache, self->name, &error);
    if (self->folder != NULL && submit(self, 1, &error)) {
        follow(self);
        cancel_awaited(self);
    }

    if (cellar_progress_is_cancelled(self->progress)) {
        cellar_report_error(self->report, NULL, 0,
                            "interrupted; what the shards had built stays in the cache");
    } else if (error != NULL) {
        cellar_report_error(self->report, NULL, 0, "%s", error->message);
    } else {
        judge(self);
    }
    if (self->folder != NULL) {
        cellar_job_folder_remove(self->folder);
    }
}

bool cellar_array_run(const cellar_array_desc *desc, cellar_progress *progress,
                      cellar_report *report) {
    g_autofree char *id = g_uuid_string_random();
    farm self = {
        .desc = desc,
        .progress = progress,
        .report = report,
        .name = g_strconcat("cellar-", id, NULL),
        .tasks = g_new0(task, desc->command.shard_count),
        .count = desc->command.shard_count,
        .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_slurm_job_free),
        .start_us = g_get_monotonic_time(),
    };
    progress->stage = "submitting";
    cellar_progress_expect(progress, (uint64_t)self.count * WORK_PER_TASK);
    run(&self);

    for (uint32_t i = 0; i < self.count; i++) {
        cellar_task_news_clear(&self.tasks[i].news);
        g_free(self.tasks[i].fate);
    }
    g_ptr_array_unref(self.jobs);
    g_free(self.tasks);
    g_free(self.hold_up);
    g_free(self.folder);
    g_free(self.name);
    return cellar_report_count(report, CELLAR_SEVERITY_ERROR) == 0;
}
