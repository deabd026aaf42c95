#include "cook/cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { PERIOD_US = 100000, BAR_COLUMNS = 30 };

/* An estimate from less than this would jump about. */
static const double LEAST_SHARE_TO_ESTIMATE = 0.03;

struct cellar_progress_display {
    const cellar_progress *progress;
    bool as_lines;
    bool has_drawn;
    gint64 start_us;
    GThread *thread;
    GMutex lock;
    GCond stopped;
    bool is_stopping;
};

static void draw_bar(cellar_progress_display *display, double share, const char *stage) {
    g_autoptr(GString) line = g_string_new("\r[");
    for (int i = 0; i < BAR_COLUMNS; i++) {
        g_string_append_c(line, i < share * BAR_COLUMNS ? '#' : '-');
    }
    g_string_append_printf(line, "] %3.0f%% %s", 100 * share, stage);

    if (share >= LEAST_SHARE_TO_ESTIMATE) {
        const double spent_s =
            (double)(g_get_monotonic_time() - display->start_us) / G_USEC_PER_SEC;
        const int left_s = (int)ceil(spent_s * (1 - share) / share);
        g_string_append_printf(line, ", %d:%02d left", left_s / 60, left_s % 60);
    }
    fprintf(stderr, "%s\033[K", line->str);
    display->has_drawn = true;
}

static void show(cellar_progress_display *display) {
    const uint64_t done = display->progress->done;
    const uint64_t total = MAX(display->progress->total, 1);
    const char *stage = display->progress->stage != NULL ? display->progress->stage : "reading";
    if (display->as_lines) {
        fprintf(stderr, "progress %" PRIu64 " %" PRIu64 " %s\n", done, total, stage);
    } else {
        draw_bar(display, (double)done / (double)total, stage);
    }
}

static gpointer keep_showing(gpointer data) {
    cellar_progress_display *display = data;
    g_mutex_lock(&display->lock);
    while (!display->is_stopping) {
        if (!g_cond_wait_until(&display->stopped, &display->lock,
                               g_get_monotonic_time() + PERIOD_US)) {
            show(display);
        }
    }
    g_mutex_unlock(&display->lock);
    return NULL;
}

cellar_progress_display *cellar_progress_display_start(const cellar_progress *progress,
                                                       bool as_lines) {
    cellar_progress_display *display = g_new0(cellar_progress_display, 1);
    display->progress = progress;
    display->as_lines = as_lines;
    display->start_us = g_get_monotonic_time();
    g_mutex_init(&display->lock);
    g_cond_init(&display->stopped);
    if (as_lines || (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)) {
        display->thread = g_thread_try_new("progress", keep_showing, display, NULL);
    }
    return display;
}

void cellar_progress_display_stop(cellar_progress_display *display) {
    g_mutex_lock(&display->lock);
    display->is_stopping = true;
    g_cond_signal(&display->stopped);
    g_mutex_unlock(&display->lock);
    if (display->thread != NULL) {
        g_thread_join(display->thread);
    }
    if (display->has_drawn) {
        fputs("\r\033[K", stderr);
    }
    g_cond_clear(&display->stopped);
    g_mutex_clear(&display->lock);
    g_free(display);
}
