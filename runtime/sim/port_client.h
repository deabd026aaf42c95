/* The watcher's side of a game's debug port. It lives on the thread-default main context, never
 * blocks, and connects again by itself, with back-off, for as long as it exists. */
#ifndef CELLAR_RUNTIME_SIM_PORT_CLIENT_H
#define CELLAR_RUNTIME_SIM_PORT_CLIENT_H

#include "runtime/sim/history.h"
#include "runtime/sim/snapshot.h"

typedef enum cellar_port_state {
    CELLAR_PORT_CONNECTING, /* No game has answered yet. */
    CELLAR_PORT_ATTACHED,
    CELLAR_PORT_LOST,    /* One had. What it showed is kept. */
    CELLAR_PORT_REFUSED, /* For the token or the version. It is not tried again. */
} cellar_port_state;

/* Any may be NULL. They are called from the main loop, and must not free the client. */
typedef struct cellar_port_listener {
    void *user;
    void (*state_changed)(void *user); /* Or its problem. */
    void (*snapshot_changed)(void *user);
    void (*frames_added)(void *user);
    void (*incident_added)(void *user, const cellar_incident *incident);
    /* The game would not take a change, and says why. Nothing of it was applied. */
    void (*change_refused)(void *user, const char *reason);
} cellar_port_listener;

typedef struct cellar_port_client cellar_port_client;

/* `address` is HOST:PORT; it fails only if that is malformed. `token` may be NULL. All three are
 * copied. */
cellar_port_client *cellar_port_client_new(const char *address, const char *token,
                                           const cellar_port_listener *listener, GError **error);
void cellar_port_client_free(cellar_port_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_port_client, cellar_port_client_free)

cellar_port_state cellar_port_client_state(const cellar_port_client *client);

/* Why it is not attached, as a sentence; NULL if it is, or if nothing has failed yet. */
const char *cellar_port_client_problem(const cellar_port_client *client);

/* NULL until the first. Valid until the next `snapshot_changed`: several come each second. */
const cellar_snapshot *cellar_port_client_snapshot(const cellar_port_client *client);

/* The same for the client's whole life. Its time runs on from one run of the game to the next, and
 * an alert is in it once, however often it was sent. */
const cellar_history *cellar_port_client_history(const cellar_port_client *client);

/* Asks the game to change those budgets whose bit, 1 << cellar_port_budget, is in `which`, all or
 * none. A later snapshot shows the outcome. It may be called at any rate: changes that have not
 * been sent yet are merged. Returns false unless it is attached. */
bool cellar_port_client_change(cellar_port_client *client, uint32_t which,
                               const cellar_port_budgets *budgets);

#endif
