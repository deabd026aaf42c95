/* One opened world: its cook, its streaming, and what both have to say. Main thread only.
 *
 * Signals:
 *   state-changed
 *   news: the cook's activity, the errors or the warnings have changed.
 *   configured: the settings, the range, the update's time or the second viewer have changed.
 *   woken: the world has work to do, which only cellar_session_advance() gets done.
 *   advanced: after each update of the world.
 *   alert (const cellar_alert *alert): for each that the watchdog raises.
 *   arrived (const cellar_arrival *arrival): a new generation has been drawn. */
#ifndef CELLAR_EDITOR_SESSION_SESSION_H
#define CELLAR_EDITOR_SESSION_SESSION_H

#include "editor/session/venue.h"
#include "preview/stage.h"

#include <gtk/gtk.h>

typedef enum cellar_session_state {
    CELLAR_SESSION_OPENING,
    CELLAR_SESSION_STREAMING,
    CELLAR_SESSION_FAILED, /* With no world to show. A good cook may still open it. */
} cellar_session_state;

typedef enum cellar_cook_state {
    CELLAR_COOK_ABSENT,  /* The session has no cook of its own. */
    CELLAR_COOK_WAITING, /* For a save. */
    CELLAR_COOK_BUSY,
    CELLAR_COOK_STOPPED, /* It died; the errors say how. */
} cellar_cook_state;

typedef struct cellar_cook_activity {
    cellar_cook_state state;
    double fraction;
    const char *stage; /* Never NULL. Valid until the next "news". */
} cellar_cook_activity;

typedef enum cellar_arrival_cause {
    CELLAR_ARRIVAL_OTHER_COOK,
    CELLAR_ARRIVAL_SAVE,
    CELLAR_ARRIVAL_FAR_LEVELS, /* Those that follow an early generation. */
} cellar_arrival_cause;

typedef struct cellar_arrival {
    cellar_arrival_cause cause;
    double delay_s; /* From the save to the screen; unknown for another's cook. */
} cellar_arrival;

#define CELLAR_TYPE_SESSION cellar_session_get_type()
G_DECLARE_FINAL_TYPE(CellarSession, cellar_session, CELLAR, SESSION, GObject)

/* Starts to open a cooked folder, or to cook anything else into the user's cache and open that.
 * Either way it follows later cooks. `options` are copied. Releasing the session stops the work. */
CellarSession *cellar_session_new(const char *path, const cellar_stream_options *options);

cellar_session_state cellar_session_get_state(CellarSession *self);

/* Absolute. */
const char *cellar_session_get_path(CellarSession *self);

/* NULL until the path has been looked at. */
const char *cellar_session_get_cooked_path(CellarSession *self);

/* Whether it was opened from authored files. Only those can be edited. */
bool cellar_session_is_source(CellarSession *self);

/* What it was opened with. */
const cellar_stream_options *cellar_session_get_options(CellarSession *self);

/* The clock of the world's updates, which stands still while the editor is idle. */
double cellar_session_get_time_s(CellarSession *self);

/* NULL unless it is streaming. */
cellar_world *cellar_session_get_world(CellarSession *self);

/* Says that the world has been changed from outside, so that updates begin again. */
void cellar_session_wake(CellarSession *self);

cellar_cook_activity cellar_session_get_activity(CellarSession *self);

/* Starts a cook that has stopped again. The world stays as it is meanwhile. */
void cellar_session_restart_cook(CellarSession *self);

/* Lists of GtkStringObject. Errors while it streams say why the world is not the latest. */
GListModel *cellar_session_get_errors(CellarSession *self);
GListModel *cellar_session_get_warnings(CellarSession *self);

/* All from here on is for a session that is streaming. */

/* Those in the viewers' range. */
const cellar_colliders *cellar_session_get_colliders(CellarSession *self);

/* Read them, change your own fields, and write them back. */
cellar_settings cellar_session_get_settings(CellarSession *self);
bool cellar_session_configure(CellarSession *self, const cellar_settings *settings, GError **error);

/* The share of a frame that streaming may take. */
double cellar_session_get_update_budget_ms(CellarSession *self);
void cellar_session_set_update_budget_ms(CellarSession *self, double budget_ms);

/* Of every viewer. */
double cellar_session_get_range_m(CellarSession *self);
void cellar_session_set_range_m(CellarSession *self, double range_m);

/* Its world as it is set up now, for a simulation. The caller clears it. */
cellar_venue cellar_session_copy_venue(CellarSession *self);

enum { CELLAR_SESSION_MAX_VIEWERS = 2 };

/* Fills in up to `limit` poses of the last update, the camera's first, and returns how many.
 * Velocities are those over that update. */
uint32_t cellar_session_get_viewers(CellarSession *self, cellar_pose *out, uint32_t limit);

/* Adds the second viewer or moves it; NULL removes it. */
void cellar_session_place_second_viewer(CellarSession *self, const double position[3]);

/* Has the next update drop all that is loaded, as if the game had just started. */
void cellar_session_stream_again(CellarSession *self);

/* Goes on streaming with nothing uploaded, so that no call needs a context. Whatever was uploaded
 * must have been released. `cause` is for the user, and comes with "news". */
void cellar_session_give_up_gl(CellarSession *self, const char *cause, bool can_retry);

/* Takes GL up again, if it was given up with `can_retry`. So does a change of the settings. */
bool cellar_session_can_retry_gl(CellarSession *self);
void cellar_session_retry_gl(CellarSession *self);

/* NULL, at any time, unless GL was given up. */
const char *cellar_session_get_gl_trouble(CellarSession *self);

/* Sets each of the two, unless the options gave it. Only the first call counts. */
void cellar_session_suggest_budgets(CellarSession *self, uint64_t triangles, uint64_t splats);

/* Streams for one frame, `elapsed_s` after the last. It needs a current GL context, in which
 * cellar_session_release_gl() must be called before the session or the context goes. */
void cellar_session_advance(CellarSession *self, const cellar_shot *shot, uint32_t pose_flags,
                            double elapsed_s, double budget_ms);
void cellar_session_release_gl(CellarSession *self);

bool cellar_session_has_undrawn_generation(CellarSession *self);

/* Says that the world has been drawn as it stands. Not to be called while widgets are drawn. */
void cellar_session_mark_drawn(CellarSession *self);

#endif
