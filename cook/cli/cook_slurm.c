#include "cook/cli/cook_slurm.h"

#include "cook/cli/progress.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* With a closed terminal too, since nobody would assemble what the tasks build. */
static const int CANCELLING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct farm_run {
    cellar_array_desc array;
    cellar_progress progress;
    cellar_report *report;
    bool may_assemble;
    _Atomic bool has_ended;
} farm_run;

static void say(G_GNUC_UNUSED void *user, const char *message) {
    const bool may_have_bar = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    fprintf(stderr, "%s%s\n", may_have_bar ? "\r\033[K" : "", message);
}

static gpointer run_array(gpointer data) {
    farm_run *run = data;
    run->may_assemble = cellar_array_run(&run->array, &run->progress, run->report);
    run->has_ended = true;
    g_main_context_wakeup(NULL);
    return NULL;
}

static gboolean on_signal(gpointer cancellable) {
    g_cancellable_cancel(cancellable);
    return G_SOURCE_CONTINUE;
}

/* Returns 0 for a hang-up under nohup. */
static guint cancel_on(int number, GCancellable *cancellable) {
    struct sigaction action;
    if (number == SIGHUP && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
        return 0;
    }
    return g_unix_signal_add(number, on_signal, cancellable);
}

bool cellar_cli_run_shards(const cellar_array_desc *array, const cellar_cook_style *style,
                           cellar_report *report) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    guint handlers[G_N_ELEMENTS(CANCELLING_SIGNALS)];
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        handlers[i] = cancel_on(CANCELLING_SIGNALS[i], cancellable);
    }

    farm_run run = {.array = *array, .progress = {.cancellable = cancellable}, .report = report};
    run.array.say = say;
    cellar_progress_display *display =
        cellar_progress_display_start(&run.progress, style->progress_lines);
    GThread *thread = g_thread_new("farm", run_array, &run);
    while (!run.has_ended) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_thread_join(thread);
    cellar_progress_display_stop(display);

    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        g_clear_handle_id(&handlers[i], g_source_remove);
    }
    return run.may_assemble;
}
