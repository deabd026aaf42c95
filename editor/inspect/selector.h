/* The tool that selects what is clicked, outlines the selection, and keeps it true while cells and
 * generations come and go.
 *
 * Actions: win.select-cell (t: a cell's name_id), win.select-none. */
#ifndef CELLAR_EDITOR_INSPECT_SELECTOR_H
#define CELLAR_EDITOR_INSPECT_SELECTOR_H

#include "editor/view/viewport.h"

enum { CELLAR_SELECTION_COLOR = 0xff8c00 };

void cellar_selector_install(CellarViewport *viewport);

/* Selects an entity that is drawn. False, and nothing changes, if it is not. */
bool cellar_selector_choose_entity(CellarWorkspace *workspace, uint64_t entity);

#endif
