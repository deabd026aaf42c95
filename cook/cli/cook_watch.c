#include "cook/cli/cook_watch.h"

#include "cook/cli/cli.h"
#include "cook/cli/progress.h"
#include "formats/manifest.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM};

typedef struct watcher {
    const cellar_cook_style *style;
    char *working_folder;
    cellar_inputs *inputs;
    cellar_cooker *cooker;
    cellar_cook_outcome outcome;       /* Of the last cook. */
    void (*on_first_cook)(void *user); /* NULL once it has been called. */
    void *user;

    /* Of the cook under way. */
    const cellar_watch_cause *cause;
    cellar_progress progress;
    cellar_progress_display *display;
} watcher;

static bool cook(void *user, const cellar_watch_cause *cause, GCancellable *cancellable) {
    watcher *self = user;
    /* If the folder was deleted and made again, relative paths must lead into the new one. If it is
     * still gone, the cook will name what it misses. */
    cellar_inputs_add_file(self->inputs, self->working_folder);
    (void)g_chdir(self->working_folder);

    cellar_cook_outcome_clear(&self->outcome);
    self->cause = cause;
    self->progress = (cellar_progress){.cancellable = cancellable};
    self->display = cellar_progress_display_start(&self->progress, self->style->progress_lines);
    self->outcome = cellar_cooker_run(self->cooker, &self->progress);
    cellar_progress_display_stop(self->display);
    return self->outcome.is_written;
}

static void report_early(void *user, const cellar_cook_outcome *outcome) {
    watcher *self = user;
    if (self->on_first_cook != NULL) {
        return;
    }
    cellar_progress_display_stop(self->display);
    const cellar_cook_round round = {.cause = self->cause, .is_final = false};
    cellar_cli_report_cook(outcome, self->style, &round);
    self->display = cellar_progress_display_start(&self->progress, self->style->progress_lines);
}

static void report(void *user, const cellar_watch_cause *cause) {
    watcher *self = user;
    if (self->on_first_cook != NULL) {
        self->on_first_cook(self->user);
        self->on_first_cook = NULL;
    }
    const cellar_cook_round round = {.cause = cause, .is_final = true};
    cellar_cli_report_cook(&self->outcome, self->style, &round);
}

static void warn(G_GNUC_UNUSED void *user, const char *message) {
    cellar_cli_print_warning(message);
}

static gboolean on_signal(gpointer loop) {
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

static gboolean on_reader_gone(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                               gpointer loop) {
    return on_signal(loop);
}

void cellar_cli_run_until_told_to_end(void) {
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    guint handlers[G_N_ELEMENTS(ENDING_SIGNALS)];
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        handlers[i] =
            g_unix_signal_add_full(G_PRIORITY_HIGH, ENDING_SIGNALS[i], on_signal, loop, NULL);
    }
    const guint reader = g_unix_fd_add(STDOUT_FILENO, G_IO_ERR | G_IO_HUP, on_reader_gone, loop);

    g_main_loop_run(loop);

    /* From here on, a second signal ends the process without waiting for its cook. */
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        g_source_remove(handlers[i]);
    }
    g_source_remove(reader);
}

int cellar_cli_watch_and_cook(const cellar_cooker_desc *desc, const cellar_cook_style *style,
                              void (*on_first_cook)(void *user), void *user) {
    g_autofree char *working_folder = g_get_current_dir();
    g_autoptr(cellar_inputs) inputs = cellar_inputs_new();
    watcher self = {.style = style,
                    .working_folder = working_folder,
                    .inputs = inputs,
                    .on_first_cook = on_first_cook,
                    .user = user};
    cellar_cooker_desc watched = *desc;
    watched.inputs = inputs;
    watched.on_early = report_early;
    watched.user = &self;
    self.cooker = cellar_cooker_new(&watched);

    g_autofree char *manifest = g_build_filename(desc->output, CELLAR_MANIFEST_NAME, NULL);
    cellar_watch *watch = cellar_watch_new(&(cellar_watch_desc){
        .inputs = inputs,
        .product = manifest,
        .cache = desc->cache,
        .cook = cook,
        .report = report,
        .warn = warn,
        .user = &self,
    });
    cellar_cli_run_until_told_to_end();
    cellar_watch_free(watch);

    cellar_cook_outcome_clear(&self.outcome);
    cellar_cooker_free(self.cooker);
    /* A reader that leaves is one way to end a watch, and no failure to write. */
    fflush(stdout);
    clearerr(stdout);
    return CELLAR_EXIT_DONE;
}
