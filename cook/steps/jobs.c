#include "cook/steps/jobs.h"

typedef struct job_loop {
    const struct job_loop *outer; /* The loop in one of whose turns this one was started. */
    cellar_jobs *jobs;
    uint64_t task; /* Of cellar_jobs_run_task(), which has no turns; else 0. */
    cellar_job_func func;
    void *data;
    size_t count;
    size_t started;
    size_t finished;
} job_loop;

struct cellar_jobs {
    GMutex lock;
    GCond changed;
    GPtrArray *open_loops; /* Those with turns left to start, oldest first. */
    GPtrArray *threads;
    bool is_closing;
};

static _Thread_local const job_loop *current_loop;

static bool is_within(const job_loop *loop, const job_loop *scope) {
    while (loop != NULL && loop != scope) {
        loop = loop->outer;
    }
    return loop == scope;
}

/* Its position plus one, or 0 if there is none. */
static guint find_oldest_loop(const cellar_jobs *jobs, const job_loop *scope) {
    for (guint i = 0; i < jobs->open_loops->len; i++) {
        if (is_within(jobs->open_loops->pdata[i], scope)) {
            return i + 1;
        }
    }
    return 0;
}

/* Runs one turn of a loop inside `scope`, or of any loop if that is NULL. The lock is held. */
static bool take_turn(cellar_jobs *jobs, const job_loop *scope) {
    const guint position = find_oldest_loop(jobs, scope);
    if (position == 0) {
        return false;
    }

    job_loop *loop = jobs->open_loops->pdata[position - 1];
    const size_t index = loop->started++;
    if (loop->started == loop->count) {
        g_ptr_array_remove_index(jobs->open_loops, position - 1);
    }

    const job_loop *interrupted = current_loop;
    current_loop = loop;
    g_mutex_unlock(&jobs->lock);
    loop->func(loop->data, index);
    g_mutex_lock(&jobs->lock);
    current_loop = interrupted;

    loop->finished++;
    if (loop->finished == loop->count) {
        g_cond_broadcast(&jobs->changed);
    }
    return true;
}

static gpointer work(gpointer data) {
    cellar_jobs *jobs = data;
    g_mutex_lock(&jobs->lock);
    while (!jobs->is_closing) {
        if (!take_turn(jobs, NULL)) {
            g_cond_wait(&jobs->changed, &jobs->lock);
        }
    }
    g_mutex_unlock(&jobs->lock);
    return NULL;
}

cellar_jobs *cellar_jobs_new(uint32_t thread_count) {
    cellar_jobs *jobs = g_new0(cellar_jobs, 1);
    g_mutex_init(&jobs->lock);
    g_cond_init(&jobs->changed);
    jobs->open_loops = g_ptr_array_new();
    jobs->threads = g_ptr_array_new();

    /* If the system has fewer threads to give, the cook is slower and otherwise the same. */
    for (uint32_t i = 1; i < thread_count; i++) {
        GThread *thread = g_thread_try_new("cook", work, jobs, NULL);
        if (thread != NULL) {
            g_ptr_array_add(jobs->threads, thread);
        }
    }
    return jobs;
}

void cellar_jobs_free(cellar_jobs *jobs) {
    g_mutex_lock(&jobs->lock);
    jobs->is_closing = true;
    g_cond_broadcast(&jobs->changed);
    g_mutex_unlock(&jobs->lock);

    for (guint i = 0; i < jobs->threads->len; i++) {
        g_thread_join(jobs->threads->pdata[i]);
    }
    g_ptr_array_unref(jobs->threads);
    g_ptr_array_unref(jobs->open_loops);
    g_cond_clear(&jobs->changed);
    g_mutex_clear(&jobs->lock);
    g_free(jobs);
}

uint32_t cellar_jobs_thread_count(const cellar_jobs *jobs) {
    return jobs != NULL ? jobs->threads->len + 1 : 1;
}

void cellar_jobs_for_each(cellar_jobs *jobs, size_t count, cellar_job_func func, void *data) {
    if (count <= 1 || jobs == NULL || jobs->threads->len == 0) {
        for (size_t i = 0; i < count; i++) {
            func(data, i);
        }
        return;
    }

    job_loop loop = {
        .outer = current_loop, .jobs = jobs, .func = func, .data = data, .count = count};
    g_mutex_lock(&jobs->lock);
    g_ptr_array_add(jobs->open_loops, &loop);
    g_cond_broadcast(&jobs->changed);

    /* Helping with an unrelated turn could deadlock: it may wait for the very step that this
     * thread is building further up its stack. */
    while (loop.finished < loop.count) {
        if (!take_turn(jobs, &loop)) {
            g_cond_wait(&jobs->changed, &jobs->lock);
        }
    }
    g_mutex_unlock(&jobs->lock);
}

void cellar_jobs_run_task(uint64_t task, cellar_job_func func, void *data) {
    const job_loop *outer = current_loop;
    const job_loop scope = {
        .outer = outer, .jobs = outer != NULL ? outer->jobs : NULL, .task = task};
    current_loop = &scope;
    func(data, 0);
    current_loop = outer;
}

/* NULL unless it has a turn left to start. The lock is held. */
static const job_loop *find_task(const cellar_jobs *jobs, uint64_t task) {
    for (guint i = 0; i < jobs->open_loops->len; i++) {
        for (const job_loop *loop = jobs->open_loops->pdata[i]; loop != NULL; loop = loop->outer) {
            if (loop->task == task) {
                return loop;
            }
        }
    }
    return NULL;
}

bool cellar_jobs_help_task(uint64_t task) {
    cellar_jobs *jobs = current_loop != NULL ? current_loop->jobs : NULL;
    if (jobs == NULL) {
        return false;
    }
    g_mutex_lock(&jobs->lock);
    const job_loop *scope = find_task(jobs, task);
    const bool has_helped = scope != NULL && take_turn(jobs, scope);
    g_mutex_unlock(&jobs->lock);
    return has_helped;
}
