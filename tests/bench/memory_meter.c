#include "tests/bench/memory_meter.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { PERIOD_US = 50000 };

/* In /proc/PID/stat, counted from the field after the program's name. */
enum { PARENT_FIELD = 1, RESIDENT_PAGES_FIELD = 21 };

struct memory_meter {
    GThread *thread;
    _Atomic bool is_stopping;
    gint64 peak_pages;
};

typedef struct process {
    gint64 id;
    gint64 parent;
    gint64 resident_pages;
} process;

/* False for what is no process, or has ended. */
static bool read_process(const char *name, process *out) {
    g_autofree char *path = g_build_filename("/proc", name, "stat", NULL);
    g_autofree char *text = NULL;
    if (!g_ascii_isdigit(name[0]) || !g_file_get_contents(path, &text, NULL, NULL)) {
        return false;
    }
    const char *after_name = strrchr(text, ')');
    g_auto(GStrv) fields = g_strsplit(after_name != NULL ? after_name + 2 : "", " ", 0);
    if (g_strv_length(fields) <= RESIDENT_PAGES_FIELD) {
        return false;
    }
    *out =
        (process){g_ascii_strtoll(name, NULL, 10), g_ascii_strtoll(fields[PARENT_FIELD], NULL, 10),
                  g_ascii_strtoll(fields[RESIDENT_PAGES_FIELD], NULL, 10)};
    return true;
}

static gint64 pages_below(const GArray *processes, gint64 parent) {
    gint64 pages = 0;
    for (guint i = 0; i < processes->len; i++) {
        const process *child = &g_array_index(processes, process, i);
        if (child->parent == parent) {
            pages += child->resident_pages + pages_below(processes, child->id);
        }
    }
    return pages;
}

static gint64 count_pages(void) {
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(process));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    const char *name = folder != NULL ? g_dir_read_name(folder) : NULL;
    for (; name != NULL; name = g_dir_read_name(folder)) {
        process found;
        if (read_process(name, &found) && found.resident_pages > 0) {
            g_array_append_val(processes, found);
        }
    }
    return pages_below(processes, getpid());
}

static gpointer watch(gpointer data) {
    memory_meter *meter = data;
    while (!meter->is_stopping) {
        const gint64 pages = count_pages();
        meter->peak_pages = MAX(meter->peak_pages, pages);
        g_usleep(PERIOD_US);
    }
    return NULL;
}

memory_meter *memory_meter_start(void) {
    memory_meter *meter = g_new0(memory_meter, 1);
    meter->thread = g_thread_new("meter", watch, meter);
    return meter;
}

double memory_meter_stop(memory_meter *meter) {
    meter->is_stopping = true;
    g_thread_join(meter->thread);
    const double peak_mib = (double)meter->peak_pages * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
    g_free(meter);
    return peak_mib;
}
