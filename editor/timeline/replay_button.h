/* Asks what a flight would be like under other budgets, and compares the two. */
#ifndef CELLAR_EDITOR_TIMELINE_REPLAY_BUTTON_H
#define CELLAR_EDITOR_TIMELINE_REPLAY_BUTTON_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_REPLAY_BUTTON cellar_replay_button_get_type()
G_DECLARE_FINAL_TYPE(CellarReplayButton, cellar_replay_button, CELLAR, REPLAY_BUTTON, CellarPanel)

#endif
