/* A coordinate as the user types or pastes it. It needs no GTK. */
#ifndef CELLAR_EDITOR_VIEW_PLACE_H
#define CELLAR_EDITOR_VIEW_PLACE_H

#include <glib.h>
#include <stdbool.h>

typedef struct cellar_place {
    double position[3];
    bool has_height; /* Otherwise just X and Z were given. */
} cellar_place;

/* Two or three numbers with commas or spaces between them, perhaps in brackets. */
bool cellar_place_parse(const char *text, cellar_place *out, GError **error);

/* To a tenth of a metre, as the above reads it. The caller frees it. */
char *cellar_place_format(const double position[3]);

#endif
