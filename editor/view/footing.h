/* Finds the ground for a camera: the terrain, or what is drawn on it or in its place. */
#ifndef CELLAR_EDITOR_VIEW_FOOTING_H
#define CELLAR_EDITOR_VIEW_FOOTING_H

#include "editor/view/viewport.h"

#define CELLAR_EYE_HEIGHT_M 1.7

/* All are for a viewport whose world is streaming. */

/* The height to land at from above: the terrain, or the first surface below `from`, or the
 * world's floor. */
double cellar_footing_find_landing(CellarViewport *viewport, const double from[3]);

/* The height that a walker with its eye there stands at: it takes stairs and crosses bridges. With
 * nothing below, it keeps its own. */
double cellar_footing_find_step(CellarViewport *viewport, const double eye[3]);

/* Makes what is in the middle of the picture the viewpoint's focus, if anything is. */
bool cellar_footing_focus_ahead(CellarViewport *viewport);

#endif
