/* The host's callbacks that stand shapes in the physics world. Their `user` is a `physics`.
 * A dynamic thing of one hull becomes a loose box; all else is fixed. */
#ifndef HAMLET_COLLIDERS_H
#define HAMLET_COLLIDERS_H

#include "physics.h"

void add_collider(void *user, const cellar_collider *source, cellar_handle *handle);
void move_collider(void *user, const cellar_collider *source, cellar_handle handle);
void remove_collider(void *user, cellar_handle handle);

/* The entity that a geom stands for, or 0. */
uint64_t collider_entity(dGeomID geom);

/* Tells the world where the loose boxes have gone, so that it draws and saves them there. */
void colliders_report_moves(const physics *bodies, cellar_world *world);

#endif
