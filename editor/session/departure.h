/* Stands between the user and anything that leaves the open world, so that a part can ask first.
 *
 * Signals:
 *   gboolean ask: a handler that returns TRUE holds the departure up, until it calls
 *     cellar_departure_proceed() or cellar_departure_cancel(). */
#ifndef CELLAR_EDITOR_SESSION_DEPARTURE_H
#define CELLAR_EDITOR_SESSION_DEPARTURE_H

#include <glib-object.h>

#define CELLAR_TYPE_DEPARTURE cellar_departure_get_type()
G_DECLARE_FINAL_TYPE(CellarDeparture, cellar_departure, CELLAR, DEPARTURE, GObject)

typedef void cellar_leave_func(gpointer owner, const char *destination);

CellarDeparture *cellar_departure_new(void);

/* Calls `leave` now, later or never. It takes the place of one that is held up. `destination` is
 * copied and may be NULL; cancel before `owner` goes. */
void cellar_departure_request(CellarDeparture *self, cellar_leave_func *leave, gpointer owner,
                              const char *destination);

/* For a handler that is now content: the handlers after it have yet to be heard. */
void cellar_departure_ask_again(CellarDeparture *self);

/* Both do nothing unless a departure is held up. */
void cellar_departure_proceed(CellarDeparture *self);
void cellar_departure_cancel(CellarDeparture *self);

#endif
