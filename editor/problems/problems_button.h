/* Counts the errors and warnings in the header bar, while there are any. */
#ifndef CELLAR_EDITOR_PROBLEMS_PROBLEMS_BUTTON_H
#define CELLAR_EDITOR_PROBLEMS_PROBLEMS_BUTTON_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_PROBLEMS_BUTTON cellar_problems_button_get_type()
G_DECLARE_FINAL_TYPE(CellarProblemsButton, cellar_problems_button, CELLAR, PROBLEMS_BUTTON,
                     CellarPanel)

#endif
