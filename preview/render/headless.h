/* An OpenGL context with no window and no display server. */
#ifndef CELLAR_PREVIEW_RENDER_HEADLESS_H
#define CELLAR_PREVIEW_RENDER_HEADLESS_H

#include <glib.h>

typedef struct cellar_headless cellar_headless;

/* Makes the context current on this thread, until it is closed. */
cellar_headless *cellar_headless_open(GError **error);
void cellar_headless_close(cellar_headless *headless);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_headless, cellar_headless_close)

#endif
