/* New worlds, written as ordinary authored files.
 *
 * Both functions make `folder` if need be, refuse one that holds anything but hidden files, and
 * leave no file behind when they fail. The same call writes the same bytes. */
#ifndef CELLAR_COOK_SAMPLE_SAMPLE_H
#define CELLAR_COOK_SAMPLE_SAMPLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Below the least, the lake does not fit; above the most, roads are thinner than a texel. */
enum { CELLAR_SAMPLE_MIN_KM = 1, CELLAR_SAMPLE_DEFAULT_KM = 4, CELLAR_SAMPLE_MAX_KM = 40 };

/* The least that cooks, to be edited: world.json, one model and one placements file. */
bool cellar_starter_write(const char *folder, uint32_t *placements, GError **error);

/* Alpine valleys, `size_km` along each side, which must be within the limits above. */
bool cellar_sample_write(const char *folder, double size_km, uint32_t *placements, GError **error);

#endif
