/* Counts the cook's warnings in the header bar, and lists them. It hides while there are none. */
#ifndef CELLAR_EDITOR_WARNINGS_BUTTON_H
#define CELLAR_EDITOR_WARNINGS_BUTTON_H

#include "editor/panel.h"

#define CELLAR_TYPE_WARNINGS_BUTTON cellar_warnings_button_get_type()
G_DECLARE_FINAL_TYPE(CellarWarningsButton, cellar_warnings_button, CELLAR, WARNINGS_BUTTON,
                     CellarPanel)

#endif
