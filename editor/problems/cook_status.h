/* Lies over the viewport, and says when a cook is under way, what keeps a save off the screen, and
 * how long one took to get there.
 *
 * Actions: win.recook, while the cook has stopped. */
#ifndef CELLAR_EDITOR_PROBLEMS_COOK_STATUS_H
#define CELLAR_EDITOR_PROBLEMS_COOK_STATUS_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_COOK_STATUS cellar_cook_status_get_type()
G_DECLARE_FINAL_TYPE(CellarCookStatus, cellar_cook_status, CELLAR, COOK_STATUS, CellarPanel)

#endif
