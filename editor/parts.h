/* Which panels and tools a window has, and where. */
#ifndef CELLAR_EDITOR_PARTS_H
#define CELLAR_EDITOR_PARTS_H

#include "editor/world_page.h"

#include <adwaita.h>

void cellar_parts_install(AdwHeaderBar *header, CellarWorldPage *page);

#endif
