/* A running game, watched through its debug port. No call waits for the network. Main thread only.
 *
 * Signals:
 *   changed: its state, its problem, or whether it is followed.
 *   reported: there is a new snapshot.
 *   incident (const cellar_incident *): one was added to its history.
 *   refused (const char *reason): it would not take a change of its budgets. */
#ifndef CELLAR_EDITOR_GAME_GAME_H
#define CELLAR_EDITOR_GAME_GAME_H

#include "editor/budgets/budgets.h"
#include "runtime/sim/port_client.h"

#include <glib-object.h>

#define CELLAR_TYPE_GAME cellar_game_get_type()
G_DECLARE_FINAL_TYPE(CellarGame, cellar_game, CELLAR, GAME, GObject)

/* Fails only for a malformed HOST:PORT. `token` may be NULL. Releasing it lets the game go. */
CellarGame *cellar_game_new(const char *address, const char *token, GError **error);

const char *cellar_game_get_address(CellarGame *self);

/* For its state, problem, snapshot and history. */
const cellar_port_client *cellar_game_get_client(CellarGame *self);

/* False unless the last snapshot has that viewer. Only the first has a direction. */
bool cellar_game_get_pose(CellarGame *self, uint32_t viewer, cellar_pose *out);

/* Whether the camera and the map go with its first viewer, as they do at first. */
bool cellar_game_is_followed(CellarGame *self);
void cellar_game_set_followed(CellarGame *self, bool is_followed);

/* Of a game that has a snapshot. */
double cellar_game_get_budget(CellarGame *self, cellar_budget budget);
bool cellar_game_fills_budgets(CellarGame *self);

/* A later snapshot shows the outcome. Nothing happens unless it is attached. */
void cellar_game_ask_budget(CellarGame *self, cellar_budget budget, double value);
void cellar_game_ask_to_fill_budgets(CellarGame *self, bool fills);

#endif
