/* The window's page while a game has shown nothing yet, and no world is open: it says why. */
#ifndef CELLAR_EDITOR_GAME_GAME_PAGE_H
#define CELLAR_EDITOR_GAME_GAME_PAGE_H

#include "editor/session/workspace.h"

#include <adwaita.h>

#define CELLAR_TYPE_GAME_PAGE cellar_game_page_get_type()
G_DECLARE_FINAL_TYPE(CellarGamePage, cellar_game_page, CELLAR, GAME_PAGE, AdwBin)

GtkWidget *cellar_game_page_new(CellarWorkspace *workspace);

#endif
