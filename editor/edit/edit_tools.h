/* The editing buttons over the viewport, and the actions that add, duplicate and delete. */
#ifndef CELLAR_EDITOR_EDIT_EDIT_TOOLS_H
#define CELLAR_EDITOR_EDIT_EDIT_TOOLS_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_EDIT_TOOLS cellar_edit_tools_get_type()
G_DECLARE_FINAL_TYPE(CellarEditTools, cellar_edit_tools, CELLAR, EDIT_TOOLS, CellarPanel)

#endif
