/* Draws the gizmo and the markers' pins over the viewport, and takes the pointer when it is on one.
 */
#ifndef CELLAR_EDITOR_EDIT_HANDLES_H
#define CELLAR_EDITOR_EDIT_HANDLES_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_HANDLES cellar_handles_get_type()
G_DECLARE_FINAL_TYPE(CellarHandles, cellar_handles, CELLAR, HANDLES, CellarPanel)

#endif
