/* One opened world: its cook, its streaming, and what both have to say. Main thread only.
 *
 * Signals:
 *   state-changed
 *   progress (double fraction, const char *stage): while cooking.
 *   advanced: after each update of the world. */
#ifndef CELLAR_EDITOR_SESSION_H
#define CELLAR_EDITOR_SESSION_H

#include "preview/stage.h"
#include "runtime/sim/options.h"

#include <gtk/gtk.h>

typedef enum cellar_session_state {
    CELLAR_SESSION_OPENING,
    CELLAR_SESSION_STREAMING,
    CELLAR_SESSION_FAILED,
} cellar_session_state;

#define CELLAR_TYPE_SESSION cellar_session_get_type()
G_DECLARE_FINAL_TYPE(CellarSession, cellar_session, CELLAR, SESSION, GObject)

/* Starts to open a cooked folder, or to cook anything else into the user's cache and open that.
 * `options` are copied. Releasing the session stops the work. */
CellarSession *cellar_session_new(const char *path, const cellar_stream_options *options);

cellar_session_state cellar_session_get_state(CellarSession *self);

/* Absolute. */
const char *cellar_session_get_path(CellarSession *self);

/* NULL unless it is streaming. */
cellar_world *cellar_session_get_world(CellarSession *self);

/* Lists of GtkStringObject. Alerts run from the newest, and only the latest are kept. */
GListModel *cellar_session_get_errors(CellarSession *self);
GListModel *cellar_session_get_warnings(CellarSession *self);
GListModel *cellar_session_get_alerts(CellarSession *self);

/* Sets the triangle budget, unless the options gave one. */
void cellar_session_suggest_triangles(CellarSession *self, uint64_t triangles);

/* Streams for one frame, `elapsed_s` after the last. It needs a current GL context, in which
 * cellar_session_release_gl() must be called before the session or the context goes. */
void cellar_session_advance(CellarSession *self, const cellar_shot *shot, uint32_t pose_flags,
                            double elapsed_s, double budget_ms);
void cellar_session_release_gl(CellarSession *self);

/* Ends the session with an error, such as that it cannot be drawn. */
void cellar_session_fail(CellarSession *self, const char *message);

#endif
