/* A `cellar cook --watch` child, read line by line without blocking. Main thread only.
 *
 * Signals:
 *   progress (double fraction, const char *stage)
 *   report   (const cellar_cook_report *report): for each report that the child prints.
 *   ended    (const char *failure): last. A watcher never ends of its own accord. */
#ifndef CELLAR_EDITOR_SESSION_COOK_PROCESS_H
#define CELLAR_EDITOR_SESSION_COOK_PROCESS_H

#include <gio/gio.h>
#include <stdbool.h>

typedef struct cellar_cook_report {
    bool ok;
    bool is_final;       /* Otherwise the far levels are still being cooked. */
    double since_save_s; /* How long ago the save was that it answers; 0 if there was none. */
    GStrv errors;
    GStrv warnings;
} cellar_cook_report;

#define CELLAR_TYPE_COOK_PROCESS cellar_cook_process_get_type()
G_DECLARE_FINAL_TYPE(CellarCookProcess, cellar_cook_process, CELLAR, COOK_PROCESS, GObject)

/* The `cellar` that goes with this editor. The caller frees it. */
char *cellar_find_program(void);

/* Both paths are absolute. Releasing the object stops the child. */
CellarCookProcess *cellar_cook_process_start(const char *source, const char *output,
                                             GError **error);

#endif
