/* Brings a running world into line with its setting for harmonics.
 *
 * Fewer bands take effect in one frame. With more, what is drawn stays as it is, and each cell
 * gains them when all of its own are in; the plan counts them at once, and so coarsens to make
 * room. */
#ifndef CELLAR_RUNTIME_HARMONICS_H
#define CELLAR_RUNTIME_HARMONICS_H

#include <cellar.h>

bool cellar_host_takes_splats(const cellar_host *host);

uint32_t cellar_harmonics_degree(const cellar_settings *settings);

/* The band count (banding.h) that these settings would mean for the world, and its min_memory. */
uint32_t cellar_harmonics_band_count(const cellar_world *world, const cellar_settings *settings);
uint64_t cellar_harmonics_min_memory(const cellar_world *world, const cellar_settings *settings);

/* Before each frame's succession and plan, which it may ask for. */
void cellar_harmonics_follow(cellar_world *world);

#endif
