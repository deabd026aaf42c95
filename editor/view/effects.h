/* The parts of a look that change with time: the fog, and the flash of a reload. It needs no GTK.
 */
#ifndef CELLAR_EDITOR_VIEW_EFFECTS_H
#define CELLAR_EDITOR_VIEW_EFFECTS_H

#include "preview/renderer.h"

typedef struct cellar_effects {
    bool has_fog;
    bool has_flash;
    uint32_t generation; /* The last that was seen; 0 before a world's first update. */
} cellar_effects;

/* Call it after each update of the world. Says whether the shot's look has changed. */
bool cellar_effects_advance(cellar_effects *effects, const cellar_world *world, double elapsed_s,
                            cellar_shot *shot);

#endif
