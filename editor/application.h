/* The editor as a program: its style sheet, its housekeeping and its one window. */
#ifndef CELLAR_EDITOR_APPLICATION_H
#define CELLAR_EDITOR_APPLICATION_H

#include "editor/game/game.h"
#include "preview/camera.h"
#include "runtime/sim/options.h"

#include <adwaita.h>

#define CELLAR_TYPE_APPLICATION cellar_application_get_type()
G_DECLARE_FINAL_TYPE(CellarApplication, cellar_application, CELLAR, APPLICATION, AdwApplication)

/* Activating it opens `path`, or the welcome page if that is NULL. `start` is the first
 * view, or NULL for the whole world. All must outlive the application. */
CellarApplication *cellar_application_new(const char *path, const cellar_stream_options *options,
                                          const cellar_camera *start);

/* Takes the game, which the next window is attached to. */
void cellar_application_take_game(CellarApplication *self, CellarGame *game);

#endif
