/* Keeps the host's colliders in step with the cells that play, a few at a time. */
#ifndef CELLAR_RUNTIME_HOST_COLLIDERS_H
#define CELLAR_RUNTIME_HOST_COLLIDERS_H

#include "runtime/host/play.h"

/* What the list of a cell's colliders takes: 0 if it has none, or the host takes none. */
uint32_t cellar_colliders_bytes(const cellar_catalog *catalog, uint32_t cell);

/* Of an engaged cell whose play has arrived. These two return whether time is left. */
bool cellar_colliders_add_cell(cellar_play *play, uint32_t cell);
bool cellar_colliders_remove_cell(cellar_play *play, uint32_t cell);

bool cellar_colliders_are_in(const cellar_generation *generation, uint32_t cell);
bool cellar_colliders_are_gone(const cellar_generation *generation, uint32_t cell);

/* Brings those that are in up to date with the world's placement and the game's overrides. All at
 * once: a world that has half moved is of no use to a simulation. */
void cellar_colliders_follow(cellar_play *play);

/* Given that the two cells' play closures are the same: whether their colliders are. */
bool cellar_colliders_are_alike(const cellar_generation *generation, uint32_t cell,
                                const cellar_generation *before, uint32_t old_cell);

/* The host hears nothing of it. Both cells are engaged, and have the same colliders. */
void cellar_colliders_pass_on(cellar_generation *generation, uint32_t cell,
                              cellar_generation *before, uint32_t old_cell);

/* At the swap, once `generation` is planned: passes on each collider that a cook has left alone in
 * a cell that it changed, split or merged. */
void cellar_colliders_carry(cellar_generation *generation, cellar_generation *before);

#endif
