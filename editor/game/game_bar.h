/* The strip over the world's page while a game is attached: how the link stands, and its buttons.
 */
#ifndef CELLAR_EDITOR_GAME_GAME_BAR_H
#define CELLAR_EDITOR_GAME_GAME_BAR_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_GAME_BAR cellar_game_bar_get_type()
G_DECLARE_FINAL_TYPE(CellarGameBar, cellar_game_bar, CELLAR, GAME_BAR, CellarPanel)

#endif
