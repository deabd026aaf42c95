/* Where markers stand on the screen. They have no model, so a pin is what the user sees and picks.
 * It needs no GTK. */
#ifndef CELLAR_EDITOR_EDIT_PINS_H
#define CELLAR_EDITOR_EDIT_PINS_H

#include "cook/world/edit/edits.h"
#include "editor/edit/gizmo.h"

enum { CELLAR_PIN_RADIUS_PX = 6 };

typedef struct cellar_pin {
    uint64_t entity;
    double at_px[2];
    double distance_m;
} cellar_pin;

/* Of cellar_pin, nearest first: the markers in view and nearby, as edited. `trial` may be NULL. */
GArray *cellar_pins_list(const cellar_edits *edits, const cellar_row *trial,
                         const cellar_screen *screen);

/* The entity of the nearest pin under a pixel, or 0. */
uint64_t cellar_pins_hit(const GArray *pins, const double at_px[2]);

#endif
