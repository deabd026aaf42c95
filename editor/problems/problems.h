/* All the errors and warnings of a window, from the cook, the runtime and flights.
 *
 * Signals:
 *   changed: a list has.
 *   flight-failed: what the user asked of a flight could not be done. */
#ifndef CELLAR_EDITOR_PROBLEMS_PROBLEMS_H
#define CELLAR_EDITOR_PROBLEMS_PROBLEMS_H

#include <gio/gio.h>

typedef enum cellar_problem_kind {
    CELLAR_PROBLEM_WORLD_ERROR, /* Why the world on screen is not the latest. */
    CELLAR_PROBLEM_FLIGHT_ERROR,
    CELLAR_PROBLEM_WARNING,
    CELLAR_PROBLEM_KIND_COUNT,
} cellar_problem_kind;

#define CELLAR_TYPE_PROBLEMS cellar_problems_get_type()
G_DECLARE_FINAL_TYPE(CellarProblems, cellar_problems, CELLAR, PROBLEMS, GObject)

/* `workspace` is the CellarWorkspace that owns it. */
CellarProblems *cellar_problems_new(gpointer workspace);

/* Of GtkStringObject, and the same for as long as the problems last. */
GListModel *cellar_problems_get_list(CellarProblems *self, cellar_problem_kind kind);
guint cellar_problems_count(CellarProblems *self, cellar_problem_kind kind);

/* Replaces those of flights. Either may be NULL. */
void cellar_problems_set_flight(CellarProblems *self, GStrv errors, GStrv warnings);

#endif
