/* What the editor says about an attached game. */
#ifndef CELLAR_EDITOR_GAME_GAME_WORDS_H
#define CELLAR_EDITOR_GAME_GAME_WORDS_H

#include "editor/session/workspace.h"

typedef enum cellar_game_mood {
    CELLAR_GAME_CONNECTING,
    CELLAR_GAME_LIVE,
    CELLAR_GAME_AWAY,    /* It is tried again and again. */
    CELLAR_GAME_REFUSED, /* Only the user can mend that. */
    CELLAR_GAME_MOOD_COUNT,
} cellar_game_mood;

/* Both texts are plain, and never NULL. */
typedef struct cellar_game_words {
    cellar_game_mood mood;
    char *headline;
    char *detail;
} cellar_game_words;

/* For a workspace that has a game. */
cellar_game_words cellar_game_words_of(CellarWorkspace *workspace);

void cellar_game_words_clear(cellar_game_words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_game_words, cellar_game_words_clear)

#endif
