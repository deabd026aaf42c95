/* Fog that closes in on what has not finished streaming, and lifts when it has. It needs no GL. */
#ifndef CELLAR_PREVIEW_FOG_H
#define CELLAR_PREVIEW_FOG_H

#include <stdbool.h>

/* Start from zero, which is no fog. */
typedef struct cellar_fog {
    double strength; /* From 0 to 1. */
    double start_m;  /* All is clear up to here. */
} cellar_fog;

/* Eases toward the runtime's `clear_distance_m`, which may be infinite, for a camera that is
 * `clearance_m` above the ground. Says whether the picture has changed. */
bool cellar_fog_advance(cellar_fog *fog, double clear_distance_m, double clearance_m,
                        double elapsed_s);

#endif
