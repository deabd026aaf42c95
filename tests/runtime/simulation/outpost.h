/* The least of servers: it gives one game at a time an archive over the link, on loopback, from a
 * thread that ThreadSanitizer can follow. Each message of wants is answered at once. */
#ifndef CELLAR_TESTS_SIMULATION_OUTPOST_H
#define CELLAR_TESTS_SIMULATION_OUTPOST_H

#include "tests/runtime/simulation/archive.h"

typedef struct outpost outpost;

/* Archives are borrowed until it has stopped. */
outpost *outpost_start(const archive *world);
void outpost_stop(outpost *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outpost, outpost_stop)

const char *outpost_url(const outpost *self);

/* These take effect when the game next says something. */
void outpost_publish(outpost *self, const archive *world);
void outpost_hang_up(outpost *self);

#endif
