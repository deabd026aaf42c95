/* The window's page while nothing is open: buttons to open a world or the sample, and the worlds
 * last opened. It opens them with win.open-path. */
#ifndef CELLAR_EDITOR_WELCOME_PAGE_H
#define CELLAR_EDITOR_WELCOME_PAGE_H

#include <adwaita.h>

#define CELLAR_TYPE_WELCOME_PAGE cellar_welcome_page_get_type()
G_DECLARE_FINAL_TYPE(CellarWelcomePage, cellar_welcome_page, CELLAR, WELCOME_PAGE, AdwBin)

/* Puts a world at the top of the recent ones. */
void cellar_welcome_page_remember(CellarWelcomePage *self, const char *path);

/* Generates the sample if need be, and opens it unless the page has been left meanwhile. */
void cellar_welcome_page_open_sample(CellarWelcomePage *self);

#endif
