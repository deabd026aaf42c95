/* The policy of succession for a provider, whose windows follow the viewers. Room for two of them
 * is set aside when the world opens. */
#ifndef CELLAR_RUNTIME_PROVIDER_ROAMING_H
#define CELLAR_RUNTIME_PROVIDER_ROAMING_H

#include <cellar.h>

typedef struct cellar_roaming cellar_roaming;

/* Once the first generation is open. Adds what the budget must set aside to *reserved_bytes.
 * False when out of memory. */
bool cellar_roaming_open(cellar_world *world, uint64_t *reserved_bytes);

/* Whether the generation knows all that is within the horizon of a point, or of every viewer.
 * Without a provider it does. */
bool cellar_roaming_covers(const cellar_world *world, const double point[3]);
bool cellar_roaming_covers_viewers(const cellar_world *world);

/* As cellar_stats has it. With a provider: all within the horizon is drawn. */
bool cellar_roaming_has_picture(const cellar_world *world);

#endif
