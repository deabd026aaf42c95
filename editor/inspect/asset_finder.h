/* The tool that goes to where an asset is used: to the nearest such cell, and to a placement in it
 * once that has streamed in.
 *
 * Action: win.go-to-asset (t: the asset's id). */
#ifndef CELLAR_EDITOR_INSPECT_ASSET_FINDER_H
#define CELLAR_EDITOR_INSPECT_ASSET_FINDER_H

#include "editor/view/viewport.h"

void cellar_asset_finder_install(CellarViewport *viewport);

#endif
