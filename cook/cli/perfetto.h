/* A trace's timeline in Chrome's Trace Event Format, which Perfetto opens. */
#ifndef CELLAR_COOK_CLI_PERFETTO_H
#define CELLAR_COOK_CLI_PERFETTO_H

#include "runtime/sim/recording.h"

/* Writes in place, so `path` may be a link or a pipe. */
bool cellar_perfetto_write(const cellar_recording *recording, const char *path, GError **error);

#endif
