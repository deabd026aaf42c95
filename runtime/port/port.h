/* The debug port, as the frame sees it. All the work with sockets is another thread's, for which
 * the frame never waits. Without a port, each call does nothing. */
#ifndef CELLAR_RUNTIME_PORT_PORT_H
#define CELLAR_RUNTIME_PORT_PORT_H

#include <cellar.h>

typedef struct cellar_port cellar_port;

/* Sets the world's `port`. Close it even on failure. */
cellar_result cellar_port_open(cellar_world *world, const cellar_port_desc *desc,
                               cellar_error *error);
void cellar_port_close(cellar_port *port);

/* Applies the watchers' changes, while the world may still be changed. Returns the update's budget.
 */
double cellar_port_begin_frame(cellar_world *world, double budget_ms);

/* Goes on with a snapshot, if one is wanted. */
void cellar_port_survey(cellar_world *world);

/* Notes the figures and the alerts of the update that has ended, and hands over what is ready. */
void cellar_port_end_frame(cellar_world *world, double now_s);

/* Whether a watcher is waiting for something that only an update can give. */
bool cellar_port_needs_frame(cellar_port *port);

#endif
