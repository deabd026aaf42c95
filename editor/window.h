/* The editor's window. It shows one session and one game at a time, on the page that suits them.
 *
 * Actions: win.open-file, win.open-folder, win.open-path (a byte string), win.open-sample,
 * win.reopen, win.close-world, win.style, win.show-shortcuts and win.show-about. Its parts add
 * theirs. It starts with the layout that the last window was closed with. */
#ifndef CELLAR_EDITOR_WINDOW_H
#define CELLAR_EDITOR_WINDOW_H

#include "editor/session/workspace.h"

#include <adwaita.h>

#define CELLAR_TYPE_WINDOW cellar_window_get_type()
G_DECLARE_FINAL_TYPE(CellarWindow, cellar_window, CELLAR, WINDOW, AdwApplicationWindow)

/* Every world is opened with `options`, which must outlive the window. A link is never given
 * their token, but only the one that is kept for its address. */
CellarWindow *cellar_window_new(GtkApplication *application, const cellar_stream_options *options);

/* Opens a source or a cooked folder in place of the present world; NULL shows the welcome page.
 * A part may hold that up: see editor/session/departure.h. */
void cellar_window_open(CellarWindow *self, const char *path);

/* The same for a cellar://HOST:PORT. Once it is opened, `token` is kept for it. */
void cellar_window_open_link(CellarWindow *self, const char *link, const char *token);

/* The token of a link or of a game's HOST:PORT. Keeping NULL changes nothing; getting gives NULL if
 * none is kept. */
void cellar_window_keep_token(CellarWindow *self, const char *address, const char *token);
const char *cellar_window_get_token(CellarWindow *self, const char *address);

/* As cellar_viewport_start_at(). */
void cellar_window_start_at(CellarWindow *self, const cellar_camera *camera);

CellarWorkspace *cellar_window_get_workspace(CellarWindow *self);

#endif
