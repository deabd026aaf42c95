/* How many blobs a tick this game can take, from what decoding and uploading them has cost. */
#ifndef CELLAR_RUNTIME_LINK_PACE_H
#define CELLAR_RUNTIME_LINK_PACE_H

#include <stdint.h>

/* Running means. All are 0 until they have been measured. */
typedef struct cellar_pace {
    double decode_s; /* These two are of one blob. */
    double upload_s;
    double frame_s;
    double budget_s; /* Of a frame. */
} cellar_pace;

void cellar_pace_note(double *mean_s, double sample_s);

/* That of the slower stage: the workers, or the share of each frame that uploads may have. */
double cellar_pace_blobs_per_tick(const cellar_pace *pace, uint32_t worker_count);

#endif
