/* The tool that writes the drawn cut as a .glb, with `cellar export` as a child.
 *
 * Actions: win.export-drawn, which asks for a file, and win.export-drawn-to (its path, as bytes).
 */
#ifndef CELLAR_EDITOR_VIEW_DRAWN_EXPORT_H
#define CELLAR_EDITOR_VIEW_DRAWN_EXPORT_H

#include "editor/view/viewport.h"

/* It lasts as long as the viewport. An export that is under way then is left to finish. */
void cellar_drawn_export_install(CellarViewport *viewport);

#endif
