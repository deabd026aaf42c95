/* What the parts of one window share: the session, the game, the viewpoint and the actions. It
 * lasts while worlds and games come and go, so a part connects to it once. Main thread only.
 *
 * Signals:
 *   state-changed, news, configured, woken, advanced, alert, arrived: those of its session.
 *     Opening and closing one emit the first two as well.
 *   game-changed, reported, game-incident: its game's "changed", "reported" and "incident".
 *     Attaching and detaching emit the first as well.
 *   subject-changed: the readout is of another world or game, or of none.
 *   notice (const char *text): see cellar_workspace_announce(). */
#ifndef CELLAR_EDITOR_SESSION_WORKSPACE_H
#define CELLAR_EDITOR_SESSION_WORKSPACE_H

#include "editor/audit/auditor.h"
#include "editor/edit/document.h"
#include "editor/game/game.h"
#include "editor/inspect/selection.h"
#include "editor/problems/problems.h"
#include "editor/session/departure.h"
#include "editor/session/readout.h"
#include "editor/session/session.h"
#include "editor/session/viewpoint.h"
#include "editor/timeline/playback.h"

#define CELLAR_TYPE_WORKSPACE cellar_workspace_get_type()
G_DECLARE_FINAL_TYPE(CellarWorkspace, cellar_workspace, CELLAR, WORKSPACE, GObject)

/* `actions` is the window's, and borrowed: close the session and detach before the window goes. */
CellarWorkspace *cellar_workspace_new(GActionMap *actions);

/* Both end the session, if there is one. `path` may be that session's own. */
void cellar_workspace_open(CellarWorkspace *self, const char *path,
                           const cellar_stream_options *options);
void cellar_workspace_close(CellarWorkspace *self);

/* NULL while nothing is open. */
CellarSession *cellar_workspace_get_session(CellarWorkspace *self);

/* NULL unless the session is streaming. After changing it, call cellar_session_wake(). */
cellar_world *cellar_workspace_get_world(CellarWorkspace *self);

/* Attaches to a game in place of the last; NULL detaches. The session stays as it is. */
void cellar_workspace_set_game(CellarWorkspace *self, CellarGame *game);
CellarGame *cellar_workspace_get_game(CellarWorkspace *self);

/* Whether there is a game, and no session. */
bool cellar_workspace_has_game_alone(CellarWorkspace *self);

/* NULL unless a game has shown something. This and the next are valid until the main loop runs. */
const cellar_snapshot *cellar_workspace_get_snapshot(CellarWorkspace *self);

/* The game's snapshot if there is one, or else the session's world. It may be empty. */
cellar_readout cellar_workspace_get_readout(CellarWorkspace *self);

CellarDocument *cellar_workspace_get_document(CellarWorkspace *self);
CellarViewpoint *cellar_workspace_get_viewpoint(CellarWorkspace *self);
CellarSelection *cellar_workspace_get_selection(CellarWorkspace *self);
CellarPlayback *cellar_workspace_get_playback(CellarWorkspace *self);
CellarAuditor *cellar_workspace_get_auditor(CellarWorkspace *self);
CellarProblems *cellar_workspace_get_problems(CellarWorkspace *self);

CellarDeparture *cellar_workspace_get_departure(CellarWorkspace *self);

/* The actions that menus, shortcuts and tests know as win.NAME. */
GActionMap *cellar_workspace_get_actions(CellarWorkspace *self);
void cellar_workspace_enable_action(CellarWorkspace *self, const char *name, bool enabled);

/* Shows plain text over the world for a moment, in place of the last. */
void cellar_workspace_announce(CellarWorkspace *self, const char *text);

#endif
