/* What a world does for those of its origins that are links. With none, these do nothing. */
#ifndef CELLAR_RUNTIME_LINK_LINKS_H
#define CELLAR_RUNTIME_LINK_LINKS_H

#include <cellar.h>

/* Ends an update: passes on its requests and the game's pace, and reports a lost server. */
void cellar_links_tend(cellar_world *world, double frame_s, double budget_ms);

/* Whether a server is lost and still expected back, maybe with a newer cook. */
bool cellar_links_are_interrupted(const cellar_world *world);

/* Waits for a blob to arrive. Returns false, at once, if it is the workers that should be waited
 * for. */
bool cellar_links_wait(const cellar_world *world, double timeout_s);

/* Before closing, so that no worker goes on waiting for a server. */
void cellar_links_stop(const cellar_world *world);

#endif
