/* The time that a window shows: the live frames or a flight's, a replay to compare with,
 * and a playhead that takes the camera along. It is emptied when the world closes.
 *
 * Signals:
 *   changed: anything but the live frames and the playhead has.
 *   shown: the history or the replay is another.
 *   sought: the playhead has moved.
 *   incident (const cellar_incident *): one was added to the history that is shown.
 *   visited (const cellar_incident *): see cellar_playback_visit(). */
#ifndef CELLAR_EDITOR_TIMELINE_PLAYBACK_H
#define CELLAR_EDITOR_TIMELINE_PLAYBACK_H

#include "editor/timeline/flight_jobs.h"

typedef enum cellar_transport {
    CELLAR_TRANSPORT_STILL,
    CELLAR_TRANSPORT_RECORDING,
    CELLAR_TRANSPORT_WORKING, /* A flight is being opened, flown or replayed. */
    CELLAR_TRANSPORT_PLAYING,
} cellar_transport;

#define CELLAR_TYPE_PLAYBACK cellar_playback_get_type()
G_DECLARE_FINAL_TYPE(CellarPlayback, cellar_playback, CELLAR, PLAYBACK, GObject)

/* `workspace` is the CellarWorkspace that owns it. */
CellarPlayback *cellar_playback_new(gpointer workspace);

cellar_transport cellar_playback_get_transport(CellarPlayback *self);

/* These three are NULL where there is none, and valid until "changed". */
const cellar_take *cellar_playback_get_take(CellarPlayback *self);
const cellar_take *cellar_playback_get_replay(CellarPlayback *self);
const cellar_route *cellar_playback_get_route(CellarPlayback *self);

/* An attached game's, or else the session's own. */
const cellar_history *cellar_playback_get_live_history(CellarPlayback *self);

/* What is shown: the live history, or the take's and perhaps its replay's. The first is never NULL.
 * Both are valid until "shown". */
const cellar_history *cellar_playback_get_history(CellarPlayback *self);
const cellar_history *cellar_playback_get_replay_history(CellarPlayback *self);
bool cellar_playback_is_live(CellarPlayback *self);

/* Asking for the live history also takes the playhead away, if that is shown already. */
void cellar_playback_set_live(CellarPlayback *self, bool is_live);

/* Whether there is a recording that no file holds: under way, not yet flown, or as the take. */
bool cellar_playback_has_unsaved(CellarPlayback *self);

/* A recording that has not been flown can be saved only as a route. */
bool cellar_playback_can_save(CellarPlayback *self, cellar_flight_file kind);

/* NAN while there is none. */
double cellar_playback_get_playhead_s(CellarPlayback *self);

/* Puts the playhead on the frame at that time, and the camera where it then was. */
void cellar_playback_seek(CellarPlayback *self, double time_s);

/* Goes to an alert's frame and place, turns to its cell and selects that. */
void cellar_playback_visit(CellarPlayback *self, const cellar_incident *incident);

/* All from here on is for a session that is streaming. */

void cellar_playback_record(CellarPlayback *self);

/* Flies the camera along the take's route, from the playhead. */
void cellar_playback_play(CellarPlayback *self);

/* Moves what is playing on. Call it before each update, so that the picture is of the new pose. */
void cellar_playback_step(CellarPlayback *self, double elapsed_s);

/* Ends whatever the transport does. A recording is then flown, and becomes the take. */
void cellar_playback_stop(CellarPlayback *self);

/* These work in the background, and report a failure among the workspace's problems. A replay needs
 * a take, and a save needs cellar_playback_can_save(). */
void cellar_playback_open(CellarPlayback *self, const char *path);
void cellar_playback_replay(CellarPlayback *self, const cellar_what_if *changes);
void cellar_playback_save(CellarPlayback *self, cellar_flight_file kind, const char *path);

/* Flies a copy of the route in the background, with the venue's budgets and disk, and plays it. */
void cellar_playback_demonstrate(CellarPlayback *self, const cellar_route *route, const char *name,
                                 const cellar_venue *venue);

/* Forgets the take, and any recording. */
void cellar_playback_close(CellarPlayback *self);

#endif
