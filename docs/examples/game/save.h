/* A saved game: where the walker stands, and the world's overrides. Those go by entity ids, so a
 * save outlasts a recook. On failure, SDL_GetError() says why and nothing has changed. */
#ifndef HAMLET_SAVE_H
#define HAMLET_SAVE_H

#include <cellar.h>

typedef struct stance {
    double feet[3];
    double heading_rad; /* From north, to the left. */
} stance;

bool save_write(const char *path, const cellar_world *world, const stance *walker);
bool save_read(const char *path, cellar_world *world, stance *walker);

#endif
