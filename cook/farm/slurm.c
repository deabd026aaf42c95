#include "cook/farm/slurm.h"

#include "cook/world/report.h"

#include <string.h>

enum { FIELD_INDEX, FIELD_STATE, FIELD_NODES, FIELD_REASON, FIELD_COUNT };

static const char *const ENDED_STATES[] = {
    "BOOT_FAIL",     "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
    "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",   "TIMEOUT",  NULL,
};

void cellar_slurm_job_free(cellar_slurm_job *job) {
    g_free(job->id);
    g_free(job->cluster);
    g_free(job);
}

/* A user's own defaults for these would hide our tasks, or keep sbatch from returning. */
static GSubprocessLauncher *new_launcher(void) {
    GSubprocessLauncher *launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name != NULL; name++) {
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_") ||
            strcmp(*name, "SBATCH_WAIT") == 0) {
            g_subprocess_launcher_unsetenv(launcher, *name);
        }
    }
    return launcher;
}

static char *text_of(GBytes *bytes) {
    const size_t size = g_bytes_get_size(bytes);
    return g_strstrip(
        g_utf8_make_valid(size > 0 ? g_bytes_get_data(bytes, NULL) : "", (gssize)size));
}

static void set_failure(GError **error, const char *command, GBytes *complaint) {
    g_autofree char *text = text_of(complaint);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *line = g_strjoinv(" / ", lines);
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED, "%s failed: %s", command,
                line[0] != '\0' ? line : "it gave no reason");
}

/* Returns what the command printed. */
static char *run(const char *const *arguments, const char *input, GCancellable *cancellable,
                 GError **error) {
    g_autoptr(GSubprocessLauncher) launcher = new_launcher();
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(launcher, arguments, error);
    if (child == NULL) {
        return NULL;
    }

    /* A command that refuses its options ends without reading, which must not hide what it says.
     * A script is far smaller than a pipe. */
    g_output_stream_write_all(g_subprocess_get_stdin_pipe(child), input, strlen(input), NULL,
                              cancellable, NULL);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autoptr(GBytes) out = NULL;
    g_autoptr(GBytes) err = NULL;
    if (!g_subprocess_communicate(child, nothing, cancellable, &out, &err, error)) {
        g_subprocess_force_exit(child);
        g_subprocess_wait(child, NULL, NULL);
        return NULL;
    }
    if (!g_subprocess_get_successful(child)) {
        set_failure(error, arguments[0], err);
        return NULL;
    }
    return text_of(out);
}

static bool find_commands(GError **error) {
    static const char *const COMMANDS[] = {"sbatch", "squeue", "scancel"};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autofree char *path = g_find_program_in_path(COMMANDS[i]);
        if (path == NULL) {
            g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                        "there is no %s on the PATH; install Slurm's client (slurm-client), or "
                        "cook without --slurm",
                        COMMANDS[i]);
            return false;
        }
    }
    return true;
}

/* The last line is "ID" or "ID;CLUSTER". A site's wrapper may print others before it. */
static cellar_slurm_job *parse_job(const char *answer, GError **error) {
    const char *line_break = strrchr(answer, '\n');
    g_auto(GStrv) fields = g_strsplit(line_break != NULL ? line_break + 1 : answer, ";", 2);
    if (fields[0] == NULL ||
        !g_ascii_string_to_unsigned(fields[0], 10, 1, UINT32_MAX, NULL, NULL)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                    "sbatch answered \"%s\" in place of a job's id", answer);
        return NULL;
    }
    cellar_slurm_job *job = g_new(cellar_slurm_job, 1);
    *job = (cellar_slurm_job){g_strdup(fields[0]), g_strdup(fields[1])};
    return job;
}

static void add_remedy(GError *failure) {
    const bool is_down = strstr(failure->message, "contact slurm controller") != NULL ||
                         strstr(failure->message, "timed out") != NULL;
    g_autofree char *cause = failure->message;
    failure->message = g_strconcat(
        cause,
        is_down ? "; see whether Slurm is up with `scontrol ping`, or cook without --slurm"
                : "; check the partition, account and limits in --slurm-options and SBATCH_*",
        NULL);
}

cellar_slurm_job *cellar_slurm_submit(const char *name, const char *script, const char *indices,
                                      const char *const *options, GCancellable *cancellable,
                                      GError **error) {
    if (!find_commands(error)) {
        return NULL;
    }
    /* Tasks write their own logs, since Slurm would read "%" and "\" in the path as patterns. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--parsable", "--no-requeue", "--chdir=/",
                            "--output=/dev/null", "--job-name", name, "--array", indices, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autoptr(GError) failure = NULL;
    g_autofree char *answer = run((const char *const *)arguments, script, cancellable, &failure);
    cellar_slurm_job *job = answer != NULL ? parse_job(answer, &failure) : NULL;
    if (job != NULL) {
        return job;
    }

    if (g_cancellable_is_cancelled(cancellable)) {
        g_free(run((const char *[]){"scancel", "--name", name, NULL}, "", NULL, NULL));
    }
    add_remedy(failure);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static void clear_task(gpointer data) {
    cellar_slurm_task *task = data;
    g_free(task->state);
    g_free(task->nodes);
    g_free(task->reason);
}

/* Tasks that were cancelled while pending stay on one line, such as "2-4,7". Leaving those out
 * comes to the same as their being forgotten. */
static void parse_task(const char *line, GArray *tasks) {
    g_auto(GStrv) fields = g_strsplit(line, "|", FIELD_COUNT);
    guint64 index = 0;
    if (g_strv_length(fields) == FIELD_COUNT &&
        g_ascii_string_to_unsigned(fields[FIELD_INDEX], 10, 0, UINT32_MAX, &index, NULL)) {
        const cellar_slurm_task task = {
            .index = (uint32_t)index,
            .has_ended = g_strv_contains(ENDED_STATES, fields[FIELD_STATE]),
            .state = g_strdup(fields[FIELD_STATE]),
            .nodes = g_strdup(fields[FIELD_NODES]),
            .reason = g_strdup(fields[FIELD_REASON]),
        };
        g_array_append_val(tasks, task);
    }
}

/* NULL for the default cluster, so it comes last among the arguments. */
static char *cluster_option(const cellar_slurm_job *job) {
    return job->cluster != NULL ? g_strconcat("--clusters=", job->cluster, NULL) : NULL;
}

GArray *cellar_slurm_list_tasks(const cellar_slurm_job *job, GCancellable *cancellable,
                                GError **error) {
    g_autofree char *cluster = cluster_option(job);
    const char *const arguments[] = {
        "squeue", "--noheader", "--array", "--states=all", "--format=%K|%T|%N|%r",
        "--jobs", job->id,      cluster,   NULL,
    };
    g_autoptr(GError) failure = NULL;
    g_autofree char *answer = run(arguments, "", cancellable, &failure);
    if (answer == NULL && strstr(failure->message, "Invalid job id") == NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }

    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(cellar_slurm_task));
    g_array_set_clear_func(tasks, clear_task);
    g_auto(GStrv) lines = g_strsplit(answer != NULL ? answer : "", "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        parse_task(*line, tasks);
    }
    return tasks;
}

bool cellar_slurm_cancel(const cellar_slurm_job *job, GError **error) {
    g_autofree char *cluster = cluster_option(job);
    g_autofree char *answer =
        run((const char *[]){"scancel", "--quiet", job->id, cluster, NULL}, "", NULL, error);
    return answer != NULL;
}
