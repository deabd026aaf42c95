/* Takes the camera along with an attached game's first viewer, until something else moves it.
 *
 * Action: win.follow-viewer. */
#ifndef CELLAR_EDITOR_GAME_GAME_FOLLOWER_H
#define CELLAR_EDITOR_GAME_GAME_FOLLOWER_H

#include "editor/view/viewport.h"

void cellar_game_follower_install(CellarViewport *viewport);

#endif
