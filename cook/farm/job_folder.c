#include "cook/farm/job_folder.h"

#include "cook/steps/io.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRESS_PREFIX "progress "
#define BLIND_PREFIX "its node cannot see "

enum { LOG_TAIL_BYTES = 2048 };

char *cellar_job_folder_make(const char *cache, const char *name, GError **error) {
    g_autofree char *relative = g_build_filename(cache, "jobs", name, NULL);
    if (g_mkdir_with_parents(relative, 0777) != 0) {
        cellar_io_set_error(error, cache, "used as a cache", errno);
        return NULL;
    }
    /* Not canonicalized: ".." after a symbolic link would lead elsewhere. */
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(relative) ? g_steal_pointer(&relative)
                                        : g_build_filename(here, relative, NULL);
}

void cellar_job_folder_remove(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    for (; name != NULL; name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

void cellar_job_folder_refresh(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing != NULL) {
        g_dir_read_name(listing);
    }
}

/* sbatch refuses a script with a carriage return in it, so the shell has to make that. */
static void append_word(GString *script, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_autoptr(GString) word = g_string_new(quoted);
    g_string_replace(word, "\r", "'\"$(printf '\\r')\"'", 0);
    g_string_append(script, word->str);
}

static void append_variable(GString *script, const char *name, const char *value) {
    g_string_append_printf(script, "%s=", name);
    append_word(script, value);
    g_string_append_c(script, '\n');
}

char *cellar_job_folder_script(const char *folder, const cellar_task_command *command,
                               uint32_t attempt) {
    /* sbatch looks for directives only up to the first command, so no path can pass for one. */
    GString *script = g_string_new("#!/bin/sh\nset -u\n");
    g_autofree char *here = g_get_current_dir();
    append_variable(script, "folder", folder);
    append_variable(script, "here", here);
    append_variable(script, "program", command->program);
    append_variable(script, "source", command->source);
    g_string_append_printf(script, "task=\"$folder/$SLURM_ARRAY_TASK_ID.%u\"\n", attempt);
    g_string_append(script, "exec 2>\"$task.log\"\n"
                            "blind() { printf '" BLIND_PREFIX "%s\\n' \"$1\" >&2; exit 1; }\n"
                            "cd \"$here\"\n"
                            "[ -x \"$program\" ] || blind \"the program, $program\"\n"
                            "[ -e \"$source\" ] || blind \"the source, $source\"\n"
                            "exec \"$program\" cook --json --progress");

    g_string_append_printf(script, " --shard=\"$SLURM_ARRAY_TASK_ID/%u\"", command->shard_count);
    if (!command->has_thread_count) {
        g_string_append(script, " --jobs=\"${SLURM_CPUS_ON_NODE:-1}\"");
    }
    for (const char *const *option = command->options; *option != NULL; option++) {
        g_string_append_c(script, ' ');
        append_word(script, *option);
    }
    g_string_append(script, " -- \"$source\" >\"$task.json\"\n");
    return g_string_free(script, FALSE);
}

static void read_last_line(const char *line, cellar_task_news *news) {
    if (!g_str_has_prefix(line, PROGRESS_PREFIX)) {
        news->last_words = g_utf8_make_valid(line, -1);
        news->is_blind = g_str_has_prefix(line, BLIND_PREFIX);
        return;
    }
    char *rest = NULL;
    const double done = g_ascii_strtod(line + strlen(PROGRESS_PREFIX), &rest);
    const double total = g_ascii_strtod(rest, NULL);
    news->share_done = done > 0 && total >= done ? done / total : 0;
}

static void read_log(int fd, cellar_task_news *news) {
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return;
    }
    news->has_log = true;
    news->log_bytes = (uint64_t)status.st_size;

    char tail[LOG_TAIL_BYTES + 1] = {0};
    const size_t size = MIN(news->log_bytes, LOG_TAIL_BYTES);
    char *end =
        cellar_io_read_at(fd, tail, size, news->log_bytes - size) ? strrchr(tail, '\n') : NULL;
    if (end != NULL) {
        *end = '\0';
        const char *before = strrchr(tail, '\n');
        read_last_line(before != NULL ? before + 1 : tail, news);
    }
}

cellar_task_news cellar_job_folder_read(const char *folder, uint32_t number, uint32_t attempt) {
    cellar_task_news news = {0};
    g_autofree char *log = g_strdup_printf("%s/%u.%u.log", folder, number, attempt);
    const int fd = open(log, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        read_log(fd, &news);
        close(fd);
        g_autofree char *report = g_strdup_printf("%s/%u.%u.json", folder, number, attempt);
        news.report = json_load_file(report, 0, NULL);
    }
    return news;
}

void cellar_task_news_clear(cellar_task_news *news) {
    g_free(news->last_words);
    json_decref(news->report);
    *news = (cellar_task_news){0};
}
