/* A splat's rotation: a quaternion x, y, z, w. */
#ifndef CELLAR_COOK_GEOMETRY_ROTATION_H
#define CELLAR_COOK_GEOMETRY_ROTATION_H

/* Turns it further by a unit quaternion, and brings it to length 1 from any length. */
void cellar_splat_turn_rotation(const float by[4], float rotation[4]);

#endif
