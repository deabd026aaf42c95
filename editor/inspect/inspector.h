/* Explains the selection, or an asset in its place, with links to what it needs and is needed by.
 *
 * Actions: win.inspect-asset (t: the asset's id), win.inspect-back, and win.inspect-more, which
 * lengthens the lists of links. */
#ifndef CELLAR_EDITOR_INSPECT_INSPECTOR_H
#define CELLAR_EDITOR_INSPECT_INSPECTOR_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_INSPECTOR cellar_inspector_get_type()
G_DECLARE_FINAL_TYPE(CellarInspector, cellar_inspector, CELLAR, INSPECTOR, CellarPanel)

#endif
