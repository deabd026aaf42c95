/* The selected placement's position, angles, scale and properties as fields; or why it has none. */
#ifndef CELLAR_EDITOR_EDIT_PLACEMENT_EDITOR_H
#define CELLAR_EDITOR_EDIT_PLACEMENT_EDITOR_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_PLACEMENT_EDITOR cellar_placement_editor_get_type()
G_DECLARE_FINAL_TYPE(CellarPlacementEditor, cellar_placement_editor, CELLAR, PLACEMENT_EDITOR,
                     CellarPanel)

#endif
