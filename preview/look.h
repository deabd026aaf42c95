/* How the cells of a picture are dressed. Zero draws them as they are. */
#ifndef CELLAR_PREVIEW_LOOK_H
#define CELLAR_PREVIEW_LOOK_H

#include "preview/fog.h"
#include "preview/guides.h"

enum { CELLAR_FLASH_COLOR = 0xffe14d };

typedef struct cellar_look {
    cellar_overlay overlay;
    uint32_t guides; /* cellar_guide */
    cellar_fog fog;
    float flash; /* From 0 to 1: how brightly the cells that the last cook changed are lit up. */
    uint64_t displaced_entity; /* Drawn elsewhere than it was cooked; 0 for none. */
    double displacement[12];   /* From the world to the world. */
} cellar_look;

#endif
