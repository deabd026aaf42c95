/* The sample world, which lives in $XDG_DATA_HOME/cellar/sample. */
#ifndef CELLAR_EDITOR_SESSION_SAMPLE_H
#define CELLAR_EDITOR_SESSION_SAMPLE_H

#include <gio/gio.h>

/* Has `cellar new` generate it, unless it is there: then it may hold the user's edits. */
void cellar_sample_provide(GCancellable *cancellable, GAsyncReadyCallback done, gpointer data);

/* Its folder, which the caller frees. */
char *cellar_sample_provide_finish(GAsyncResult *result, GError **error);

#endif
